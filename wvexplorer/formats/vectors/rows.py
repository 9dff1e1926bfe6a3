"""Gathering rows as a reader finds them, and tidying them into an embedding."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress, filterfalse

import numpy as np

from wvexplorer.formats.files.columns import LABEL, FileColumn
from wvexplorer.formats.files.packing import FileError, Member
from wvexplorer.formats.files.text import detect
from wvexplorer.model import limits
from wvexplorer.model.arrays import Floats
from wvexplorer.model.items import are_sentences, distinct_names
from wvexplorer.model.progress import Progress
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.threads import blocks
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.wording import counted

STAGE = "Reading vectors"
_TITLE_OF_WORDS = re.compile(r"(?i)(word|token|term|lemma|vocab|key)s?|column \d+|")
_FEWER = "take the first words only with --limit"


@dataclass(frozen=True)
class Options:
    """How the user wants a file read."""

    limit: int | None = None
    encoding: str | None = None
    columns: tuple[tuple[str, str], ...] = ()
    """Columns with their roles."""


@dataclass
class RawVectors:
    """What a reader gives: a file's contents before duplicates are dropped."""

    format: str
    """As shown to the user, such as "GloVe text"."""
    vectors: Floats
    words: list[str] = field(default_factory=list)
    """Empty for a bare matrix, whose words are in another file."""
    notes: list[str] = field(default_factory=list)
    """Sentences on what was assumed, repaired or left out."""
    metadata: dict[str, list[str]] = field(default_factory=dict)
    """Further columns by name, with one value for each word."""
    total: int | None = None
    """The rows of a bare matrix, with those past the limit, if that is known."""
    columns: list[FileColumn] = field(default_factory=list)

    @property
    def is_from_trainer(self) -> bool:
        """If so, each row is a word, spelt exactly."""
        return self.format.startswith(("word2vec", "GloVe", "fastText"))

    def keep_first(self, count: int) -> None:
        self.words, self.vectors = self.words[:count], self.vectors[:count].copy()
        self.metadata = {title: cells[:count] for title, cells in self.metadata.items()}


@dataclass(frozen=True)
class Match:
    """What a format says of a file that it knows."""

    read: Callable[[Member, Options, Progress], RawVectors] | str
    """A string says why the file cannot be read."""
    convincing: bool = True
    """Whether the file is meant as vectors. If not, it is read as such only on request."""
    bare: bool = False
    """Whether it is one half of a pair: a matrix, or the array of its words."""


@dataclass(frozen=True)
class VectorFile:
    embedding: Embedding
    format: str
    notes: tuple[str, ...]
    metadata: dict[str, list[str]]
    columns: tuple[FileColumn, ...]
    """Empty unless the file is a table."""


def check_shape(name: str, count: int, dim: int) -> None:
    if dim > limits.MAX_DIMENSIONS:
        raise FileError(name, f"has {dim:,} dimensions, and the limit is {limits.MAX_DIMENSIONS:,}")
    if count > limits.MAX_WORDS:
        raise FileError(name, f"has more than the limit of {limits.MAX_WORDS:,} words: {_FEWER}")


def check_memory(name: str, rows: float, dim: int) -> None:
    # A word costs about 200 bytes as a string and as an entry in the lexicon.
    limits.require_memory(rows * (4 * dim + 200), f"Opening {name}", _FEWER)


class GrowingMatrix:
    """Grows with what a file really holds, whatever its header claims, and is never copied."""

    def __init__(self, name: str, dim: int, limit: int | None, progress: Progress) -> None:
        check_shape(name, 0, dim)
        self._name, self._dim, self._limit, self._progress = name, dim, limit, progress
        self._bytes, self._used = np.empty(0, np.uint8), 0
        self._next_check = 2**22

    def __len__(self) -> int:
        return self._used // (4 * self._dim)

    @property
    def room(self) -> int:
        """How many more rows are wanted."""
        return (self._limit or limits.MAX_WORDS + 1) - len(self)

    def reserve(self, rows: int) -> None:
        """Call this first, if the file's size vouches for so many: one piece fills far faster."""
        check_memory(self._name, rows, self._dim)
        self._bytes = np.empty(4 * rows * self._dim, np.uint8)

    def extend(self, rows: Floats | bytes, file_done: float) -> None:
        """Add float32 rows, which end at this share of the file."""
        added = np.frombuffer(rows if isinstance(rows, bytes) else rows.ravel().data, np.uint8)
        start, self._used = self._used, self._used + len(added)
        if self._used > len(self._bytes):
            self._bytes.resize(self._used + min(self._used // 8, 2**26), refcheck=False)
        self._bytes[start : self._used] = added
        check_shape(self._name, len(self), self._dim)
        done = max(file_done, len(self) / self._limit if self._limit else 0)
        if self._used >= self._next_check and done:
            self._next_check += 2**26
            check_memory(self._name, len(self) / done - len(self), self._dim)
        self._progress(STAGE, done)

    def array(self) -> Floats:
        self._bytes.resize(self._used, refcheck=False)
        return self._bytes.view("<f4").reshape(-1, self._dim)


def too_few(name: str, promised: int, found: int) -> FileError:
    return FileError(
        name,
        f"promises {promised:,} words in its header but ends after {found:,}, so it is probably "
        "cut off: download it again" + (f", or open it with --limit {found}" if found else ""),
    )


def guessed_encoding(name: str, words: Iterable[bytes], notes: list[str]) -> str | None:
    """None for UTF-8, in which trainers may cut a long word inside a character."""
    words = list(words)
    foreign, sound = list(filterfalse(bytes.isascii, words)), 0
    for word in foreign:
        text = word.decode(errors="replace").removesuffix("\ufffd")
        sound += not text.isascii() and ("\ufffd" not in text or text.encode() == word)
    if (
        2 * sound >= len(foreign)
        or (encoding := detect(name, b" ".join(words[:2000] + foreign[:9000]))) == "utf-8"
    ):
        return None
    notes.append(
        f"The words are not UTF-8 and were read as {encoding}: if they look wrong, set --encoding."
    )
    return encoding


def decode_words(raw: Sequence[bytes], notes: list[str], encoding: str = "utf-8") -> list[str]:
    words = b"\n".join(raw).decode(encoding, "replace").split("\n") if encoding == "utf-8" else []
    if len(words) != len(raw):  # also if a word holds a line end
        words = [word.decode(encoding, "replace") for word in raw]
    repaired = "\ufffd" in "".join(words) and sum(
        "\ufffd" in word and word.encode() != stored
        for word, stored in zip(words, raw, strict=True)
    )
    if repaired:
        notes.append(
            f"Repaired {counted(repaired, 'word')} with a cut or invalid {encoding.upper()} "
            "character, shown as \ufffd."
        )
    return words


def _holds_items(rows: RawVectors, repeats: int) -> bool:
    """Among words a repeat is a slip. Among sentences or products, or in bulk, it is meant."""
    if not rows.columns or rows.is_from_trainer:
        return False
    title = next((column.name for column in rows.columns if column.role == LABEL), "")
    return (
        repeats >= max(3, len(rows.words) / 10)
        or any(map(are_sentences, [rows.words, *rows.metadata.values()]))
        or bool(rows.metadata and not _TITLE_OF_WORDS.fullmatch(title))
    )


def finish(name: str, rows: RawVectors, progress: Progress) -> VectorFile:
    words, vectors, metadata, notes = rows.words, rows.vectors, rows.metadata, rows.notes
    progress("Checking words", 0)
    lexicon = Lexicon(words)
    extra = lexicon.repeats + (lexicon.exact("") is not None)
    if extra and _holds_items(rows, extra):
        labels, words = words, distinct_names(words)
        example = next(name for name, label in zip(words, labels, strict=True) if name != label)
        ending = example if len(example) <= 40 else f"…{example[-40:]}"
        notes.append(
            f"Kept {counted(extra, 'row')} whose label is repeated or missing, under names such "
            f"as '{ending}'."
        )
    elif extra:
        keep = [bool(word) and lexicon.exact(word) == row for row, word in enumerate(words)]
        dropped = [word for word, kept in zip(words, keep, strict=True) if not kept]
        if repeats := [word for word in dropped if word]:
            notes.append(
                f"Left out {counted(len(repeats), 'duplicate word')}, such as '{repeats[0]}'; "
                "the first vector of each was kept."
            )
        if nameless := len(dropped) - len(repeats):
            notes.append(f"Left out {counted(nameless, 'row')} without a word.")
        words = list(compress(words, keep))
        metadata = {column: list(compress(values, keep)) for column, values in metadata.items()}
        kept = np.flatnonzero(keep)
        for part in blocks(len(kept), 2**20 // vectors.shape[1]):
            progress("Dropping duplicates", part.start / len(kept))
            vectors[part] = vectors[kept[part]]  # In place, so that memory does not double.
        vectors = vectors[: len(kept)]
    if not words:
        raise FileError(name, "holds no words with vectors")
    embedding = Embedding(words if extra else lexicon, vectors)
    zeros = int(np.count_nonzero(embedding.norms == 0))
    invalid = int(np.count_nonzero(~embedding.usable)) - zeros
    for count, kind in ((zeros, "of zeros"), (invalid, "with NaN or infinite values")):
        if count:
            notes.append(
                f"Kept {counted(count, 'row')} {kind} off the map and out of neighbour lists."
            )
    return VectorFile(embedding, rows.format, tuple(notes), metadata, tuple(rows.columns))
