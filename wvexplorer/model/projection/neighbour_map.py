"""The neighbour map of a table's words, from the search for neighbours to the last step."""

from collections.abc import Callable

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.projection.neighbour_graph import is_large, neighbour_graph
from wvexplorer.model.projection.planes import principal_plane
from wvexplorer.model.threads import single_threaded_blas
from wvexplorer.model.vector_table import VectorTable

MOST_SEPARATION = 4.0
FIRST_WORDS = 10_000
"""Of a large table these are laid out first, to be read in the meantime."""
_NEIGHBOURS = 12
_STEPS_A_FRAME = 25
_RADIUS = 0.2
"""Like PCA's of unit vectors, so that a glide from one map to the other is even."""

Watcher = Callable[[Floats], None]


class NeighbourMapper:
    """Keeps the graph of the usable words in `rows`, so that another separation comes quickly."""

    def __init__(self, table: VectorTable, rows: Ints) -> None:
        self._table, self._rows = table, rows
        self._graphs: dict[int, Sparse] = {}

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
            self._graphs[count] = tsne.affinities(nearest)
        noise = np.random.default_rng(seed).standard_normal(start.shape)
        start = (start - start.mean(axis=0)) + noise * 0.05 * (start.std(axis=0).max() or 1)
        steps = tsne.settle(self._graphs[count], start, separation, progress)
        for step, points in enumerate(steps, 1):
            if step % _STEPS_A_FRAME == 0 and step > watched_from * tsne.STEPS:
                watch(self._coordinates(points))
        return points

    def _coordinates(self, points: Floats) -> Floats:
        centred = points - points.mean(axis=0)
        coordinates = np.full((2, len(self._table)), np.nan, np.float32)
        coordinates[:, self._rows[: len(points)]] = centred.T * (_RADIUS / (centred.std() or 1))
        return coordinates
