"""The neighbour map of a table's words, from the search for neighbours to the last step.

Neighbours are sought among all words while that is quick, and else among the likely ones. Only BLAS
and numba are used. An index library with its own OpenMP, such as faiss, crashes on macOS in a
program that has also loaded torch or scikit-learn.
"""

import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.projection.planes import principal_plane
from wvexplorer.model.threads import blocks, single_threaded_blas, threaded_map
from wvexplorer.model.vector_table import VectorTable

MOST_SEPARATION = 4.0
FIRST_WORDS = 10_000
"""Of a large table these are laid out first, to be read in the meantime."""
_NEIGHBOURS = 12
_STEPS_A_FRAME = 25
_RADIUS = 0.2
"""Like PCA's of unit vectors, so that a glide from one map to the other is even."""

Watcher = Callable[[Floats], None]
STAGE = "Finding neighbours"
MOST_EXACT_WORK = 3e11
"""Words squared times dimensions: a few seconds."""
_TILE = 1024
_CELLS_SEARCHED = 20
_SAMPLE_A_CELL, _K_MEANS_STEPS = 30, 5

Tile: TypeAlias = tuple[Ints, Ints]
"""Two sets of places, whose cosines to each other are worked out in one product."""


class NeighbourMapper:
    """Keeps the graph of the usable words in `rows`, so that another separation comes quickly."""

    def __init__(self, table: VectorTable, rows: Ints) -> None:
        self._table, self._rows = table, rows
        self._graphs: dict[int, tuple[Ints, Sparse]] = {}

    def lay_out(
        self,
        separation: float = 1,
        seed: int = 0,
        progress: Progress = silent,
        watch: Watcher = lambda _: None,
    ) -> Floats:
        """2 x all the table's words, NaN for those not in `rows`. `watch` sees it settle."""
        table, rows = self._table, self._rows
        first = rows[:FIRST_WORDS] if is_large(table, rows) else rows
        start = principal_plane(table, first).project(table.unit_rows(first))
        if len(rows) < 3:
            return self._coordinates(start)
        points = self._settled(start, separation, seed, progress, watch, 0)
        if len(first) < len(rows):
            # All start where a linear map of their vectors best matches the first picture.
            with single_threaded_blas:
                linear = np.linalg.lstsq(table.unit_rows(first), points, rcond=1e-4)[0]
            with np.errstate(all="ignore"):
                start = (table.vectors @ linear)[rows] / table.norms[rows, None]
            points = self._settled(start, separation, seed, progress, watch, 0.6)
        return self._coordinates(points)

    def _settled(
        self,
        start: Floats,
        separation: float,
        seed: int,
        progress: Progress,
        watch: Watcher,
        watched_from: float,
    ) -> Floats:
        from wvexplorer.model.projection import tsne

        if (count := len(start)) not in self._graphs:
            k = min(_NEIGHBOURS, max(2, count // 4))
            nearest = neighbour_graph(self._table, self._rows[:count], k, progress)
            order = _in_patches(nearest)
            renumbered = order.argsort().astype(np.int32)[nearest[order]]
            self._graphs[count] = order, tsne.affinities(renumbered)
        order, graph = self._graphs[count]
        noise = np.random.default_rng(seed).standard_normal(start.shape)
        start = (start - start.mean(axis=0)) + noise * 0.05 * (start.std(axis=0).max() or 1)
        places = order.argsort()
        for step, points in enumerate(tsne.settle(graph, start[order], separation, progress), 1):
            if step % _STEPS_A_FRAME == 0 and step > watched_from * tsne.STEPS:
                watch(self._coordinates(points.take(places, 0)))
        return points.take(places, 0)

    def _coordinates(self, points: Floats) -> Floats:
        centred = points - points.mean(axis=0)
        coordinates = np.full((2, len(self._table)), np.nan, np.float32)
        coordinates[:, self._rows[: len(points)]] = centred.T * (_RADIUS / (centred.std() or 1))
        return coordinates


def _in_patches(nearest: Ints) -> Ints:
    """An order in which a word's neighbours are near it in memory, and so in the cache."""
    patches = np.arange(len(nearest), dtype=np.int32)
    for _ in range(4):
        patches = np.minimum(patches, patches[nearest].min(axis=1))
    return patches.argsort(kind="stable")


def is_large(table: VectorTable, rows: Ints) -> bool:
    return len(rows) ** 2 * table.dim > MOST_EXACT_WORK


def neighbour_graph(table: VectorTable, rows: Ints, k: int, progress: Progress = silent) -> Ints:
    """Rows x `k` places within `rows`, nearest first. `k` must be under the number of rows."""
    from wvexplorer.model.compiled.jit import call_compiling
    from wvexplorer.model.compiled.rough_products import rough_cosines
    from wvexplorer.model.compiled.shortlists import keep_best

    def cosines_of(tile: Tile) -> Floats:
        down, across = rows[tile[0]], rows[tile[1]]
        if is_large(table, rows):
            return rough_cosines(table.vectors, down, table.vectors, across)
        return table.unit_rows(down) @ table.unit_rows(across).T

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
    from wvexplorer.model.compiled.rough_products import rough_cosines

    def nearest_cells(part: slice) -> Ints:
        cosines = rough_cosines(table.vectors, rows[part], centres, np.arange(count))
        distances = centres @ mean - cosines[:, :count]
        nearest = np.argpartition(distances, searched - 1)[:, :searched]
        order = np.take_along_axis(distances, nearest, 1).argsort()
        return np.take_along_axis(nearest, order, 1)

    count = min(round(2 * math.sqrt(len(rows))), len(rows))
    sample = table.unit_rows(rows[:: max(1, len(rows) // (_SAMPLE_A_CELL * count))])
    mean, searched = sample.mean(axis=0), min(_CELLS_SEARCHED, count)
    centres = _centres(sample - mean, count, progress)
    cells = np.empty((len(rows), searched), np.int16)  # which numpy sorts by radix
    parts = blocks(len(rows), _TILE)
    for part, nearest in zip(parts, threaded_map(nearest_cells, parts), strict=True):
        progress(STAGE, 0)
        cells[part] = nearest
    # A cosine serves both words. So where two cells' words mostly search each other, all of the
    # later cell search the earlier one, and none the other way: more pairs for less work.
    own, members = cells[:, 0], _by_cell(cells[:, :1], count)
    asking = np.bincount((own[:, None] * np.intp(count) + cells).ravel(), minlength=count**2)
    shares = (
        asking.reshape(count, count) / np.maximum(np.bincount(own, minlength=count), 1)[:, None]
    )
    are_close = shares + shares.T >= 1
    for cell, searchers in enumerate(_by_cell(cells, count)):
        whole = [members[later] for later in cell + np.flatnonzero(are_close[cell, cell:])]
        searchers = np.concatenate([*whole, searchers[~are_close[cell, own[searchers]]]])
        yield from ((down, across) for down in _cut(searchers) for across in _cut(members[cell]))
    # These fill the lists, which a word among very small cells could not do.
    for run in np.array_split(np.arange(len(rows)), max(1, len(rows) // (10 * k))):
        yield run, run


def _centres(points: Floats, count: int, progress: Progress) -> Floats:
    """Count x dimensions, by a few steps of spherical k-means."""
    from wvexplorer.model.compiled.rough_products import rough_cosines

    def nearest(part: Ints) -> Ints:
        cells: Ints = rough_cosines(points, part, centres, np.arange(count))[:, :count].argmax(1)
        return cells

    centres = unit_length(points[:: len(points) // count][:count])
    for _ in range(_K_MEANS_STEPS):
        progress(STAGE, 0)
        cells = np.concatenate(list(threaded_map(nearest, _cut(np.arange(len(points))))))
        entries = np.ones(len(points), np.float32), (cells, np.arange(len(points)))
        centres = unit_length(csr_array(entries, (count, len(points))) @ points)
    return centres


def _by_cell(cells: Ints, count: int) -> list[Ints]:
    """For each cell, the rows of `cells` (words x some) that name it."""
    ends = np.bincount(cells.ravel(), minlength=count).cumsum()
    return np.split(cells.argsort(axis=None, kind="stable") // cells.shape[1], ends[:-1])
