"""Sharing array work between cores. numpy and scipy.sparse free the GIL while they compute."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from wvexplorer.model.arrays import Sparse

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def threaded_map(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on all cores. It runs only a little ahead, which bounds memory and cancelling."""
    cores = core_count()
    if isinstance(items, Sized) and len(items) == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(cores) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > cores:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def blocks(length: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `length`."""
    size = max(size, 1)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def row_blocks(matrix: Sparse, cells: int) -> list[slice]:
    """Runs of rows with about `cells` stored values each; common words have far longer rows."""
    inner = np.searchsorted(matrix.indptr, np.arange(cells, matrix.nnz, cells)).tolist()
    edges = sorted({0, *inner, matrix.shape[0]})
    return list(map(slice, edges, edges[1:]))
