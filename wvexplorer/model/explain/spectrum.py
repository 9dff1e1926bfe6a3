"""Singular values: how much each holds, and where to cut them."""

import math
from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Sparse
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.vectors.embedding import Embedding

FEWEST_VALUES = 10
"""Both rules for a cut are approximations for large matrices."""
MOST_VALUES = 3_000
_MOST_CELLS = 30_000_000
_NUMBERS_AT_ONCE = 1_000_000
_ROUNDING = 1e-6


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The leading singular values of a matrix of this `shape`, falling."""

    values: Floats
    total_square: float
    """The sum of all the squared singular values, known or not."""
    shape: tuple[int, int]

    @property
    def cumulative_shares(self) -> Floats:
        shares: Floats = np.cumsum(self.values.astype(np.float64) ** 2) / (self.total_square or 1)
        return np.minimum(shares, 1)


@dataclass(frozen=True)
class Cuts:
    """How many dimensions each rule would keep."""

    gavish_donoho: int
    threshold: float
    minka: int


def can_complete(shape: tuple[int, int]) -> bool:
    """Whether `whole_spectrum` takes a few seconds at most."""
    return min(shape) <= MOST_VALUES and shape[0] * shape[1] <= _MOST_CELLS


def whole_spectrum(matrix: Sparse) -> Spectrum:
    """Every singular value, from the eigenvalues of the smaller of X X^T and X^T X."""
    dense = matrix.astype(np.float64).toarray()
    wide = dense if len(dense) <= dense.shape[1] else dense.T
    squares = np.maximum(np.linalg.eigvalsh(wide @ wide.T)[::-1], 0)
    return Spectrum(np.sqrt(squares), float(squares.sum()), matrix.shape)


def vector_spectrum(embedding: Embedding, progress: Progress = silent) -> Spectrum:
    """Of the stored vectors less their mean: a squared value over n - 1 is a PCA variance."""
    rows, dim = np.flatnonzero(embedding.usable), embedding.dim
    if min(len(rows), dim) > MOST_VALUES:
        raise InputError(f"The spectrum is worked out for up to {MOST_VALUES:,} dimensions.")
    squares = embedding.components(progress).variances * (len(rows) - 1)
    return Spectrum(np.sqrt(squares), float(squares.sum()), (len(rows), dim))


def suggest_cuts(spectrum: Spectrum) -> Cuts:
    """Raises InputError, with the reason, if this spectrum allows no suggestion.

    Both rules suppose noise in every direction, so directions that hold nothing are left out.
    """
    known, shorter, longer = len(spectrum.values), min(spectrum.shape), max(spectrum.shape)
    if known < shorter:
        raise InputError(
            f"No cut is suggested: both rules need all {shorter:,} singular values, and a matrix "
            f"this large has only its first {known:,} worked out."
        )
    values = spectrum.values[spectrum.values > _ROUNDING * spectrum.values[0]].astype(np.float64)
    if len(values) < FEWEST_VALUES:
        raise InputError(
            f"No cut is suggested: telling signal from noise takes at least {FEWEST_VALUES} "
            f"values above zero, and here there are {len(values)}."
        )
    threshold = gavish_donoho_factor(len(values) / longer) * float(np.median(values))
    minka = 1 + int(np.argmax(minka_evidence(values**2 / longer, longer)))
    return Cuts(int(np.count_nonzero(values > threshold)), threshold, minka)


def gavish_donoho_factor(beta: float) -> float:
    """omega(beta), the threshold over the median singular value when the noise is unknown.

    `beta` is the matrix's shorter side over its longer (Gavish and Donoho 2014).
    """
    root = math.sqrt(beta**2 + 14 * beta + 1)
    known_noise = math.sqrt(2 * (beta + 1) + 8 * beta / (beta + 1 + root))
    # The Marchenko-Pastur median. In this angle its density is smooth, even at beta = 1.
    edges = np.linspace(0, math.pi, 2001)
    angles = (edges[1:] + edges[:-1]) / 2
    mass = np.cumsum(np.sin(angles) ** 2 / (1 + beta - 2 * math.sqrt(beta) * np.cos(angles)))
    middle = float(np.interp(mass[-1] / 2, mass, edges[1:]))
    return known_noise / math.sqrt(1 + beta - 2 * math.sqrt(beta) * math.cos(middle))


def minka_evidence(variances: Floats, samples: int) -> Floats:
    """The log evidence for 1 to d - 1 components, given d falling variances (Minka 2000)."""
    size, log_samples = len(variances), math.log(samples)
    inverse = 1 / variances
    evidence = np.empty(size - 1)
    prior = log_kept = pairs = 0.0
    for rank in range(1, size):
        new, left = rank - 1, size - rank
        half = (size - new) / 2
        prior += math.lgamma(half) - half * math.log(math.pi) - math.log(2)
        log_kept += math.log(variances[new])
        pairs += _log_gaps(variances[new], variances[rank:]) + _log_gaps(
            inverse[new], inverse[:new]
        )
        noise = float(variances[rank:].mean())
        free = size * rank - rank * (rank + 1) / 2
        curvature = pairs + left * _log_gaps(1 / noise, inverse[:rank]) + free * log_samples
        evidence[new] = (
            prior
            - samples / 2 * (log_kept + left * math.log(noise))
            + (free + rank) / 2 * math.log(2 * math.pi)
            - (curvature + rank * log_samples) / 2
        )
    return evidence


def _log_gaps(high: float, lower: Floats) -> float:
    """Counts often give equal values, whose gap of zero would make the evidence infinite."""
    return float(np.log(np.maximum(high - lower, high * 1e-9)).sum())
