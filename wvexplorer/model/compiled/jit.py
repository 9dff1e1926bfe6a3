"""Compiling kernels, caching them on disk, and making the padded tables that they work on."""

import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numba
import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.compiled.simd import FAST_MATH, LANES
from wvexplorer.model.progress import Progress

COMPILING = "Compiling (first time only)"
_CACHE_LINE = 64
_OPTIONS: dict[str, Any] = {
    "fastmath": set(FAST_MATH),
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


def inlined(function: Callable[..., Any]) -> Any:
    # Without _nrt=False each call counts references to its arrays, which threads fight over.
    options: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True, "_nrt": False}
    return numba.njit(**options, forceinline=True)(function)


def kernel(function: Callable[..., Any]) -> Any:
    compiled: Any = numba.njit(**_OPTIONS, nogil=True)(function)
    # Raised when neither the package's folder nor the user's cache can be written.
    with contextlib.suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


def call_compiling(compiled: Any, progress: Progress, *arguments: Any) -> Any:
    """Call a kernel, and report progress for as long as numba compiles it, if it has to."""
    pool = ThreadPoolExecutor(1)
    call = pool.submit(compiled, *arguments)
    # Compiling cannot be interrupted. After Cancel it finishes alone, ready for the next run.
    pool.shutdown(wait=False)
    waits = 0
    while not wait([call], timeout=0.05).done:
        if len(compiled.stats.cache_misses) + len(compiled.stats.cache_hits) > len(
            compiled.signatures
        ):
            waits += 1
            if compiled.stats.cache_misses:
                progress(COMPILING, waits / (waits + 30))
    return call.result()


def padded_width(dim: int) -> int:
    return -(-dim // LANES) * LANES


def zero_table(rows: int, dim: int) -> Floats:
    """Rows padded to whole cache lines. The padding has no gradient, so it stays zero."""
    size = rows * padded_width(dim)
    spare = np.zeros(size + LANES, np.float32)
    first = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[first : first + size].reshape(rows, -1)


def as_table(rows: Floats) -> Floats:
    """Rows of whole cache lines, copied unless they lie as a `zero_table` does."""
    if rows.flags.c_contiguous and not rows.ctypes.data % _CACHE_LINE:
        return rows
    table = zero_table(*rows.shape)
    table[:] = rows
    return table
