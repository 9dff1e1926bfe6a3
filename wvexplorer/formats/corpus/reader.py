"""Turning the files that a user chose into documents."""

import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path

from wvexplorer.formats.corpus.documents import FileReading
from wvexplorer.formats.corpus.rows import ON_COLUMNS, with_side_table
from wvexplorer.formats.files.columns import Table
from wvexplorer.formats.files.inputs import Probe, files_among, is_hidden
from wvexplorer.formats.files.packing import (
    HEAD,
    FileError,
    Member,
    check_unpacked_size,
    file_member,
    in_memory,
    stored_size,
    unpack,
)
from wvexplorer.formats.files.remote import is_address
from wvexplorer.formats.files.text import TextFile, standard_name
from wvexplorer.formats.vectors.identify import identify
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.document import Document, EncodedText, Spool

_STARTS_AS_VECTORS = re.compile(rb"\S{1,200}[ \t]-?\d[\d.e+-]*\s")
_NUMBERS, _WORDS = re.compile(r"\d++(?:[.,]\d++)?"), re.compile(r"[^\W\d_]+")
_MOST_SIDE_TABLES = 10
"""Among more tables, none is taken to describe the files: they are the corpus."""
# Tags, times, escapes, JSON's keys and parts of speech. <s> and <unk> are words to their writers.
_NOT_WORDS = re.compile(
    r"<(?!/?s>|unk>|UNK>)/?[A-Za-z][^<>\n]{0,200}>|\d++[:/.-]\d++[:/.-][\d.:]++|\d++:\d++"
    r'|\\\w++|&#?\w++;|[%=][0-9A-F]{2}\w*+|"\w++":'
    r"|\b(?:[BI]-[A-Z]++|NN\w?|VB\w?|DT|JJ|PRP|NOUN|VERB|ADJ|ADP|DET|PUNCT)\b"
)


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
    odd_tokens: tuple[str, ...] = ()
    """Those of the commonest tokens that are tags, times or escapes, if they are many."""


def read_corpus(
    source: Probe | Sequence[Path],
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    keep_markup: bool = False,
    sample_bytes: int | None = None,
    spool: Spool | None = None,
    progress: Progress = silent,
) -> Corpus:
    """One document for each file or table row, in the order of the files' names.

    A file that cannot be used is skipped and listed, unless that leaves nothing.
    `sample_bytes` stops after about that much unpacked text. The texts are kept in `spool`.
    """
    if not isinstance(source, Probe):
        source = Probe("corpus", tuple(map(str, source)), *files_among(source))
    paths = source.paths
    if not paths:
        raise InputError("No file was given.")
    for path in paths:
        if not (is_address(path) or os.path.exists(path)):  # noqa: PTH110 (never raises)
            raise FileError(path, "does not exist")
    encoding = standard_name(encoding) if encoding else None
    reader = _Reader(
        text_column, label_column, encoding, keep_markup, sample_bytes, spool or Spool()
    )
    reader.problems += (FileError(*each) for each in source.skipped.items())
    files = source.members
    sizes = [source.sizes.get(name) or stored_size(Path(path)) for name, path in files.items()]
    total, before = max(1, sum(sizes)), 0
    if sample_bytes is None:
        check_unpacked_size("This corpus", total)
    for (name, path), size in zip(files.items(), sizes, strict=True):
        if reader.has_enough:
            break
        report = _part(partial(progress, "Reading text"), before / total, size / total)
        reader.add_file(name, path, size, len(files) == 1, report)
        before += size
    progress("Reading text", 1)
    return reader.corpus(paths)


def read_records(
    text: str, text_column: str | None, label_column: str | None, keep_markup: bool
) -> Corpus:
    """From a table in JSON that a program has handed over."""
    reader = _Reader(text_column, label_column, "utf-8", keep_markup, None, Spool())
    reader.documents = reader.read(
        in_memory("Your table", text.encode(errors="replace")), lambda _: None, alone=True
    )
    return reader.corpus([])


def without_figures(corpus: Corpus) -> Corpus:
    """Vectors in a shape that no reader knows would give a plausible map of their digits."""
    by_file = {name: [*found] for name, found in groupby(corpus.documents, lambda each: each.file)}
    figures = [name for name, documents in by_file.items() if _is_mostly_numbers(documents)]
    if len(figures) == len(by_file):
        raise InputError(
            f"{figures[0]} is mostly numbers, so it is no text, yet it is not in a known layout of "
            "vectors: save it with a word and its numbers on each line, or if the numbers are "
            "its words, read it as text with --kind corpus."
        )
    left_out = set(figures)
    return replace(
        corpus,
        documents=[document for document in corpus.documents if document.file not in left_out],
        skipped=(*corpus.skipped, *(f"{name}: mostly numbers" for name in figures)),
    )


def _is_mostly_numbers(documents: Sequence[Document]) -> bool:
    sample = _sample(documents)
    numbers, words = _NUMBERS.findall(sample), _WORDS.findall(sample)
    return len(numbers) > max(12, len(words)) and len("".join(numbers)) > len("".join(words))


def _odd_tokens(documents: Sequence[Document]) -> tuple[str, ...]:
    """The last guard, for a layout that no reader knows: frequent tokens that are no words."""
    sample = _sample(documents)
    commonest = Counter(re.findall(r"\w+", sample.lower())).most_common(10)
    odd = Counter(re.findall(r"\w+", " ".join(_NOT_WORDS.findall(sample)).lower()))
    found = tuple(token for token, count in commonest if 2 * odd[token] > count > 3)
    return found if len(found) > 2 or (found and found[0] == commonest[0][0]) else ()


def _sample(documents: Sequence[Document]) -> str:
    """Evenly spread."""
    samples = []
    for document in documents[:: len(documents) // 50 + 1]:
        text = document.text if isinstance(document.text, str) else _middle(document.text)
        samples += [
            text[start : start + 300] for start in range(0, len(text), len(text) // 8 + 300)
        ]
    return " ".join(samples)


def _middle(text: EncodedText) -> str:
    start = len(text) // 8 * 4 if len(text) > HEAD else 0
    return EncodedText(bytes(text.data[start : start + HEAD]), text.encoding).decoded()


def _part(report: Callable[[float], None], start: float, share: float) -> Callable[[float], None]:
    return lambda done: report(start + done * share)


@dataclass
class _Reader:
    text_column: str | None
    label_column: str | None
    encoding: str | None
    keep_markup: bool
    budget: int | None
    spool: Spool
    bytes_read: int = 0
    word_lists: set[str] = field(default_factory=set)
    documents: list[Document] = field(default_factory=list)
    problems: list[FileError] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)
    """Each without the name that it starts with, and the names that it was said of."""
    left_out: Counter[str] = field(default_factory=Counter)
    columns: list[str] = field(default_factory=list)
    column_used: str | None = None
    tables: dict[str, list[Table]] = field(default_factory=dict)

    @property
    def has_enough(self) -> bool:
        return self.budget is not None and self.bytes_read >= self.budget and bool(self.documents)

    def add_file(
        self, name: str, path: str, size: int, alone: bool, report: Callable[[float], None]
    ) -> None:
        first = len(self.documents)
        try:
            with unpack(file_member(path, size)) as members:
                for count, member in enumerate(members):
                    shown = member.name if alone else f"{name}/{member.name}"
                    shown = shown if member.archived else name
                    # How many members follow is not known in a tar file, so the bar creeps.
                    start, end = count / (count + 100), (count + 1) / (count + 101)
                    part = _part(report, start, end - start) if member.archived else report
                    try:
                        if not alone:
                            self._refuse_vectors(shown, member)
                        named = member if shown == member.name else replace(member, name=shown)
                        self.documents += self.read(named, part, alone and not member.archived)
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

    def read(self, member: Member, report: Callable[[float], None], alone: bool) -> list[Document]:
        name = member.name
        if member.archived and is_hidden(name):
            raise FileError(name, "is hidden")
        at_most = None if self.budget is None else max(4096, self.budget - self.bytes_read)
        if at_most is None:
            check_unpacked_size(name, self.bytes_read + member.stored_size)
        wanted = [column for column in (self.text_column, self.label_column) if column]
        encoding = None if member.is_sheet else self.encoding
        file = TextFile(member, at_most, report, encoding, wanted, self.keep_markup)
        tables: list[Table] | None = None if alone or len(self.tables) > _MOST_SIDE_TABLES else []
        reading = FileReading(file, self.spool, self.text_column, self.label_column, tables)
        # The encoding is settled only where the text stops being ASCII.
        documents = [replace(d, encoding=file.encoding or "") for d in list(reading.documents())]
        self.bytes_read += file.size
        self.left_out.update(file.left_out)
        for note in dict.fromkeys(file.notes):
            subject = name if note.startswith(name) else ""
            self.notes.setdefault(note.removeprefix(name), []).append(subject)
        if reading.tables:
            self.tables[name] = reading.tables
        if reading.columns:
            self.columns += reading.columns.names
            self.column_used = self.column_used or reading.columns.text_name
        return documents

    def corpus(self, paths: Sequence[str]) -> Corpus:
        if not self.documents:
            telling = [problem for problem in self.problems if problem.reason != "is hidden"]
            if len(telling) == 1:
                raise telling[0]
            where = paths[0] if len(paths) == 1 else "these files"
            raise InputError(
                f"There is no text in {where}" + (f": {telling[0]}" if telling else ".")
            )
        notes = [
            f"{names[0]} (and {len(names) - 1:,} more){note}"
            if names[0] and names[1:]
            else names[0] + note
            for note, names in self.notes.items()
        ]
        described = 0
        for name, tables in self.tables.items() if len(self.tables) <= _MOST_SIDE_TABLES else ():
            if found := with_side_table(self.documents, name, tables):
                self.documents, note = found
                notes.append(note)
                described += 1
        if described and described == len(self.tables):  # None was read for its text.
            self.columns, self.column_used = [], None
            notes = [note for note in notes if not note.startswith(ON_COLUMNS)]
        if odd := () if self.keep_markup else _odd_tokens(self.documents):
            notes.append(
                f"Among the commonest tokens are tags, times or escapes: {', '.join(odd)}. "
                "Make them stop words, choose another text column, or save the text alone."
            )
        if (self.text_column or self.label_column) and not self.columns:
            notes.append("No table was read, so the choice of columns had no effect.")
        if self.left_out:
            kinds = "; ".join(
                f"{kind} ({size:,} characters)" for kind, size in self.left_out.items()
            )
            notes.append(f"Left out: {kinds}. Set keep markup to count it all.")
        skipped = tuple(f"{e.args[0]}: {e.reason.removeprefix('is ')}" for e in self.problems)
        columns = tuple(dict.fromkeys(self.columns))
        return Corpus(
            self.documents,
            skipped,
            columns,
            self.column_used,
            tuple(notes),
            bool(self.left_out),
            odd,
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
