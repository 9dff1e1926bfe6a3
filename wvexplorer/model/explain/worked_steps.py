"""SVD and PCA with every step kept, and the words at the ends of each dimension."""

import math
from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.linalg.measures import top_rows
from wvexplorer.model.linalg.pca import Components, principal_components
from wvexplorer.model.linalg.svd import factorize
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.vectors.embedding import Embedding


@dataclass(frozen=True, eq=False)
class WorkedSvd:
    """`matrix` = `left` diag(`values`) `right`, without the singular values that are zero."""

    matrix: Floats
    left: Floats
    values: Floats
    right: Floats

    def rebuilt(self, rank: int) -> Floats:
        rebuilt: Floats = (self.left[:, :rank] * self.values[:rank]) @ self.right[:rank]
        return rebuilt

    def error(self, rank: int) -> float:
        """The Frobenius norm of X less its reconstruction."""
        return float(np.linalg.norm(self.matrix - self.rebuilt(rank)))

    def product_error(self, rank: int, power: float = 1) -> float:
        """The Frobenius norm of X X^T - Y Y^T, for Y the first columns of U S**power."""
        vectors = self.left[:, :rank] * self.values[:rank] ** power
        return float(np.linalg.norm(self.matrix @ self.matrix.T - vectors @ vectors.T))


def work_svd(matrix: Sparse) -> WorkedSvd:
    """For a small matrix; the signs are those that the word vectors get."""
    factors, dense = factorize(matrix, min(matrix.shape)), matrix.toarray().astype(np.float64)
    rank = np.count_nonzero(factors.singular_values)
    left, values = factors.left[:, :rank], factors.singular_values[:rank]
    return WorkedSvd(dense, left, values, (left / values).T @ dense)


@dataclass(frozen=True, eq=False)
class WorkedPca:
    """PCA of points in a plane. Angles are in degrees, anticlockwise from the first axis."""

    points: Floats
    covariance: Floats
    components: Components

    @property
    def best_angle(self) -> float:
        """Of the first component, from 0 up to 180."""
        x, y = self.components.directions[0].tolist()
        return round(math.degrees(math.atan2(y, x)), 9) % 180

    def variance_along(self, angle: float) -> float:
        along = direction(angle)
        return max(0.0, float(along @ self.covariance @ along))


def direction(angle: float) -> Floats:
    return np.array([math.cos(math.radians(angle)), math.sin(math.radians(angle))])


def work_pca(points: Floats) -> WorkedPca:
    """For two or more points (n x 2)."""
    points = points.astype(np.float64)
    return WorkedPca(points, np.cov(points.T), principal_components(points, 2))


@dataclass(frozen=True, eq=False)
class Ends:
    """For each dimension, the rows with its lowest and its highest values, most extreme first."""

    lowest: list[Ints]
    highest: list[Ints]


def dimension_ends(
    embedding: Embedding, count: int, commonest: int, dimensions: int, progress: Progress = silent
) -> Ends:
    """Among the `commonest` words, for the first `dimensions`. No word is at both ends."""
    rows = embedding.commonest(commonest)
    ends, dimensions = Ends([], []), min(dimensions, embedding.dim)
    for dimension in range(dimensions):
        progress("Sorting dimensions", dimension / dimensions)
        values = embedding.vectors[rows, dimension]
        highest = top_rows(values, min(count, (len(rows) + 1) // 2))
        values[highest] = np.inf
        ends.highest.append(rows[highest])
        ends.lowest.append(rows[top_rows(-values, count)])
    return ends
