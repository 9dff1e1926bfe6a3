"""From counts to weights: raw, log, PPMI and TF-IDF."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.build.counts import Counts
from wvexplorer.model.cached import cached_property
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import row_blocks, threaded_map

Weighting: TypeAlias = Literal["count", "log", "ppmi", "tfidf"]

CONTEXT_SMOOTHING = 0.75
_CELLS_AT_ONCE = 500_000
_MOST_STEPS = 65_000


@dataclass(frozen=True, eq=False)
class Weigher:
    """Weighs any cells of one count matrix, with the totals of the whole of it."""

    counts: Counts
    weighting: Weighting

    @cached_property
    def row_totals(self) -> Floats:
        matrix = self.counts.matrix
        return np.asarray(matrix @ np.ones(matrix.shape[1], matrix.dtype), np.float64)

    @cached_property
    def column_totals(self) -> Floats:
        matrix = self.counts.matrix
        return np.asarray(np.ones(matrix.shape[0], matrix.dtype) @ matrix, np.float64)

    @cached_property
    def context_chances(self) -> Floats:
        """P(j), from context counts raised to 0.75."""
        smoothed = self.column_totals**CONTEXT_SMOOTHING
        chances: Floats = smoothed / (smoothed.sum() or 1)
        return chances

    @cached_property
    def idf(self) -> Floats:
        """log(documents / documents with the term).

        By row in a word-by-document matrix. In a word-by-word one, each row is taken as a document
        whose terms are its contexts, so this is by column.
        """
        matrix = self.counts.matrix
        if self.counts.settings.context == "document":
            documents, having = matrix.shape[1], np.diff(matrix.indptr)
        else:
            documents = matrix.shape[0]
            having = np.bincount(matrix.indices, minlength=matrix.shape[1])
        return np.log(documents / np.maximum(having, 1))

    def cells(self, values: Floats, rows: Ints, columns: Ints) -> Floats:
        """The weights of non-zero counts `values`, which stand at (`rows`, `columns`)."""
        if self.weighting == "log":
            return np.log1p(values)
        if self.weighting == "ppmi":
            expected = self.row_totals[rows] * self.context_chances[columns]
            return np.log(np.maximum(values / expected, 1).astype(values.dtype))
        if self.weighting == "tfidf":
            by_row = self.counts.settings.context == "document"
            return (values * self.idf[rows if by_row else columns]).astype(values.dtype)
        return values

    def rows(self, rows: Ints) -> Sparse:
        """These rows of the weighted matrix."""
        block = self.counts.matrix[rows]
        block.data = self.cells(block.data, np.repeat(rows, np.diff(block.indptr)), block.indices)
        block.eliminate_zeros()
        return block

    def matrix(self, progress: Progress = silent) -> Sparse:
        weighted = self.in_place_of_counts(progress).copy()
        weighted.eliminate_zeros()
        return weighted

    def compact_step(self) -> float | None:
        """A unit in which every weight fits 16 bits; None if the weights' range is too wide."""
        if self.weighting == "log":
            return float(np.log1p(self.counts.matrix.data.max())) / _MOST_STEPS
        if self.weighting == "ppmi":  # P(j given i) is at most 1
            rarest = self.context_chances[self.context_chances > 0].min()
            return float(-np.log(rarest)) / _MOST_STEPS
        return None

    def in_place_of_counts(
        self, progress: Progress = silent, transposed: bool = False, step: float | None = None
    ) -> Sparse:
        """The weighted matrix on the counts' own index arrays, so its zeros are stored too.

        For symmetric counts the same arrays serve its transpose, which saves time and memory.
        With a `compact_step`, the cells are whole numbers of it, in half the memory.
        """
        counts = self.counts.matrix
        if self.weighting == "count":
            return counts
        weights = np.empty_like(counts.data, np.uint16 if step else None)

        def weigh(part: slice) -> int:
            starts = counts.indptr[part.start : part.stop + 1]
            cells = slice(starts[0], starts[-1])
            rows: Ints = np.repeat(np.arange(part.start, part.stop), np.diff(starts))
            places = (counts.indices[cells], rows) if transposed else (rows, counts.indices[cells])
            weighed = self.cells(counts.data[cells], *places)
            weights[cells] = np.rint(weighed / step) if step else weighed
            return int(starts[-1])

        for done in threaded_map(weigh, row_blocks(counts, _CELLS_AT_ONCE)):
            progress("Weighting", done / max(counts.nnz, 1))
        return Sparse((weights, counts.indices, counts.indptr), shape=counts.shape)
