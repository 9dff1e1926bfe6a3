"""Turning the files that a user chose into documents."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from pathlib import Path

from wvexplorer.formats.corpus.documents import LONG_BYTES, SIDE_TABLE_BYTES
from wvexplorer.formats.corpus.parts import (
    MOST_SIDE_TABLES,
    WORD_LIST,
    Found,
    Part,
    PartReader,
    reunited,
)
from wvexplorer.formats.corpus.rows import ON_COLUMNS, with_side_table
from wvexplorer.formats.files.inputs import Probe, files_among
from wvexplorer.formats.files.packing import (
    HEAD,
    FileError,
    check_unpacked_size,
    in_memory,
    stored_size,
)
from wvexplorer.formats.files.remote import is_address
from wvexplorer.formats.files.text import Share, standard_name
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent, unheard
from wvexplorer.model.text.document import Document, EncodedText, Spool, Spools
from wvexplorer.model.threads import blocks
from wvexplorer.model.work.work import IN_MEMORY, Work

_STAGE = "Reading text"
_LEAST_TASK_BYTES, _FILES_IN_TASK, _FILES_CHECKED = 2**21, 2_000, 200
_OUT_OF_REACH = ("does not exist", "cannot be read")
_TABLE = re.compile(r"\.(csv|tsv|jsonl?|ndjson|parquet)(\.\w+)?$", re.I)
_NUMBERS, _WORDS = re.compile(r"\d++(?:[.,]\d++)?"), re.compile(r"[^\W\d_]+")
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
    spools: Spools | None = None,
    progress: Progress = silent,
) -> Corpus:
    """One document for each file or table row, in the order of the files' names.

    A file that cannot be used is skipped and listed, unless that leaves nothing.
    `sample_bytes` stops after about that much unpacked text. The texts are kept in `spools`, whose
    workers read them.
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
    files = [
        Part(name, location, source.sizes.get(name) or stored_size(Path(location)))
        for name, location in source.members.items()
    ]
    if sample_bytes is None:
        check_unpacked_size("This corpus", sum(each.size for each in files))
    tables = sum(each.size <= SIDE_TABLE_BYTES for each in files if _TABLE.search(each.name))
    is_alone = len(files) == 1
    reader = PartReader(
        text_column,
        label_column,
        encoding,
        keep_markup,
        is_alone,
        seeks_side_tables=not is_alone and tables <= MOST_SIDE_TABLES,
        sample_bytes=sample_bytes,
    )
    whole = Found(problems=[FileError(*each) for each in source.skipped.items()])
    reading = _Reading(reader, files, spools or Spools(), progress)
    if reading.is_for_workers:
        whole.notes.append(("", "The workers do not see the files, so this machine read them all."))
    for file, found in reading.files():
        if file.name in whole.word_lists:
            found = Found(problems=[FileError(file.name, WORD_LIST)])
        found.documents.sort(key=lambda document: document.file)
        if is_alone and "/" not in file.name:
            found.documents = _without_top_folder(found.documents)
        whole.add(found)
    progress(_STAGE, 1)
    return _corpus(whole, reader, paths)


def read_records(
    text: str, text_column: str | None, label_column: str | None, keep_markup: bool
) -> Corpus:
    """From a table in JSON that a program has handed over."""
    reader = PartReader(text_column, label_column, "utf-8", keep_markup, is_alone=True)
    table = in_memory("Your table", text.encode(errors="replace"))
    return _corpus(reader.read(table, Spool()), reader, [])


class _Reading:
    """Shares files out among the workers: small ones in batches, and then large ones in parts."""

    def __init__(
        self, reader: PartReader, files: Sequence[Part], spools: Spools, progress: Progress
    ) -> None:
        self._files, self._spools, self._progress = files, spools, progress
        self._work, cluster = spools.work, spools.work.cluster()
        paths = [each.location for each in files[:: len(files) // _FILES_CHECKED + 1]]
        self.is_for_workers = bool(cluster and not cluster.sees(paths))
        """Whether this machine reads the files, since the workers do not see them."""
        if self.is_for_workers:
            self._work = self._work.beside(0)
        self._reader = replace(reader, advance=self._work.within_task(self._advance))
        self._total = max(1, sum(each.size for each in files))
        self._done, self._unpacked = 0.0, 0
        self._begun: dict[Part, float] = {}

    def files(self) -> Iterator[tuple[Part, Found]]:
        """A sample may end before the files do."""
        found = dict(self._read(self._batches()))
        counts = {file: -(-file.size // LONG_BYTES) for file in found if found[file].is_divisible}
        shares = [
            [file._replace(share=Share(number, count))]
            for file, count in counts.items()
            for number in range(count)
        ]
        undivided = []
        for file, group in groupby(self._read(shares), lambda each: each[0]._replace(share=None)):
            if whole := reunited([share for _, share in group]):
                found[file] = whole
            else:
                undivided.append([file._replace(share=Share(0, 1))])
        found |= {part._replace(share=None): whole for part, whole in self._read(undivided)}
        return iter(found.items())

    def _batches(self) -> list[list[Part]]:
        size = min(LONG_BYTES, max(_LEAST_TASK_BYTES, self._total / self._work.cores / 4))
        batches: list[list[Part]] = []
        room = 0.0
        for file in self._files:
            if room <= 0:
                batches.append([])
                room = math.inf if self._reader.sample_bytes else size
            batches[-1].append(file)
            room -= file.size
        return batches

    def _read(self, batches: list[list[Part]]) -> Iterator[tuple[Part, Found]]:
        shares = (sum(part.own_size for part in batch) / self._total for batch in batches)
        spools = (self._spools.new(share, self.is_for_workers) for share in shares)
        tasks = list(zip(batches, spools, strict=True))
        results = self._work.map(self._reader.read_parts, tasks, self._report)
        for part, found in zip(chain(*batches), chain.from_iterable(results), strict=False):
            is_missed = any(each.reason.startswith(_OUT_OF_REACH) for each in found.problems)
            if is_missed and self._work.scheduler:  # perhaps only by that worker
                (found,) = self._reader.read_parts(([part], self._spools.new(0, must_copy=True)))
            self._done += 0 if found.is_divisible else part.own_size
            self._begun.pop(part, None)
            self._unpacked += found.size
            check_unpacked_size("This corpus", self._unpacked)
            yield part, found

    def _advance(self, part: Part, done: float) -> None:
        self._begun[part] = done * part.own_size
        self._report()

    def _report(self, _: float = 0) -> None:
        self._progress(_STAGE, min(1, (self._done + sum(list(self._begun.values()))) / self._total))


def without_figures(corpus: Corpus, work: Work = IN_MEMORY) -> Corpus:
    """Vectors in a shape that no reader knows would give a plausible map of their digits."""
    by_file = {name: [*found] for name, found in groupby(corpus.documents, lambda each: each.file)}
    samples = [(name, _sampled(documents)) for name, documents in by_file.items()]
    tasks = [samples[part] for part in blocks(len(samples), _FILES_IN_TASK)]
    figures = list(chain.from_iterable(work.map(_mostly_numbers, tasks, unheard, 1)))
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


def _mostly_numbers(files: Sequence[tuple[str, Sequence[Document]]]) -> list[str]:
    return [name for name, documents in files if _is_mostly_numbers(documents)]


def _is_mostly_numbers(documents: Sequence[Document]) -> bool:
    sample = _sample(documents)
    numbers, words = _NUMBERS.findall(sample), _WORDS.findall(sample)
    return len(numbers) > max(12, len(words)) and len("".join(numbers)) > len("".join(words))


def _odd_tokens(documents: Sequence[Document]) -> tuple[str, ...]:
    """The last guard, for a layout that no reader knows: frequent tokens that are no words."""
    sample = _sample(_sampled(documents))
    commonest = Counter(re.findall(r"\w+", sample.lower())).most_common(10)
    odd = Counter(re.findall(r"\w+", " ".join(_NOT_WORDS.findall(sample)).lower()))
    found = tuple(token for token, count in commonest if 2 * odd[token] > count > 3)
    return found if len(found) > 2 or (found and found[0] == commonest[0][0]) else ()


def _sampled(documents: Sequence[Document]) -> Sequence[Document]:
    return documents[:: len(documents) // 50 + 1]


def _sample(documents: Sequence[Document]) -> str:
    """Evenly spread."""
    samples = []
    for document in documents:
        text = document.text if isinstance(document.text, str) else _middle(document.text)
        samples += [
            text[start : start + 300] for start in range(0, len(text), len(text) // 8 + 300)
        ]
    return " ".join(samples)


def _middle(text: EncodedText) -> str:
    start = len(text) // 8 * 4 if len(text) > HEAD else 0
    return EncodedText(bytes(text.data[start : start + HEAD]), text.encoding).decoded()


def _corpus(found: Found, reader: PartReader, paths: Sequence[str]) -> Corpus:
    documents, columns, text_column = found.documents, found.columns, found.text_columns[:1]
    if not documents:
        telling = [problem for problem in found.problems if problem.reason != "is hidden"]
        if len(telling) == 1:
            raise telling[0]
        where = paths[0] if len(paths) == 1 else "these files"
        raise InputError(f"There is no text in {where}" + (f": {telling[0]}" if telling else "."))
    subjects: dict[str, list[str]] = {}
    for name, note in dict.fromkeys(found.notes):
        subjects.setdefault(note, []).append(name)
    notes = [
        f"{names[0]} (and {len(names) - 1:,} more){note}"
        if names[0] and names[1:]
        else names[0] + note
        for note, names in subjects.items()
    ]
    described = 0
    for name, tables in found.tables if len(found.tables) <= MOST_SIDE_TABLES else ():
        if with_metadata := with_side_table(documents, name, tables):
            documents, note = with_metadata
            notes.append(note)
            described += 1
    if described and described == len(found.tables):  # None was read for its text.
        columns, text_column = [], []
        notes = [note for note in notes if not note.startswith(ON_COLUMNS)]
    if odd := () if reader.keep_markup else _odd_tokens(documents):
        notes.append(
            f"Among the commonest tokens are tags, times or escapes: {', '.join(odd)}. "
            "Make them stop words, choose another text column, or save the text alone."
        )
    if (reader.text_column or reader.label_column) and not columns:
        notes.append("No table was read, so the choice of columns had no effect.")
    if found.left_out:
        kinds = "; ".join(f"{kind} ({size:,} characters)" for kind, size in found.left_out.items())
        notes.append(f"Left out: {kinds}. Set keep markup to count it all.")
    return Corpus(
        documents,
        skipped=tuple(f"{e.args[0]}: {e.reason.removeprefix('is ')}" for e in found.problems),
        columns=tuple(dict.fromkeys(columns)),
        text_column=next(iter(text_column), None),
        notes=tuple(notes),
        has_markup=bool(found.left_out),
        odd_tokens=odd,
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
