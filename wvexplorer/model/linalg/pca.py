"""Exact principal components, from the covariance matrix."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.linalg.svd import leading_signs
from wvexplorer.model.threads import single_threaded_blas, threaded_map

Block = TypeVar("Block")


@dataclass(frozen=True, eq=False)
class Components:
    """`directions` (components x dimensions) are unit eigenvectors by falling `variances`."""

    mean: Floats
    directions: Floats
    variances: Floats
    total_variance: float

    def project(self, points: Floats) -> Floats:
        projected: Floats = (points - self.mean) @ self.directions.T
        return projected


def principal_components(points: Floats, count: int) -> Components:
    """The first `count` components of `points` (n x dimensions), or as many as there can be."""
    points = points.astype(np.float64)
    if len(points) >= points.shape[1]:
        return streamed_components([points], count)
    # With fewer points than dimensions, their SVD gives the same eigenvectors far sooner.
    mean = points.mean(axis=0)
    _, values, directions = np.linalg.svd(points - mean, full_matrices=False)
    return _keep(count, mean, directions, values**2 / max(len(points) - 1, 1))


def streamed_components(
    blocks: Iterable[Block], count: int, copy_of: Callable[[Block], Floats] = np.array
) -> Components:
    """The same for points that come in row blocks, so that no copy of them all is ever made.

    `copy_of` turns a block into rows that may be overwritten, and is called on all cores.
    """
    first = next(rest := iter(blocks))
    sample = copy_of(first)
    pivot = needed_shift(sample.mean(axis=0), sample.var(axis=0))

    def moments(block: Block) -> tuple[int, Floats, Floats]:
        shifted = copy_of(block)
        shifted[:, : len(pivot)] -= pivot
        return len(shifted), np.ones(len(shifted), shifted.dtype) @ shifted, shifted.T @ shifted

    size, total, scatter = 0, np.zeros(1), np.zeros((1, 1))
    with single_threaded_blas:
        for rows, sums, products in threaded_map(moments, chain([first], rest)):
            size, total, scatter = size + rows, total + sums, scatter + products
        covariance = (scatter - np.outer(total, total) / size) / max(size - 1, 1)
        variances, directions = np.linalg.eigh(covariance)
    mean = total / size + np.pad(pivot, (0, len(total) - len(pivot)))
    return _keep(count, mean, directions.T[::-1], np.maximum(variances[::-1], 0))


def needed_shift(mean: Floats, variance: Floats | float) -> Floats:
    """The start of `mean`, to be taken off first so that no digits cancel later.

    It ends where no further column's mean is larger than its spread, which saves a pass.
    """
    return mean[: np.flatnonzero(mean**2 > variance).max(initial=-1) + 1]


def _keep(count: int, mean: Floats, directions: Floats, variances: Floats) -> Components:
    directions = directions[:count]
    signed = directions * leading_signs(directions.T)[:, None]
    return Components(mean, signed, variances[:count], float(variances.sum()))
