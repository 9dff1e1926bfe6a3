"""Truncated SVD: exact on small matrices, iterated until it converges on large ones."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wvexplorer.model.arrays import Floats, Sparse
from wvexplorer.model.limits import require_memory
from wvexplorer.model.linalg.lanczos import BLOCK, Product, capacity, leading_eigenpairs
from wvexplorer.model.linalg.sparse_product import SparseProduct, square_sum
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import blocks, single_threaded_blas, threaded_map
from wvexplorer.model.work.stored import folder_of

STAGE = "Factoring"
_REMEDY = "lower dim or max_words"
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
    transposed: Sparse | None = None,
    folder: Path | None = None,
) -> Factors:
    """Pass the `transposed` matrix if it is at hand, since making it is slow, and a `folder` to
    keep the solver's vectors there."""
    progress(STAGE, 0)
    (rows, columns), rank = matrix.shape, min(rank, *matrix.shape)
    if is_exact(matrix.shape, rank):
        require_memory(32 * rows * columns, "The SVD", _REMEDY)
        left, values = _exact(matrix, rank)
        return Factors(left * leading_signs(left), values, square_sum(matrix), True)
    if not folder_of(matrix.data):
        require_memory(_solver_bytes(rows, rank, folder) + 20 * matrix.nnz, "The SVD", _REMEDY)
    transposed = matrix.T.tocsr() if transposed is None else transposed
    products = SparseProduct(matrix, progress), SparseProduct(transposed, progress)
    return iterated_factors(*products, rows, square_sum(matrix), rank, seed, progress, folder)


def is_exact(shape: tuple[int, int], rank: int) -> bool:
    return shape[0] * shape[1] * min(shape) <= _EXACT_WORK or rank > 0.8 * min(shape)


def basis_bytes(rows: int, rank: int) -> int:
    return 4 * rows * capacity(rank)


def _solver_bytes(rows: int, rank: int, folder: Path | None) -> int:
    return 4 * rows * rank + (0 if folder else basis_bytes(rows, rank))


def iterated_factors(
    forward: Product,
    backward: Product,
    rows: int,
    total_square: float,
    rank: int,
    seed: int,
    progress: Progress,
    folder: Path | None,
) -> Factors:
    """Of a matrix X that can lie anywhere: `forward` multiplies by X, and `backward` by X^T."""
    require_memory(_solver_bytes(rows, rank, folder), "The SVD", _REMEDY)
    # X is taken at length 1, so that its square fits single precision.
    length = math.sqrt(total_square) or 1.0

    def gram(block: Floats) -> Floats:
        for multiply in (backward, forward):
            block = multiply(block)
            block /= length
        return block

    left, values = left_factors(gram, rows, rank, seed, progress, folder)
    left *= leading_signs(left).astype(left.dtype)
    return Factors(left, values * length, total_square, False)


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


def left_factors(
    gram: Product, rows: int, rank: int, seed: int, progress: Progress, folder: Path | None = None
) -> tuple[Floats, Floats]:
    """U and S of the matrix X, where `gram` multiplies a block by X X^T."""
    random = np.random.default_rng(seed)
    precision: type[np.floating] = np.float32
    block = BLOCK
    while True:
        start = random.standard_normal((rows, block)).astype(precision)
        with single_threaded_blas:
            squares, left = leading_eigenpairs(
                gram, start, rank, random, lambda share: progress(STAGE, share), folder
            )
        resolved = squares > _ROUNDINGS * np.finfo(precision).eps * squares[0]
        if precision is np.float32 and not resolved.all():
            precision = np.float64
        elif _may_lack_repeats(squares * resolved, block):
            block = -(-rank // BLOCK) * BLOCK
        else:
            break
    left *= resolved
    # Rounding noise in an empty row would become a direction once it is scaled to length 1.
    left[~gram(start).any(axis=1)] = 0
    return left.astype(np.float32, copy=False), np.sqrt(squares * resolved)


def _may_lack_repeats(values: Floats, block: int) -> bool:
    """Whether a whole block of values is equal, and lower ones follow that could be more of it."""
    first, last = values[: -block + 1], values[block - 1 :]
    return bool(np.any((last > first * (1 - 1e-3)) & (values[-1] < last * (1 - 1e-3))))
