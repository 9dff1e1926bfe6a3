"""A corpus as numbers: its tokens, its boundaries, and the way back to the written text."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Ints, Mask
from wvexplorer.model.cached import cached_property
from wvexplorer.model.text.document import Cells
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.text.patterns import Rules, Tokenizer
from wvexplorer.model.text.words import Words
from wvexplorer.model.threads import blocks
from wvexplorer.model.work.stored import ArrayWriter, folder_of, release, scan
from wvexplorer.model.work.work import Budget

Boundary: TypeAlias = Literal["sentence", "line", "document"]

# Bits of `Tokens.breaks`. A document's first token has all three.
BREAK_BITS: dict[Boundary, int] = {"sentence": 1, "line": 2, "document": 4}
LINE_CHUNK, DOCUMENT_CHUNK, BLANK_LINE_CHUNK = MARK_CHUNKS = (0, 1, 2)
_STRIDE = 1024
_COPIED_AT_ONCE = 2**19


@dataclass(frozen=True)
class TokenOptions:
    tokenizer: Tokenizer = "words"
    keep_case: bool = False
    phrases: bool = False
    language: str = "auto"


@dataclass(frozen=True, eq=False)
class Written:
    """The text as written, kept as numbered chunks: the runs between white space."""

    chunks: Words
    """The distinct ones. The first stand for the `MARK_CHUNKS`."""
    token_counts: Ints
    """How many tokens each distinct chunk holds."""
    stream: Ints
    joined: Ints
    """Positions of the tokens that are two written words joined into a phrase."""

    @cached_property
    def _index(self) -> tuple[Ints, Ints]:
        """How many written words and line ends come before every `_STRIDE`th place."""
        words, lines = [np.zeros(1, np.int64)], [np.zeros(1, np.int64)]
        for part in scan(self.stream, size=4096 * _STRIDE):
            block = self.stream[part]
            edges = np.arange(0, len(block), _STRIDE)
            words.append(np.add.reduceat(self.token_counts[block], edges, dtype=np.int64))
            lines.append(np.add.reduceat(block <= BLANK_LINE_CHUNK, edges, dtype=np.int64))
        return np.cumsum(np.concatenate(words)), np.cumsum(np.concatenate(lines))

    def _place_of(self, word: int) -> int:
        before = self._index[0]
        stride = int(before.searchsorted(word, "right")) - 1
        through = self.token_counts[self.stream[stride * _STRIDE :][:_STRIDE]].cumsum()
        return stride * _STRIDE + int(through.searchsorted(word - before[stride], "right"))

    def chunks_of(self, position: int) -> range:
        """The places in `stream` of the token at `position`."""
        first = position + int(np.searchsorted(self.joined, position))
        last = position + int(np.searchsorted(self.joined, position, "right"))
        return range(self._place_of(first), self._place_of(last) + 1)

    def positions_after(self, chunk: int) -> Ints:
        """The position of the first token that follows each use of this chunk."""
        found, before = [np.empty(0, np.int64)], 0
        for part in scan(self.stream):
            through = before + np.cumsum(self.token_counts[self.stream[part]], dtype=np.int64)
            found.append(through[self.stream[part] == chunk])
            before = through[-1]
        words = np.concatenate(found)
        return words - np.searchsorted(self.joined + np.arange(len(self.joined)), words)

    def line_of(self, position: int) -> int:
        """Counted from 1, with blank lines."""
        stride, rest = divmod(self.chunks_of(position).start, _STRIDE)
        near = self.stream[stride * _STRIDE :][:rest]
        return int(self._index[1][stride] + np.count_nonzero(near <= BLANK_LINE_CHUNK)) + 1

    def chunk(self, place: int) -> str:
        """Line and document ends are empty."""
        number = int(self.stream[place])
        return "" if number in MARK_CHUNKS else self.chunks[number]


@dataclass(frozen=True, eq=False)
class Tokens:
    options: TokenOptions
    packed_types: Words
    """The distinct tokens, commonest first; equally common ones in order of appearance."""
    frequencies: Ints
    ids: Ints
    """For each position in the corpus, its token's index in `types`. In a long text this,
    `breaks` and `written.stream` are mapped from files: go through them with `scan`."""
    breaks: Ints
    """For each position, the `BREAK_BITS` of what begins there."""
    closing_marks: int
    rules: Rules
    """`options`, with the language settled."""
    rejoined: int
    """How many words were put together again that a hyphen had split at a line end."""
    document_starts: Ints
    """The first position of each document; an empty one starts where the next does."""
    document_names: Cells
    document_files: Cells
    document_categories: Cells
    document_columns: dict[str, Cells]
    """Metadata: for each column's title, one value for each document."""
    written: Written
    budget: Budget

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def array_bytes(self) -> int:
        """Of those arrays by position that are in memory."""
        return sum(each.nbytes for each in (self.ids, self.breaks) if not folder_of(each))

    @property
    def held_bytes(self) -> float:
        """What it takes of the memory in all."""
        distinct = distinct_bytes(len(self.frequencies), len(self.written.token_counts))
        return distinct + 2 * self.array_bytes + self.document_starts.nbytes

    @cached_property
    def types(self) -> list[str]:
        """A build does without this list, which for a long text has millions."""
        return list(self.packed_types)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.types)

    @cached_property
    def has_rows(self) -> bool:
        """Whether any file holds several documents."""
        return any(first == second for first, second in pairwise(self.document_files))

    @property
    def natural_boundary(self) -> Boundary:
        """Lines, for text with next to no sentence punctuation; else sentences."""
        return "line" if self.closing_marks * 100 < len(self) else "sentence"

    def begins(self, boundary: Boundary, part: slice | Ints = slice(None)) -> Mask:
        """For each position, whether a sentence, line or document begins there."""
        begins: Mask = (self.breaks[part] & BREAK_BITS[boundary]) != 0
        return begins

    def starts(self, boundary: Boundary) -> Ints:
        return self._where(self.breaks, lambda part: self.begins(boundary, part))

    def positions_of(self, number: int) -> Ints:
        """Where the token `types[number]` stands."""
        return self._where(self.ids, lambda part: self.ids[part] == number)

    def ids_at(self, positions: Ints) -> Ints:
        """For rising positions all over a long text, without holding all of it."""
        found = (
            self.ids[positions[slice(*np.searchsorted(positions, [part.start, part.stop]))]]
            for part in scan(self.ids)
        )
        return np.concatenate([self.ids[:0], *found])

    @staticmethod
    def _where(array: Ints, holds: Callable[[slice], Mask]) -> Ints:
        found = (part.start + np.flatnonzero(holds(part)) for part in scan(array))
        return np.concatenate([np.empty(0, np.intp), *found])

    def excerpt(self, starts: Ints, lengths: Ints, boundary: Boundary) -> "Tokens":
        """These stretches, whose `starts` rise, end to end and with a `boundary` before each.

        It is for counting. The frequencies stay, and so the vocabulary; `written` no longer fits.
        """
        starts, lengths = starts[lengths > 0], lengths[lengths > 0]
        places = np.append(0, np.cumsum(lengths))
        ids, breaks = (ArrayWriter(a.dtype, folder_of(a)) for a in (self.ids, self.breaks))
        for part in blocks(places[-1], _COPIED_AT_ONCE):
            stretches = slice(
                places.searchsorted(part.start, "right") - 1, places.searchsorted(part.stop)
            )
            sizes = np.diff(
                places[stretches.start : stretches.stop + 1].clip(part.start, part.stop)
            )
            offsets = np.arange(part.start, part.stop) - np.repeat(places[stretches], sizes)
            positions = np.repeat(starts[stretches], sizes) + offsets
            ids.add(self.ids[positions])
            breaks.add(self.breaks[positions] | np.uint8(BREAK_BITS[boundary]) * (offsets == 0))
            release(self.ids, self.breaks)
        documents = places[np.searchsorted(starts, self.document_starts)]
        return replace(self, ids=ids.done(), breaks=breaks.done(), document_starts=documents)

    def tally(self) -> Ints:
        """How often each type occurs in `ids`. Only in an `excerpt` is that not `frequencies`."""
        return count_numbers(self.ids, len(self.frequencies))

    def document_at(self, positions: Ints) -> Ints:
        return np.searchsorted(self.document_starts, positions, "right") - 1

    def frequency(self, word: str) -> int:
        found = self.lexicon.find(word)
        return 0 if found is None else int(self.frequencies[found])


def distinct_bytes(types: float, chunks: float) -> float:
    """The memory that a text's distinct words hold, once `Tokens.types` is listed."""
    return 90 * types + 25 * chunks


def count_numbers(numbers: Ints, size: int) -> Ints:
    """`np.bincount` for an array that may be mapped."""
    counts = np.zeros(size, np.int64)
    for part in scan(numbers):
        np.add.at(counts, numbers[part], 1)
    return counts


def by_falling_frequency(frequencies: Ints) -> tuple[Ints, Ints]:
    """The numbers that occur, commonest first, and each old number's place in that order."""
    order = np.argsort(-frequencies, kind="stable")
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return order[: np.count_nonzero(frequencies)], places
