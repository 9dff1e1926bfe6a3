"""t-SNE on a graph of neighbours, with the repulsion convolved on a grid (Linderman et al. 2019).

Exaggerating the attraction to the end pulls groups apart, and at about 4 gives the look of UMAP
(Böhm, Berens and Kobak 2022).
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np
from scipy import fft
from scipy.sparse import csr_array

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.compiled.jit import call_compiling
from wvexplorer.model.compiled.tsne_steps import attract, interpolate, move, spread
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import core_count, row_blocks

STEPS = 400
_FIRST_EXAGGERATION = 12.0
_EXAGGERATED_SHARE = 0.4
_CELL = 0.5
_EDGES_AT_ONCE = 700_000
_FEWEST_CELLS, _MOST_CELLS = 64, 640


def affinities(neighbours: Ints) -> Sparse:
    """Symmetric weights that fall with a neighbour's rank, and add up to 1 for the average word."""
    count, k = neighbours.shape
    by_rank = 1 / (np.arange(k, dtype=np.float32) + 2)
    weights = np.tile(by_rank / (2 * by_rank.sum()), count)
    starts = np.arange(count + 1, dtype=np.int32) * np.int32(k)
    one_way = csr_array((weights, neighbours.ravel().copy(), starts), shape=(count, count))
    return csr_array(one_way + one_way.T)


def settle(
    graph: Sparse, start: Floats, separation: float = 1, progress: Progress = silent
) -> Iterator[Floats]:
    """The points x 2 after each of `STEPS` steps. The array is overwritten by the next step."""
    points = np.array(start / start.std(), np.float32, order="C")
    pull, velocity = np.zeros_like(points), np.zeros(points.size, np.float32)
    gains = np.ones_like(velocity)
    parts = row_blocks(graph, _EDGES_AT_ONCE)

    def pull_on(part: slice) -> None:
        attract(points, part.start, graph.indptr, graph.indices, graph.data, pull[part])

    call_compiling(attract, progress, points, 0, graph.indptr, graph.indices, graph.data, pull)
    with ThreadPoolExecutor(core_count()) as pool:
        for step in range(STEPS):
            progress("Laying out the map", step / STEPS)
            left = max(0, 1 - step / (_EXAGGERATED_SHARE * STEPS))
            exaggeration = separation * (_FIRST_EXAGGERATION / separation) ** left
            pushing = pool.submit(repulsion, points)
            list(pool.map(pull_on, parts))
            push = pushing.result().ravel()
            move(points.ravel(), pull.ravel(), push, 1 / exaggeration, gains, velocity)
            yield points


def repulsion(points: Floats) -> Floats:
    """For each point i, n / Z times the sum over j of w_ij² (y_i - y_j), with w = 1 / (1 + d²)."""
    places: Floats = points - points.min()
    span = float(places.max())
    # Few sizes of cell and grid, so that the kernel's transform is seldom made again.
    cell = float(np.clip(_CELL, span / _MOST_CELLS, max(span, 1e-3) / _FEWEST_CELLS))
    cell = _CELL * 1.25 ** round(np.log(cell / _CELL) / np.log(1.25))
    nodes = 16 * (int(span / cell + 4) // 16 + 1)
    padded = fft.next_fast_len(2 * nodes, real=True)
    places *= 1 / cell
    places += 1
    grid = np.zeros((nodes, nodes), np.float32)
    spread(places, grid)
    # One axis at a time, which spares the rows that are only padding.
    waves = fft.fft(fft.rfft(grid, padded), padded, axis=0, overwrite_x=True)
    waves *= _kernel_waves(padded, cell)
    field = fft.irfft(fft.ifft(waves, axis=0, overwrite_x=True)[:nodes], padded)
    with_itself = len(points) / (1 + 2 * cell**2 / 3)
    total = max(float((grid * field[:, :nodes]).sum(dtype=np.float64)) - with_itself, 1e-2)
    # Central differences let no point push itself.
    slopes = np.zeros((nodes, nodes, 2), np.float32)
    np.subtract(field[2:, :nodes], field[:-2, :nodes], out=slopes[1:-1, :, 0])
    np.subtract(field[:, 2:nodes], field[:, : nodes - 2], out=slopes[:, 1:-1, 1])
    slopes *= -len(points) / (4 * cell * total)
    interpolate(places, slopes)
    return places


@lru_cache(maxsize=2)
def _kernel_waves(size: int, cell: float) -> Floats:
    squares = ((fft.fftfreq(size) * size * cell) ** 2).astype(np.float32)
    return np.ascontiguousarray(fft.rfft2(1 / (1 + squares[:, None] + squares)).real)
