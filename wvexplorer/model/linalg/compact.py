"""A copy of a large table at a quarter of its size, which bounds every cosine from both sides.

A unit vector is its rounded copy plus a rest. By Cauchy and Schwarz, the rest changes a product
with another unit vector by at most its own length, which is kept for each row. Each number has two
digits of four bits, stored apart, so that rough bounds need only half of the copy.
"""

import math

import numpy as np

from wvexplorer.model.arrays import Floats, Mask
from wvexplorer.model.progress import Progress
from wvexplorer.model.threads import blocks, threaded_map

_NUMBERS_AT_ONCE = 20_000_000
# Shorter vectors' squares underflow, so their lengths are too rough to bound anything.
_SHORTEST = 1e-15


class CompactCopy:
    def __init__(self, vectors: Floats, norms: Floats, progress: Progress) -> None:
        from wvexplorer.model.compiled.jit import zero_table
        from wvexplorer.model.compiled.shortlists import QUERY_STEPS, exact_cosines, round_rows
        from wvexplorer.model.compiled.simd import LANES

        (count, dim), usable = vectors.shape, np.isfinite(norms) & (norms > 0)
        length = -(-count // LANES)
        self._digits = zero_table(2 * length, -(-dim // 8) * LANES).reshape(2, length, -1)
        self._steps, self._errors = zero_table(length, LANES), np.zeros((2, length, LANES), "f")
        self._count, self._parts = count, blocks(length, _NUMBERS_AT_ONCE // (dim * LANES))
        rounded = usable & (norms > _SHORTEST)

        def fill(part: slice) -> None:
            copy = self._digits.view(np.uint32), self._steps.ravel(), self._errors.reshape(2, -1)
            round_rows(vectors, norms, part.start + np.flatnonzero(rounded[part]), *copy)

        parts = blocks(count, _NUMBERS_AT_ONCE // (8 * dim))
        for done, _ in enumerate(threaded_map(fill, parts)):
            progress("Preparing searches", done / len(parts))
        # The query is rounded too, and so is each sum in single precision, here and when exact.
        slack = 0.5 * math.sqrt(dim) / QUERY_STEPS + 4 * dim * float(np.finfo(np.float32).eps)
        errors = self._errors.reshape(2, -1)[:, :count]
        errors += slack * (1 + errors)
        errors[:, ~rounded] = 4
        errors[:, ~usable] = -np.inf
        nothing = np.zeros(dim, np.float32)  # with which the searches are compiled now
        self.upper_bounds(nothing)
        exact_cosines(vectors, norms, nothing, np.empty(0, np.intp))

    def upper_bounds(self, unit: Floats, digits: int = 2) -> Floats:
        """No row's cosine to this unit vector is higher; -inf for a row that has none."""
        from wvexplorer.model.compiled.shortlists import upper_bounds

        copy = self._digits[:digits], self._steps, self._errors[digits - 1]
        bounds = np.empty_like(self._steps)

        def fill(part: slice) -> None:
            upper_bounds(*copy, unit, part.start, bounds[part])

        list(threaded_map(fill, self._parts))
        return bounds.ravel()[: self._count]

    def straddling(self, bounds: Floats, cosine: float) -> Mask:
        """The rows whose true cosine may lie on either side of this one, by both digits' bounds."""
        errors: Floats = self._errors[1].ravel()[: self._count]
        with np.errstate(invalid="ignore"):
            return (bounds >= cosine) & (bounds - 2 * errors <= cosine)
