"""From counts to the SVD of their weights, wherever the counts lie."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from wvexplorer.model.arrays import Floats, Sparse
from wvexplorer.model.build.bands import (
    Band,
    arrays_of,
    band_cells,
    band_of,
    matrix_of,
    transposed_on_disk,
)
from wvexplorer.model.build.counts import Counts
from wvexplorer.model.build.plan import FactorSettings
from wvexplorer.model.build.weighting import Formula, Weighting
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.sparse_product import SparseProduct, square_sum
from wvexplorer.model.linalg.svd import (
    STAGE,
    THREAD_BYTES,
    Factors,
    factorize,
    is_exact,
    iterated_factors,
)
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import row_blocks
from wvexplorer.model.work.cluster import Cluster
from wvexplorer.model.work.stored import Array, Stored, read
from wvexplorer.model.work.work import Work

_WEIGHTING = "Weighting"
_COMPACT_CELLS = 40_000_000


def factor(
    counts: Counts,
    settings: FactorSettings,
    work: Work,
    progress: Progress,
    by_column: bool = False,
) -> Factors:
    """With `by_column`, the factors of the transpose, on this machine."""
    matrix, weigher = counts.matrix, settings.weigher(counts)
    step = weigher.compact_step() if matrix.nnz > _COMPACT_CELLS else None
    exact = is_exact(matrix.shape, settings.rank)
    # The weights, their transpose, and the copies that make products quick.
    is_usual = counts.is_symmetric and matrix.dtype == np.float32 and settings.weighting != "count"
    copies = (24 if is_usual else 56) * matrix.nnz
    if not (folder := work.folder_for(copies)) and not work.scheduler:
        work.take(copies)
    cluster, flipped, scratch = None if exact else work.cluster(), None, None
    if counts.is_symmetric:
        flipped = matrix
    elif (folder or cluster) and (by_column or not exact):
        scratch, report = work.scratch(), partial(progress, _WEIGHTING)
        flipped = transposed_on_disk(_WEIGHTING, matrix, work, scratch, report)

    if cluster and flipped is not None:
        forward = _OnWorkers(cluster, matrix, weigher.formula, step, work, progress)
        backward = _OnWorkers(cluster, flipped, weigher.formula.transposed(), step, work, progress)
        _require_weights(total_square := forward.square_sum(), settings)
        rank = min(settings.rank, *matrix.shape)

        def noting(stage: str, done: float) -> None:
            forward.done = backward.done = done
            progress(stage, done)

        factors = iterated_factors(
            forward, backward, matrix.shape, total_square, rank, settings.seed, noting, work
        )
    else:
        threads = work.threads(THREAD_BYTES)
        weighted = weigher.in_place_of_counts(progress, None, step, folder, threads)
        _require_weights(square_sum(weighted), settings)
        if flipped is not None:
            flipped = weigher.in_place_of_counts(progress, flipped, step, folder, threads)
        if by_column:
            weighted, flipped = weighted.T.tocsr() if flipped is None else flipped, weighted
        factors = factorize(
            weighted, settings.rank, settings.seed, progress, flipped, work, not folder
        )
    if scratch:
        scratch.remove()
    return factors.of_multiple(step or 1)


def _require_weights(total_square: float, settings: FactorSettings) -> None:
    if not total_square:
        raise InputError(
            f"Every {settings.weighting} weight is zero, since no context sets a word apart: "
            "use the count weighting, or more text."
        )


class _OnWorkers:
    """A weighted matrix whose bands stay in the workers' memory. Calling it multiplies a block."""

    def __init__(
        self,
        cluster: Cluster,
        counts: Sparse,
        formula: Formula,
        step: float | None,
        work: Work,
        progress: Progress,
    ) -> None:
        self._cluster, self._progress, self._width, self.done = (
            cluster,
            progress,
            counts.shape[1],
            0.0,
        )
        cells = min(4 * band_cells(work), counts.nnz // (2 * cluster.threads) + 1)
        scales = cluster.share(formula.of_row), cluster.share(formula.of_column)
        kind = formula.weighting, formula.by_the_book
        weigh = partial(_weigh_band, *kind, *scales, step, self._width)
        calls = [
            partial(weigh, band_of(counts, rows), rows.start) for rows in row_blocks(counts, cells)
        ]
        self._bands = cluster.hold(_WEIGHTING, calls)

    def square_sum(self) -> float:
        function, waiting = (
            partial(_square_sum, self._width),
            partial(self._progress, _WEIGHTING, 0),
        )
        return float(sum(self._cluster.apply(_WEIGHTING, function, self._bands, waiting)))

    def __call__(self, dense: Floats) -> Floats:
        waiting = partial(self._progress, STAGE, self.done)
        return np.concatenate(self._cluster.apply(STAGE, _multiply, self._bands, waiting, dense))


def _weigh_band(
    weighting: Weighting,
    by_the_book: bool,
    of_row: Stored,
    of_column: Stored,
    step: float | None,
    width: int,
    band: Band,
    first: int,
) -> Sequence[Array]:
    formula = Formula(weighting, read(of_row), read(of_column), by_the_book)
    counts = matrix_of(band, width)
    counts.data = formula.rows(first, *arrays_of(counts), step)
    weighted = counts.copy()
    weighted.eliminate_zeros()
    return tuple(each.copy() for each in arrays_of(weighted))


def _square_sum(width: int, band: Band) -> float:
    return square_sum(matrix_of(band, width))


def _multiply(band: Band, dense: Floats) -> Floats:
    return SparseProduct(matrix_of(band, len(dense)), silent, threads=1)(dense)
