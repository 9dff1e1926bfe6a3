"""Shortlisting neighbours: by vectors rounded to two digits, and from tiles of cosines."""

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.compiled.jit import inlined, kernel
from wvexplorer.model.compiled.simd import (
    LANES,
    above,
    digit_products,
    load,
    lowest_bit,
    prefetch,
    spread,
    store,
)

QUERY_STEPS = 32_767
_BLOCKS_AHEAD, _ROWS_AHEAD = 2, 4


@kernel
def round_rows(
    vectors: Floats, norms: Floats, rows: Ints, digits: Ints, steps: Floats, errors: Floats
) -> None:
    """A unit vector is its step times (first digits - 7.5), plus a rest of length `errors[0]`.
    With a 16th of its step times (second digits - 7.5) too, that length is `errors[1]`.

    `digits` is 2 x blocks of rows x (`width` x lanes), and each row has one lane. Its integer j
    holds the digits of the dimensions 8 j + (0, 4, 1, 5, 2, 6, 3, 7).
    """
    sizes = vectors.view(np.int32)  # without the sign, floats sort as their bits do
    largest, width = np.empty(1, np.int32), digits.shape[2] // LANES
    as_float, codes = largest.view(np.float32), np.zeros(8 * width, np.uint8)
    eights = codes.view(np.int64)
    for row in rows:
        most, rough, fine = np.int32(0), np.float32(0), np.float32(0)
        for k in range(vectors.shape[1]):
            most = max(most, np.int32(sizes[row, k] & 0x7FFFFFFF))
        largest[0] = most
        scale = np.float32(7.99) / as_float[0]
        for k in range(vectors.shape[1]):
            exact = vectors[row, k] * scale + np.float32(8)
            code = np.floor(exact * np.float32(16))
            codes[k] = np.int32(code)
            rough += (exact - np.floor(exact) - np.float32(1 / 2)) ** 2
            fine += (exact - code * np.float32(1 / 16) - np.float32(1 / 32)) ** 2
        steps[row] = 1 / (scale * norms[row])
        errors[0, row], errors[1, row] = np.sqrt(rough) * steps[row], np.sqrt(fine) * steps[row]
        block, lane = np.uint64(row // LANES), row % LANES
        for j in range(width):
            for place in range(2):
                spaced = eights[j] >> 4 * (1 - place) & 0x0F0F0F0F0F0F0F0F
                digits[place, block, np.uint64(j * LANES + lane)] = spaced | spaced >> 28


@kernel
def upper_bounds(
    digits: Floats, steps: Floats, errors: Floats, unit: Floats, first: int, bounds: Floats
) -> None:
    """Each rounded row's product with `unit`, plus its error, for the blocks from `first` on.

    `digits` has one place or both, and the other tables are blocks x lanes.
    """
    width = digits.shape[2] // LANES
    factors, summed = np.zeros((width, 8 * LANES), np.int16), 0
    for k in range(len(unit)):
        n, factor = k % 4 * 2 + k % 8 // 4, round(unit[k] * QUERY_STEPS)
        for lane in range(LANES):
            factors[k // 8, 2 * (n % 4 * LANES + lane) + n // 4] = factor
        summed += factor
    as_lanes, last = factors.view(np.float32), digits.shape[1] - 1
    for block in range(len(bounds)):
        at, sums, worth = first + block, spread(0), 1 / QUERY_STEPS
        for place in range(len(digits)):
            table, products = digits[place], spread(-7.5 * summed)
            for j in range(width):
                prefetch(table, min(at + _BLOCKS_AHEAD, last), j * LANES)
                products = products + digit_products(load(table, at, j * LANES), as_lanes, j)
            sums, worth = sums + products * spread(worth), worth / 16
        store(bounds, block, 0, sums * load(steps, at, 0) + load(errors, at, 0))


@kernel
def exact_cosines(vectors: Floats, norms: Floats, unit: Floats, rows: Ints) -> Floats:
    """Unlike BLAS, this gives a row the same sum wherever it stands among the others."""
    cosines = np.empty(len(rows), np.float32)
    for n, row in enumerate(rows):
        for k in range(0, len(unit), LANES):
            prefetch(vectors, rows[min(n + _ROWS_AHEAD, len(rows) - 1)], k)
        product = np.float32(0)
        for k in range(len(unit)):
            product += vectors[row, k] * unit[k]
        cosines[n] = product / norms[row]
    return cosines


@inlined
def _insert(best: Floats, found: Ints, own: int, other: int, cosine: float) -> None:
    row, place = np.uint64(own), best.shape[1] - 1
    if not cosine > best[row, place]:
        return
    for n in range(best.shape[1]):
        if found[row, n] == other:
            return
    while place > 0 and best[row, place - 1] < cosine:
        best[row, place], found[row, place] = best[row, place - 1], found[row, place - 1]
        place -= 1
    best[row, place], found[row, place] = cosine, other


@kernel
def keep_best(cosines: Floats, rows: Ints, columns: Ints, best: Floats, found: Ints) -> None:
    """Merge a tile of cosines (rows x columns) into the lists of its rows and of its columns,
    so that no row of cosines is sorted.

    `best` and `found` are words x k: the cosines, highest first, and whom they are to.
    """
    last, whole = best.shape[1] - 1, cosines.shape[1] // LANES * LANES
    bars = np.full((1, cosines.shape[1]), np.inf, np.float32)
    bars[0, : len(columns)] = best[:, last][columns]
    as_floats = found.view(np.float32)
    for i, row in enumerate(rows):
        coming = rows[min(i + _ROWS_AHEAD, len(rows) - 1)]
        prefetch(best, coming, last)
        prefetch(as_floats, coming, 0)
        for start in range(0, len(columns), LANES):
            hits = (1 << LANES) - 1
            if start < whole:
                lanes = load(cosines, i, start)
                hits = above(lanes, spread(best[row, last])) | above(lanes, load(bars, 0, start))
            while hits:
                j, hits = start + lowest_bit(hits), hits & (hits - 1)
                if j < len(columns) and columns[j] != row:
                    _insert(best, found, row, columns[j], cosines[i, j])
                    _insert(best, found, columns[j], row, cosines[i, j])
                    bars[0, j] = best[columns[j], last]
