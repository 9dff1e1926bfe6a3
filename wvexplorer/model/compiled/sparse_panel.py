"""A compiled sparse-by-dense product, several times as fast as scipy's, for large matrices."""

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.compiled.jit import kernel
from wvexplorer.model.compiled.simd import LANES, load, multiply_add, prefetch, spread, store

STRIP = 8192
"""So many rows of 16 floats stay in a core's own cache."""
_CELLS_AHEAD = 32


@kernel
def add_products(
    row_starts: Ints, columns: Ints, values: Floats, dense: Floats, product: Floats
) -> None:
    """Add to `product`, one cache line of columns at a time."""
    last, ahead = np.uintp(len(columns) - 1), np.uintp(_CELLS_AHEAD)
    is_far = len(dense) > STRIP
    for left in range(0, dense.shape[1], LANES):
        for row in range(len(row_starts) - 1):
            total = load(product, row, left)
            for cell in range(np.uintp(row_starts[row]), np.uintp(row_starts[row + 1])):
                if is_far:
                    prefetch(dense, columns[min(cell + ahead, last)], left)
                value = spread(np.float32(values[cell]))
                total = multiply_add(value, load(dense, columns[cell], left), total)
            store(product, row, left, total)


@kernel
def cut_into_strips(
    row_starts: Ints, columns: Ints, values: Floats, starts: Ints, places: Ints, kept: Floats
) -> None:
    """Sort the non-zero cells by strip, then row. `starts` (strips x rows + 1) comes as zeros."""
    for row in range(len(row_starts) - 1):
        for cell in range(np.uintp(row_starts[row]), np.uintp(row_starts[row + 1])):
            starts[np.uint32(columns[cell]) // STRIP, row + 1] += values[cell] != 0
    before = 0
    for strip in range(len(starts)):
        for row in range(starts.shape[1]):
            before += starts[strip, row]
            starts[strip, row] = before
    free = starts[:, 0].copy()
    for cell in range(np.uintp(row_starts[0]), np.uintp(row_starts[-1])):
        if values[cell] != 0:
            own, place = divmod(np.uint32(columns[cell]), STRIP)
            places[free[own]], kept[free[own]] = place, values[cell]
            free[own] += 1
