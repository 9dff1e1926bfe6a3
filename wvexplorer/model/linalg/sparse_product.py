"""Sparse-by-dense products on all cores; scipy's own uses one."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.progress import Report, unheard
from wvexplorer.model.threads import runs_of, threaded_map
from wvexplorer.model.work.stored import ArrayWriter, release, scan

_CELLS_AT_ONCE = 1_000_000
# Below this, loading numba would take longer than it saves.
COMPILED_CELLS = 2_000_000
ROW_COST = 6
"""Starting on a row takes as long as so many cells."""
# In bits. 8,192 rows of 16 floats stay in a core's own cache, which makes a product twice as fast.
_NARROWEST_STRIP, _SHORT_PLACES = 13, 16


class _Strips(NamedTuple):
    """The non-zero cells of some rows, by strip of 2**`bits` columns and then by row."""

    bits: int
    starts: Ints
    places: Ints
    values: Floats


class SparseProduct:
    """Multiplies a matrix by blocks of 16, 32, ... columns, in the block's precision.

    `rows_of` gives any run of its rows, of about so many `cells`. What is kept of them lies in
    `folder`, if there is one, and only the parts in hand are in memory.
    """

    def __init__(
        self,
        rows_of: Callable[[slice], Sparse],
        row_starts: Ints,
        width: int,
        report: Report = unheard,
        threads: int | None = None,
        folder: Path | None = None,
        cells: int = 0,
    ) -> None:
        self._rows_of, self._threads, self._folder = rows_of, threads, folder
        self._height, self._width, total = len(row_starts) - 1, width, int(row_starts[-1])
        self._parts = runs_of(row_starts, cells or _CELLS_AT_ONCE)
        self._pieces: dict[int, Sparse] = {}
        self._strips: list[_Strips] = []
        is_very_sparse = self._height * (width >> _SHORT_PLACES) > total
        self._places = np.uint32 if is_very_sparse else np.uint16
        if total >= COMPILED_CELLS:
            self.square_sum = self._cut_all(report)
        else:
            self.square_sum = sum(square_sum(rows_of(part)) for part in self._parts)

    def __call__(self, dense: Floats) -> Floats:
        if self._strips and dense.dtype == np.float32:
            return self._compiled(dense)
        dense = np.ascontiguousarray(dense)

        def multiply(rows: slice) -> Any:
            return self._piece(rows, dense.dtype) @ dense

        return np.concatenate([dense[:0], *threaded_map(multiply, self._parts, self._threads)])

    def _piece(self, rows: slice, precision: np.dtype[Any]) -> Sparse:
        piece = self._pieces.get(rows.start)
        if piece is None or piece.dtype != precision:
            piece = self._rows_of(rows).astype(precision)
            piece.eliminate_zeros()
            if not self._folder:
                self._pieces[rows.start] = piece
        return piece

    def _cut_all(self, report: Report) -> float:
        """Returns the sum of the squares."""
        writers: Sequence[ArrayWriter] = ()
        squares, all_bits, edges = 0.0, [], [[0, 0, 0]]
        for (bits, *arrays), own in threaded_map(self._cut, self._parts, self._threads):
            writers = writers or [ArrayWriter(each.dtype, self._folder) for each in arrays]
            for writer, array in zip(writers, arrays, strict=True):
                writer.add(array)
            squares += own
            all_bits.append(bits)
            edges.append([writer.length for writer in writers])
            report(len(all_bits) / len(self._parts))
        wholes = [writer.done() for writer in writers]
        for bits, (firsts, ends) in zip(all_bits, pairwise(edges), strict=True):
            arrays = [whole[a:b] for whole, a, b in zip(wholes, firsts, ends, strict=True)]
            self._strips.append(_Strips(bits, *arrays))
        return squares

    def _cut(self, rows: slice) -> tuple[Any, float]:
        """Rows with few cells get wider strips."""
        from wvexplorer.model.compiled.svd_products import cut_into_strips

        band, bits = self._rows_of(rows), _NARROWEST_STRIP
        widest = np.iinfo(self._places).bits
        while bits < widest and ROW_COST * band.shape[0] * (self._width >> bits) > band.nnz:
            bits += 1
        values = band.data if band.dtype == np.uint16 else np.asarray(band.data, np.float32)
        starts = np.zeros(((self._width >> bits) + 1, len(band.indptr)), np.int32)
        cells = np.empty(band.nnz, self._places), np.empty(band.nnz, values.dtype)
        cut_into_strips(band.indptr, band.indices, values, bits, starts, *cells)
        kept: list[Any] = [each[: starts[-1, -1]] for each in cells]
        return _Strips(bits, starts.reshape(-1), *kept), square_sum(band)

    def _compiled(self, dense: Floats) -> Floats:
        from wvexplorer.model.compiled.jit import as_table, zero_table
        from wvexplorer.model.compiled.svd_products import add_products

        aligned, product = as_table(dense), zero_table(self._height, dense.shape[1])

        def multiply(number: int) -> None:
            own, (bits, starts, *cells) = product[self._parts[number]], self._strips[number]
            is_far = bits > _NARROWEST_STRIP + 1
            add_products(starts.reshape(-1, len(own) + 1), *cells, bits, is_far, aligned, own)
            release(starts, *cells)

        list(threaded_map(multiply, range(len(self._parts)), self._threads))
        return product


def square_sum(matrix: Sparse) -> float:
    values = matrix.data
    parts = (values[part] for part in scan(values))
    return float(sum(np.einsum("i,i->", part, part, dtype=np.float64) for part in parts))
