"""Words with their vectors: looking them up, measuring them and finding neighbours."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.limits import free_memory, require_memory
from wvexplorer.model.linalg.compact import CompactCopy
from wvexplorer.model.linalg.measures import Distance, measure, top_rows, unit_length
from wvexplorer.model.linalg.pca import Components, principal_components, streamed_components
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.text.ranking import Ranking
from wvexplorer.model.threads import blocks, single_threaded_blas, threaded_map

Metric: TypeAlias = Literal["cosine", "euclidean"]
_CACHED_NUMBERS = 150_000
_BLOCKS_AT_ONCE = 100
# Below this a pass takes a millisecond or two, and loading numba would never pay.
_COMPACT_NUMBERS = 10_000_000
_SPARE = 8
NUMBERS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Neighbor:
    word: str
    cosine: float | None
    """None when the query is a zero vector."""
    euclidean: float


class VectorTable:
    """A table of word vectors. Where there are too many to use, the commonest are taken.

    `words` is a sequence of distinct strings and `vectors` has one row for each. Rows of zeros or
    with a NaN stay in the table, but are never drawn and never anybody's neighbour.
    """

    second_language: int | None = None
    """In a table of two languages, the row at which the second begins."""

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
        if self.lexicon.repeats:
            twice = next(w for row, w in enumerate(self.words) if self.lexicon.exact(w) != row)
            raise InputError(f"The word '{twice}' is listed more than once.")
        with np.errstate(over="ignore", invalid="ignore"):
            self.norms: Floats = np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors))
        self.usable: Mask = np.isfinite(self.norms) & (self.norms > 0)
        self._unusable_rows = np.flatnonzero(~self.usable)
        self._compact: CompactCopy | None = None
        self._components: Components | None = None

    @property
    def dim(self) -> int:
        return int(self.vectors.shape[1])

    @property
    def ranking(self) -> Ranking:
        return self.lexicon.ranking

    def commonest(self, count: int | None = None) -> Ints:
        """The rows of so many usable words, or of all, the commonest first."""
        return self.ranking.among(self.usable)[:count]

    @cached_property
    def mean_cosine(self) -> float | None:
        """Over all pairs of different usable words; None if there is no pair."""
        count, total = np.count_nonzero(self.usable), np.zeros(self.dim)
        for part in blocks(len(self), _CACHED_NUMBERS // self.dim):
            rows = slice(None) if self.usable[part].all() else self.usable[part]
            total += (1 / self.norms[part][rows]) @ self.vectors[part][rows]
        # The square of a sum of unit vectors holds every cosine, and a 1 for each vector.
        return float((total @ total - count) / (count * (count - 1))) if count > 1 else None

    def components(self, progress: Progress = silent) -> Components:
        """All principal components of the usable vectors as stored. They are worked out once."""
        if self._components:
            return self._components
        rows = np.flatnonzero(self.usable)
        needed = 4 * 8 * min(len(rows), self.dim) * self.dim
        require_memory(needed, "Finding the components", "use fewer dimensions")

        def parts() -> Iterator[Ints]:
            for part in blocks(len(rows), max(NUMBERS_AT_ONCE // self.dim, self.dim)):
                progress("Finding components", part.start / len(rows))
                yield rows[part]

        if len(rows) < self.dim:
            self._components = principal_components(self.vectors[rows], self.dim)
        else:
            self._components = streamed_components(
                parts(), self.dim, lambda part: self.vectors[part].astype(np.float64)
            )
        return self._components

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
        size = max(_CACHED_NUMBERS // self.dim, 1)
        whole = len(self) // size * size

        def fill(part: slice) -> None:
            # One call for many blocks, since each return waits its turn with the window's thread.
            rows = min(size, part.stop - part.start)
            stack = self.vectors[part].reshape(-1, 1, rows, self.dim)
            with np.errstate(all="ignore"):
                found = stack @ points[:, :, None]
            products[:, part] = found.swapaxes(0, 1).reshape(len(points), -1)

        parts = blocks(whole, size * _BLOCKS_AT_ONCE)
        with single_threaded_blas:
            list(
                threaded_map(
                    fill, [*parts, slice(whole, len(self))] if whole < len(self) else parts
                )
            )
        return products

    def cosines(self, vector: Floats) -> Floats:
        """Every word's cosine to `vector`; -inf for unusable rows, so that they rank last."""
        with np.errstate(all="ignore"):
            cosines: Floats = self.vectors @ unit_length(vector).astype(np.float32)
            cosines /= self.norms
        cosines[self._unusable_rows] = -np.inf
        return cosines

    @property
    def has_compact_copy(self) -> bool:
        return self._compact is not None

    @property
    def wants_compact_copy(self) -> bool:
        if self._compact or self.vectors.size < _COMPACT_NUMBERS or self.dim < 32:
            return False
        return free_memory() > 2 * self.vectors.size

    def make_compact_copy(self, progress: Progress = silent) -> None:
        """Speed up `leading_cosines`, for a quarter more memory."""
        self._compact = CompactCopy(self.vectors, self.norms, progress)

    def leading_cosines(self, vector: Floats, count: int, ranked: Sequence[int] = ()) -> Floats:
        """Like `cosines`, but sure to be exact only for the `count` highest and the rows `ranked`.

        The others may be too high, though never so much that they pass one of those.
        """
        with np.errstate(all="ignore"):
            unit = (vector / np.sqrt(vector @ vector)).astype(np.float32)
        if not (self._compact and 0.5 < unit @ unit < 1.00001 and count < len(self) / 20):
            return self.cosines(vector)
        from wvexplorer.model.compiled.shortlists import exact_cosines

        exact = partial(exact_cosines, self.vectors, self.norms, unit)
        # Rough bounds mostly do for the highest, but leave too many rows around any other.
        for digits, most_unsure in ((1, 1 / 30), (2, 1 / 3))[len(ranked) > 0 :]:
            bounds = self._compact.upper_bounds(unit, digits)
            # So many rows reach this floor, so one with a bound under it is not among the highest.
            unsure = bounds >= exact(top_rows(bounds, count)).min(initial=2)
            for row in ranked:
                unsure |= self._compact.straddling(bounds, exact(np.array([row]))[0])
            if len(rows := np.flatnonzero(unsure)) <= most_unsure * len(self):
                bounds[rows] = exact(rows)
                return bounds
        return self.cosines(vector)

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
        if cosines is not None:
            scores = cosines.copy()
        elif metric == "cosine":
            scores = self.leading_cosines(vector, k + _SPARE + len(exclude))
        else:
            scores = self.cosines(vector)
        if metric == "euclidean":
            with np.errstate(all="ignore"):
                scores = self.norms * (2 * np.linalg.norm(vector) * scores - self.norms)
            scores[self._unusable_rows] = -np.inf
        scores[list(exclude)] = -np.inf
        # Single precision picks a few too many candidates; double precision puts them in order.
        rows, point = top_rows(scores, k + _SPARE), vector.astype(np.float64)
        near, square = self.vectors.take(rows, 0).astype(np.float64), point @ point
        lengths = np.sqrt(np.vecdot(point - near, point - near))
        alike = np.vecdot(point, near) / np.sqrt((square or 1) * np.vecdot(near, near))
        order = (lengths if metric == "euclidean" else -alike).argsort(kind="stable")[:k]
        return [
            Neighbor(self.words[row], min(1.0, max(-1.0, cosine)) if square else None, length)
            for row, cosine, length in zip(
                rows[order].tolist(), alike[order].tolist(), lengths[order].tolist(), strict=True
            )
        ]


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
            # Other numbers, such as counts, say nothing about rows.
            return list(map(str, names))
    return list(map(str, words))
