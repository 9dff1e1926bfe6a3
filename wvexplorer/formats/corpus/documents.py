"""One file as documents: which format it has, and what frames its text."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from wvexplorer.formats.corpus import fields, frames, html, pdf, tagged, xml_text
from wvexplorer.formats.corpus.cleaning import Cleaner
from wvexplorer.formats.corpus.rows import TextColumns, is_table_of_texts, without_orange_header
from wvexplorer.formats.files import records, tables
from wvexplorer.formats.files.columns import Table
from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.files.text import HTML_SUFFIXES, Share, TextFile, is_html
from wvexplorer.model.text.document import Document, EncodedText, Spool
from wvexplorer.model.wording import listed
from wvexplorer.model.work.stored import Stored

LONG_BYTES = 2**25
"""A longer plain text is never held whole, and is read in shares of this size."""
SIDE_TABLE_BYTES = 2**24
_SAMPLE_LINES = 1_000
_PAGE_PARTS = (".css", ".js", ".svg")
_SEVERAL = re.compile(r"""[}\]],?\s*+[{\["]|\A[^\n]*+\n +["{]""")
"""What tells JSON under another name from a text that begins with a little of it."""
_ON_LINES = re.compile(r"(?:\{[^\n]*\}[ \t]*\n){3}")
Part = str | EncodedText | Table
"""A text is a document, and so is a table's row."""


@dataclass
class FileReading:
    """Once `documents` has run out, `file` has the notes, and `columns` those of a table."""

    file: TextFile
    spool: Spool
    text_column: str | None
    label_column: str | None
    tables: list[Table] | None
    """If given, it is filled with a table that is small enough to be a list of other files."""
    share: Share | None = None
    """Without one, a file that can be divided is not read, and `is_divisible` is set."""
    is_divisible: bool = field(default=False, init=False)
    columns: TextColumns | None = field(default=None, init=False)
    _is_table: bool = False

    def documents(self) -> Iterator[Document]:
        file, name, count = self.file, self.file.name, 0
        for part in self._parts():
            whole = Document(name, "", name, name.rpartition("/")[0])
            if isinstance(part, Table):
                self.columns = self.columns or self._columns_of(part)
                if run := self.columns.document(part, whole, self.spool):
                    count += 1
                    yield run
            elif part and not (isinstance(part, str) and part.isspace()):
                count += 1
                numbered = f"{name} part {count}" if count > 1 else name
                yield replace(whole, name=numbered, text=self.spool.keep(part))
        if self.is_divisible:
            return
        if not count and self.columns:
            raise FileError(name, f"has no text in the column '{self.columns.text_name}'")
        if not count and file.encoding:
            raise FileError(name, "has no text, only markup" if file.start.strip() else "is empty")
        if not count:
            raise FileError(name, "has no text")

    def _columns_of(self, table: Table) -> TextColumns:
        chosen, others = self.text_column, [name for name in table.names if name != "text"]
        if not (self._is_table or chosen) and "text" in table.titles:  # We made the rows.
            chosen = "text"
            if others:
                self.file.note(
                    f"{self.file.name} was read as rows, with the columns {listed(others)}."
                )
        return TextColumns.of(table, self.file, chosen, self.label_column)

    def _parts(self) -> Iterable[Part]:
        """The first format that fits. Binary ones go first: `start` refuses what is not text."""
        file, suffix = self.file, self.file.member.suffix
        if pdf.is_pdf(file):
            return self._prose(pdf.read_pdf(file))
        if xml_text.is_word(file):
            return self._prose(xml_text.read_word(file))
        if tables.is_parquet(file.member):
            return self._table()
        if suffix in records.SUFFIXES or (records.is_json(file) and _SEVERAL.search(file.start)):
            return self._table()
        if suffix in _PAGE_PARTS:
            raise FileError(file.name, "is a part of a web page, not its text")
        if suffix in HTML_SUFFIXES or is_html(file.start[:2000]):
            return self._prose(html.html_text(file.text(), file.keep_in_touch))
        if suffix in (".md", ".markdown"):
            return self._prose(html.markdown_text(file.text(), file.keep_in_touch))
        if not file.keep_markup and suffix != ".csv" and tagged.token_place(file):
            return self._cleaned(tagged.read_tagged(file))
        if is_table_of_texts(file):
            return self._table()
        if not file.keep_markup and (marked := self._marked_up()):
            return marked
        return self._long_prose() if self._is_long else self._prose("".join(file.decoded()))

    @property
    def _is_long(self) -> bool:
        return not self.file.at_most and self.file.size > LONG_BYTES * self.file.done > 0

    @property
    def _can_divide(self) -> bool:
        file, member = self.file, self.file.member
        is_wide = (file.encoding or "").startswith(("utf-16", "utf-32"))
        is_plain = not (member.archived or member.is_sheet or member.is_compressed or is_wide)
        return is_plain and not file.at_most and member.stored_size > LONG_BYTES

    def _keep_to_share(self, ends: bytes) -> bool:
        """Once the file's start has settled how all of it is read."""
        if self.share:
            self.file.keep_to(self.share, ends)
        self.is_divisible = not self.share
        return bool(self.share)

    def _marked_up(self) -> Iterable[Part] | None:
        """The formats that are plain text to those who keep the markup."""
        file, suffix = self.file, self.file.member.suffix
        if suffix in (".srt", ".vtt", ".ass", ".ssa") or frames.subtitle_format(file):
            text = file.text(frames.MAX_SUBTITLE_BYTES, "subtitles")
            lines, frame = list(frames.subtitle_lines(file, text)), frames.Frame()
            frame.find_speakers(lines[:_SAMPLE_LINES], is_stamped=True)
            return self._cleaned(self._turns(frame, lines))
        if suffix in (".xml", ".tei") or xml_text.is_xml(file):
            return self._cleaned(xml_text.read_xml(file))
        if tag := fields.record_tag(file.start):
            return self._rows("the tags round records", fields.tagged_records(file.pieces(), tag))
        if fields.has_labels(file.start):
            return self._rows("labels", fields.labelled_records(file.lines()))
        return None

    def _table(self) -> Iterator[Part]:
        file, batches = self.file, tables.read_table(self.file)
        if (first := next(batches, None)) is None:
            raise FileError(file.name, "has no rows" if file.member.head.strip() else "is empty")
        first = without_orange_header(first, file)
        if joined := tagged.from_token_table(file, first, batches, self.text_column):
            self.text_column = None
            yield from joined
            return
        self._is_table = True
        if self._can_divide and _ON_LINES.match(file.start) and records.is_json(file):
            self.columns = self._columns_of(first)
            if self._keep_to_share(b"\n"):
                yield from records.read_json(file, first.titles)
            return
        for table in chain([first], batches):
            if self.tables is not None:
                self.tables = [*self.tables, table] if file.size <= SIDE_TABLE_BYTES else None
            yield table

    def _cleaned(self, parts: Iterable[Part]) -> Iterator[Part]:
        for part in parts:
            yield Cleaner.suited_to(part, self.file).clean(part) if isinstance(part, str) else part

    def _prose(self, text: str) -> Iterable[Part]:
        text = Cleaner.suited_to(text, self.file).clean(text)
        self.file.characters = len(text)
        return self._unframed(text, [text]) or [text]

    def _long_prose(self) -> Iterable[Part]:
        file, cleaner = self.file, Cleaner.suited_to(self.file.start, self.file)
        if cleaner.needs_whole(file.start):
            return self._prose(file.text())
        pieces = map(cleaner.clean, file.pieces())
        if parts := self._unframed(file.start, pieces):
            return parts
        # Some corpora are one line.
        if self._can_divide and not self._keep_to_share(b"\n" if cleaner.changes else b"\n "):
            return []
        if cleaner.changes:
            return [self.spool.joined(pieces)]
        may_stay = file.member.path and not self.spool.must_copy
        if file.span and may_stay and file.encoding in (None, "utf-8"):
            deque(file.decoded(), 0)  # for the encoding and the notes
            if file.encoding == "utf-8":  # It needs no copy.
                return [EncodedText(Stored(file.member.path, file.span.start, file.size), "utf-8")]
        return [self.spool.joined(file.decoded())]

    def _unframed(self, start: str, pieces: Iterable[str]) -> Iterator[Part] | None:
        """None unless a frame repeats in the `start` of the text."""
        if self.file.keep_markup:
            return None
        sample = start[: 2**18].splitlines()[:_SAMPLE_LINES]
        lines = chain.from_iterable(map(str.splitlines, pieces))
        if keys := fields.Keys.of_text(sample):
            return self._rows("the fields of each record", keys.records(lines))
        frame = frames.Frame.of_text(sample)
        return self._turns(frame, frame.lines(lines)) if frame else None

    def _turns(self, frame: frames.Frame, lines: Iterable[frames.TranscriptLine]) -> Iterator[Part]:
        if frame.has_columns:
            yield from self._rows("times and speakers", frame.turns(lines))
            return
        texts = (turn["text"] for turn in self._counted("times", frame.turns(lines)))
        yield self.spool.joined(f"{t}\n" for t in texts) if self._is_long else "\n".join(texts)

    def _rows(self, kind: str, found: Iterable[fields.Record]) -> Iterator[Table]:
        return records.tables_of(self.file, self._counted(kind, found))

    def _counted(self, kind: str, found: Iterable[fields.Record]) -> Iterator[fields.Record]:
        """Those that have text. All else in the file is of this `kind`, and was left out."""
        kept = 0
        for record in found:
            if text := record.get("text", max(record.values(), key=len, default="")):
                kept += len(text)
                yield record
        self.file.left_out[kind] += max(0, self.file.characters - kept)
