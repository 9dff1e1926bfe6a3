"""From counts to weights: raw, log, PPMI and TF-IDF."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.build.bands import arrays_of, in_bands
from wvexplorer.model.build.counts import Counts
from wvexplorer.model.cached import cached_property
from wvexplorer.model.progress import Progress, Report, silent, unheard
from wvexplorer.model.work.stored import Array, scan

Weighting: TypeAlias = Literal["count", "log", "ppmi", "tfidf"]

STAGE = "Weighting"
USUAL_SMOOTHING = 0.75
_CELLS_AT_ONCE = 200_000
_MOST_STEPS = 65_000


@dataclass(frozen=True, eq=False)
class Formula:
    """All that weighing a cell needs: for PPMI and TF-IDF, a factor by row and one by column."""

    weighting: Weighting
    of_row: Floats
    of_column: Floats
    by_the_book: bool

    def transposed(self) -> "Formula":
        return replace(self, of_row=self.of_column, of_column=self.of_row)

    def cells(self, values: Floats, rows: Ints, columns: Ints) -> Floats:
        return self._weights(values, self.of_row[rows], columns)

    def rows(
        self, first: int, starts: Ints, columns: Ints, values: Floats, step: float | None
    ) -> Array:
        """The cells of consecutive rows; with a `step`, as whole numbers of it."""
        of_row = np.repeat(self.of_row[first : first + len(starts) - 1], np.diff(starts))
        weights = self._weights(values, of_row, columns)
        return np.rint(weights / step).astype(np.uint16) if step else weights

    def _weights(self, values: Floats, both: Floats, columns: Ints) -> Floats:
        """`both` comes as each cell's factor by row, and is used up."""
        if self.weighting in ("count", "log"):
            return np.log1p(values) if self.weighting == "log" else values
        both *= self.of_column.take(columns)
        if self.weighting == "ppmi":
            ratios = np.divide(values, both, out=both).astype(values.dtype)
            np.maximum(ratios, 1, out=ratios)
            return (np.log2 if self.by_the_book else np.log)(ratios, out=ratios)
        if self.by_the_book:  # a fraction of a count must not weigh less than nothing
            values = np.maximum(1 + np.log10(values), 0)
        return (values * both).astype(values.dtype)

    def weighted(
        self, counts: Sparse, first: int = 0, step: float | None = None, report: Report = unheard
    ) -> Sparse:
        """The rows from `first` on, on the counts' own index arrays, so zeros are stored too.

        With a `compact_step`, the cells are whole numbers of it, in half the memory.
        """
        weights = np.empty(counts.nnz, np.uint16 if step else counts.dtype)
        for rows, band in in_bands(counts, _CELLS_AT_ONCE):
            start = counts.indptr[rows.start]
            weights[start:][: band.nnz] = self.rows(first + rows.start, *arrays_of(band), step)
            report(start / max(counts.nnz, 1))
        return Sparse((weights, counts.indices, counts.indptr), shape=counts.shape)


@dataclass(frozen=True, eq=False)
class Weigher:
    """Weighs any cells of one count matrix, with the totals of the whole of it."""

    counts: Counts
    weighting: Weighting
    smoothing: float = USUAL_SMOOTHING
    """The power on the contexts' totals in PPMI."""
    by_the_book: bool = False
    """As in Jurafsky and Martin: PPMI in bits, and TF-IDF as (1 + log10 count) log10(N / df)."""

    @cached_property
    def row_totals(self) -> Floats:
        matrix = self.counts.matrix
        ones = np.ones(matrix.shape[1], matrix.dtype)
        return np.concatenate([band @ ones for _, band in in_bands(matrix)], dtype=np.float64)

    @cached_property
    def column_totals(self) -> Floats:
        if self.counts.is_symmetric:
            return self.row_totals
        totals = np.zeros(self.counts.matrix.shape[1])
        for _, band in in_bands(self.counts.matrix):
            totals += np.ones(band.shape[0], band.dtype) @ band
        return totals

    @cached_property
    def context_chances(self) -> Floats:
        """P(j), from context counts raised to `smoothing`."""
        smoothed = self.column_totals**self.smoothing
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
            having = np.zeros(matrix.shape[1], np.int64)
            for part in scan(matrix.indices):
                having += np.bincount(matrix.indices[part], minlength=len(having))
        log = np.log10 if self.by_the_book else np.log
        return log(documents / np.maximum(having, 1))

    @cached_property
    def formula(self) -> Formula:
        if self.weighting == "ppmi":
            return Formula("ppmi", self.row_totals, self.context_chances, self.by_the_book)
        ones: list[Floats] = [np.ones(size) for size in self.counts.matrix.shape]
        of_row, of_column = ones
        if self.weighting == "tfidf":
            by_row = self.counts.settings.context == "document"
            of_row, of_column = (self.idf, of_column) if by_row else (of_row, self.idf)
        return Formula(self.weighting, of_row, of_column, self.by_the_book)

    def cells(self, values: Floats, rows: Ints, columns: Ints) -> Floats:
        """The weights of non-zero counts `values`, which stand at (`rows`, `columns`)."""
        return self.formula.cells(values, rows, columns)

    def rows(self, rows: Ints) -> Sparse:
        """These rows of the weighted matrix."""
        block = self.counts.matrix[rows]
        block.data = self.cells(block.data, np.repeat(rows, np.diff(block.indptr)), block.indices)
        block.eliminate_zeros()
        return block

    def matrix(self, progress: Progress = silent) -> Sparse:
        weighted = self.formula.weighted(self.counts.matrix, report=partial(progress, STAGE)).copy()
        weighted.eliminate_zeros()
        return weighted

    def times(self, dense: Floats) -> Floats:
        """The weighted matrix times `dense`, without holding the former."""
        products = []
        for rows, band in in_bands(self.counts.matrix, _CELLS_AT_ONCE):
            band.data = self.formula.rows(rows.start, *arrays_of(band), None).astype(dense.dtype)
            products.append(band @ dense)
        return np.concatenate(products)

    def compact_step(self) -> float | None:
        """A unit in which every weight fits 16 bits; None if the weights' range is too wide."""
        if self.weighting == "log":
            values = self.counts.matrix.data
            return float(np.log1p(max(values[part].max() for part in scan(values)))) / _MOST_STEPS
        if self.weighting == "ppmi":  # P(j given i) is at most 1
            rarest = self.context_chances[self.context_chances > 0].min()
            log = np.log2 if self.by_the_book else np.log
            return float(-log(rarest)) / _MOST_STEPS
        return None
