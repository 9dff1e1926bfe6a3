"""Sparse-by-dense products on all cores; scipy's own uses one."""

import numpy as np

from wvexplorer.model.arrays import Floats, Sparse
from wvexplorer.model.cached import cached_property
from wvexplorer.model.progress import Progress
from wvexplorer.model.threads import row_blocks, threaded_map

_CELLS_AT_ONCE = 400_000
# Below this, loading numba would take longer than it saves.
_COMPILED_CELLS = 2_000_000


class SparseProduct:
    """Multiplies `matrix` by blocks of 16, 32, ... columns, in the block's precision."""

    def __init__(self, matrix: Sparse, progress: Progress) -> None:
        self._matrix, self._progress = matrix, progress
        self._parts = row_blocks(matrix, _CELLS_AT_ONCE)
        self._pieces: list[Sparse] = []

    def __call__(self, dense: Floats) -> Floats:
        if dense.dtype == np.float32 and self._matrix.nnz >= _COMPILED_CELLS:
            return self._compiled(dense)
        if not self._pieces or self._pieces[0].dtype != dense.dtype:
            self._pieces = [self._matrix[part].astype(dense.dtype) for part in self._parts]
            for piece in self._pieces:
                piece.eliminate_zeros()
        dense = np.ascontiguousarray(dense)
        return np.concatenate(list(threaded_map(lambda piece: piece @ dense, self._pieces)))

    @cached_property
    def _values(self) -> Floats:
        """The cells as the kernel takes them. It is compiled here, where that can be reported."""
        from wvexplorer.model.compiled.jit import call_compiling
        from wvexplorer.model.compiled.sparse_panel import multiply_rows

        matrix, nothing = self._matrix, np.empty((0, 0), np.float32)
        values = matrix.data if matrix.dtype == np.uint16 else np.asarray(matrix.data, np.float32)
        no_rows = matrix.indptr[:1], matrix.indices, values, nothing, nothing
        call_compiling(multiply_rows, self._progress, *no_rows)
        return values

    def _compiled(self, dense: Floats) -> Floats:
        from wvexplorer.model.compiled.jit import zero_table
        from wvexplorer.model.compiled.sparse_panel import multiply_rows

        matrix, values = self._matrix, self._values
        aligned, product = zero_table(*dense.shape), zero_table(matrix.shape[0], dense.shape[1])
        aligned[:] = dense

        def work(part: slice) -> None:
            row_starts = matrix.indptr[part.start : part.stop + 1]
            multiply_rows(row_starts, matrix.indices, values, aligned, product[part])

        list(threaded_map(work, self._parts))
        return product
