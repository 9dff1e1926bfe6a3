"""Shortlisting neighbours: by vectors rounded to bytes, and from tiles of cosines."""

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.compiled.jit import kernel
from wvexplorer.model.compiled.simd import (
    LANES,
    byte_products,
    multiply_add,
    prefetch,
    spread,
    total,
)

_ROWS_AHEAD = 16


@kernel
def round_rows(
    vectors: Floats, norms: Floats, usable: Mask, codes: Ints, steps: Floats, errors: Floats
) -> None:
    """A unit vector is its `codes` times its step, plus a rest whose length is its error."""
    sizes = vectors.view(np.int32)  # without the sign, floats sort as their bits do
    largest = np.empty(1, np.int32)
    as_float = largest.view(np.float32)
    for row in range(len(vectors)):
        if not usable[row]:
            continue
        most, squares = np.int32(0), np.float32(0)
        for k in range(vectors.shape[1]):
            most = max(most, np.int32(sizes[row, k] & 0x7FFFFFFF))
        largest[0] = most
        scale = np.float32(127) / as_float[0]
        for k in range(vectors.shape[1]):
            exact = vectors[row, k] * scale
            whole = np.rint(exact)
            codes[row, k] = np.int32(whole)
            squares += (exact - whole) * (exact - whole)
        steps[row] = 1 / (scale * norms[row])
        errors[row] = np.sqrt(squares) * steps[row]


@kernel
def upper_bounds(
    codes: Ints, steps: Floats, errors: Floats, query: Ints, step: float, bounds: Floats
) -> None:
    """Each row's product with `query` (1 x width) times `step`, plus the row's error."""
    fours = codes.view(np.float32)
    for row in range(len(codes)):
        sums, coming = spread(0), min(row + _ROWS_AHEAD, len(codes) - 1)
        for k in range(0, codes.shape[1], 2 * LANES):
            prefetch(fours, coming, k >> 2)
            sums = multiply_add(spread(1), byte_products(codes, row, k, query), sums)
        bounds[row] = total(sums) * steps[row] * np.float32(step) + errors[row]


@kernel
def keep_best(cosines: Floats, rows: Ints, columns: Ints, best: Floats, found: Ints) -> None:
    """Merge a tile of cosines (rows x columns) into the lists of its rows and of its columns,
    so that no row of cosines is sorted.

    `best` and `found` are words x k: the cosines, highest first, and whom they are to.
    """
    worst = best[:, -1][columns]
    for i, row in enumerate(rows):
        line = cosines[i]
        for start in range(0, len(line), 64):
            part, bars, bar = line[start : start + 64], worst[start : start + 64], best[row, -1]
            hits = 0
            for j in range(len(part)):  # without a branch, this is vectorised
                hits += (part[j] > bar) | (part[j] > bars[j])
            for j in range(len(part) if hits else 0):
                column, cosine = columns[start + j], part[j]
                if column == row or not (cosine > best[row, -1] or cosine > bars[j]):
                    continue
                for own, other in ((row, column), (column, row)):
                    place = best.shape[1] - 1
                    if cosine > best[own, place] and other not in found[own]:
                        while place and best[own, place - 1] < cosine:
                            best[own, place] = best[own, place - 1]
                            found[own, place] = found[own, place - 1]
                            place -= 1
                        best[own, place], found[own, place] = cosine, other
                bars[j] = best[column, -1]
