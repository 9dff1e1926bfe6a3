"""A corpus as numbers: its tokens, its boundaries, and the way back to the written text."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Ints, Mask
from wvexplorer.model.cached import cached_property
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.text.patterns import Rules, Tokenizer

Boundary: TypeAlias = Literal["sentence", "line", "document"]

# Bits of `Tokens.breaks`. A document's first token has all three.
BREAK_BITS: dict[Boundary, int] = {"sentence": 1, "line": 2, "document": 4}
BLANK_LINE_CHUNK = 2


@dataclass(frozen=True)
class TokenOptions:
    tokenizer: Tokenizer = "words"
    keep_case: bool = False
    phrases: bool = False
    language: str = "auto"


@dataclass(frozen=True, eq=False)
class Written:
    """The text as written, kept as numbered chunks: the runs between white space."""

    text: str
    """The distinct chunks, end to end."""
    offsets: Ints
    """Chunk c is `text[offsets[c] : offsets[c + 1]]`. Line and document ends are empty chunks."""
    token_counts: Ints
    """How many tokens each distinct chunk holds."""
    stream: Ints
    joined: Ints
    """Positions of the tokens that are two written words joined into a phrase."""

    @cached_property
    def _tokens_through(self) -> Ints:
        return np.cumsum(self.token_counts[self.stream], dtype=np.int32)

    def chunks_of(self, position: int) -> range:
        """The places in `stream` of the token at `position`."""
        first = position + np.searchsorted(self.joined, position)
        last = position + np.searchsorted(self.joined, position, "right")
        places = np.searchsorted(self._tokens_through, np.array([first, last], np.int32), "right")
        return range(places[0], places[1] + 1)

    def positions_after(self, places: Ints) -> Ints:
        """The position of the first token that follows each of these places in `stream`."""
        words = self._tokens_through[places]
        return words - np.searchsorted(self.joined + np.arange(len(self.joined)), words)

    @cached_property
    def _line_ends(self) -> Ints:
        return np.flatnonzero(self.stream <= BLANK_LINE_CHUNK)

    def line_of(self, position: int) -> int:
        """Counted from 1, with blank lines."""
        return int(np.searchsorted(self._line_ends, self.chunks_of(position).start)) + 1

    def chunk(self, place: int) -> str:
        number = self.stream[place]
        return self.text[self.offsets[number] : self.offsets[number + 1]]


@dataclass(frozen=True, eq=False)
class Tokens:
    options: TokenOptions
    types: list[str]
    """The distinct tokens, commonest first; equally common ones in order of appearance."""
    frequencies: Ints
    ids: Ints
    """For each position in the corpus, its token's index in `types`."""
    breaks: Ints
    """For each position, the `BREAK_BITS` of what begins there."""
    closing_marks: int
    rules: Rules
    """`options`, with the language settled."""
    rejoined: int
    """How many words were put together again that a hyphen had split at a line end."""
    document_starts: Ints
    """The first position of each document; an empty one starts where the next does."""
    document_names: list[str]
    document_files: list[str]
    document_categories: list[str]
    document_columns: dict[str, list[str]]
    """Metadata: for each column's title, one value for each document."""
    written: Written

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.types)

    @property
    def natural_boundary(self) -> Boundary:
        """Lines, for text with next to no sentence punctuation; else sentences."""
        return "line" if self.closing_marks * 100 < len(self) else "sentence"

    def begins(self, boundary: Boundary, part: slice = slice(None)) -> Mask:
        """For each position, whether a sentence, line or document begins there."""
        begins: Mask = (self.breaks[part] & BREAK_BITS[boundary]) != 0
        return begins

    def starts(self, boundary: Boundary) -> Ints:
        return np.flatnonzero(self.begins(boundary))

    def document_at(self, positions: Ints) -> Ints:
        return np.searchsorted(self.document_starts, positions, "right") - 1

    def frequency(self, word: str) -> int:
        found = self.lexicon.find(word)
        return 0 if found is None else int(self.frequencies[found])


def by_falling_frequency(frequencies: Ints) -> tuple[Ints, Ints]:
    """The numbers that occur, commonest first, and each old number's place in that order."""
    order = np.argsort(-frequencies, kind="stable")
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return order[: np.count_nonzero(frequencies)], places
