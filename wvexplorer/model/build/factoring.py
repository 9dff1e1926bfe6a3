"""From counts to the SVD of their weights. Each worker weighs and keeps a band of the rows."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from wvexplorer.model.arrays import Floats, Sparse
from wvexplorer.model.build.bands import arrays_of, band_cells, band_of, transposed
from wvexplorer.model.build.counts import Counts
from wvexplorer.model.build.plan import FactorSettings
from wvexplorer.model.build.weighting import STAGE as WEIGHTING
from wvexplorer.model.build.weighting import Formula, Weigher
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.basis import THREAD_BYTES
from wvexplorer.model.linalg.sparse_product import ROW_COST, SparseProduct, square_sum
from wvexplorer.model.linalg.svd import Factors, factorize, is_exact, iterated_factors
from wvexplorer.model.progress import Progress
from wvexplorer.model.work.cluster import WorkerLostError
from wvexplorer.model.work.stored import Held, read, row_type
from wvexplorer.model.work.team import Team
from wvexplorer.model.work.work import Work

_COMPACT_CELLS = 40_000_000
_MOST_LOSSES = 3


def factor(
    counts: Counts,
    settings: FactorSettings,
    work: Work,
    progress: Progress,
    by_column: bool = False,
) -> Factors:
    """With `by_column`, the factors of the transpose."""
    matrix, weigher = counts.matrix, settings.weigher(counts)
    if is_exact(matrix.shape, settings.rank):
        weighted = weigher.matrix(progress)
        _require_weights(square_sum(weighted), settings)
        weighted = weighted.T.tocsr() if by_column else weighted
        return factorize(weighted, settings.rank, settings.seed, progress, work)

    formula, step = work.run(partial(_scales, weigher), partial(progress, WEIGHTING, 0))
    # The weights and their transpose; or else the transposed counts, and both in double precision.
    is_usual = counts.is_symmetric and matrix.dtype == np.float32 and settings.weighting != "count"
    copies = (14 if is_usual else 48) * matrix.nnz
    folder, threads = None, None
    if not work.scheduler:
        if not (folder := work.folder_for(copies)):
            work.take(copies)
        threads = work.threads(THREAD_BYTES)
    flipped, scratch = matrix, None
    if not counts.is_symmetric:
        scratch = work.scratch() if folder or work.scheduler else None
        flipped = transposed(matrix, work, scratch, partial(progress, WEIGHTING))
    report, cells = partial(progress, WEIGHTING), band_cells(matrix.nnz, work)
    product = partial(
        SparseProduct, report=work.within_task(report), threads=threads, folder=folder, cells=cells
    )
    band = partial(_Band, product, step)
    sides = [partial(band, matrix, formula), partial(band, flipped, formula.transposed())]
    shape = matrix.shape
    if by_column:
        sides, shape = sides[::-1], shape[::-1]

    for _ in range(_MOST_LOSSES):
        try:
            factors = _factors(sides, shape, settings, work, progress)
            break
        except WorkerLostError as error:  # those that remain share the rows out afresh
            loss = error
    else:
        raise loss
    if scratch:
        scratch.remove()
    return factors.of_multiple(step or 1)


def _scales(weigher: Weigher) -> tuple[Formula, float | None]:
    is_large = weigher.counts.matrix.nnz > _COMPACT_CELLS
    return weigher.formula, weigher.compact_step() if is_large else None


def _require_weights(total_square: float, settings: FactorSettings) -> None:
    if not total_square:
        raise InputError(
            f"Every {settings.weighting} weight is zero, since no context sets a word apart: "
            "use the count weighting, or more text."
        )


class _Band:
    """The share of the weighted matrix that falls to worker `number` of `count`."""

    def __init__(
        self,
        product: Callable[..., SparseProduct],
        step: float | None,
        counts: Sparse,
        formula: Formula,
        number: int,
        count: int,
    ) -> None:
        costs = counts.indptr + ROW_COST * np.arange(len(counts.indptr))
        edges = costs.searchsorted([costs[-1] * n // count for n in (number, number + 1)])
        first, stop = edges.tolist()
        self.rows, width = slice(first, stop), counts.shape[1]

        def weighted(rows: slice) -> Sparse:
            rows = slice(first + rows.start, first + rows.stop)
            return formula.weighted(band_of(arrays_of(counts), rows, width), rows.start, step)

        self._product = product(
            weighted, counts.indptr[first : stop + 1] - counts.indptr[first], width
        )
        self.square_sum = self._product.square_sum

    def times(self, block: Held, scale: float) -> Floats:
        product = self._product(read(block))
        product *= scale
        return product


def _factors(
    sides: Sequence[Callable[[int, int], _Band]],
    shape: tuple[int, int],
    settings: FactorSettings,
    work: Work,
    progress: Progress,
) -> Factors:
    latest = WEIGHTING, 0.0

    def noting(stage: str, done: float) -> None:
        nonlocal latest
        latest = stage, done
        progress(stage, done)

    forward, backward = (Team(work, side, lambda: progress(*latest)) for side in sides)
    total_square = sum(forward.each(operator.attrgetter("square_sum")))
    _require_weights(total_square, settings)

    scale = 1 / math.sqrt(total_square)

    def gram(block: Held) -> Held:
        for team, height in ((backward, shape[1]), (forward, shape[0])):
            block = team.stacked(height, row_type(block), _Band.times, block, scale)
        return block

    rank = min(settings.rank, *shape)
    return iterated_factors(gram, shape, total_square, rank, settings.seed, noting, work)
