"""Exact principal components, from the covariance matrix."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TypeVar

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.linalg.svd import leading_signs
from wvexplorer.model.threads import blocks, single_threaded_blas, threaded_map

Block = TypeVar("Block")
# In products: where the kernels gain, and where they also pay for loading numba.
_WORTH_KERNELS, _WORTH_LOADING = 1e9, 5e10
_ROWS_AT_ONCE = 4_096
_LEAST_GAP, _ROUNDING, _MOST_PASSES = 1e-3, 5e-14, 6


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


def refined_components(points: Floats, count: int) -> tuple[Components, Floats] | None:
    """A few components of many single-precision points, and the points on them, but sooner.

    A rough covariance gives the start, and Newton's steps correct it from the points themselves
    until the eigenvectors' equation holds in double precision. The result is None where that would
    not pay or does not settle, as when two variances all but tie or a number is not finite.
    """
    size, dim = points.shape
    least = _WORTH_KERNELS if "numba" in sys.modules else _WORTH_LOADING
    is_plain = points.dtype == np.float32 and points.flags.c_contiguous
    if not (is_plain and 40 * count <= dim <= size and size * dim**2 >= least):
        return None
    from wvexplorer.model.compiled.rough_products import project_and_back, rough_moments

    parts, projected = blocks(size, _ROWS_AT_ONCE), np.empty((size, count))
    with single_threaded_blas, np.errstate(all="ignore"):
        pivot = points[:: size // 256 + 1].mean(axis=0)
        mean, scatter = np.zeros(dim), np.zeros((dim, dim))
        for sums, products in threaded_map(lambda part: rough_moments(points[part], pivot), parts):
            mean, scatter = mean + sums / size, scatter + products
        scatter -= size * np.outer(mean - pivot, mean - pivot)
        if not np.isfinite(scatter).all():
            return None
        rough, basis = (each[..., ::-1] for each in np.linalg.eigh(scatter, "L"))
        if not (-np.diff(rough[: count + 1]) > _LEAST_GAP * rough[0]).all():
            return None

        def through(directions: Floats, part: slice) -> Floats:
            return np.asarray(project_and_back(points[part], mean, directions, projected[part]))

        directions = basis.T[:count].copy()
        for _ in range(_MOST_PASSES):
            directions = unit_length(directions) * leading_signs(directions.T)[:, None]
            images = sum(threaded_map(partial(through, directions), parts), np.zeros(1))
            values = np.vecdot(images, directions)
            misses = images - values[:, None] * directions
            if (np.linalg.norm(misses, axis=1) < _ROUNDING * values[0]).all():
                total = float(rough.sum()) / (size - 1)
                return Components(mean, directions, values / (size - 1), total), projected
            gaps = values[:, None] - rough
            np.fill_diagonal(gaps, np.inf)
            directions = directions + (misses @ basis / gaps) @ basis.T
    return None


def needed_shift(mean: Floats, variance: Floats | float) -> Floats:
    """The start of `mean`, to be taken off first so that no digits cancel later.

    It ends where no further column's mean is larger than its spread, which saves a pass.
    """
    return mean[: np.flatnonzero(mean**2 > variance).max(initial=-1) + 1]


def _keep(count: int, mean: Floats, directions: Floats, variances: Floats) -> Components:
    directions = directions[:count]
    signed = directions * leading_signs(directions.T)[:, None]
    return Components(mean, signed, variances[:count], float(variances.sum()))
