"""SVD and PCA of the caller's own matrices."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wvexplorer.model.arguments import positive
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import require_memory
from wvexplorer.model.linalg.pca import (
    needed_shift,
    principal_components,
    refined_components,
    streamed_components,
)
from wvexplorer.model.linalg.svd import factorize
from wvexplorer.model.recipe import recipe_from
from wvexplorer.model.threads import blocks, single_threaded_blas, threaded_map

_BLOCK_CELLS = 2**18


@dataclass(frozen=True, eq=False)
class Svd:
    vectors: NDArray[Any]
    singular_values: NDArray[Any]


@dataclass(frozen=True, eq=False)
class Pca:
    points: NDArray[Any]
    components: NDArray[Any]
    variances: NDArray[Any]


def svd(matrix: Any, dim: int, power: float = 1) -> Svd:
    """The first `dim` columns of U * S**power, or as many as there are."""
    if power is None or np.ndim(power):
        raise InputError(f"power must be one number, not {power!r}.")
    recipe_from({"power": power})  # Checks its range.
    _require_finite(matrix := _checked(matrix))
    factors = factorize(sparse.csr_array(matrix.astype(np.float64)), positive("dim", dim))
    values = factors.singular_values[: factors.left.shape[1]]
    return Svd(factors.left * values**power, values)


def pca(matrix: Any, dim: int) -> Pca:
    """The rows of `matrix` on their first `dim` principal components, or as many as there are."""
    points = _checked(matrix)
    rows, columns = points.shape
    if rows < 2:
        raise InputError("PCA needs at least two rows.")
    dim = min(positive("dim", dim), rows, columns)
    needed = 40 * min(rows, columns) * columns + 8 * rows * dim
    require_memory(needed, "The PCA", "reduce the matrix with svd first")
    if isinstance(points, np.ndarray) and (refined := refined_components(points, dim)):
        found, projected = refined
        return Pca(projected, found.directions, found.variances)
    _require_finite(points)
    # By blocks, which stay in the processor's cache: a double copy of it all is the slow part.
    parts = blocks(rows, max(_BLOCK_CELLS // columns, columns))
    if rows < columns:
        found = principal_components(_doubles(points), dim)
    else:
        found = streamed_components(parts, dim, lambda part: _doubles(points[part]))

    shift = needed_shift(found.mean, found.variances[-1])
    rest = found.directions[:, len(shift) :] @ found.mean[len(shift) :]

    def project(part: slice) -> NDArray[np.float64]:
        shifted = _doubles(points[part])
        shifted[:, : len(shift)] -= shift
        return np.asarray(shifted @ found.directions.T - rest)

    with single_threaded_blas:
        projected = np.concatenate(list(threaded_map(project, parts)))
    return Pca(projected, found.directions, found.variances)


def _doubles(matrix: Any) -> NDArray[np.float64]:
    return np.array(matrix if isinstance(matrix, np.ndarray) else matrix.toarray(), np.float64)


def _checked(matrix: Any) -> Any:
    if not sparse.issparse(matrix):
        try:
            matrix = np.asarray(matrix)
        except ValueError as error:
            raise InputError("The rows of the matrix differ in length.") from error
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise InputError(f"The matrix needs rows and columns, but its shape is {matrix.shape}.")
    if matrix.dtype.kind not in "biuf":
        raise InputError("The matrix must hold real numbers only.")
    return matrix if isinstance(matrix, np.ndarray) else matrix.tocsr()


def _require_finite(matrix: Any) -> None:
    if not np.isfinite(matrix if isinstance(matrix, np.ndarray) else matrix.data).all():
        raise InputError("The matrix holds NaN or infinity.")
