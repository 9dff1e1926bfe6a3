"""Truncated SVD: exact on small matrices, iterated until it converges on large ones."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wvexplorer.model.arrays import Floats, Sparse
from wvexplorer.model.limits import require_memory
from wvexplorer.model.linalg.basis import BLOCK, COMPILED_NUMBERS, THREAD_BYTES, Basis
from wvexplorer.model.linalg.lanczos import Product, capacity, leading_eigenpairs
from wvexplorer.model.linalg.sparse_product import COMPILED_CELLS, SparseProduct, square_sum
from wvexplorer.model.progress import Latest, Progress, silent
from wvexplorer.model.threads import blocks, single_threaded_blas, threaded_map
from wvexplorer.model.work.stored import Held, read
from wvexplorer.model.work.work import IN_MEMORY, Work

STAGE = "Factoring"
# In multiply-adds. LAPACK does this in about a third of a second.
_EXACT_WORK = 5e8
_ROWS_AT_ONCE = 8192
# Eigenvalues of X X^T below this many rounding errors of the highest cannot be told from zero.
_ROUNDINGS = 300


@dataclass(frozen=True, eq=False)
class Factors:
    """The leading part of X = U S V^T, with U (rows x rank) and S falling."""

    left: Floats
    singular_values: Floats
    """The first `rank` of them; all of them if `exact`."""
    total_square: float
    """The sum of X's squared cells, which is the sum of all its squared singular values."""
    exact: bool

    @property
    def rank(self) -> int:
        return int(self.left.shape[1])

    def vectors(self, dim: int, power: float) -> Floats:
        """The first `dim` columns of U * S**power."""
        scales = (self.singular_values[: min(dim, self.rank)] ** power).astype(self.left.dtype)
        vectors = np.empty((len(self.left), len(scales)), self.left.dtype)

        def scale(part: slice) -> None:
            np.multiply(self.left[part, :dim], scales, out=vectors[part])

        list(threaded_map(scale, blocks(len(vectors), _ROWS_AT_ONCE)))
        return vectors

    def of_multiple(self, times: float) -> "Factors":
        """The factors of `times` X."""
        values, total_square = self.singular_values * times, self.total_square * times**2
        return replace(self, singular_values=values, total_square=total_square)


def factorize(
    matrix: Sparse,
    rank: int,
    seed: int = 0,
    progress: Progress = silent,
    work: Work = IN_MEMORY,
) -> Factors:
    progress(STAGE, 0)
    rank = min(rank, *matrix.shape)
    work.reserve(solver_bytes(matrix.shape, rank))
    if is_exact(matrix.shape, rank):
        left, values = _exact(matrix, rank)
        return Factors(left * leading_signs(left), values, square_sum(matrix), True)
    require_memory(20 * matrix.nnz, "The SVD", "lower the window or max_words")
    forward, backward = (
        SparseProduct(each.__getitem__, each.indptr, each.shape[1])
        for each in (matrix, matrix.T.tocsr())
    )
    total_square = forward.square_sum
    length = math.sqrt(total_square) or 1.0

    def gram(block: Held) -> Held:
        return forward(backward(read(block)) / length) / length

    return iterated_factors(gram, matrix.shape, total_square, rank, seed, progress, work)


def is_exact(shape: tuple[int, int], rank: int) -> bool:
    return shape[0] * shape[1] * min(shape) <= _EXACT_WORK or rank > 0.8 * min(shape)


def uses_compiler(shape: tuple[int, int], rank: int, cells: int) -> bool:
    is_large = cells >= COMPILED_CELLS or shape[0] * (capacity(rank) + BLOCK) >= COMPILED_NUMBERS
    return is_large and not is_exact(shape, rank)


def solver_bytes(shape: tuple[int, int], rank: int, itemsize: int = 4, block: int = BLOCK) -> float:
    """The least that the SVD needs, with the matrix and the solver's basis on disk."""
    (rows, columns), side = shape, min(shape)
    if is_exact(shape, min(rank, side)):
        return 36 * rows * columns + 56 * side**2
    factors = (4 if itemsize == 4 else 12) * rows * rank
    products = itemsize * block * (4 * rows + 3 * columns)
    return factors + products + 48 * capacity(rank, block) ** 2 + 1.5 * THREAD_BYTES


def iterated_factors(
    gram: Product,
    shape: tuple[int, int],
    total_square: float,
    rank: int,
    seed: int,
    progress: Progress,
    work: Work,
) -> Factors:
    """Of a matrix X that can lie anywhere.

    `gram` multiplies a block by X X^T / `total_square`, since X X^T may not fit single precision.
    """
    precision: np.dtype[np.floating] = np.dtype(np.float32)
    block, report = BLOCK, Latest(partial(progress, STAGE))
    while True:
        work.reserve(solver_bytes(shape, rank, precision.itemsize, block))
        room = capacity(rank, block) + block
        basis = Basis((shape[0], block), room, precision, seed, work, report.again)
        with single_threaded_blas:
            squares, left = leading_eigenpairs(gram, basis, rank, report)
        start = basis.start()
        del basis
        resolved = squares > _ROUNDINGS * np.finfo(precision).eps * squares[0]
        if precision == np.float32 and not resolved.all():
            precision = np.dtype(np.float64)
        elif _may_lack_repeats(squares * resolved, block):
            block = -(-rank // BLOCK) * BLOCK
        else:
            break
        del left
    # Rounding noise in an empty row would become a direction once it is scaled to length 1.
    left[~read(gram(start)).any(axis=1)] = 0
    left *= (leading_signs(left) * resolved).astype(left.dtype)
    values = np.sqrt(squares * resolved * total_square)
    return Factors(left.astype(np.float32, copy=False), values, total_square, False)


def leading_signs(columns: Floats) -> Floats:
    """The signs that make each column's largest entry positive; of near ties, the first counts."""
    highest, lowest = columns.max(axis=0), -columns.min(axis=0)
    signs = np.where(highest >= lowest, 1.0, -1.0)
    for tied in np.flatnonzero(np.isclose(highest, lowest, rtol=1e-6, atol=0) & (highest > 0)):
        column = columns[:, tied]
        signs[tied] = np.sign(column[np.argmax(np.abs(column) >= highest[tied] * (1 - 2e-6))])
    return signs


def _exact(matrix: Sparse, rank: int) -> tuple[Floats, Floats]:
    left, values, _ = np.linalg.svd(matrix.toarray().astype(np.float64), full_matrices=False)
    # Rounding noise would become a direction once a vector is scaled to length 1.
    values[values < values[0] * 1e-13] = 0
    left = left[:, :rank] * (values[:rank] > 0)
    left[np.abs(left) < 1e-13] = 0
    return left, values


def _may_lack_repeats(values: Floats, block: int) -> bool:
    """Whether a whole block of values is equal, and lower ones follow that could be more of it."""
    first, last = values[: -block + 1], values[block - 1 :]
    return bool(np.any((last > first * (1 - 1e-3)) & (values[-1] < last * (1 - 1e-3))))
