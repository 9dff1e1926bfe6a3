"""A map of all of a table's words and its regions, and how much of the truth any map keeps."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import NEAREST, nearest_rows
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.projection.neighbour_map import MOST_SEPARATION, NeighbourMapper
from wvexplorer.model.projection.planes import principal_plane
from wvexplorer.model.projection.regions import find_regions, named_by_texts
from wvexplorer.model.text.content_words import content_words
from wvexplorer.model.vector_table import VectorTable

_SAMPLE = 2_000


@dataclass(frozen=True, eq=False)
class WordMap:
    words: Sequence[str] = field(repr=False)
    points: Floats
    """Words x 2; NaN for a word whose vector is zero or broken."""
    kept: float
    """The mean share of a word's ten nearest that are among its ten nearest on the map."""


@dataclass(frozen=True)
class Region:
    name: str
    words: list[str]


def word_map(
    table: VectorTable, method: str, seed: int, separation: float, progress: Progress = silent
) -> WordMap:
    name, rows = str(method).lower().replace("-", ""), _usable_rows(table)
    if name not in ("pca", "tsne"):
        raise InputError(f"The layout must be pca or tsne, not {method!r}.")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    if not isinstance(separation, int | float) or not 1 <= separation <= MOST_SEPARATION:
        raise InputError(f"The separation must be 1 to {MOST_SEPARATION:g}, not {separation!r}.")
    if name == "pca":
        coordinates = principal_plane(table, rows).project_words(table)
    else:
        coordinates = NeighbourMapper(table, rows).lay_out(separation, seed, progress)
    kept = true_neighbours(table, rows, progress).kept(coordinates)
    return WordMap(table.words, np.ascontiguousarray(coordinates.T), kept)


def named_regions(table: VectorTable, fine: bool = False) -> list[Region]:
    found = find_regions(table, table.commonest(), content_words(table.words, table.ranking.rows))
    if not found:
        return []
    grouping = named_by_texts(found, table.words)[bool(fine)]
    return [
        Region(
            name, [table.words[row] for row in np.flatnonzero(grouping.groups == number).tolist()]
        )
        for number, name in enumerate(grouping.names)
    ]


def _usable_rows(table: VectorTable) -> Ints:
    if not table.usable.any():
        raise InputError("Every one of these vectors is zero or not a number.")
    return np.flatnonzero(table.usable)


@dataclass(frozen=True, eq=False)
class TrueNeighbours:
    """The nearest by cosine of a seeded `sample`, both as places within `rows`."""

    rows: Ints
    sample: Ints
    nearest: Ints

    def kept(self, coordinates: Floats) -> float:
        """The mean share of them that stay nearest on a map, given as axes x all the words."""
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
