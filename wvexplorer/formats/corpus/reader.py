"""Turning the files that a user chose into documents."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath

from wvexplorer.formats.corpus.documents import Choices, FileReading
from wvexplorer.formats.corpus.rows import ON_COLUMNS
from wvexplorer.formats.corpus.side_table import MOST_TABLES, with_side_tables
from wvexplorer.formats.files import decoding
from wvexplorer.formats.files.inputs import OUTPUT_LIST, is_workspace_name, outputs_in
from wvexplorer.formats.files.packing import (
    FileError,
    Member,
    check_unpacked_size,
    file_member,
    is_hidden,
    stored_size,
    unpack,
)
from wvexplorer.formats.files.tables import Table
from wvexplorer.formats.vectors.readers import identify
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.spool import Spool

_STARTS_AS_VECTORS = re.compile(rb"\S{1,200}[ \t]-?\d[\d.e+-]*\s")
_PAGE_PARTS = (".css", ".js", ".svg")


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
    has_markup: bool = False
    """Whether any was left out."""


def read_corpus(
    paths: Sequence[Path],
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    keep_markup: bool = False,
    old_readers: bool = False,
    sample_bytes: int | None = None,
    spool: Spool | None = None,
    progress: Progress = silent,
) -> Corpus:
    """One document for each file or table row, in the order of the files' names.

    A file that cannot be used is skipped and listed, unless that leaves nothing.
    `sample_bytes` stops after about that much unpacked text. The texts are kept in `spool`.
    """
    if not paths:
        raise InputError("No file was given.")
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on an overlong name)
            raise FileError(str(path), "does not exist")
    encoding = decoding.standard_name(encoding) if encoding else None
    choices = Choices(text_column, label_column, encoding, keep_markup or old_readers, old_readers)
    reader = _Reader(choices, sample_bytes, spool or Spool())
    files = corpus_files(paths, reader.problems)
    sizes = list(map(stored_size, files.values()))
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
        outputs = outputs_in(folder)
        for entry in (each for each in entries if each.name != OUTPUT_LIST):
            if entry.name in outputs or is_workspace_name(entry):
                problems.append(FileError(name_of(entry), "is output of wvexplorer"))
            elif is_hidden(entry.name):
                problems.append(FileError(name_of(entry), "is hidden"))
            elif not os.path.isdir(entry):  # noqa: PTH112 (Path.is_dir raises without access)
                yield entry
            elif entry.resolve() not in visited:
                yield from walk(entry, visited)

    found = (file for path in chosen for file in (walk(path, set()) if path.is_dir() else [path]))
    return dict(sorted((name_of(file), file) for file in found))


def _part(report: Callable[[float], None], start: float, share: float) -> Callable[[float], None]:
    return lambda done: report(start + done * share)


@dataclass
class _Reader:
    choices: Choices
    budget: int | None
    spool: Spool
    bytes_read: int = 0
    word_lists: set[str] = field(default_factory=set)
    documents: list[Document] = field(default_factory=list)
    problems: list[FileError] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)
    """Each without the name that it starts with, and the names that it was said of."""
    markup: Counter[str] = field(default_factory=Counter)
    columns: list[str] = field(default_factory=list)
    column_used: str | None = None
    tables: list[Table] = field(default_factory=list)

    @property
    def has_enough(self) -> bool:
        return self.budget is not None and self.bytes_read >= self.budget and bool(self.documents)

    def add_file(self, name: str, path: Path, alone: bool, report: Callable[[float], None]) -> None:
        first = len(self.documents)
        try:
            with unpack(file_member(path)) as members:
                for count, member in enumerate(members):
                    shown = member.name if alone else f"{name}/{member.name}"
                    shown = shown if member.archived else name
                    # How many members follow is not known in a tar file, so the bar creeps.
                    start, end = count / (count + 100), (count + 1) / (count + 101)
                    part = _part(report, start, end - start) if member.archived else report
                    try:
                        if not (alone or self.choices.old_readers):
                            self._refuse_vectors(shown, member)
                        self.documents += self._read(replace(member, name=shown), part)
                    except FileError as error:
                        self.problems.append(error)
                    if self.has_enough:
                        break
        except FileError as error:
            del self.documents[first:]
            self.problems.append(FileError(name, error.reason))
        found = sorted(self.documents[first:], key=lambda document: document.file)
        self.documents[first:] = _without_top_folder(found) if alone and "/" not in name else found

    def _refuse_vectors(self, name: str, member: Member) -> None:
        """Vectors that were saved beside their corpus are no part of it, nor is their word list."""
        if name in self.word_lists:
            raise FileError(name, "is the word list of a file of vectors")
        if _STARTS_AS_VECTORS.match(member.head) and identify(member, True).convincing:
            self.word_lists.add(f"{name.rpartition('.')[0]}_metadata.tsv")
            raise FileError(name, "is a file of vectors")

    def _read(self, member: Member, report: Callable[[float], None]) -> list[Document]:
        name = member.name
        if member.archived and is_hidden(name):
            raise FileError(name, "is hidden")
        if member.suffix in _PAGE_PARTS:
            raise FileError(name, "is a part of a web page, not its text")
        at_most = None if self.budget is None else max(4096, self.budget - self.bytes_read)
        if at_most is None:
            check_unpacked_size(name, self.bytes_read + member.stored_size)
        reading = FileReading(member, self.choices, at_most, report, self.spool)
        documents = list(reading.documents())
        self.bytes_read += reading.file.size
        self.markup.update(reading.file.markup)
        for note in dict.fromkeys(reading.file.notes):
            self.notes.setdefault(note.removeprefix(name), []).append(name * note.startswith(name))
        if reading.table and len(self.tables) <= MOST_TABLES and not self.choices.old_readers:
            self.tables.append(reading.table)
        if rows := reading.rows:
            self.columns += rows.columns
            self.column_used = self.column_used or rows.columns[rows.text]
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
        notes = [
            names[0] + f" (and {len(names) - 1:,} more)" * bool(names[0] and names[1:]) + note
            for note, names in self.notes.items()
        ]
        if len(self.tables) <= MOST_TABLES:
            self.documents, joined = with_side_tables(self.documents, self.tables)
            if joined and len(joined) == len(self.tables):  # none was read for its text
                self.columns, self.column_used = [], None
                notes = [note for note in notes if not note.startswith(ON_COLUMNS)]
            notes += joined
        if self.choices.columns and not self.columns:
            notes.append("No table was read, so the choice of columns had no effect.")
        if self.markup:
            kinds = "; ".join(f"{kind} ({size:,} characters)" for kind, size in self.markup.items())
            notes.append(f"Left out: {kinds}. Set keep markup to count it all.")
        if self.choices.old_readers:
            notes.append("The text was read by the older rules that its workspace was saved with.")
        skipped = tuple(f"{e.args[0]}: {e.reason.removeprefix('is ')}" for e in self.problems)
        columns = tuple(dict.fromkeys(self.columns))
        return Corpus(
            self.documents, skipped, columns, self.column_used, tuple(notes), bool(self.markup)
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
