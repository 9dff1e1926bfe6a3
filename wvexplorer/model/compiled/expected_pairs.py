"""Counting what subsampling gives on average, a row of the matrix at a time."""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from wvexplorer.model.arrays import Floats, Ints, Mask, Sparse
from wvexplorer.model.compiled.jit import inlined, kernel, zero_table
from wvexplorer.model.compiled.simd import (
    LANES,
    first_lane,
    load,
    prefetch,
    spread,
    store,
    towards_next,
)

_CELLS_PER_TOKEN = 4
_ONE = np.uint64(1)


def expected_counts(
    rows: Ints,
    begins: Mask,
    length: int,
    chances: Floats,
    width: int,
    weights: Floats,
    least: float,
    reach: int,
    direction: str,
) -> tuple[Ints, Ints, Floats]:
    """The arrays of a matrix of words x `width`, of the pairs that begin in the first `length`
    tokens, given that both words survive. Sums of single precision in double are exact.

    `rows` and `begins` are by token, `chances` by row and `weights` by distance. Pairs are at most
    `reach` places apart, and have a mean weight of `least` or more. For both directions, this is
    the lower triangle, with each pair once.
    """
    size = len(chances)
    # Side by side, to be fetched together: the chance, negative after a boundary, and the row.
    packed = np.empty((len(rows), 2), np.float32)
    packed[:, 0] = np.append(chances, 1).astype(np.float32)[rows]
    packed[begins, 0] *= -1
    packed.view(np.int32)[:, 1] = rows
    text = packed, packed.view(np.int32), length
    table = zero_table(2, len(weights) + LANES)
    table[1, : len(weights)] = weights
    sides = -1 if direction != "right" else 1, 1 if direction != "left" else -1
    rule = width, table, np.float32(least), reach, *sides
    by_row = _places_by_row(rows, size)
    # Pages that stay untouched take no memory.
    room = width + _CELLS_PER_TOKEN * length
    starts, columns, values = np.zeros(size + 1, np.int32), np.empty(room, np.int32), np.empty(room)
    row = 0
    while (row := _count_rows(row, *by_row, *text, *rule, starts, columns, values)) < size:
        columns, values = np.resize(columns, 2 * len(columns)), np.resize(values, 2 * len(values))
    return starts, columns[: starts[-1]], values[: starts[-1]]


def add(a: Sparse, b: Sparse) -> Sparse:
    """a + b, for sorted columns. scipy's sum branches on every cell, which is much slower."""
    if a.nnz + b.nnz >= 2**31:
        return a + b
    starts, columns = np.zeros(len(a.indptr), np.int32), np.empty(a.nnz + b.nnz, np.int32)
    values = np.empty(len(columns), a.dtype)
    _merge(a.indptr, a.indices, a.data, b.indptr, b.indices, b.data, starts, columns, values)
    return Sparse((values[: starts[-1]], columns[: starts[-1]], starts), shape=a.shape)


@kernel
def _merge(
    a_starts: Ints,
    a_columns: Ints,
    a: Floats,
    b_starts: Ints,
    b_columns: Ints,
    b: Floats,
    starts: Ints,
    columns: Ints,
    values: Floats,
) -> None:
    i = j = n = np.uintp(0)
    for row in range(1, len(starts)):
        a_end, b_end = np.uintp(a_starts[row]), np.uintp(b_starts[row])
        while i < a_end and j < b_end:
            from_a, from_b = a_columns[i] <= b_columns[j], b_columns[j] <= a_columns[i]
            columns[n] = min(a_columns[i], b_columns[j])
            values[n] = a[i] * np.float32(from_a) + b[j] * np.float32(from_b)
            i, j, n = i + np.uintp(from_a), j + np.uintp(from_b), n + _ONE
        while i < a_end:
            columns[n], values[n], i, n = a_columns[i], a[i], i + _ONE, n + _ONE
        while j < b_end:
            columns[n], values[n], j, n = b_columns[j], b[j], j + _ONE, n + _ONE
        starts[row] = n


@kernel
def _places_by_row(rows: Ints, size: int) -> tuple[Ints, Ints]:
    """Row r stands at `places[firsts[r] : firsts[r + 1]]`."""
    firsts, places = np.zeros(size + 2, np.int32), np.empty(len(rows), np.int32)
    for row in rows:
        firsts[row + 1] += 1
    for row in range(size + 1):
        firsts[row + 1] += firsts[row]
    for place in range(len(rows) - 1, -1, -1):
        firsts[rows[place] + 1] -= 1
        places[firsts[rows[place] + 1]] = place
    return firsts[1:], places


@kernel
def _count_rows(
    first: int,
    firsts: Ints,
    places: Ints,
    text: Floats,
    rows: Ints,
    length: int,
    width: int,
    table: Floats,
    least: float,
    reach: int,
    first_side: int,
    last_side: int,
    starts: Ints,
    columns: Ints,
    values: Floats,
) -> int:
    """Fill `starts`, `columns` and `values` from row `first` on. Returns the row to go on with.

    `table[1]` holds the weights. On the way from a word, lane k of `near`, and beyond its lanes
    `table[0, k]`, is the mean weight of the place reached, had k more tokens survived between.
    """
    # A bit for each column in use, and one for every 64 of those, give the columns in order.
    used, coarse = np.zeros(width // 64 + 1, np.uint64), np.zeros(width // 4096 + 1, np.uint64)
    # What is not wanted goes to the last place, since a branch could not be predicted.
    sums, met, unwanted = np.zeros(width + 1), np.empty(width + 2, np.uint32), np.uint32(width)
    sums[width], filled, is_wide = 1, starts[first], table.shape[1] > 2 * LANES
    for row in range(first, len(starts) - 1):
        if filled + width > len(columns):
            return row
        count = np.uintp(0)
        for number in range(firsts[row], firsts[row + 1]):
            place, coming = np.intp(places[number]), places[min(number + 6, len(places) - 1)]
            prefetch(text, coming - 7, 0)
            prefetch(text, coming, 0)
            prefetch(text, coming + 7, 0)
            for side in range(first_side, last_side + 1, 2):
                wanted = np.uint32(
                    width if first_side == last_side else min(width, row + (side > 0))
                )
                near, beyond = load(table, 1, 0), load(table, 1, LANES)
                if is_wide:
                    _start_far(table)
                room = place if side < 0 else len(rows) - 1 - place if place < length else 0
                other, stop = np.uintp(place), np.uintp(place + side * min(reach, room))
                last_own = np.uintp(len(rows) if side > 0 else length)
                while other != stop:
                    other += np.uintp(side)
                    mean = first_lane(near)
                    if (text[other + np.uintp(side < 0), 0] < 0) | (mean < least):
                        break
                    column = np.uint32(rows[other, 1])
                    column = column if (column < wanted) & (other < last_own) else unwanted
                    met[count] = column
                    count += np.uintp(sums[column] == 0)
                    sums[column] += mean
                    chance = spread(abs(text[other, 0]))
                    near = towards_next(near, beyond, chance)
                    if is_wide:
                        beyond = _move_far(table, chance)
        for n in range(count):
            _set_bit(used, np.uintp(met[n]))
            _set_bit(coarse, np.uintp(met[n] >> 6))
        for group in range(len(coarse) if count else 0):
            while coarse[group]:
                word = _take_bit(coarse, group)
                while used[word]:
                    found = columns[filled] = _take_bit(used, word)
                    values[filled] = sums[found]
                    sums[found], filled = 0, filled + 1
        starts[row + 1] = filled
    return len(starts) - 1


@inlined
def _start_far(table: Floats) -> None:
    for k in range(LANES, table.shape[1] - LANES, LANES):
        store(table, 0, k, load(table, 1, k))


@inlined
def _move_far(table: Floats, chance: Any) -> Any:
    for k in range(LANES, table.shape[1] - LANES, LANES):
        store(table, 0, k, towards_next(load(table, 0, k), load(table, 0, k + LANES), chance))
    return load(table, 0, LANES)


@inlined
def _set_bit(bits: Ints, number: Any) -> None:
    bits[number >> np.uintp(6)] |= _ONE << (number & np.uintp(63))


@inlined
def _take_bit(bits: Ints, word: int) -> Any:
    """Clear the lowest bit of `bits[word]`, and give its number among all the bits."""
    lowest: Any = trailing_zeros(bits[word])  # type: ignore[call-arg]
    bits[word] &= bits[word] - _ONE
    return 64 * word + np.intp(lowest)
