"""Sparse-by-dense products on all cores; scipy's own uses one."""

from collections.abc import Callable, Iterator

import numpy as np

from wvexplorer.model.arrays import Floats, Sparse
from wvexplorer.model.progress import Progress
from wvexplorer.model.threads import row_blocks, threaded_map

_CELLS_AT_ONCE = 100_000
# In multiply-adds. Below this, loading numba would take longer than it saves.
_COMPILED_WORK = 6e8


class _ScipyProduct:
    def __init__(self, matrix: Sparse, width: int) -> None:
        self._shape = matrix.shape[0], width
        self._blocks = [(part, matrix[part]) for part in row_blocks(matrix, _CELLS_AT_ONCE)]
        for _, block in self._blocks:
            block.eliminate_zeros()

    def new_product(self) -> Floats:
        return np.empty(self._shape, np.float32)

    def multiply(self, dense: Floats, product: Floats, report: Callable[[float], None]) -> None:
        def work(number: int) -> None:
            part, block = self._blocks[number]
            product[part] = block @ dense

        _follow(threaded_map(work, range(len(self._blocks))), len(self._blocks), report)


class _CompiledProduct:
    def __init__(self, matrix: Sparse, width: int, progress: Progress) -> None:
        from wvexplorer.model.compiled.jit import call_compiling
        from wvexplorer.model.compiled.sparse_panel import multiply_panel

        self._matrix, self._width = matrix, width
        nothing = np.empty((0, width), np.float32)
        no_rows = matrix.indptr[:1], matrix.indices, matrix.data, nothing, nothing, 0
        call_compiling(multiply_panel, progress, *no_rows)

    def new_product(self) -> Floats:
        from wvexplorer.model.compiled.jit import zero_table

        return zero_table(self._matrix.shape[0], self._width)

    def multiply(self, dense: Floats, product: Floats, report: Callable[[float], None]) -> None:
        from wvexplorer.model.compiled.sparse_panel import PANEL, multiply_panel

        matrix = self._matrix

        def work(piece: tuple[int, slice]) -> None:
            left, part = piece
            row_starts = matrix.indptr[part.start : part.stop + 1]
            multiply_panel(row_starts, matrix.indices, matrix.data, dense, product[part], left)

        parts = row_blocks(matrix, 8 * _CELLS_AT_ONCE)
        pieces = [(left, part) for left in range(0, self._width, PANEL) for part in parts]
        _follow(threaded_map(work, pieces), len(pieces), report)


def threaded_product(
    matrix: Sparse, width: int, progress: Progress
) -> _ScipyProduct | _CompiledProduct:
    """What multiplies `matrix` by float32 ones of `width` columns."""
    if matrix.dtype != np.uint16:  # compact weights are widened a cell or a block at a time
        matrix = matrix.astype(np.float32, copy=False)
    if matrix.nnz * width < _COMPILED_WORK or width % 16:
        return _ScipyProduct(matrix, width)
    return _CompiledProduct(matrix, width, progress)


def _follow(steps: Iterator[None], count: int, report: Callable[[float], None]) -> None:
    for done, _ in enumerate(steps, 1):
        report(done / count)
