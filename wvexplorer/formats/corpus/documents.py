"""One file as documents, one at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from wvexplorer.formats.corpus.cleaning import SAMPLE_CHARACTERS, Cleaner
from wvexplorer.formats.corpus.readers import reader_for
from wvexplorer.formats.corpus.rows import Rows
from wvexplorer.formats.files.packing import FileError, Member
from wvexplorer.formats.files.tables import Table
from wvexplorer.formats.files.text import TextFile
from wvexplorer.model.text.document import Document, EncodedText
from wvexplorer.model.text.spool import Spool

_SIDE_TABLE_BYTES = 2**24


@dataclass(frozen=True)
class Choices:
    text_column: str | None = None
    label_column: str | None = None
    encoding: str | None = None
    keep_markup: bool = False
    old_readers: bool = False

    @property
    def columns(self) -> list[str]:
        return [column for column in (self.text_column, self.label_column) if column]


class FileReading:
    """Once `documents` has run out, `file` has the notes, and `rows` the columns of a table."""

    def __init__(
        self,
        member: Member,
        choices: Choices,
        at_most: int | None,
        report: Callable[[float], None],
        spool: Spool,
    ) -> None:
        self._choices = choices
        self.rows: Rows | None = None
        self.table: Table | None = None
        """The file as one table, if it is small enough to be a list of other files."""
        self.file = TextFile(
            member,
            at_most,
            report,
            None if member.is_sheet else choices.encoding,
            choices.columns,
            keep_markup=choices.keep_markup,
            old_readers=choices.old_readers,
            spool=spool,
        )

    def documents(self) -> Iterator[Document]:
        file, choices, name, count = self.file, self._choices, self.file.member.name, 0
        if choices.old_readers and file.member.is_sheet:
            raise FileError(name, "is a workbook, which the older rules do not read")
        for part in reader_for(file).read(file):
            whole = Document(name, "", name, name.rpartition("/")[0], file.encoding or "")
            if isinstance(part, Table):
                rows = self.rows or Rows.of(part, file, choices.text_column, choices.label_column)
                self.table = None if self.rows or file.size > _SIDE_TABLE_BYTES else part
                self.rows = rows
                for document in rows.documents(part, whole, file.spool):
                    count += 1
                    file.report_again()
                    yield document
            elif text := self._cleaned(part):
                count, text = count + 1, file.spool.keep(text)
                yield replace(whole, name=name + f" part {count}" * (count > 1), text=text)
        if not count and self.rows:
            raise FileError(
                name, f"has no text in the column '{self.rows.columns[self.rows.text]}'"
            )
        if not count:
            raise FileError(name, "has no text" + ", only markup" * bool(file.encoding))

    def _cleaned(self, text: str | EncodedText) -> str | EncodedText:
        if self.file.keep_markup:
            return text
        start = text if isinstance(text, str) else next(text.pieces(2**20), "")
        cleaner = Cleaner.suited_to(start[:SAMPLE_CHARACTERS], self.file.markup)
        if isinstance(text, str):
            return cleaner.clean(text)
        if not cleaner.changes(start):
            return text
        if any(map(cleaner.reaches_far, self.file.pieces())):
            return cleaner.clean(self.file.text())
        return self.file.spool.joined(map(cleaner.clean, self.file.pieces()))
