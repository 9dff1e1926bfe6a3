"""Every word's nearest neighbours by cosine: among all while that is quick, else among the likely.

Only BLAS and numba are used. An index library with its own OpenMP, such as faiss, crashes on macOS
in a program that has also loaded torch or scikit-learn.
"""

import math
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import blocks, single_threaded_blas, threaded_map
from wvexplorer.model.vector_table import VectorTable

STAGE = "Finding neighbours"
MOST_EXACT_WORK = 3e11
"""Words squared times dimensions: a few seconds."""
_TILE = 1024
_CELLS_SEARCHED = 20
_SAMPLE_A_CELL, _K_MEANS_STEPS = 30, 5

Tile: TypeAlias = tuple[Ints, Ints]
"""Two sets of places, whose cosines to each other are worked out in one product."""


def is_large(table: VectorTable, rows: Ints) -> bool:
    return len(rows) ** 2 * table.dim > MOST_EXACT_WORK


def neighbour_graph(table: VectorTable, rows: Ints, k: int, progress: Progress = silent) -> Ints:
    """Rows x `k` places within `rows`, nearest first. `k` must be under the number of rows."""
    from wvexplorer.model.compiled.jit import call_compiling
    from wvexplorer.model.compiled.shortlists import keep_best

    def cosines_of(tile: Tile) -> Floats:
        down, across = rows[tile[0]], rows[tile[1]]
        cosines: Floats = table.vectors[down] @ table.unit_rows(across).T
        cosines /= table.norms[down, None]
        return cosines

    best, found = np.full((len(rows), k), -2, np.float32), np.full((len(rows), k), -1, np.int32)
    nobody = np.empty(0, np.intp)
    call_compiling(keep_best, progress, np.empty((0, 0), np.float32), nobody, nobody, best, found)
    with single_threaded_blas:
        if is_large(table, rows):
            tiles = list(_likely_tiles(table, rows, k, progress))
        else:  # cosines are symmetric, so half of the tiles will do
            parts = _cut(np.arange(len(rows)))
            tiles = [(down, across) for n, down in enumerate(parts) for across in parts[n:]]
        for done, cosines in enumerate(threaded_map(cosines_of, tiles)):
            progress(STAGE, done / len(tiles))
            keep_best(cosines, *tiles[done], best, found)
    return found


def _cut(places: Ints) -> list[Ints]:
    return [places[part] for part in blocks(len(places), _TILE)]


def _likely_tiles(table: VectorTable, rows: Ints, k: int, progress: Progress) -> Iterator[Tile]:
    """An inverted file: k-means cuts the words into cells, and each word searches the nearest."""

    def nearest_cells(part: slice) -> Ints:
        distances = (mean - table.unit_rows(rows[part])) @ centres.T
        nearest = np.argpartition(distances, searched - 1)[:, :searched]
        order = np.take_along_axis(distances, nearest, 1).argsort()
        return np.take_along_axis(nearest, order, 1).astype(np.int32)

    count = min(round(2 * math.sqrt(len(rows))), len(rows))
    sample = table.unit_rows(rows[:: max(1, len(rows) // (_SAMPLE_A_CELL * count))])
    mean, searched = sample.mean(axis=0), min(_CELLS_SEARCHED, count)
    centres = _centres(sample - mean, count, progress)
    cells = np.empty((len(rows), searched), np.int32)
    parts = blocks(len(rows), _TILE)
    for part, nearest in zip(parts, threaded_map(nearest_cells, parts), strict=True):
        progress(STAGE, 0)
        cells[part] = nearest
    # These fill the lists, which a word among very small cells could not do.
    for run in np.array_split(np.arange(len(rows)), max(1, len(rows) // (4 * k))):
        yield run, run
    for members, searchers in zip(
        _by_cell(cells[:, :1], count), _by_cell(cells, count), strict=True
    ):
        yield from ((down, across) for down in _cut(searchers) for across in _cut(members))


def _centres(points: Floats, count: int, progress: Progress) -> Floats:
    """Count x dimensions, by a few steps of spherical k-means."""
    centres = unit_length(points[:: len(points) // count][:count])
    for _ in range(_K_MEANS_STEPS):
        progress(STAGE, 0)
        parts = blocks(len(points), _TILE)
        cells = np.concatenate([(points[part] @ centres.T).argmax(axis=1) for part in parts])
        entries = np.ones(len(points), np.float32), (cells, np.arange(len(points)))
        centres = unit_length(csr_array(entries, (count, len(points))) @ points)
    return centres


def _by_cell(cells: Ints, count: int) -> list[Ints]:
    """For each cell, the rows of `cells` (words x some) that name it."""
    ends = np.bincount(cells.ravel(), minlength=count).cumsum()
    return np.split(cells.argsort(axis=None, kind="stable") // cells.shape[1], ends[:-1])
