"""Sharing array work between cores. numpy and scipy.sparse free the GIL while they compute."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from wvexplorer.model.arrays import Ints, Sparse
from wvexplorer.model.cached import cached_property

Item = TypeVar("Item")
Result = TypeVar("Result")

_own_cores = ContextVar("own_cores", default=0)


def core_count() -> int:
    if _own_cores.get():
        return _own_cores.get()
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def using_cores(count: int) -> Iterator[None]:
    """For this thread, whose task shares the machine with others."""
    before = _own_cores.set(count)
    try:
        yield
    finally:
        _own_cores.reset(before)


def threaded_map(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Iterator[Result]:
    """Like `map`, on all cores. It runs only a little ahead, which bounds memory and cancelling."""
    threads = threads or core_count()
    if threads == 1 or (isinstance(items, Sized) and len(items) == 1):
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) >= 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


class _SingleThreadedBlas:
    """BLAS's threads spin while they wait: beside ours, or on a busy machine, they only hinder.

    The limit is for the whole process, so it holds until the last of several jobs has left.
    """

    def __init__(self) -> None:
        self._lock, self._users, self._limit = threading.Lock(), 0, ExitStack()

    @cached_property
    def _controller(self) -> ThreadpoolController:
        return ThreadpoolController()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit.enter_context(self._controller.limit(limits=1, user_api="blas"))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


single_threaded_blas = _SingleThreadedBlas()


def blocks(length: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `length`."""
    size = max(size, 1)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def row_blocks(matrix: Sparse, cells: int) -> list[slice]:
    """Runs of rows with about `cells` stored values each; common words have far longer rows."""
    return runs_of(matrix.indptr, cells)


def runs_of(row_starts: Ints, cells: int) -> list[slice]:
    inner = np.searchsorted(row_starts, np.arange(cells, row_starts[-1], cells)).tolist()
    edges = sorted({0, *inner, len(row_starts) - 1})
    return list(map(slice, edges, edges[1:]))
