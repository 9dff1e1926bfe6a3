"""Products of many long vectors with a block of 16. BLAS would copy the long ones first.

`old` has a multiple of eight rows. `new` has a row for each of their entries from `first` on.
"""

from typing import Any

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.compiled.jit import inlined, kernel
from wvexplorer.model.compiled.simd import LANES, load, multiply_add, prefetch, spread, store


@kernel
def project(old: Floats, first: int, new: Floats, shares: Floats) -> None:
    """shares = old @ new"""
    for j in range(0, len(old), 4):
        a = b = c = d = spread(0)
        coming = min(j + 4, len(old) - 4)
        for i in range(len(new)):
            at, entry = np.uintp(first + i), load(new, i, 0)
            if not i & 3:
                prefetch(old, coming + (i >> 2 & 3), first + (i & -LANES))
            a = multiply_add(spread(old[j, at]), entry, a)
            b = multiply_add(spread(old[j + 1, at]), entry, b)
            c = multiply_add(spread(old[j + 2, at]), entry, c)
            d = multiply_add(spread(old[j + 3, at]), entry, d)
        store(shares, j, 0, a)
        store(shares, j + 1, 0, b)
        store(shares, j + 2, 0, c)
        store(shares, j + 3, 0, d)


@kernel
def add_mixes(old: Floats, first: int, new: Floats, shares: Floats) -> None:
    """new += old.T @ shares"""
    for j in range(0, len(old), 8):
        mixes = _four(shares, j) + _four(shares, j + 4)  # a tuple stays in registers
        for i in range(len(new)):
            at, entry = np.uintp(first + i), load(new, i, 0)
            for k in range(8):
                entry = multiply_add(spread(old[j + k, at]), mixes[k], entry)
            store(new, i, 0, entry)


@inlined
def _four(table: Floats, j: int) -> Any:
    return load(table, j, 0), load(table, j + 1, 0), load(table, j + 2, 0), load(table, j + 3, 0)
