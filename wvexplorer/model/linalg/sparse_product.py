"""Sparse-by-dense products on all cores; scipy's own uses one."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.cached import cached_property
from wvexplorer.model.progress import Progress
from wvexplorer.model.threads import blocks, core_count, row_blocks, runs_of, threaded_map
from wvexplorer.model.work.stored import release, scan

_CELLS_AT_ONCE, _MAPPED_CELLS_AT_ONCE = 400_000, 1_000_000
# Below this, loading numba would take longer than it saves.
COMPILED_CELLS = 2_000_000
# Starting on a row in a strip takes as long as so many cells.
ROW_COST = 6


class SparseProduct:
    """Multiplies `matrix` by blocks of 16, 32, ... columns, in the block's precision.

    Unless it `may_copy` the matrix, it holds only a part of a mapped one at a time.
    """

    def __init__(
        self, matrix: Sparse, progress: Progress, threads: int | None = None, may_copy: bool = True
    ) -> None:
        self._matrix, self._progress = matrix, progress
        self._threads, self._may_copy = threads, may_copy
        self._parts = row_blocks(matrix, _CELLS_AT_ONCE if may_copy else _MAPPED_CELLS_AT_ONCE)
        self._pieces: list[Sparse] = []

    def __call__(self, dense: Floats) -> Floats:
        if dense.dtype == np.float32 and self._matrix.nnz >= COMPILED_CELLS:
            return self._compiled(dense)
        dense = np.ascontiguousarray(dense)
        if not self._may_copy:
            return self._joined(lambda part: self._piece(part, dense.dtype) @ dense, self._parts)
        if not self._pieces or self._pieces[0].dtype != dense.dtype:
            self._pieces = [self._piece(part, dense.dtype) for part in self._parts]
        return self._joined(lambda piece: piece @ dense, self._pieces)

    def _joined(self, multiply: Callable[[Any], Floats], items: Sequence[Any]) -> Floats:
        return np.concatenate(list(threaded_map(multiply, items, self._threads)))

    def _piece(self, part: slice, precision: np.dtype[Any]) -> Sparse:
        piece: Sparse = self._matrix[part].astype(precision)
        piece.eliminate_zeros()
        release(self._matrix.indices, self._matrix.data)
        return piece

    @cached_property
    def _values(self) -> Floats:
        """The cells as the kernel takes them. It is compiled here, where that can be reported."""
        from wvexplorer.model.compiled.jit import call_compiling
        from wvexplorer.model.compiled.svd_products import add_products

        matrix, nothing = self._matrix, np.empty((0, 0), np.float32)
        as_they_are = matrix.dtype == np.uint16 or not self._may_copy
        values = matrix.data if as_they_are else np.asarray(matrix.data, np.float32)
        no_rows = matrix.indptr[:1], matrix.indices, values, nothing, nothing
        call_compiling(add_products, self._progress, *no_rows)
        return values

    @cached_property
    def _strips(self) -> list[tuple[slice, Ints, Ints, Floats]]:
        """For each thread, its rows with their cells in strips of columns; none if it won't pay.

        A strip meets only a few rows of the dense block, which makes a product twice as fast.
        """
        from wvexplorer.model.compiled.svd_products import STRIP, cut_into_strips

        matrix, values = self._matrix, self._values
        strips = -(-matrix.shape[1] // STRIP)
        costs = matrix.indptr + ROW_COST * strips * np.arange(len(matrix.indptr))
        if not self._may_copy or strips < 3 or costs[-1] > min(2 * matrix.nnz, 2**31):
            return []

        def cut(rows: slice) -> tuple[slice, Ints, Ints, Floats]:
            row_starts = matrix.indptr[rows.start : rows.stop + 1]
            starts = np.zeros((strips, len(row_starts)), np.int32)
            size = row_starts[-1] - row_starts[0]
            cells = np.empty(size, np.uint16), np.empty(size, values.dtype)
            cut_into_strips(row_starts, matrix.indices, values, starts, *cells)
            return rows, starts, *cells

        threads = self._threads or core_count()
        return list(threaded_map(cut, runs_of(costs, costs[-1] // threads + 1), threads))

    def _compiled(self, dense: Floats) -> Floats:
        from wvexplorer.model.compiled.jit import as_table, zero_table
        from wvexplorer.model.compiled.svd_products import STRIP, add_products

        matrix, values = self._matrix, self._values
        aligned, product = as_table(dense), zero_table(matrix.shape[0], dense.shape[1])

        def by_rows(part: slice) -> None:
            row_starts = matrix.indptr[part.start : part.stop + 1]
            add_products(row_starts, matrix.indices, values, aligned, product[part])
            if not self._may_copy:
                cells = slice(row_starts[0], row_starts[-1])
                release(matrix.indices[cells], values[cells])

        def by_strips(part: tuple[slice, Ints, Ints, Floats]) -> None:
            rows, starts, *cells = part
            for row_starts, strip in zip(starts, blocks(len(aligned), STRIP), strict=True):
                add_products(row_starts, *cells, aligned[strip], product[rows])

        if self._strips:
            list(threaded_map(by_strips, self._strips, self._threads))
        else:
            list(threaded_map(by_rows, self._parts, self._threads))
        return product


def square_sum(matrix: Sparse) -> float:
    values = matrix.data
    parts = (values[part] for part in scan(values))
    return float(sum(np.einsum("i,i->", part, part, dtype=np.float64) for part in parts))
