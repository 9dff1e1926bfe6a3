"""Figures about PCA and arrows: what a plane keeps, beside the full space."""

from functools import partial

import numpy as np

from wvexplorer.model.errors import InputError
from wvexplorer.model.projection.faithfulness import NEAREST
from wvexplorer.model.projection.planes import Plane
from wvexplorer.model.vectors import relation
from wvexplorer.workspace.lessons.figures.common import Figures, shown
from wvexplorer.workspace.reports.pca_steps import cloud_of
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Pair


def _plane(scene: Scene) -> Plane:
    if plane := scene.layout.fit.plane:
        return plane
    raise InputError("This map is not a plane.")


def _variance(scene: Scene) -> str:
    """Of the words that the axes were fitted to, or else of those on the map."""
    fit, plane, embedding, rows = (
        scene.layout.fit,
        _plane(scene),
        scene.embedding,
        scene.measured_rows,
    )
    directions = np.linalg.qr(plane.directions[plane.directions.any(axis=1)].T)[0]
    parts = [np.array([term.drawn(plane.unit) for term in scene.terms(fit.focus)])]
    take = embedding.unit_rows if plane.unit else embedding.vectors.__getitem__
    pieces = np.array_split(rows, len(rows) // 10_000 + 1)
    count, total, square, square_here = 0, np.zeros(embedding.dim), 0.0, 0.0
    for part in parts if fit.focus else map(take, pieces):
        points = part.astype(np.float64)
        count, total = count + len(points), total + points.sum(axis=0)
        square += (points**2).sum()
        square_here += ((points @ directions) ** 2).sum()
    whole = square - total @ total / count
    here = square_here - ((total @ directions) ** 2).sum() / count
    return shown(here / whole if whole > 1e-12 else None, ".0%")


def _neighbours_kept(scene: Scene) -> str:
    if scene.lacks_neighbour_map and scene.neighbours_kept() is None:
        return "…"  # the window is still making it
    share = Scene(scene.state, scene.space).neighbours_kept()  # one that waits for the figure
    nearest = min(NEAREST, len(scene.measured_rows) - 1)
    return shown(None if share is None else share * nearest, ".1f")


def _line_share(scene: Scene, angle: float | None) -> str:
    pca = cloud_of(scene).pca
    along, total = pca.variance_along(pca.best_angle if angle is None else angle), pca.covariance
    return shown(along / np.trace(total) if total.any() else None, ".0%")


def _pairs(scene: Scene) -> list[Pair]:
    if pairs := scene.drawable(scene.state.active_pairs):
        return pairs
    raise InputError("There are no arrows.")


def _consistency_here(scene: Scene) -> str:
    plane = _plane(scene)
    offsets = scene.offsets(_pairs(scene), plane.unit)
    return shown(relation.consistency(offsets @ plane.directions.T))


def _arrows_kept(scene: Scene) -> str:
    plane = _plane(scene)
    return shown(plane.shares_kept(scene.offsets(_pairs(scene), plane.unit)).mean(), ".0%")


def _analysed(name: str, pattern: str, scene: Scene) -> str:
    return shown(getattr(relation.analyse(scene.embedding, _pairs(scene)), name), pattern)


FIGURES: Figures = {
    "variance": _variance,
    "neighbours-kept": _neighbours_kept,
    "line-variance": lambda scene: _line_share(scene, scene.state.geometry.pca_angle),
    "peak-variance": lambda scene: _line_share(scene, None),
    "peak-angle": lambda scene: shown(cloud_of(scene).pca.best_angle, ".0f") + "°",
    "consistency": lambda s: shown(relation.consistency(s.offsets(_pairs(s), unit=True))),
    "consistency-here": _consistency_here,
    "arrows-kept": _arrows_kept,
    "pairing": partial(_analysed, "pairing", ".2f"),
    "accuracy": partial(_analysed, "accuracy", ".0%"),
}
