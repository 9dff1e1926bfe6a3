"""Truncated SVD: exact on small matrices, threaded and randomised on large ones."""

from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Sparse
from wvexplorer.model.limits import require_memory
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import blocks, row_blocks, threaded_map

_STAGE = "Factoring"
# In multiply-adds. LAPACK does the first in about a third of a second.
_EXACT_WORK = 5e8
_ITERATION_WORK = 2e9
_CELLS_AT_ONCE = 250_000
_ROWS_AT_ONCE = 8192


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
        scales = (self.singular_values[:dim] ** power).astype(self.left.dtype)
        vectors: Floats = self.left[:, :dim] * scales
        return vectors


def factorize(matrix: Sparse, rank: int, seed: int = 0, progress: Progress = silent) -> Factors:
    progress(_STAGE, 0)
    rows, columns = matrix.shape
    shorter = min(rows, columns)
    rank = min(rank, shorter)
    exact = rows * columns * shorter <= _EXACT_WORK or rank > 0.8 * shorter
    needed = 32 * rows * columns if exact else 12 * (rows + columns) * rank + 8 * matrix.nnz
    require_memory(needed, "The SVD", "lower dim or max_words")
    left, values = _exact(matrix, rank) if exact else _randomised(matrix, rank, seed, progress)
    left *= leading_signs(left).astype(left.dtype)
    total_square = float(np.einsum("i,i->", matrix.data, matrix.data, dtype=np.float64))
    return Factors(left, values, total_square, exact)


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


def _randomised(matrix: Sparse, rank: int, seed: int, progress: Progress) -> tuple[Floats, Floats]:
    """Subspace iteration (Halko, Martinsson and Tropp 2011), with more rounds where cheap."""
    width = min(rank + max(12, rank // 16), *matrix.shape)
    matrix = matrix.astype(np.float32, copy=False)
    forward, backward = _ThreadedMatrix(matrix), _ThreadedMatrix(matrix.T.tocsr())
    round_work = width * (2 * matrix.nnz + sum(matrix.shape) * width / 4)
    rounds = int(np.clip(_ITERATION_WORK / round_work, 2, 12))

    image = np.random.default_rng(seed).standard_normal((matrix.shape[0], width), np.float32)
    for done in range(rounds):
        basis = backward.times(image, progress, done / rounds, 0.5 / rounds)
        _rotate_to_singular_vectors(basis)
        image = forward.times(basis, progress, (done + 0.5) / rounds, 0.5 / rounds)
        values = _rotate_to_singular_vectors(image)
    return np.ascontiguousarray(image[:, :rank]), values[:rank]


def _rotate_to_singular_vectors(tall: Floats) -> Floats:
    """Turn `tall` into its left singular vectors, in place, and return its singular values.

    Going through the Gram matrix is several times faster than QR. It squares the condition
    number, so that matrix is summed in double precision.
    """
    parts = blocks(len(tall), _ROWS_AT_ONCE)
    gram = np.zeros((tall.shape[1],) * 2)
    for part in parts:
        block = tall[part].astype(np.float64)
        gram += block.T @ block
    squares, rotation = np.linalg.eigh(gram)
    values: Floats = np.sqrt(np.maximum(squares[::-1], 0))
    values[values < values[0] * 1e-6] = 0
    transform = (rotation[:, ::-1] / np.where(values > 0, values, np.inf)).astype(np.float32)
    for part in parts:
        tall[part] = tall[part] @ transform
    return values


class _ThreadedMatrix:
    """A sparse matrix in row blocks, since scipy's product with a dense one uses a single core."""

    def __init__(self, matrix: Sparse) -> None:
        self._rows = matrix.shape[0]
        self._blocks = [(part, matrix[part]) for part in row_blocks(matrix, _CELLS_AT_ONCE)]

    def times(self, dense: Floats, progress: Progress, start: float, share: float) -> Floats:
        product = np.empty((self._rows, dense.shape[1]), np.float32)

        def multiply(number: int) -> int:
            part, block = self._blocks[number]
            product[part] = block @ dense
            return number + 1

        for done in threaded_map(multiply, range(len(self._blocks))):
            progress(_STAGE, start + share * done / len(self._blocks))
        return product
