"""The class that callers hold: a table of vectors, with the questions that it answers."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from wvexplorer.model.arrays import Floats
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.projection.word_map import Region, WordMap, named_regions, word_map
from wvexplorer.model.results import Rows
from wvexplorer.model.vector_table import Metric, Neighbor, VectorTable
from wvexplorer.model.vectors import directions, expression
from wvexplorer.model.vectors.analogy import Answer, solve
from wvexplorer.model.vectors.geometry import Geometry, geometry
from wvexplorer.model.vectors.relation import RelationReport, analyse
from wvexplorer.model.vectors.transforms import AffineMap

Words: TypeAlias = Iterable[str] | str
_SEARCHES_BEFORE_COPY = 10


class Embedding(VectorTable):
    """Word vectors: `words` is a sequence of distinct strings, and `vectors` has a row for each."""

    _searches = 0
    compose: Callable[[str], Floats] | None = None
    """For a model's input table, gives any other string a vector from its pieces."""

    @cached_property
    def metadata(self) -> dict[str, Sequence[Any]]:
        """By column name, one value for each row."""
        return {}

    def __getitem__(self, word: str) -> Floats:
        if self.compose and isinstance(word, str) and word not in self:
            with suppress(InputError):
                return self.compose(word)
        return super().__getitem__(word)

    def neighbors(
        self, word: str | ArrayLike, k: int = 10, metric: Metric = "cosine"
    ) -> Rows[Neighbor]:
        """The `k` words nearest to a word, a vector, or a sum such as `king - man + woman`."""
        own: Sequence[int] = ()
        if not isinstance(word, str):
            vector, name = self._checked_vector(word), "The query is"
        elif expression.is_expression(word, self):
            (vector, own), name = expression.measured(word, self), f"'{word}' gives"
        else:
            vector, name = self[word], f"'{word}' has"
            own = [self.index(word)] if word in self else []
        if metric == "cosine" and not vector.any():
            raise InputError(f"{name} a zero vector, so its cosines are undefined.")
        self._count_search()
        return Rows(self.nearest(vector, k, metric, own))

    def analogy(self, a: str, b: str, c: str, k: int = 10, method: str = "3cosadd") -> Rows[Answer]:
        """`a` is to `b` as `c` is to what? The method is 3cosadd, 3cosmul or euclidean."""
        self._count_search()
        return Rows(solve(self, a, b, c, k, method).answers)

    def relation(self, pairs: Iterable[tuple[str, str]]) -> RelationReport:
        """How parallel the arrows of these (source, target) pairs are in the full space."""
        return analyse(self, pairs)

    def layout(self, method: str = "pca", seed: int = 0, separation: float = 1) -> WordMap:
        """A map of the unit vectors, by `pca` or `tsne`. A `separation` to 4 parts its groups."""
        return word_map(self, method, seed, separation)

    def regions(self, fine: bool = False) -> Rows[Region]:
        """Named groups found in the full space, largest first; none for under 50 words."""
        return Rows(named_regions(self, fine))

    def weat(self, x: Words, y: Words, a: Words, b: Words) -> directions.Weat:
        """Whether the words `x` lean more to `a` rather than `b` than the words `y` do."""
        return directions.weat(self, x, y, a, b)

    def project(
        self, negative: Words, positive: Words, words: Words | None = None
    ) -> directions.Projection:
        """`words`, or all, ranked along the axis from one word or list of words to another."""
        return directions.project(self, negative, positive, words)

    def geometry(self) -> Geometry:
        """The mean cosine of two words, the first component's share of the variance, and hubs."""
        return geometry(self)

    def centre(self) -> "Embedding":
        """The vectors less their mean."""
        return self._after(AffineMap.identity(self).centred())

    def drop_top(self, k: int = 3) -> "Embedding":
        """The vectors centred, and less their projections on the `k` leading components."""
        return self._after(AffineMap.identity(self).without_top(k))

    def whiten(self) -> "Embedding":
        """The vectors centred, with a variance of 1 in every direction."""
        return self._after(AffineMap.identity(self).whitened())

    def remove_direction(self, pairs: Iterable[tuple[str, str]]) -> "Embedding":
        """The vectors less their projections on the direction in which these pairs differ."""
        return self._after(AffineMap.identity(self).without_direction(pairs))

    def _after(self, fitted: AffineMap) -> "Embedding":
        changed = Embedding(self.lexicon, fitted.vectors())
        changed.metadata.update(self.metadata)
        if compose := self.compose:
            changed.compose = lambda word: fitted.apply(compose(word)).astype(np.float32)
        return changed

    def _count_search(self) -> None:
        """A program that has asked several times will probably go on."""
        self._searches += 1
        if self._searches == _SEARCHES_BEFORE_COPY and self.wants_compact_copy:
            self.make_compact_copy()

    def _checked_vector(self, given: ArrayLike) -> Floats:
        wanted = f"Expected a word, arithmetic or a vector of {self.dim} finite numbers"
        try:
            vector = np.asarray(given, np.float64)
        except (TypeError, ValueError):
            raise InputError(f"{wanted}.") from None
        if vector.shape != (self.dim,) or not np.isfinite(vector).all():
            raise InputError(
                f"{wanted}, not {f'the shape {vector.shape}' if vector.ndim else given}."
            )
        return vector
