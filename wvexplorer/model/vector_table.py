"""Words with their vectors: looking them up, measuring them and finding neighbours."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.linalg.measures import Distance, measure, top_rows, unit_length
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.threads import blocks, single_threaded_blas, threaded_map

Metric: TypeAlias = Literal["cosine", "euclidean"]
_CACHED_NUMBERS = 150_000
_BLOCKS_AT_ONCE = 50


@dataclass(frozen=True)
class Neighbor:
    word: str
    cosine: float | None
    """None when the query is a zero vector."""
    euclidean: float


class VectorTable:
    """A table of word vectors. Where there are too many to use, the first ones are taken.

    `words` is a sequence of distinct strings and `vectors` has one row for each. Rows of zeros or
    with a NaN stay in the table, but are never drawn and never anybody's neighbour.
    """

    def __init__(self, words: Iterable[str] | Lexicon, vectors: ArrayLike) -> None:
        if not isinstance(words, Lexicon) and not np.iterable(words):
            raise InputError(f"The words must be a list of strings, not {words!r}.")
        self.lexicon = words if isinstance(words, Lexicon) else Lexicon(_in_row_order(words))
        self.words: Sequence[str] = self.lexicon.words
        try:
            self.vectors: Floats = np.ascontiguousarray(vectors, dtype=np.float32)
        except (TypeError, ValueError) as error:
            raise InputError("The vectors must be rows of numbers of one length.") from error
        if self.vectors.ndim != 2 or len(self.vectors) != len(self.words) or not self.vectors.size:
            raise InputError(
                f"Each word needs one row of numbers, but there are {len(self.words)} words "
                f"and the vectors have the shape {self.vectors.shape}."
            )
        if self.lexicon.has_duplicates:
            twice = next(w for row, w in enumerate(self.words) if self.lexicon.exact(w) != row)
            raise InputError(f"The word '{twice}' is listed more than once.")
        with np.errstate(over="ignore", invalid="ignore"):
            self.norms: Floats = np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors))
        self.usable: Mask = np.isfinite(self.norms) & (self.norms > 0)
        self._unusable_rows = np.flatnonzero(~self.usable)

    @property
    def dim(self) -> int:
        return int(self.vectors.shape[1])

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.lexicon.find(word) is not None

    def __getitem__(self, word: str) -> Floats:
        row = self.index(word)
        if not np.isfinite(self.norms[row]):
            raise InputError(f"The vector of '{word}' holds values that are not finite numbers.")
        vector: Floats = self.vectors[row]
        return vector

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} words x {self.dim} dimensions>"

    def index(self, word: str) -> int:
        """The row of `word`, ignoring case if there is no exact match."""
        if not isinstance(word, str):
            raise InputError(f"A word must be a string, not {word!r}.")
        row = self.lexicon.find(word)
        if row is None:
            raise UnknownWordError(word, self.lexicon.near_spellings(word))
        return row

    def unit_rows(self, rows: Ints | Sequence[int] | slice) -> Floats:
        """A copy of these rows at length 1; unusable rows come back as zeros."""
        chosen = rows if isinstance(rows, slice) else np.asarray(rows, dtype=np.intp)
        usable = self.usable[chosen]
        with np.errstate(invalid="ignore"):
            unit: Floats = self.vectors[chosen] / np.where(usable, self.norms[chosen], 1)[:, None]
        unit[~usable] = 0
        return unit

    def products(self, points: Floats) -> Floats:
        """Points x words. With a few points, products on a cached block beat a matrix product."""
        points = points.astype(np.float32)
        products = np.empty((len(points), len(self)), np.float32)
        parts = blocks(len(self), _CACHED_NUMBERS // self.dim)

        def fill(batch: slice) -> None:
            with np.errstate(all="ignore"):
                for part in parts[batch]:
                    for point, out in zip(points, products, strict=True):
                        np.dot(self.vectors[part], point, out=out[part])

        with single_threaded_blas:
            list(threaded_map(fill, blocks(len(parts), _BLOCKS_AT_ONCE)))
        return products

    def cosines(self, vector: Floats) -> Floats:
        """Every word's cosine to `vector`; -inf for unusable rows, so that they rank last."""
        with np.errstate(all="ignore"):
            cosines: Floats = self.vectors @ unit_length(vector).astype(np.float32)
            cosines /= self.norms
        cosines[self._unusable_rows] = -np.inf
        return cosines

    def distance(self, a: str, b: str) -> Distance:
        return measure(self[a], self[b])

    def nearest(
        self,
        vector: Floats,
        k: int = 10,
        metric: Metric = "cosine",
        exclude: Sequence[int] = (),
        cosines: Floats | None = None,
    ) -> list[Neighbor]:
        """The `k` words nearest to any point. Pass its `cosines` if they are already known."""
        if metric not in ("cosine", "euclidean"):
            raise InputError(f"The metric must be cosine or euclidean, not '{metric}'.")
        k = positive("k", k)
        scores = self.cosines(vector) if cosines is None else cosines.copy()
        if metric == "euclidean":
            with np.errstate(all="ignore"):
                scores = self.norms * (2 * np.linalg.norm(vector) * scores - self.norms)
            scores[self._unusable_rows] = -np.inf
        scores[list(exclude)] = -np.inf
        # Single precision picks a few too many candidates; double precision puts them in order.
        found = [
            Neighbor(self.words[row], distance.cosine, distance.euclidean)
            for row in top_rows(scores, k + 8)
            for distance in [measure(vector, self.vectors[row])]
        ]
        found.sort(key=lambda n: n.euclidean if metric == "euclidean" else -(n.cosine or 0))
        return found[:k]


def _in_row_order(words: Iterable[str]) -> list[str]:
    """A map from words to rows, or from rows to words, goes by its numbers."""
    if isinstance(words, set | frozenset) and len(words) > 1:
        raise InputError("A set of words has no order to match the rows: pass a list.")
    if isinstance(words, Mapping):
        for names, rows in ((words.keys(), words.values()), (words.values(), words.keys())):
            is_named = all(isinstance(name, str) for name in names)
            if not (words and is_named and all(isinstance(row, int | np.integer) for row in rows)):
                continue
            numbers, first = list(rows), min(rows)
            if first in (0, 1) and sorted(numbers) == list(range(first, first + len(numbers))):
                return [str(name) for _, name in sorted(zip(numbers, names, strict=True))]
            # Counts tie or fall, and say nothing about rows.
            is_sorted = numbers in (sorted(numbers), sorted(numbers, reverse=True))
            if len(set(numbers)) == len(numbers) and not is_sorted:
                raise InputError(
                    "The words come with numbers that are not the rows 0, 1, 2...: "
                    "pass a list of them in the order of the rows."
                )
            return list(map(str, names))
    return list(map(str, words))
