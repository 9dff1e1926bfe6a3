"""Turning one set of points to lie on another (orthogonal Procrustes), without distorting it."""

from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Mask
from wvexplorer.model.errors import InputError


@dataclass(frozen=True, eq=False)
class Alignment:
    """The map x -> scale * x @ rotation + shift. The rotation may include a mirroring."""

    rotation: Floats
    """Source dimensions x target dimensions. Into fewer dimensions it also projects."""
    scale: float
    shift: Floats
    mismatch: float | None
    """What the best scale leaves unexplained of the target's sum of squares: 0 for the same shape,
    1 for nothing in common. None if either side has no extent."""

    def apply(self, points: Floats) -> Floats:
        """Move one point, or rows of points, into the target's space."""
        kind = np.result_type(points.dtype, np.float32)
        moved: Floats = points @ (self.scale * self.rotation).astype(kind) + self.shift.astype(kind)
        return moved


def normalised(vectors: Floats) -> Floats:
    """A copy of the rows at length 1, centred, and at length 1 again: how every space is prepared
    for alignment (Artetxe, Labaka and Agirre 2018). Zero and broken rows come back as zeros."""
    vectors = np.array(vectors, np.result_type(vectors.dtype, np.float32))

    def scale() -> Mask:
        with np.errstate(all="ignore"):
            norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
            np.divide(vectors, norms[:, None], out=vectors)
        usable: Mask = np.isfinite(norms) & (norms > 0)
        vectors[~usable] = 0
        return usable

    usable = scale()
    vectors -= vectors.sum(axis=0, dtype=np.float64) / max(np.count_nonzero(usable), 1)
    vectors[~usable] = 0
    scale()
    return vectors


def procrustes(source: Floats, target: Floats) -> Alignment:
    """The rotation about the origin that brings rows of `source` nearest to those of `target`.

    It is U V^T for source^T target = U S V^T. With different dimensions, that is the solution for
    the narrower side padded with zeros. Lengths and cosines are kept unless the target is narrower.
    """
    source, target = _finite_rows(source, target)
    rotation, _, mismatch = _best_rotation(source, target)
    return Alignment(rotation, 1.0, np.zeros(target.shape[1]), mismatch)


def align_layout(points: Floats, reference: Floats) -> Alignment:
    """Turn, mirror and shift a map onto `reference`, and give it the same spread.

    The least-squares scale would shrink a map that fits badly to a dot, so it is not used.
    """
    points, reference = _finite_rows(points, reference)
    centre, reference_centre = points.mean(axis=0), reference.mean(axis=0)
    rotation, scale, mismatch = _best_rotation(points - centre, reference - reference_centre)
    return Alignment(rotation, scale, reference_centre - scale * centre @ rotation, mismatch)


def _finite_rows(source: Floats, target: Floats) -> tuple[Floats, Floats]:
    if source.ndim != 2 or target.ndim != 2 or len(source) != len(target):
        raise ValueError(f"Rows must match, but the shapes are {source.shape} and {target.shape}.")
    finite = np.isfinite(source).all(axis=1) & np.isfinite(target).all(axis=1)
    if not finite.any():
        raise InputError("There is no shared word to align on.")
    return source[finite].astype(np.float64), target[finite].astype(np.float64)


def _best_rotation(source: Floats, target: Floats) -> tuple[Floats, float, float | None]:
    """The rotation, the target's size over the source's, and the mismatch."""
    source_size, target_size = float(np.linalg.norm(source)), float(np.linalg.norm(target))
    if not source_size or not target_size:
        return np.eye(source.shape[1], target.shape[1]), 1.0, None
    left, values, right = np.linalg.svd(source.T @ target, full_matrices=False)
    agreement = float(values.sum()) / source_size / target_size
    return left @ right, target_size / source_size, max(0.0, 1 - agreement**2)
