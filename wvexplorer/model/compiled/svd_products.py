"""The SVD's products with a block of 16 columns, compiled for large matrices."""

from typing import Any

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.compiled.jit import inlined, kernel
from wvexplorer.model.compiled.simd import LANES, load, multiply_add, prefetch, spread, store

_CELLS_AHEAD = 32
_ONE, _TWO, _THREE, _FOUR = map(np.uintp, (1, 2, 3, 4))


@kernel
def add_products(
    starts: Ints,
    places: Ints,
    values: Floats,
    bits: int,
    is_far: bool,
    dense: Floats,
    product: Floats,
) -> None:
    """product += sparse @ dense, a cache line of columns at a time: several times scipy's speed."""
    for left in range(0, dense.shape[1], LANES):
        for strip in range(len(starts)):
            own = dense[strip << bits :]
            _add_strip(starts[strip], places, values, is_far, own, left, product)


@inlined
def _add_strip(
    starts: Ints,
    places: Ints,
    values: Floats,
    is_far: bool,
    dense: Floats,
    left: int,
    product: Floats,
) -> None:
    last, ahead = np.uintp(len(places) - 1), np.uintp(_CELLS_AHEAD)
    for row in range(len(starts) - 1):
        cell, end = np.uintp(starts[row]), np.uintp(starts[row + 1])
        if cell == end:
            continue
        # Four sums, since each addition waits for the one before it.
        a, b, c, d = load(product, row, left), spread(0), spread(0), spread(0)
        while cell + _FOUR <= end and not is_far:
            a = _plus_cell(a, places, values, cell, dense, left)
            b = _plus_cell(b, places, values, cell + _ONE, dense, left)
            c = _plus_cell(c, places, values, cell + _TWO, dense, left)
            d = _plus_cell(d, places, values, cell + _THREE, dense, left)
            cell += _FOUR
        while cell < end:
            if is_far:
                prefetch(dense, places[min(cell + ahead, last)], left)
            a = _plus_cell(a, places, values, cell, dense, left)
            cell += _ONE
        store(product, row, left, a + b + (c + d))


@inlined
def _plus_cell(
    total: Any, columns: Ints, values: Floats, cell: Any, dense: Floats, left: int
) -> Any:
    return multiply_add(spread(np.float32(values[cell])), load(dense, columns[cell], left), total)


@kernel
def cut_into_strips(
    row_starts: Ints,
    columns: Ints,
    values: Floats,
    bits: int,
    starts: Ints,
    places: Ints,
    kept: Floats,
) -> None:
    """Sort the non-zero cells by strip, then row. `starts` (strips x rows + 1) comes as zeros."""
    for row in range(len(row_starts) - 1):
        for cell in range(np.uintp(row_starts[row]), np.uintp(row_starts[row + 1])):
            starts[np.uintp(columns[cell] >> bits), row + 1] += values[cell] != 0
    before = 0
    for strip in range(len(starts)):
        for row in range(starts.shape[1]):
            before += starts[strip, row]
            starts[strip, row] = before
    free = starts[:, 0].copy()
    for cell in range(np.uintp(row_starts[0]), np.uintp(row_starts[-1])):
        own, place = np.uintp(columns[cell] >> bits), columns[cell] & (1 << bits) - 1
        # Zeros go to the last place, which they leave unused: skipping them would mispredict.
        at = np.uintp(free[own] if values[cell] != 0 else len(kept) - 1)
        places[at], kept[at] = place, values[cell]
        free[own] += values[cell] != 0


@kernel
def project(old: Floats, new: Floats, shares: Floats) -> None:
    """shares = old @ new, where BLAS would copy the long vectors first.

    `old` has a multiple of eight rows.
    """
    for j in range(0, len(old), 4):
        a = b = c = d = spread(0)
        coming = min(j + 4, len(old) - 4)
        for i in range(len(new)):
            at, entry = np.uintp(i), load(new, i, 0)
            if not i & 3:
                prefetch(old, coming + (i >> 2 & 3), i & -LANES)
            a = multiply_add(spread(old[j, at]), entry, a)
            b = multiply_add(spread(old[j + 1, at]), entry, b)
            c = multiply_add(spread(old[j + 2, at]), entry, c)
            d = multiply_add(spread(old[j + 3, at]), entry, d)
        store(shares, j, 0, a)
        store(shares, j + 1, 0, b)
        store(shares, j + 2, 0, c)
        store(shares, j + 3, 0, d)


@kernel
def add_mixes(old: Floats, new: Floats, shares: Floats) -> None:
    """new += old.T @ shares"""
    for j in range(0, len(old), 8):
        mixes = _four(shares, j) + _four(shares, j + 4)  # a tuple stays in registers
        for i in range(len(new)):
            at, entry = np.uintp(i), load(new, i, 0)
            for k in range(8):
                entry = multiply_add(spread(old[j + k, at]), mixes[k], entry)
            store(new, i, 0, entry)


@inlined
def _four(table: Floats, j: int) -> Any:
    return load(table, j, 0), load(table, j + 1, 0), load(table, j + 2, 0), load(table, j + 3, 0)
