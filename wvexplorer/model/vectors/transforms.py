"""Changing a whole space: centring, dropping components, whitening and removing a direction."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import require_memory
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import blocks, single_threaded_blas, threaded_map
from wvexplorer.model.vector_table import NUMBERS_AT_ONCE, VectorTable
from wvexplorer.model.vectors.relation import Pair, locate

# A spread this far below the table's largest is what single precision leaves of none.
_ROUNDING = 1e-5


@dataclass(frozen=True, eq=False)
class AffineMap:
    """x -> (x - centre) @ matrix, fitted to `table`.

    Each method gives a map that goes one transform further. It is fitted from the table's mean
    and covariance, carried through the map so far, so no table is made until `vectors` is called.
    """

    table: VectorTable
    centre: Floats
    matrix: Floats
    removed: Floats | None
    """Orthonormal rows, while taking these out is all that `matrix` does. That is far quicker."""

    @classmethod
    def identity(cls, table: VectorTable) -> "AffineMap":
        if not table.usable.any():
            raise InputError("Every one of these vectors is zero or not a number.")
        needed = table.vectors.nbytes + 5 * 8 * table.dim**2
        require_memory(needed, "The transform", "use fewer words or dimensions")
        return cls(table, np.zeros(table.dim), np.eye(table.dim), np.empty((0, table.dim)))

    def centred(self, progress: Progress = silent) -> "AffineMap":
        # Centring comes first or changes nothing, since a linear map keeps a mean of zero.
        components = self.table.components(progress)
        if not components.total_variance:
            raise InputError("These vectors are all the same, so centring would leave nothing.")
        return replace(self, centre=components.mean)

    def without_top(self, count: int, progress: Progress = silent) -> "AffineMap":
        """Centred, less the projections on the leading components (Mu and Viswanath 2018)."""
        count = positive("The number of components", count)
        centred, (spreads, directions) = self.centred(progress), self._components()
        if count >= len(spreads):
            raise InputError(
                f"These vectors vary in {len(spreads):,} directions, so removing {count:,} "
                "would leave nothing."
            )
        if np.isclose(spreads, 1, rtol=0, atol=1e-8).all():
            raise InputError("After whitening all components are equal, so none is the top.")
        return centred._without(directions[:count])

    def whitened(self, progress: Progress = silent) -> "AffineMap":
        """Centred, with a variance of 1 in every direction that has any, and not turned (ZCA)."""
        centred, (spreads, directions) = self.centred(progress), self._components()
        matrix = self.matrix @ (directions.T / spreads) @ directions
        return replace(centred, matrix=matrix, removed=None)

    def without_direction(self, pairs: Iterable[Pair]) -> "AffineMap":
        if self.table.dim == 1:
            raise InputError("These vectors have one dimension: removing it would leave nothing.")
        return self._without(self.direction(pairs)[None])

    def direction(self, pairs: Iterable[Pair]) -> Floats:
        """The first component of the pairs' unit vectors, each less its pair's mean (Bolukbasi
        et al. 2016). It has length 1, and points to the pairs' second words."""
        found = locate(self.table, pairs)
        if not found.given:
            missing = f": there is none for {', '.join(found.missing[:5])}" if found.missing else ""
            raise InputError(f"A direction needs a pair of words that both have vectors{missing}.")
        first, second = (self.table.vectors[rows] for rows in (found.sources, found.targets))
        offsets = unit_length(self.apply(second)) - unit_length(self.apply(first))
        _, values, directions = np.linalg.svd(offsets, full_matrices=False)
        if values[0] < _ROUNDING:
            raise InputError("The words of these pairs do not differ, so they give no direction.")
        direction: Floats = directions[0]
        return direction if offsets.sum(axis=0) @ direction >= 0 else -direction

    def apply(self, points: Floats) -> Floats:
        """Take any point, or rows of points, from the table's space to the transformed one."""
        return (points - self.centre) @ self.matrix

    def vectors(self, progress: Progress = silent) -> Floats:
        """The whole table. A zero or broken vector stays as it is."""
        table, moved = self.table, np.empty_like(self.table.vectors)
        centre, matrix = self.centre.astype(np.float32), self.matrix.astype(np.float32)
        removed = None if self.removed is None else self.removed.astype(np.float32)

        def fill(part: slice) -> None:
            with np.errstate(all="ignore"):
                if removed is None:
                    np.matmul(table.vectors[part] - centre, matrix, out=moved[part])
                else:
                    rows = np.subtract(table.vectors[part], centre, out=moved[part])
                    rows -= (rows @ removed.T).dot(removed)

        parts = blocks(len(table), NUMBERS_AT_ONCE // table.dim)
        with single_threaded_blas:
            for done, _ in enumerate(threaded_map(fill, parts)):
                progress("Transforming", done / len(parts))
        moved[~table.usable] = table.vectors[~table.usable]
        return moved

    def _without(self, directions: Floats) -> "AffineMap":
        matrix = self.matrix - self.matrix @ directions.T @ directions
        removed = None if self.removed is None else np.vstack([self.removed, directions])
        return replace(self, matrix=matrix, removed=removed)

    def _components(self) -> tuple[Floats, Floats]:
        """The falling standard deviations and the directions of the vectors after this map."""
        own = self.table.components()
        spreads = np.sqrt(own.variances)
        real = spreads > _ROUNDING * spreads[0]
        root = spreads[real, None] * own.directions[real] @ self.matrix
        with single_threaded_blas:
            _, spreads, directions = np.linalg.svd(root, full_matrices=False)
        real = spreads > _ROUNDING * spreads[0]
        return spreads[real], directions[real]
