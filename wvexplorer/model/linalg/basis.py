"""The long orthonormal vectors of a Lanczos iteration. Each worker keeps a slab of their entries,
and only small matrices of mixes pass between the slabs and whoever steers them."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from wvexplorer.model.arrays import Floats, Mask
from wvexplorer.model.limits import require_memory
from wvexplorer.model.threads import blocks, core_count, threaded_map
from wvexplorer.model.work.stored import Held, empty, read, release
from wvexplorer.model.work.team import Team
from wvexplorer.model.work.work import Work

BLOCK = 16
"""A cache line of float32. Wider blocks need more products to converge."""
# Below this, loading numba would take longer than it saves.
COMPILED_NUMBERS = 15_000_000
THREAD_BYTES = 25_000_000
"""What a thread holds while it weighs or multiplies a part of a matrix."""
# Not a power of two, or a panel's rows would all compete for the same lines of the cache.
_ENTRIES_AT_ONCE = 2064


class Basis:
    """Up to `room` vectors of `size` entries, of which there are `count`. They come in blocks."""

    def __init__(
        self,
        shape: tuple[int, int],
        room: int,
        precision: np.dtype[Any],
        seed: int,
        work: Work,
        waiting: Callable[[], None],
    ) -> None:
        (self.size, self.block), self.precision, self.count = shape, precision, 0
        self._seed, self._draws = seed, 0
        folder, threads = None, None
        if not work.scheduler:
            folder = work.folder_for(precision.itemsize * self.size * room)
            threads = work.threads(THREAD_BYTES)
        self._slabs = Team(work, partial(_Slab, shape, room, precision, folder, threads), waiting)

    def start(self) -> Held:
        """A random block, the same at every call."""
        return self._stacked(self.block, _Slab.drawn, self._seed)

    def extend(self, columns: Held, coupled: int) -> tuple[Held, Floats]:
        """Add what is new in `columns`. Returns that, and them as mixes of the longer basis.

        But for rounding, they are already orthogonal to the vectors before `coupled`.
        """
        shares = np.zeros((self.count + self.block, self.block))
        old_shares, new_shares = shares[: self.count], shares[self.count :]
        self._slabs.each(_Slab.take, columns)
        old_shares[coupled:], new_shares[:], lengths = self._orthonormalise(coupled)
        lost = lengths == 0
        # Scaling up a small remainder scales up its rounding too, so repeat until little goes.
        while True:
            if lost.any():
                self._draws += 1
                self._slabs.each(_Slab.renew, lost, [self._seed, self._draws])
                new_shares[lost] = 0
            on_old, on_new, lengths = self._orthonormalise(0)
            old_shares += on_old @ new_shares
            new_shares[:] = on_new @ new_shares
            if lengths.min() > 0.5:
                break
            lost = lengths < 1e-5
        self.count += self.block
        return self._stacked(self.block, _Slab.keep, self.count - self.block), shares

    def _orthonormalise(self, first: int) -> tuple[Floats, Floats, Floats]:
        """One pass over the new columns, against the vectors from `first` on.

        Returns the columns as mixes of those vectors and of the new columns, and the remainder's
        singular values. Going through its Gram matrix is several times faster than QR.
        """
        old = slice(first, self.count)
        shares = np.sum(self._slabs.each(_Slab.project, old), axis=0)
        squares, turn = np.linalg.eigh(
            np.sum(self._slabs.each(_Slab.subtract, old, shares), axis=0)
        )
        lengths = np.sqrt(np.maximum(squares, 1e-14 * squares[-1]) * (squares[-1] > 1e-60))
        transform = turn / np.where(lengths > 0, lengths, np.inf)
        self._slabs.each(_Slab.transform, transform.astype(self.precision))
        return shares, (turn * lengths).T, lengths

    def combinations(self, mixes: Floats) -> Floats:
        """The vectors that the columns of `mixes` describe, as columns."""
        return read(self._stacked(mixes.shape[1], _Slab.combinations, mixes.astype(self.precision)))

    def restart(self, mixes: Floats) -> None:
        """Keep only these combinations, and the block that they do not use."""
        self._slabs.each(_Slab.restart, mixes.T.astype(self.precision), self.count)
        self.count += mixes.shape[1] - len(mixes)

    def _stacked(self, width: int, method: Callable[..., Floats], *arguments: Any) -> Held:
        return self._slabs.stacked(self.size, (self.precision, (width,)), method, *arguments)


class _Slab:
    """The entries `rows` of every vector, and of the block that is being added.

    They are cut into panels (room x entries). Threads share out the panels, and of a slab that is
    mapped from `folder` only those in hand are in memory.
    """

    def __init__(
        self,
        shape: tuple[int, int],
        room: int,
        precision: np.dtype[Any],
        folder: Path | None,
        threads: int | None,
        number: int,
        count: int,
    ) -> None:
        self._whole, self._threads = shape[0], threads or core_count()
        self.rows = slice(self._whole * number // count, self._whole * (number + 1) // count)
        size = self.rows.stop - self.rows.start
        if not folder:
            require_memory(precision.itemsize * size * room, "The SVD", "lower dim or max_words")
        self._new = np.empty((size, shape[1]), precision)
        # Starting threads for a few panels takes longer than they save.
        is_small = size <= 6 * _ENTRIES_AT_ONCE and not folder
        cells = empty((room * size,), precision, folder)
        self._panels = [
            (part, cells[room * part.start : room * part.stop].reshape(room, -1))
            for part in blocks(size, size if is_small else _ENTRIES_AT_ONCE)
        ]
        self._project: Callable[..., object] = np.matmul
        self._add_mixes = _add_mixes
        if room * self._whole >= COMPILED_NUMBERS and precision == np.float32 and shape[1] == BLOCK:
            from wvexplorer.model.compiled.svd_products import add_mixes, project

            self._project, self._add_mixes = project, add_mixes

    def drawn(self, seed: int | list[int]) -> Floats:
        """Its part of a random block, which does not depend on how many slabs there are."""
        random, width = np.random.default_rng(seed), self._new.shape[1]
        for before in blocks(self.rows.start, _ENTRIES_AT_ONCE):
            random.standard_normal((before.stop - before.start, width))
        return np.asarray(random.standard_normal(self._new.shape), self._new.dtype)

    def take(self, columns: Held) -> None:
        self._new = np.ascontiguousarray(read(columns[self.rows]), self._new.dtype)

    def renew(self, columns: Mask, seed: list[int]) -> None:
        self._new[:, columns] = self.drawn(seed)[:, columns] / math.sqrt(self._whole)

    def project(self, old: slice) -> Floats:
        def project(part: slice, panel: Floats) -> Floats:
            shares = np.empty((old.stop - old.start, self._new.shape[1]), self._new.dtype)
            self._project(panel[old], self._new[part], shares)
            return shares

        return np.asarray(np.sum(self._each(project), axis=0))

    def subtract(self, old: slice, shares: Floats) -> Floats:
        """Returns the Gram matrix of what remains."""
        negated = -shares

        def subtract(part: slice, panel: Floats) -> Floats:
            self._add_mixes(panel[old], self._new[part], negated)
            precise = self._new[part].astype(np.float64)
            return precise.T @ precise

        return np.asarray(np.sum(self._each(subtract), axis=0))

    def transform(self, matrix: Floats) -> None:
        self._each(lambda part, _: np.matmul(self._new[part], matrix, out=self._new[part]))

    def keep(self, first: int) -> Floats:
        newest = slice(first, first + self._new.shape[1])
        self._each(lambda part, panel: np.copyto(panel[newest], self._new[part].T))
        return self._new

    def combinations(self, mixes: Floats) -> Floats:
        made = np.empty((len(self._new), mixes.shape[1]), mixes.dtype)
        self._each(lambda part, panel: np.matmul(panel[: len(mixes)].T, mixes, out=made[part]))
        return made

    def restart(self, mixes: Floats, count: int) -> None:
        kept, held = mixes.shape

        def combine(_: slice, panel: Floats) -> None:
            panel[:kept] = mixes @ panel[:held]
            panel[kept : kept + count - held] = panel[held:count]

        self._each(combine)

    def _each(self, work: Callable[[slice, Floats], Any]) -> list[Any]:
        """`work` of each panel, which is given its entries too."""

        def run(numbers: slice) -> list[Any]:
            results = []
            for part, panel in self._panels[numbers]:
                results.append(work(part, panel))
                release(panel)
            return results

        # A few long runs, since each handing over waits for Python's lock.
        runs = blocks(len(self._panels), -(-len(self._panels) // self._threads))
        return [each for done in threaded_map(run, runs, self._threads) for each in done]


def _add_mixes(old: Floats, new: Floats, shares: Floats) -> None:
    new += old.T @ shares
