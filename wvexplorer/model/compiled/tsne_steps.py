"""The inner loops of t-SNE."""

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.compiled.jit import kernel

_ONE = np.float32(1)


@kernel
def attract(points: Floats, starts: Ints, others: Ints, weights: Floats, pull: Floats) -> None:
    """The pull of their neighbours on the points, from the arrays of a sparse matrix."""
    for point in range(len(points)):
        x, y = points[point, 0], points[point, 1]
        sum_x = sum_y = np.float32(0)
        for edge in range(np.uint64(starts[point]), np.uint64(starts[point + 1])):
            other = np.uint64(others[edge])  # unsigned, so that numba skips its test for -1
            dx, dy = points[other, 0] - x, points[other, 1] - y
            force = weights[edge] / (_ONE + dx * dx + dy * dy)
            sum_x += force * dx
            sum_y += force * dy
        pull[point, 0], pull[point, 1] = sum_x, sum_y


@kernel
def spread(places: Floats, grid: Floats) -> None:
    """Share each point, given in cells, among the four nodes around it."""
    for point in range(len(places)):
        row, column = int(places[point, 0]), int(places[point, 1])
        down, across = places[point, 0] - row, places[point, 1] - column
        grid[row, column] += (1 - down) * (1 - across)
        grid[row, column + 1] += (1 - down) * across
        grid[row + 1, column] += down * (1 - across)
        grid[row + 1, column + 1] += down * across


@kernel
def slopes(places: Floats, field: Floats, slope: Floats) -> None:
    """The gradient of `field` at each point. Central differences let no point push itself."""
    for point in range(len(places)):
        row, column = int(places[point, 0]), int(places[point, 1])
        down, across = places[point, 0] - row, places[point, 1] - column
        along_rows = along_columns = 0.0
        for i in range(2):
            for j in range(2):
                share = (down if i else 1 - down) * (across if j else 1 - across) / 2
                r, c = row + i, column + j
                along_rows += share * (field[r + 1, c] - field[r - 1, c])
                along_columns += share * (field[r, c + 1] - field[r, c - 1])
        slope[point, 0], slope[point, 1] = along_rows, along_columns
