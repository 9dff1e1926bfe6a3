"""The leading eigenvectors of a positive semidefinite matrix A, known only through its products.

Block Lanczos, fully reorthogonalised, with thick restarts to bound the memory.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.basis import BLOCK, Basis
from wvexplorer.model.progress import Report
from wvexplorer.model.threads import blocks
from wvexplorer.model.work.stored import Held, read

Product: TypeAlias = Callable[[Held], Held]
"""Multiplies a block of columns, in the block's own precision, and gives a new array."""

TOLERANCE = 4e-3
"""Of |A y - value y| / value, for every pair. A value's own error is about the square of that."""
_MOST_RESTARTS = 100


def capacity(rank: int, block: int = BLOCK) -> int:
    """How many vectors are held before a restart."""
    return max(3 * rank, rank + max(25 * BLOCK, 4 * block)) // block * block


def leading_eigenpairs(
    multiply: Product, basis: Basis, rank: int, report: Report
) -> tuple[Floats, Floats]:
    """The `rank` highest eigenvalues, falling, and their vectors as columns.

    The `basis` is empty, with room for a block more than the `capacity`. An eigenvalue that
    repeats is found at most as often as its blocks are wide.
    """
    block, most = basis.block, capacity(rank, basis.block)
    if basis.size < most + 2 * block:
        return _from_whole_matrix(multiply, basis.size, basis.precision, rank, report)
    latest, _ = basis.extend(multiply(basis.start()), 0)
    # Q^T A Q, for the basis Q. Only its upper triangle is kept up.
    projected = np.zeros((most, most))
    noise = 10 * float(np.finfo(basis.precision).eps)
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
    report: Report,
) -> tuple[Floats, Floats]:
    """For a matrix so small that the basis would fill its space."""
    whole = np.empty((size, size))
    for part in blocks(size, BLOCK):
        report(part.start / size)
        columns = np.eye(size, BLOCK, -part.start, precision)
        whole[:, part] = read(multiply(columns))[:, : part.stop - part.start]
    values, vectors = _falling_eigenpairs(whole)
    return values[:rank], vectors[:, :rank].astype(precision, order="C")
