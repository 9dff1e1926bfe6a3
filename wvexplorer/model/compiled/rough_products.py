"""Matrix products of numbers rounded to 16 bits, of which x86 multiplies twice as many at once.

Each vector is scaled to a length of 32,767, so no sum overflows and a cosine is good to about 1e-5.
Two neighbouring numbers are kept in the bits of one float.
"""

from typing import Any

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.compiled.jit import inlined, kernel, padded_width, zero_table
from wvexplorer.model.compiled.simd import (
    LANES,
    add_pairs,
    as_floats,
    load,
    prefetch,
    spread,
    store,
)

_LENGTH = 32_767
_DOWN = 8
_ROWS_AT_ONCE, _ROWS_AHEAD = 256, 3


@inlined
def _products(left: Floats, row: Any, right: Floats, column: int) -> Any:
    """Eight rows of `left` times sixteen columns of `right`."""
    a = b = c = d = e = f = g = h = spread(0)
    row = np.uint32(row)
    for k in range(np.uint64(len(right))):
        x = load(right, k, column)
        a, b = add_pairs(left[row, k], x, a), add_pairs(left[row + 1, k], x, b)
        c, d = add_pairs(left[row + 2, k], x, c), add_pairs(left[row + 3, k], x, d)
        e, f = add_pairs(left[row + 4, k], x, e), add_pairs(left[row + 5, k], x, f)
        g, h = add_pairs(left[row + 6, k], x, g), add_pairs(left[row + 7, k], x, h)
    return a, b, c, d, e, f, g, h


@kernel
def _round_units(vectors: Floats, rows: Ints, rounded: Ints) -> None:
    for n, row in enumerate(rows):
        squares, coming = 0.0, rows[min(n + _ROWS_AHEAD, len(rows) - 1)]
        for k in range(0, vectors.shape[1], LANES):
            prefetch(vectors, coming, k)
        for k in range(vectors.shape[1]):
            squares += np.float64(vectors[row, k]) ** 2
        scale = np.float32(_LENGTH / np.sqrt(squares) if squares else 0)
        for k in range(vectors.shape[1]):
            rounded[n, k] = np.int32(np.rint(vectors[row, k] * scale))


@kernel
def _fill_cosines(left: Floats, right: Floats, cosines: Floats) -> None:
    for row in range(0, len(left), _DOWN):
        for column in range(0, right.shape[1], LANES):
            for n, sums in enumerate(_products(left, row, right, column)):
                store(cosines, row + n, column, as_floats(sums) * spread(_LENGTH**-2.0))


def rough_cosines(left: Floats, down: Ints, right: Floats, across: Ints) -> Floats:
    """The cosines of `left[down]` x `right[across]`, with 0 for a zero vector.

    The rows are padded with zeros to whole lanes.
    """

    def rounded(vectors: Floats, rows: Ints) -> Floats:
        units = np.zeros((padded_width(len(rows)), (vectors.shape[1] + 1) // 2), np.float32)
        _round_units(vectors, rows, units.view(np.int16))
        return units

    rows, columns = rounded(left, down), rounded(right, across)
    turned = zero_table(*columns.T.shape)
    turned[:] = columns.T
    cosines = np.empty((len(rows), len(columns)), np.float32)
    _fill_cosines(rows, turned, cosines)
    return cosines[: len(down)]


@kernel
def _add_moments(
    points: Floats, pivot: Floats, pairs: Floats, steps: Floats, sums: Floats, scatter: Floats
) -> None:
    codes, dim = pairs.view(np.int32), len(pivot)
    for start in range(0, len(points), _ROWS_AT_ONCE):
        block, squares = points[start : start + _ROWS_AT_ONCE], np.zeros(dim, np.float32)
        for row in range(len(block)):
            for k in range(dim):
                sums[k] += block[row, k]
                squares[k] += (block[row, k] - pivot[k]) ** 2
        steps[0, :dim] = np.sqrt(squares) / _LENGTH
        scales = np.float32(1) / np.maximum(steps[0], np.float32(1e-30))
        codes[:] = 0
        for row in range(len(block)):
            line, shift = codes[row // 2], np.int32(row % 2 * 16)
            for k in range(dim):
                whole = np.int32(np.rint((block[row, k] - pivot[k]) * scales[k]))
                line[k] |= np.int32(np.uint16(whole)) << shift
        for column in range(0, dim, LANES):
            for row in range(column, dim, _DOWN):
                for n, found in enumerate(_products(pairs.T, row, pairs, column)):
                    added = as_floats(found) * spread(steps[0, row + n]) * load(steps, 0, column)
                    store(scatter, row + n, column, load(scatter, row + n, column) + added)


def rough_moments(points: Floats, pivot: Floats) -> tuple[Floats, Floats]:
    """The exact sum of the points, and the lower triangle of their scatter about `pivot`."""
    dim = len(pivot)
    sums, scatter = np.zeros(dim), zero_table(padded_width(dim), dim)
    pairs, steps = zero_table(_ROWS_AT_ONCE // 2, dim), zero_table(1, dim)
    _add_moments(points, pivot, pairs, steps, sums, scatter)
    return sums, scatter[:dim, :dim]


@kernel
def project_and_back(points: Floats, mean: Floats, directions: Floats, projected: Floats) -> Floats:
    """In double precision: fill `projected`, and return the directions times the scatter."""
    images, last = np.zeros_like(directions), len(points) - 1
    for first in range(0, len(points), 4):  # a single row is too little work for a loop
        p, q = points[first], points[min(first + 1, last)]
        r, s = points[min(first + 2, last)], points[min(first + 3, last)]
        for n in range(len(directions)):
            a = b = c = d = 0.0
            for k in range(len(mean)):
                x, m = directions[n, k], mean[k]
                a, b = a + (p[k] - m) * x, b + (q[k] - m) * x
                c, d = c + (r[k] - m) * x, d + (s[k] - m) * x
            b, c, d = b * (first + 1 <= last), c * (first + 2 <= last), d * (first + 3 <= last)
            for k in range(len(mean)):
                m = mean[k]
                images[n, k] += a * (p[k] - m) + b * (q[k] - m) + c * (r[k] - m) + d * (s[k] - m)
            for row in range(first, min(first + 4, len(points))):
                projected[row, n] = (a, b, c, d)[row - first]
    return images
