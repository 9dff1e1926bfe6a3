"""One task of reading: some whole files, or a share of a large one's lines or members."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from wvexplorer.formats.corpus.documents import LONG_BYTES, FileReading
from wvexplorer.formats.files.columns import Table
from wvexplorer.formats.files.inputs import is_hidden
from wvexplorer.formats.files.packing import (
    FileError,
    Member,
    check_unpacked_size,
    file_member,
    unpack,
)
from wvexplorer.formats.files.text import Share, TextFile
from wvexplorer.formats.vectors.identify import identify
from wvexplorer.model.progress import Report, unheard
from wvexplorer.model.text.document import Document, EncodedText, Joined, Spool

MOST_SIDE_TABLES = 10
"""Among more tables, none is taken to describe the files: they are the corpus."""
WORD_LIST = "is the word list of a file of vectors"
_STARTS_AS_VECTORS = re.compile(rb"\S{1,200}[ \t]-?\d[\d.e+-]*\s")


class Part(NamedTuple):
    name: str
    location: str
    size: int
    """Of the whole file, as it is stored."""
    share: Share | None = None
    """Without one, a file that can be divided is not read."""

    @property
    def own_size(self) -> float:
        return self.size / (self.share.of if self.share else 1)


@dataclass
class Found:
    """What some parts gave."""

    documents: list[Document] = field(default_factory=list)
    problems: list[FileError] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)
    """The name that each starts with, if it does, and the rest."""
    columns: list[str] = field(default_factory=list)
    text_columns: list[str] = field(default_factory=list)
    word_lists: list[str] = field(default_factory=list)
    tables: list[tuple[str, list[Table]]] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    size: int = 0
    """The unpacked bytes."""
    rows: int = 0
    is_divisible: bool = False
    is_archive: bool = False
    encodings: list[str] = field(default_factory=list)
    """Of those that are not all ASCII."""

    def add(self, other: "Found") -> None:
        for name, value in vars(other).items():
            if isinstance(value, list):
                getattr(self, name).extend(value)
        self.left_out.update(other.left_out)
        self.size, self.rows = self.size + other.size, self.rows + other.rows
        self.is_divisible |= other.is_divisible
        self.is_archive |= other.is_archive


@dataclass(frozen=True)
class PartReader:
    text_column: str | None
    label_column: str | None
    encoding: str | None
    keep_markup: bool
    is_alone: bool
    """Whether the corpus is one file."""
    seeks_side_tables: bool = False
    sample_bytes: int | None = None
    advance: Callable[[Part, float], None] = unheard
    """Is told how much of a part is done."""

    def read_parts(self, task: tuple[Sequence[Part], Spool]) -> list[Found]:
        (parts, spool), results, before = task, [], Found()
        with spool:
            for part in parts:
                if self._has_enough(before):
                    break
                results.append(self._read_file(part, spool, before))
                before.add(results[-1])
        return results

    def _has_enough(self, *found: Found) -> bool:
        is_long = self.sample_bytes is not None and sum(f.size for f in found) >= self.sample_bytes
        return is_long and any(each.documents for each in found)

    def _read_file(self, part: Part, spool: Spool, before: Found) -> Found:
        found = Found()
        try:
            with unpack(file_member(part.location, part.size)) as members:
                if (own := self._own_members(part, members)) is None:
                    return Found(is_divisible=True)
                for count, member in enumerate(own):
                    try:
                        found.add(self._read_member(part, count, member, spool, before, found))
                    except FileError as error:
                        found.problems.append(error)
                    if self._has_enough(before, found):
                        break
        except FileError as error:
            found.documents.clear()
            found.problems.append(FileError(part.name, error.reason))
        return found

    def _own_members(self, part: Part, members: Iterable[Member]) -> Iterable[Member] | None:
        """None if they are to be shared out. A tar file can only be read from its start."""
        if not isinstance(members, list) or len(members) < 2 or members[0].is_sheet:
            return members
        if part.share:
            return members[part.share.among(len(members))]
        return None if part.size > LONG_BYTES and self.sample_bytes is None else members

    def _read_member(
        self, part: Part, count: int, member: Member, spool: Spool, *before: Found
    ) -> Found:
        name = member.name if self.is_alone else f"{part.name}/{member.name}"
        name = name if member.archived else part.name
        if not self.is_alone:
            # Vectors that were saved beside their corpus are no part of it, nor is their word list.
            if any(name in each.word_lists for each in before):
                raise FileError(name, WORD_LIST)
            if _STARTS_AS_VECTORS.match(member.head) and identify(member, True).convincing:
                word_list = f"{name.rpartition('.')[0]}_metadata.tsv"
                return Found(
                    problems=[FileError(name, "is a file of vectors")], word_lists=[word_list]
                )
        if member.archived and is_hidden(name):
            raise FileError(name, "is hidden")

        def report(done: float) -> None:
            # How many members follow is not known in a tar file, so the bar creeps.
            self.advance(part, (count + done) / (count + done + 100) if member.archived else done)

        size = sum(each.size for each in before)
        if self.sample_bytes is None:
            check_unpacked_size(name, size + member.stored_size)
        may_describe = (member.archived or self.seeks_side_tables) and not part.share
        may_describe &= sum(len(each.tables) for each in before) <= MOST_SIDE_TABLES
        named = member if name == member.name else replace(member, name=name)
        return self.read(named, spool, report, size, part.share, may_describe)

    def read(
        self,
        member: Member,
        spool: Spool,
        report: Report = unheard,
        bytes_read: int = 0,
        share: Share | None = None,
        may_describe: bool = False,
    ) -> Found:
        """A table that `may_describe` the other files is kept."""
        at_most = None if self.sample_bytes is None else max(4096, self.sample_bytes - bytes_read)
        wanted = [column for column in (self.text_column, self.label_column) if column]
        encoding = None if member.is_sheet else self.encoding
        file = TextFile(member, at_most, report, encoding, wanted, self.keep_markup)
        roles = self.text_column, self.label_column
        reading = FileReading(file, spool, *roles, [] if may_describe else None, share)
        documents = list(reading.documents())
        if reading.is_divisible:
            return Found(is_divisible=True)
        name, columns = member.name, reading.columns
        return Found(
            # The encoding is settled only where the text stops being ASCII.
            documents=[replace(each, encoding=file.encoding or "") for each in documents],
            notes=[
                (name if note.startswith(name) else "", note.removeprefix(name))
                for note in file.notes
            ],
            columns=list(columns.names) if columns else [],
            text_columns=[columns.text_name] if columns else [],
            tables=[(name, reading.tables)] if reading.tables else [],
            left_out=file.left_out,
            size=file.size,
            rows=columns.rows_done if columns else 0,
            is_archive=member.archived,
            encodings=[] if file.is_ascii else [file.encoding or ""],
        )


def reunited(shares: Sequence[Found]) -> Found | None:
    """One file, from its shares. None if it has to be read in one go: only that gives a fault's
    line, and one encoding where the shares disagree."""
    whole = Found()
    for share in shares:
        if not share.is_archive:
            share.documents = [
                replace(each, rows=each.rows and replace(each.rows, before=whole.rows))
                for each in share.documents
            ]
        whole.add(share)
    if whole.is_archive:
        return whole
    if whole.problems or len(set(whole.encodings)) > 1:
        return None
    if not whole.rows:
        texts = (each.text for each in whole.documents if isinstance(each.text, EncodedText))
        text = EncodedText(Joined.of([each.data for each in texts]), "utf-8")
        whole.documents = [replace(whole.documents[0], text=text)]
    if whole.encodings:
        whole.documents = [replace(each, encoding=whole.encodings[0]) for each in whole.documents]
    return whole
