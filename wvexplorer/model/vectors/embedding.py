"""The class that callers hold: a table of vectors that also answers analogies."""

from collections.abc import Iterable

from wvexplorer.model.vectors.analogy import Answer, solve
from wvexplorer.model.vectors.relation import RelationReport, analyse
from wvexplorer.model.vectors.table import VectorTable


class Embedding(VectorTable):
    """Word vectors: `words` is a sequence of distinct strings, and `vectors` has a row for each."""

    def analogy(self, a: str, b: str, c: str, k: int = 10, method: str = "3cosadd") -> list[Answer]:
        """`a` is to `b` as `c` is to what? The method is 3cosadd, 3cosmul or euclidean."""
        return solve(self, a, b, c, k, method).answers

    def relation(self, pairs: Iterable[tuple[str, str]]) -> RelationReport:
        """How parallel the arrows of these (source, target) pairs are in the full space."""
        return analyse(self, pairs)
