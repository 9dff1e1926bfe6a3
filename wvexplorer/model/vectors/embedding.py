"""The class that callers hold: a table of vectors that also answers analogies."""

from collections.abc import Iterable

from wvexplorer.model.projection.word_map import Region, WordMap, named_regions, word_map
from wvexplorer.model.vector_table import VectorTable
from wvexplorer.model.vectors.analogy import Answer, solve
from wvexplorer.model.vectors.relation import RelationReport, analyse


class Embedding(VectorTable):
    """Word vectors: `words` is a sequence of distinct strings, and `vectors` has a row for each."""

    def analogy(self, a: str, b: str, c: str, k: int = 10, method: str = "3cosadd") -> list[Answer]:
        """`a` is to `b` as `c` is to what? The method is 3cosadd, 3cosmul or euclidean."""
        return solve(self, a, b, c, k, method).answers

    def relation(self, pairs: Iterable[tuple[str, str]]) -> RelationReport:
        """How parallel the arrows of these (source, target) pairs are in the full space."""
        return analyse(self, pairs)

    def layout(self, method: str = "pca", seed: int = 0, separation: float = 1) -> WordMap:
        """A map of the unit vectors, by `pca` or `tsne`. A `separation` to 4 parts its groups."""
        return word_map(self, method, seed, separation)

    def regions(self, fine: bool = False) -> list[Region]:
        """Named groups found in the full space, largest first; none for under 50 words."""
        return named_regions(self, fine)
