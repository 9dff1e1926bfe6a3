"""Every word's nearest neighbours by cosine: exact while that is quick, else through faiss."""

import math
from typing import Any

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import blocks, single_threaded_blas, threaded_map
from wvexplorer.model.vector_table import VectorTable

STAGE = "Finding neighbours"
MOST_EXACT_WORK = 3e11
"""Words squared times dimensions: a few seconds."""
_TILE = 1024
_SHORTLIST = 40
_LISTS_PROBED = 32


def is_large(table: VectorTable, rows: Ints) -> bool:
    return len(rows) ** 2 * table.dim > MOST_EXACT_WORK


def neighbour_graph(table: VectorTable, rows: Ints, k: int, progress: Progress = silent) -> Ints:
    """Rows x `k` places within `rows`, nearest first. `k` must be under the number of rows."""
    with single_threaded_blas:
        if is_large(table, rows):
            return _approximate(table, rows, k, progress)
        return _exact(table.unit_rows(rows), k, progress)


def _exact(unit: Floats, k: int, progress: Progress) -> Ints:
    """Cosines are symmetric, so only the tiles above the diagonal are multiplied out."""
    from wvexplorer.model.compiled.jit import call_compiling
    from wvexplorer.model.compiled.shortlists import keep_best

    best, found = np.full((len(unit), k), -2, np.float32), np.zeros((len(unit), k), np.int32)
    call_compiling(keep_best, progress, np.empty((0, 0), np.float32), 0, 0, best, found)
    parts = blocks(len(unit), _TILE)
    tiles = [(down, across) for n, down in enumerate(parts) for across in parts[n:]]
    products = threaded_map(lambda tile: unit[tile[0]] @ unit[tile[1]].T, tiles)
    for done, ((down, across), cosines) in enumerate(zip(tiles, products, strict=True)):
        progress(STAGE, done / len(tiles))
        keep_best(cosines, down.start, across.start, best, found)
    return found


def _approximate(table: VectorTable, rows: Ints, k: int, progress: Progress) -> Ints:
    """An inverted file of 4-bit codes gives each word a shortlist, which exact cosines then sort.

    Unlike a graph index it is the same on every run, and a sixteenth of the vectors' size.
    """
    import faiss

    def centred(places: slice) -> Floats:  # each code stands for two dimensions
        return np.pad(table.unit_rows(rows[places]) - mean, ((0, 0), (0, table.dim % 2)))

    def search(part: slice) -> Ints:
        faiss.omp_set_num_threads(1)  # for this thread alone
        own = np.arange(part.start, part.stop)[:, None]
        listed = index.search(centred(part), max(_SHORTLIST, 2 * k))[1]
        # A short list is filled up with -1. Some other word then stands in, at its true cosine.
        listed = np.where(listed < 0, (own + 1 + np.arange(listed.shape[1])) % len(rows), listed)
        others = rows[listed]
        cosines = (table.vectors[others] @ table.unit_rows(rows[part])[..., None])[..., 0]
        cosines = np.where(listed == own, -np.inf, cosines / table.norms[others])
        return np.take_along_axis(listed, np.argsort(-cosines, axis=1, kind="stable")[:, :k], 1)

    mean = table.unit_rows(rows[:5_000]).mean(axis=0)
    lists, codes = round(2 * math.sqrt(len(rows))), (table.dim + 1) // 2
    recipe = f"IVF{lists},PQ{codes}x4fs"
    index: Any = faiss.index_factory(2 * codes, recipe)
    index.nprobe, index.cp.niter, index.pq.cp.niter = _LISTS_PROBED, 6, 5
    index.cp.min_points_per_centroid = index.pq.cp.min_points_per_centroid = 1  # or it warns
    progress(STAGE, 0)
    index.train(centred(slice(None, None, max(1, len(rows) // (30 * lists)))))
    for part in blocks(len(rows), 20_000):
        progress(STAGE, 0.2 * part.start / len(rows))
        index.add(centred(part))
    found, parts = np.empty((len(rows), k), np.int32), blocks(len(rows), 512)
    for part, nearest in zip(parts, threaded_map(search, parts), strict=True):
        progress(STAGE, 0.2 + 0.8 * part.start / len(rows))
        found[part] = nearest
    return found
