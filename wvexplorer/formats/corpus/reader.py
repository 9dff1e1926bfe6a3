"""Turning the files that a user chose into documents."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Literal

from wvexplorer.formats.corpus import markup
from wvexplorer.formats.files import decoding, tables
from wvexplorer.formats.files.packing import (
    FileError,
    Member,
    check_unpacked_size,
    is_hidden,
    open_members,
)
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.document import Document, EncodedText

_Layout = Literal["plain", "html", "markdown", "json", "delimited"]

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_JSON = (".jsonl", ".ndjson", ".json")
_MARKDOWN = (".md", ".markdown")
# Scraped reviews are full of these, which would make "br" one of the commonest words.
_LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)
_PAGE_PARTS = (".css", ".js", ".svg")
_LONG_BYTES = 2**25
_PIECE_BYTES = 2**22


@dataclass(frozen=True)
class Corpus:
    documents: list[Document]
    skipped: tuple[str, ...] = ()
    """Each is "name: reason"."""
    columns: tuple[str, ...] = ()
    """The columns of the tables that were read."""
    text_column: str | None = None
    notes: tuple[str, ...] = ()
    """Sentences on what was assumed."""


def read_corpus(
    paths: Sequence[Path],
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    sample_bytes: int | None = None,
    progress: Progress = silent,
) -> Corpus:
    """One document for each file or table row, in the order of the files' names.

    A file that cannot be used is skipped and listed, unless that leaves nothing.
    `sample_bytes` stops after about that much unpacked text.
    """
    if not paths:
        raise InputError("No file was given.")
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on an overlong name)
            raise FileError(str(path), "does not exist")
    encoding = decoding.standard_name(encoding) if encoding else None
    reader = _Reader(text_column, label_column, encoding, sample_bytes)
    files = corpus_files(paths, reader.problems)
    sizes = [_size(path) for path in files.values()]
    total, before = max(1, sum(sizes)), 0
    if sample_bytes is None:
        check_unpacked_size("This corpus", total)
    for (name, path), size in zip(files.items(), sizes, strict=True):
        if reader.has_enough:
            break
        report = _part(partial(progress, "Reading text"), before / total, size / total)
        reader.add_file(name, path, len(files) == 1, report)
        before += size
    progress("Reading text", 1)
    return reader.corpus(paths)


def corpus_files(paths: Sequence[Path], problems: list[FileError]) -> dict[str, Path]:
    """Every file among and under `paths`, by a name that is short but tells them apart."""
    chosen = sorted({Path(os.path.abspath(path)) for path in paths})  # noqa: PTH100 (keeps links)
    folders = [path if path.is_dir() else path.parent for path in chosen]
    levels = zip(*(folder.parts for folder in folders), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))

    def name_of(path: Path) -> str:
        name = PurePosixPath(*path.parts[shared:]).as_posix()
        return name.encode(errors="replace").decode()

    def walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
        visited.add(folder.resolve())
        try:
            entries = sorted(folder.iterdir())
        except OSError as error:
            problems.append(FileError(str(folder), f"cannot be read: {error.strerror}"))
            return
        for entry in entries:
            if is_hidden(entry.name):
                problems.append(FileError(name_of(entry), "is hidden"))
            elif not os.path.isdir(entry):  # noqa: PTH112 (Path.is_dir raises without access)
                yield entry
            elif entry.resolve() not in visited:
                yield from walk(entry, visited)

    found = (file for path in chosen for file in (walk(path, set()) if path.is_dir() else [path]))
    return dict(sorted((name_of(file), file) for file in found))


def _part(report: Callable[[float], None], start: float, share: float) -> Callable[[float], None]:
    return lambda done: report(start + done * share)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0  # Reading it will say what is wrong.


@dataclass
class _Reader:
    text_column: str | None
    label_column: str | None
    encoding: str | None
    budget: int | None
    bytes_read: int = 0
    documents: list[Document] = field(default_factory=list)
    problems: list[FileError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    column_used: str | None = None

    @property
    def has_enough(self) -> bool:
        return self.budget is not None and self.bytes_read >= self.budget and bool(self.documents)

    def add_file(self, name: str, path: Path, alone: bool, report: Callable[[float], None]) -> None:
        first, archived = len(self.documents), False
        try:
            with open_members(path) as members:
                for count, member in enumerate(members):
                    archived = member.archived
                    shown = member.name if alone else f"{name}/{member.name}"
                    # How many members follow is not known in a tar file, so the bar creeps.
                    start, end = count / (count + 100), (count + 1) / (count + 101)
                    try:
                        self.documents += self._read(
                            replace(member, name=shown if archived else name),
                            _part(report, start, end - start) if archived else report,
                        )
                    except FileError as error:
                        self.problems.append(error)
                    if self.has_enough:
                        break
        except FileError as error:
            del self.documents[first:]
            self.problems.append(FileError(name, error.reason))
        if archived:
            found = sorted(self.documents[first:], key=lambda document: document.file)
            self.documents[first:] = _without_top_folder(found) if alone else found

    def _read(self, member: Member, report: Callable[[float], None]) -> list[Document]:
        name, suffix = member.name, member.suffix
        if member.archived and is_hidden(name):
            raise FileError(name, "is hidden")
        if suffix in _PAGE_PARTS:
            raise FileError(name, "is a part of a web page, not its text")
        decoding.require_text(name, member.head(4096), self.encoding)
        at_most = None if self.budget is None else max(4096, self.budget - self.bytes_read)
        if at_most is None:
            check_unpacked_size(name, self.bytes_read + member.stored_size)
        data = member.read(at_most, lambda _, done: report(done / 2))
        self.bytes_read += len(data)
        cut = len(data) == at_most
        if cut:
            data = decoding.whole_characters(data)
        encoding = self.encoding or decoding.detect(name, data)
        # Python reads these without a byte-order mark only all at once, not piece by piece.
        unmarked = encoding in ("utf-16", "utf-32") and not data.startswith(decoding.WIDE_MARKS)
        encoded = EncodedText(data, f"{encoding}-le" if unmarked else encoding)
        del data
        if all(piece.isspace() for piece in encoded.pieces(_PIECE_BYTES)):
            raise FileError(name, "is empty")
        for piece in encoded.pieces(_PIECE_BYTES):
            report(0.5)
            if "\ufffd" in piece:
                self.notes.append(f"{name} has characters that are not valid {encoding}.")
                break
        if not self.encoding and not encoding.startswith("utf"):
            self.notes.append(f"{name} is not UTF-8 and was read as {encoding}.")

        parsing = _part(report, 0.5, 0.5)
        folder = PurePosixPath(name).parent.as_posix()
        whole = Document(name, "", name, "" if folder == "." else folder, encoding)
        layout = self._layout(suffix, next(encoded.pieces(_PIECE_BYTES)))
        if layout == "plain" and len(encoded) > _LONG_BYTES:
            return [replace(whole, text=encoded)]
        text = encoded.decoded()
        del encoded
        match layout:
            case "json":
                return self._row_documents(
                    tables.read_json(name, text, cut, parsing), whole, parsing
                )
            case "delimited":
                delimiter = _DELIMITERS.get(suffix, "\t")
                table = tables.read_delimited(name, text, delimiter, self._wanted, cut, parsing)
                return self._row_documents(table, whole, parsing)
            case "html":
                text = markup.html_text(text, parsing)
            case "markdown":
                text = markup.markdown_text(text, parsing)
        if not text:
            raise FileError(name, "has only markup and no text")
        return [replace(whole, text=text)]

    @property
    def _wanted(self) -> list[str]:
        return [column for column in (self.text_column, self.label_column) if column]

    def _layout(self, suffix: str, start: str) -> _Layout:
        if suffix in _JSON or (start.startswith('{"') and '}\n{"' in start[: 2**20]):
            return "json"
        # A table saved as .txt gives itself away by having the column that was asked for.
        if suffix in _DELIMITERS or (self._wanted and tables.has_header(start, self._wanted[0])):
            return "delimited"
        if suffix in markup.HTML_SUFFIXES or markup.is_html(start[:2000]):
            return "html"
        return "markdown" if suffix in _MARKDOWN else "plain"

    def _row_documents(
        self, table: tables.Table, whole: Document, report: Callable[[float], None]
    ) -> list[Document]:
        text = table.find(self.text_column) if self.text_column else table.likely_text_column()
        label = (
            table.find(self.label_column) if self.label_column else table.named(tables.LABEL_NAMES)
        )
        documents = []
        for number, row in enumerate(table.rows, 1):
            if number % 10_000 == 0:
                report(1)
            if cell := _LINE_BREAK_TAG.sub("\n", row[text]).strip():
                category = whole.category if label is None else row[label].strip()
                name = f"{whole.name} row {number}"
                documents.append(Document(name, cell, whole.file, category, whole.encoding))
        if not documents:
            raise FileError(table.name, f"has no text in the column '{table.columns[text]}'")
        self.notes += table.notes
        if not self.text_column and len(table.columns) > 1:
            self.notes.append(f"The text was taken from the column '{table.columns[text]}'.")
        if not self.label_column and label is not None:
            self.notes.append(f"The labels were taken from the column '{table.columns[label]}'.")
        self.columns += table.columns
        self.column_used = self.column_used or table.columns[text]
        return documents

    def corpus(self, paths: Sequence[Path]) -> Corpus:
        if not self.documents:
            telling = [problem for problem in self.problems if problem.reason != "is hidden"]
            if len(telling) == 1:
                raise telling[0]
            where = str(paths[0]) if len(paths) == 1 else "these files"
            raise InputError(
                f"There is no text in {where}" + (f": {telling[0]}" if telling else ".")
            )
        if (self.text_column or self.label_column) and not self.columns:
            self.notes.append("No table was read, so the choice of columns had no effect.")
        return Corpus(
            self.documents,
            tuple(
                f"{error.args[0]}: {error.reason.removeprefix('is ')}" for error in self.problems
            ),
            tuple(dict.fromkeys(self.columns)),
            self.column_used,
            tuple(dict.fromkeys(self.notes)),
        )


def _without_top_folder(documents: list[Document]) -> list[Document]:
    """A zipped folder gives the same names and categories as the folder itself."""
    top = documents[0].file.partition("/")[0] + "/" if documents else ""
    if not all(document.file.startswith(top) for document in documents):
        return documents
    return [
        replace(
            document,
            name=document.name.removeprefix(top),
            file=document.file.removeprefix(top),
            category=f"{document.category}/".removeprefix(top).removesuffix("/"),
        )
        for document in documents
    ]
