"""A copy of a large table at a quarter of its size, which bounds every cosine from both sides.

A unit vector is its rounded copy plus a rest. By Cauchy and Schwarz, the rest changes a product
with another unit vector by at most its own length, which is kept for each row.
"""

import math

import numpy as np

from wvexplorer.model.arrays import Floats, Mask
from wvexplorer.model.progress import Progress
from wvexplorer.model.threads import blocks, threaded_map

_BYTES_AT_ONCE = 20_000_000
_QUERY_STEPS = 32_767
# Shorter vectors' squares underflow, so their lengths are too rough to bound anything.
_SHORTEST = 1e-15


class CompactCopy:
    def __init__(self, vectors: Floats, norms: Floats, progress: Progress) -> None:
        from wvexplorer.model.compiled.shortlists import round_rows

        (count, dim), usable = vectors.shape, np.isfinite(norms) & (norms > 0)
        self._codes = np.zeros((count, -(-dim // 32) * 32), np.int8)
        self._steps, self._errors = np.zeros((2, count), np.float32)
        self._parts = blocks(count, _BYTES_AT_ONCE // dim)
        rounded = usable & (norms > _SHORTEST)

        def fill(part: slice) -> None:
            copy = self._codes[part], self._steps[part], self._errors[part]
            round_rows(vectors[part], norms[part], rounded[part], *copy)

        for done, _ in enumerate(threaded_map(fill, self._parts)):
            progress("Preparing searches", done / len(self._parts))
        # The query is rounded too, and so is each sum in single precision, here and when exact.
        slack = 0.5 * math.sqrt(dim) / _QUERY_STEPS + 4 * dim * float(np.finfo(np.float32).eps)
        self._errors += slack * (1 + self._errors)
        self._errors[~rounded] = 4
        self._errors[~usable] = -np.inf
        self.upper_bounds(np.zeros(dim, np.float32))  # compiles it now

    def upper_bounds(self, unit: Floats) -> Floats:
        """No row's cosine to this unit vector is higher; -inf for a row that has none."""
        from wvexplorer.model.compiled.shortlists import upper_bounds

        query = np.zeros((1, self._codes.shape[1]), np.int16)
        query[0, : len(unit)] = np.rint(unit * _QUERY_STEPS)
        bounds = np.empty(len(self._codes), np.float32)

        def fill(part: slice) -> None:
            copy = self._codes[part], self._steps[part], self._errors[part]
            upper_bounds(*copy, query, 1 / _QUERY_STEPS, bounds[part])

        list(threaded_map(fill, self._parts))
        return bounds

    def straddling(self, bounds: Floats, cosine: float) -> Mask:
        """The rows whose true cosine may lie on either side of this one."""
        with np.errstate(invalid="ignore"):
            return (bounds >= cosine) & (bounds - 2 * self._errors <= cosine)
