"""Planes through the full space, and where vectors fall on them."""

from dataclasses import dataclass, replace

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.linalg.pca import Components, principal_components, streamed_components
from wvexplorer.model.threads import blocks
from wvexplorer.model.vector_table import VectorTable

COMPONENTS = 10
_NUMBERS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class Plane:
    """Two or three unit `directions` from an `origin`. One that does not exist is all zeros."""

    origin: Floats
    directions: Floats
    unit: bool
    """Whether vectors are scaled to length 1 before they are projected."""

    def project(self, points: Floats) -> Floats:
        """Coordinates of points as they are, without scaling them."""
        coordinates: Floats = (points - self.origin) @ self.directions.T
        return coordinates

    def project_words(self, embedding: VectorTable) -> Floats:
        """Axes x words; NaN for a word that has no place on the map."""
        coordinates = embedding.products(self.directions)
        with np.errstate(all="ignore"):
            if self.unit:
                coordinates /= embedding.norms
            coordinates -= (self.directions @ self.origin).astype(np.float32)[:, None]
        coordinates[:, ~embedding.usable] = np.nan
        return coordinates

    def project_fading(self, embedding: VectorTable, fitted: Floats) -> tuple[Floats, Floats]:
        """Also each word's presence: 1 as near the plane as the `fitted` points, and 0 as far off
        it as most words are. Where most words lie in it, none fades."""
        beside = replace(self, directions=np.vstack([self.directions, self.origin]))
        projected = beside.project_words(embedding)
        coordinates, lengths = projected[:-1], np.float32(1) if self.unit else embedding.norms
        from_origin = lengths**2 - 2 * projected[-1] - np.float32(self.origin @ self.origin)
        off = np.sqrt(np.maximum(from_origin - (coordinates**2).sum(axis=0), 0))
        own = ((fitted - self.origin) ** 2).sum(axis=1)
        own_off = np.sqrt(np.maximum(own - (self.project(fitted) ** 2).sum(axis=1), 0))
        sample = off[np.flatnonzero(embedding.usable)[:: len(off) // 5_000 + 1]]
        far = max(float(np.median(sample)), float(np.sqrt(own.max())) / 2, 1e-9)
        near = min(max(float(np.median(own_off)), far / 2), 0.8 * far)
        return coordinates, np.clip((far - off) / (far - near), 0, 1)

    def shares_kept(self, offsets: Floats) -> Floats:
        """Each arrow's squared length in the plane over its full one; 0 if it has no length."""
        # Axes of meaning need not be at right angles, hence the pseudo-inverse.
        inside = offsets @ self.directions.T @ np.linalg.pinv(self.directions.T, rcond=1e-6)
        full = (offsets**2).sum(axis=1)
        shares: Floats = np.minimum((inside**2).sum(axis=1) / np.where(full > 0, full, 1), 1)
        return shares

    def turned(self, transform: Floats) -> "Plane":
        """The same plane with its picture rotated or mirrored by a 2 x 2 matrix."""
        return replace(self, directions=transform.T @ self.directions)


def word_components(embedding: VectorTable, rows: Ints, unit: bool) -> Components:
    """The first ten components of these words, which must be usable, in order, and not none."""

    def points(part: slice) -> Floats:
        chosen = rows[part]
        unbroken = chosen[-1] - chosen[0] == len(chosen) - 1  # a slice needs no copy
        where = slice(chosen[0], chosen[-1] + 1) if unbroken else chosen
        return embedding.unit_rows(where) if unit else embedding.vectors[where].copy()

    if len(rows) < embedding.dim:
        return principal_components(points(slice(None)), COMPONENTS)
    parts = blocks(len(rows), _NUMBERS_AT_ONCE // embedding.dim)
    return streamed_components(parts, COMPONENTS, points)


def component_plane(
    components: Components, chosen: tuple[int, ...], unit: bool
) -> tuple[Plane, list[float]]:
    """The plane of the chosen components, and each one's share of the variance."""
    directions, shares = np.zeros((len(chosen), len(components.mean))), [0.0] * len(chosen)
    for axis, number in enumerate(chosen):
        variance = components.variances[number] if number < len(components.variances) else 0
        if variance > 1e-10 * components.total_variance and variance > 1e-14 * unit:
            directions[axis] = components.directions[number]
            shares[axis] = float(variance / components.total_variance)
    return Plane(components.mean, directions, unit), shares


def facing(plane: Plane, lead: Floats) -> Plane:
    """Mirror the axes so that `lead`, a direction in the picture, points right and up."""
    return plane.turned(np.diag(np.where(lead < -1e-9 * np.abs(lead).max(), -1.0, 1.0)))


def upright(plane: Plane, embedding: VectorTable, rows: Ints) -> Plane:
    """The longer tail points right and up, whichever signs the vectors' dimensions have."""
    first = rows[:2_000]
    points = embedding.unit_rows(first) if plane.unit else embedding.vectors[first]
    return facing(plane, (plane.project(points) ** 3).sum(axis=0))


def principal_plane(embedding: VectorTable, rows: Ints) -> Plane:
    """The usual map of these words: the first two components of their unit vectors."""
    plane, _ = component_plane(word_components(embedding, rows, True), (0, 1), True)
    return upright(plane, embedding, rows)


def analogy_plane(a: Floats, b: Floats, c: Floats, d: Floats, unit: bool) -> Plane:
    """The plane of the parallelogram nearest to `a` is to `b` as `c` is to `d`.

    The four's first two components often span the same, but may drop one of its sides.
    """
    sides = pair_plane(b - a + d - c, a - c + b - d)
    return Plane((a + b + c + d) / 4, sides.directions, unit)


def relation_plane(sources: Floats, targets: Floats, unit: bool) -> Plane:
    """x is the mean offset, and y the first component of what it leaves of the words."""
    along = unit_length((targets - sources).mean(axis=0).astype(np.float64))
    points = np.concatenate([sources, targets])
    rest = principal_components(points - np.outer(points @ along, along), 1)
    across = rest.directions[0] * (rest.variances[0] > 1e-12 * points.var(axis=0).sum())
    return Plane(points.mean(axis=0), np.stack([along, across]), unit)


def pair_plane(a: Floats, b: Floats) -> Plane:
    """The plane through the origin that holds both vectors, with `a` along x."""
    along = unit_length(a.astype(np.float64))
    rest = b - (b @ along) * along
    across = unit_length(rest) * (np.linalg.norm(rest) > 1e-7 * np.linalg.norm(b))
    return Plane(np.zeros_like(along), np.stack([along, across]), unit=False)
