"""Measures between vectors, in double precision. The cosine of a zero vector is undefined."""

import math
from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Result
from wvexplorer.model.threads import blocks, single_threaded_blas, threaded_map

NEAREST = 10
"""The length of a list of neighbours that is compared with another."""
_COSINES_AT_ONCE, _MOST_QUERIES = 16_000_000, 256
_GROUPS = 1024


@dataclass(frozen=True)
class Distance(Result):
    """How two vectors lie to each other. The three angular measures are None for a zero vector."""

    cosine: float | None
    cosine_distance: float | None
    angle: float | None
    """In degrees."""
    euclidean: float
    dot: float
    norm_a: float
    norm_b: float


def measure(a: Floats, b: Floats) -> Distance:
    a, b = a.astype(np.float64), b.astype(np.float64)
    gap = a - b
    dot, square_a, square_b = float(a.dot(b)), float(a.dot(a)), float(b.dot(b))
    euclidean, norm_a, norm_b = map(math.sqrt, (gap.dot(gap), square_a, square_b))
    if norm_a == 0 or norm_b == 0:
        return Distance(None, None, None, euclidean, dot, norm_a, norm_b)
    cosine = min(1.0, max(-1.0, dot / math.sqrt(square_a * square_b)))
    angle = math.degrees(math.acos(cosine))
    return Distance(cosine, 1 - cosine, angle, euclidean, dot, norm_a, norm_b)


def unit_length(vectors: Floats) -> Floats:
    """Scale along the last axis to length 1; zero vectors stay zero."""
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Floats = vectors / np.where(norms > 0, norms, 1)
    return scaled


def cosine_matrix(vectors: Floats) -> Floats:
    """Cosines between all rows, with NaN where one is undefined."""
    unit = unit_length(vectors.astype(np.float64))
    unit[~unit.any(axis=1)] = np.nan
    return np.clip(unit @ unit.T, -1, 1)


def euclidean_matrix(vectors: Floats) -> Floats:
    vectors = vectors.astype(np.float64)
    return np.array([np.linalg.norm(vectors - row, axis=1) for row in vectors])


def top_rows(scores: Floats, k: int) -> Ints:
    """The rows of the `k` highest scores, best first. Rows scoring -inf never appear."""
    k = min(k, len(scores))
    if k <= 0:
        return np.empty(0, np.intp)
    # The k-th best of many groups' highest is a floor for the whole, and leaves few rows to sort.
    groups = min(max(_GROUPS, 4 * k), len(scores))
    highest = np.fmax.reduce(scores[: len(scores) // groups * groups].reshape(-1, groups))
    floor = np.partition(highest, -k)[-k]
    rows = np.flatnonzero(scores >= floor if floor > -np.inf else scores > floor)
    return rows[np.argsort(-scores[rows], kind="stable")[:k]]


def nearest_rows(
    vectors: Floats, rows: Ints, k: int, among: Mask | None = None, progress: Progress = silent
) -> Ints:
    """Rows x `k`: for each of `rows`, the other vectors that are nearest by cosine, best first.

    Only those that `among` marks can be found. A zero or broken vector has no neighbours and is
    none. Where they run out, a list is filled with -1.
    """
    with np.errstate(all="ignore"):
        norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    usable = np.isfinite(norms) & (norms > 0)
    candidates = np.flatnonzero(usable if among is None else usable & among)
    is_dense = 2 * len(candidates) > len(vectors)  # then multiplying by all is cheaper than a copy
    searched, lengths = vectors if is_dense else vectors[candidates], norms[candidates]
    place_of = np.full(len(vectors), -1)
    place_of[candidates] = np.arange(len(candidates))
    nearest = np.full((len(rows), k), -1)

    def search(part: slice) -> None:
        with np.errstate(all="ignore"):
            products = unit_length(vectors[rows[part]]) @ searched.T
        for row, line, found in zip(rows[part], products, nearest[part], strict=True):
            if usable[row]:
                cosines = (line[candidates] if len(line) > len(candidates) else line) / lengths
                if place_of[row] >= 0:
                    cosines[place_of[row]] = -np.inf
                best = candidates[top_rows(cosines, k)]
                found[: len(best)] = best

    parts = blocks(len(rows), min(_MOST_QUERIES, _COSINES_AT_ONCE // max(len(searched), 1)))
    with single_threaded_blas:
        for done, _ in enumerate(threaded_map(search, parts)):
            progress("Finding neighbours", done / len(parts))
    return nearest
