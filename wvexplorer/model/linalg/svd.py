"""Truncated SVD: exact on small matrices, threaded and randomised on large ones."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from wvexplorer.model.arrays import Floats, Sparse
from wvexplorer.model.limits import require_memory
from wvexplorer.model.linalg.sparse_product import threaded_product
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import blocks, single_threaded_blas, threaded_map

_STAGE = "Factoring"
# In multiply-adds. LAPACK does the first in about a third of a second.
_EXACT_WORK = 5e8
_ITERATION_WORK = 7e8
_FEWEST_ROUNDS, _MOST_ROUNDS = 6, 12
_SPARE_COLUMNS = 8
_ROWS_AT_ONCE = 2048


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

        list(threaded_map(scale, blocks(len(vectors), 4 * _ROWS_AT_ONCE)))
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
) -> Factors:
    """Pass the `transposed` matrix if it is at hand, since making it is slow."""
    progress(_STAGE, 0)
    rows, columns = matrix.shape
    shorter = min(rows, columns)
    rank = min(rank, shorter)
    exact = rows * columns * shorter <= _EXACT_WORK or rank > 0.8 * shorter
    needed = 32 * rows * columns if exact else 12 * (rows + columns) * rank + 8 * matrix.nnz
    require_memory(needed, "The SVD", "lower dim or max_words")
    left, values = (
        _exact(matrix, rank) if exact else _randomised(matrix, transposed, rank, seed, progress)
    )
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


def _randomised(
    matrix: Sparse, transposed: Sparse | None, rank: int, seed: int, progress: Progress
) -> tuple[Floats, Floats]:
    """Subspace iteration (Halko, Martinsson and Tropp 2011), with more rounds where cheap."""
    width = min(-(-(rank + _SPARE_COLUMNS) // 16) * 16, *matrix.shape)
    round_work = width * (2 * matrix.nnz + sum(matrix.shape) * width / 4)
    rounds = int(np.clip(_ITERATION_WORK / round_work, _FEWEST_ROUNDS, _MOST_ROUNDS))
    transposed = matrix.T.tocsr() if transposed is None else transposed

    def step(done: int) -> Callable[[float], None]:
        return lambda share: progress(_STAGE, (done + share) / (2 * rounds))

    with single_threaded_blas:
        forward, backward = (threaded_product(m, width, progress) for m in (matrix, transposed))
        image, basis = forward.new_product(), backward.new_product()
        np.random.default_rng(seed).random(dtype=np.float32, out=image)
        image -= 0.5
        for done in range(rounds):
            backward.multiply(image, basis, step(2 * done))
            _rotate_to_singular_vectors(basis)
            forward.multiply(basis, image, step(2 * done + 1))
            values = _rotate_to_singular_vectors(image)
    del basis
    return np.ascontiguousarray(image[:, :rank]), values[:rank]


def _rotate_to_singular_vectors(tall: Floats) -> Floats:
    """Turn `tall` into its left singular vectors, in place, and return its singular values.

    Going through the Gram matrix is several times faster than QR. It squares the condition
    number, so that matrix is summed in double precision.
    """

    def gram(part: slice) -> Floats:
        block = tall[part].astype(np.float64)
        return block.T @ block

    def rotate(part: slice) -> None:
        tall[part] = tall[part] @ transform

    # Starting threads for a block or two takes longer than they save.
    parts = blocks(len(tall), _ROWS_AT_ONCE if len(tall) > 2 * _ROWS_AT_ONCE else len(tall))
    squares, rotation = np.linalg.eigh(sum(threaded_map(gram, parts), np.zeros((1, 1))))
    values: Floats = np.sqrt(np.maximum(squares[::-1], 0))
    values[values < values[0] * 1e-6] = 0
    transform = (rotation[:, ::-1] / np.where(values > 0, values, np.inf)).astype(np.float32)
    list(threaded_map(rotate, parts))
    return values
