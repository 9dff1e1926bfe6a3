"""The inner loops of t-SNE."""

from typing import Any

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.compiled.jit import inlined, kernel

_ONE = np.float32(1)
_MOMENTUM, _LONGEST_STEP = np.float32(0.85), np.float32(5)


@kernel
def attract(
    points: Floats, first: int, starts: Ints, others: Ints, weights: Floats, pull: Floats
) -> None:
    """The pull of their neighbours on the points from `first` on, by a sparse matrix."""
    for n in range(len(pull)):
        point = first + n
        x, y = points[point, 0], points[point, 1]
        sum_x = sum_y = np.float32(0)
        for edge in range(np.uint64(starts[point]), np.uint64(starts[point + 1])):
            other = np.uint64(others[edge])  # unsigned, so that numba skips its test for -1
            dx, dy = points[other, 0] - x, points[other, 1] - y
            force = weights[edge] / (_ONE + dx * dx + dy * dy)
            sum_x += force * dx
            sum_y += force * dy
        pull[n, 0], pull[n, 1] = sum_x, sum_y


@kernel
def move(
    points: Floats, pull: Floats, push: Floats, share: float, gains: Floats, velocity: Floats
) -> None:
    """One step along `pull` + `share` * `push`, on flat arrays. Gains grow while it is steady."""
    for n in range(len(points)):
        force = pull[n] + np.float32(share) * push[n]
        grown, shrunk = gains[n] + np.float32(0.2), gains[n] * np.float32(0.8)
        gains[n] = grown if force * velocity[n] > 0 else max(shrunk, np.float32(0.01))
        step = _MOMENTUM * velocity[n] + gains[n] * force
        velocity[n] = min(max(step, -_LONGEST_STEP), _LONGEST_STEP)
        points[n] += velocity[n]


@inlined
def _cell(places: Floats, point: int) -> Any:
    """Its two rows and two columns of nodes, and how far the point is towards the second."""
    row, column = np.uint32(places[point, 0]), np.uint32(places[point, 1])
    down, across = places[point, 0] - np.float32(row), places[point, 1] - np.float32(column)
    return row, np.uint32(row + 1), column, np.uint32(column + 1), down, across


@kernel
def spread(places: Floats, grid: Floats) -> None:
    """Share each point, given in cells, among the four nodes around it."""
    for point in range(len(places)):
        top, bottom, left, right, down, across = _cell(places, point)
        grid[top, left] += (_ONE - down) * (_ONE - across)
        grid[top, right] += (_ONE - down) * across
        grid[bottom, left] += down * (_ONE - across)
        grid[bottom, right] += down * across


@kernel
def interpolate(places: Floats, field: Floats) -> None:
    """Replace each place by the value there of `field`, which is nodes x nodes x 2."""
    for point in range(len(places)):
        top, bottom, left, right, down, across = _cell(places, point)
        for axis in range(2):
            upper = field[top, left, axis] * (_ONE - across) + field[top, right, axis] * across
            lower = (
                field[bottom, left, axis] * (_ONE - across) + field[bottom, right, axis] * across
            )
            places[point, axis] = upper + down * (lower - upper)
