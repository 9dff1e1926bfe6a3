"""The leading eigenvectors of a positive semidefinite matrix A, known only through its products.

Block Lanczos, fully reorthogonalised, with thick restarts to bound the memory.
"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.threads import blocks, threaded_map
from wvexplorer.model.work.stored import empty, release

Product: TypeAlias = Callable[[Floats], Floats]
"""Multiplies a block of columns, in the block's own precision, and gives a new array."""

BLOCK = 16
"""A cache line of float32. Wider blocks need more products to converge."""
TOLERANCE = 4e-3
"""Of |A y - value y| / value, for every pair. A value's own error is about the square of that."""
# Not a power of two, or a panel's rows would all compete for the same lines of the cache.
_ENTRIES_AT_ONCE = 2064
# Below this, loading numba would take longer than it saves.
COMPILED_NUMBERS = 15_000_000
_MOST_RESTARTS = 100


def capacity(rank: int, block: int = BLOCK) -> int:
    """How many vectors are held before a restart."""
    return max(3 * rank, rank + max(25 * BLOCK, 4 * block)) // block * block


def leading_eigenpairs(
    multiply: Product,
    start: Floats,
    rank: int,
    random: np.random.Generator,
    report: Callable[[float], None],
    folder: Path | None = None,
    threads: int = 1,
) -> tuple[Floats, Floats]:
    """The `rank` highest eigenvalues, falling, and their vectors as columns.

    `start` is a random block of columns, which sets the size, block width and precision. An
    eigenvalue that repeats is found at most as often as the block is wide. The basis is mapped
    from a file in `folder`, if one is given.
    """
    size, block = start.shape
    most = capacity(rank, block)
    if size < most + 2 * block:
        return _from_whole_matrix(multiply, size, start.dtype, rank, report)
    basis = _Basis(start, most + block, random, folder, threads)
    latest, _ = basis.extend(multiply(start), 0)
    # Q^T A Q, for the basis Q. Only its upper triangle is kept up.
    projected = np.zeros((most, most))
    noise = 10 * float(np.finfo(start.dtype).eps)
    coupled, next_test = 0, 2 * rank
    for products in range(block, _MOST_RESTARTS * most, block):
        report(min(products / (4 * rank + 8 * block), products / (products + 2 * block)))
        held = basis.count
        newest = slice(held - block, held)
        latest, shares = basis.extend(multiply(latest), coupled)
        projected[:held, newest], coupled = shares[:held], newest.start
        if held < most and products < next_test:
            continue
        values, mixes = _falling_eigenpairs(projected[:held, :held])
        # All that A leads out of the basis comes from the newest block, so this needs no product.
        residuals = np.linalg.norm(shares[held:] @ mixes[newest, :rank], axis=0)
        allowed = np.maximum(TOLERANCE * values[:rank], noise * values[0])
        if (residuals <= allowed).all():
            return values[:rank], basis.combinations(mixes[:, :rank])
        # A test costs as much as a few steps, so the next waits the longer, the more is left.
        next_test = products + int(0.15 * rank * math.log(np.max(residuals / allowed)))
        if held == most:
            kept = (rank + (most - rank) // 4) // block * block
            basis.restart(mixes[:, :kept])
            projected[:kept, :kept], coupled = np.diag(values[:kept]), 0
    raise InputError("The SVD does not converge on this matrix: try another dim or seed.")


def _falling_eigenpairs(upper: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(upper, UPLO="U")
    return np.maximum(values[::-1], 0), vectors[:, ::-1]


def _from_whole_matrix(
    multiply: Product,
    size: int,
    precision: np.dtype[np.floating],
    rank: int,
    report: Callable[[float], None],
) -> tuple[Floats, Floats]:
    """For a matrix so small that the basis would fill its space."""
    whole = np.empty((size, size))
    for part in blocks(size, BLOCK):
        report(part.start / size)
        columns = np.eye(size, BLOCK, -part.start, precision)
        whole[:, part] = multiply(columns)[:, : part.stop - part.start]
    values, vectors = _falling_eigenpairs(whole)
    return values[:rank], vectors[:, :rank].astype(precision, order="C")


class _Basis:
    """Up to `room` orthonormal vectors, of which there are `count`.

    They are cut by entries into panels (room x entries). Cores share out the panels, and of a basis
    on disk only those in hand are in memory.
    """

    def __init__(
        self,
        like: Floats,
        room: int,
        random: np.random.Generator,
        folder: Path | None,
        threads: int,
    ) -> None:
        self.count, self._random, self._threads = 0, random, threads
        (self._size, block), self._precision = like.shape, like.dtype
        # Starting threads for a few panels takes longer than they save.
        is_small = self._size <= 6 * _ENTRIES_AT_ONCE and not folder
        cells = empty((room * self._size,), like.dtype, folder)
        self._panels = [
            (part, cells[room * part.start : room * part.stop].reshape(room, -1))
            for part in blocks(self._size, self._size if is_small else _ENTRIES_AT_ONCE)
        ]
        self._project: Callable[..., object] = np.matmul
        self._add_mixes = _add_mixes
        if cells.size >= COMPILED_NUMBERS and like.dtype == np.float32 and block == BLOCK:
            from wvexplorer.model.compiled.svd_products import add_mixes, project

            self._project, self._add_mixes = project, add_mixes

    def extend(self, columns: Floats, coupled: int) -> tuple[Floats, Floats]:
        """Add what is new in `columns`. Returns that, and them as mixes of the longer basis.

        But for rounding, they are already orthogonal to the vectors before `coupled`.
        """
        (size, width), new = columns.shape, np.ascontiguousarray(columns, self._precision)
        shares = np.zeros((self.count + width, width))
        old_shares, new_shares = shares[: self.count], shares[self.count :]
        old_shares[coupled:], new_shares[:], lengths = self._orthonormalise(new, coupled)
        lost = lengths == 0
        # Scaling up a small remainder scales up its rounding too, so repeat until little goes.
        while True:
            new[:, lost] = self._random.standard_normal((lost.sum(), size)).T / math.sqrt(size)
            new_shares[lost] = 0
            on_old, on_new, lengths = self._orthonormalise(new, 0)
            old_shares += on_old @ new_shares
            new_shares[:] = on_new @ new_shares
            if lengths.min() > 0.5:
                break
            lost = lengths < 1e-5
        newest = slice(self.count, self.count + width)
        self._each(lambda part, panel: np.copyto(panel[newest], new[part].T))
        self.count += width
        return new, shares

    def _orthonormalise(self, new: Floats, first: int) -> tuple[Floats, Floats, Floats]:
        """One pass, in place, against the vectors from `first` on.

        Returns the columns as mixes of those vectors and of the new columns, and the remainder's
        singular values. Going through its Gram matrix is several times faster than QR.
        """
        old = slice(first, self.count)

        def project(part: slice, panel: Floats) -> Floats:
            shares = np.empty((self.count - first, new.shape[1]), new.dtype)
            self._project(panel[old], new[part], shares)
            return shares

        def subtract(part: slice, panel: Floats) -> Floats:
            self._add_mixes(panel[old], new[part], negated)
            precise = new[part].astype(np.float64)
            return precise.T @ precise

        negated = -np.sum(self._each(project), axis=0)
        squares, turn = np.linalg.eigh(np.sum(self._each(subtract), axis=0))
        lengths = np.sqrt(np.maximum(squares, 1e-14 * squares[-1]) * (squares[-1] > 1e-60))
        transform = (turn / np.where(lengths > 0, lengths, np.inf)).astype(new.dtype)
        self._each(lambda part, _: np.matmul(new[part], transform, out=new[part]))
        return -negated, (turn * lengths).T, lengths

    def combinations(self, mixes: Floats) -> Floats:
        """The vectors that the columns of `mixes` describe, as columns."""
        mixes = mixes.astype(self._precision)
        made = np.empty((self._size, mixes.shape[1]), self._precision)
        self._each(lambda part, panel: np.matmul(panel[: len(mixes)].T, mixes, out=made[part]))
        return made

    def restart(self, mixes: Floats) -> None:
        """Keep only these combinations, and the block that they do not use."""
        (held, kept), mixes = mixes.shape, mixes.T.astype(self._precision)

        def combine(_: slice, panel: Floats) -> None:
            panel[:kept] = mixes @ panel[:held]
            panel[kept : kept + self.count - held] = panel[held : self.count]

        self._each(combine)
        self.count += kept - held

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
