"""How much of the truth a map keeps: the share of each word's ten nearest that stay nearest."""

from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.linalg.measures import NEAREST, nearest_rows
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.vector_table import VectorTable

_SAMPLE = 2_000


@dataclass(frozen=True, eq=False)
class TrueNeighbours:
    """The nearest by cosine of a seeded `sample`, both as places within `rows`."""

    rows: Ints
    sample: Ints
    nearest: Ints

    def kept(self, coordinates: Floats) -> float:
        """The mean share kept by a map, given as axes x all the table's words."""
        from scipy.spatial import KDTree

        if not (k := self.nearest.shape[1]):
            return 1.0
        points = coordinates[:, self.rows].T
        tree = KDTree(points, balanced_tree=False)
        found = np.asarray(tree.query(points[self.sample], k + 1)[1])
        # The word itself goes last; among words on one spot it may not have been found at all.
        order = np.argsort(found == self.sample[:, None], axis=1, kind="stable")[:, :k]
        on_map = np.take_along_axis(found, order, 1)
        return float((self.nearest[:, :, None] == on_map[:, None, :]).any(axis=2).mean())


def true_neighbours(table: VectorTable, rows: Ints, progress: Progress = silent) -> TrueNeighbours:
    """`rows` are the usable words that are on the map, in order."""
    sample = np.random.default_rng(0).choice(len(rows), min(len(rows), _SAMPLE), replace=False)
    places = np.full(len(table), -1)
    places[rows] = np.arange(len(rows))
    k = min(NEAREST, len(rows) - 1)
    nearest = nearest_rows(table.vectors, rows[sample], k, places >= 0, progress)
    return TrueNeighbours(rows, sample, places[nearest])
