"""What the Compare view shows: the other embedding's map, and the table of figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np

from wvexplorer.analyses.evaluate import read_test, shipped_test
from wvexplorer.model.analysis import comparison
from wvexplorer.model.analysis.shared import Shared, align
from wvexplorer.model.linalg.procrustes import align_layout
from wvexplorer.model.progress import Progress
from wvexplorer.model.recipe import METHODS
from wvexplorer.model.vectors.relation import Pair
from wvexplorer.spaces.key import Key
from wvexplorer.workspace.scene.caption import describe_plane
from wvexplorer.workspace.scene.layout import AxisTitle, Layout
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.tab_settings import with_method

SCORED_WORDS = 30_000
MEASURED_WORDS = 4
"""Distances are given between this many of the words selected last."""
_ANCHOR_WORDS = 2_000


def method_keys(key: Key) -> list[Key]:
    return [key._replace(recipe=with_method(key.recipe, method)) for method in METHODS]


@dataclass(frozen=True, eq=False)
class AlignedMap:
    layout: Layout
    fitted: Layout
    """The same before it was moved."""
    caption: str
    planes: tuple[str, str]
    """What each map was fitted to, and what it hides."""


def lay_beside(first: Scene, other: Scene, shared: Shared) -> AlignedMap:
    left, right = (describe_plane(each, "; ") + "." for each in (first, other))
    layout, caption = _laid_on(first, other, shared)
    return AlignedMap(layout, other.fitted_layout, caption, (left, right))


def _laid_on(first: Scene, other: Scene, shared: Shared) -> tuple[Layout, str]:
    """The other scene's own plane, moved to lie on the first's by their shared words."""
    own, count = other.layout, len(shared.words)
    whole = other.space.memo.get("mismatch", shared, lambda: align(shared).mismatch)
    in_full = "" if whole is None else f" Mismatch in all dimensions: {whole:.0%}."
    rows = shared.rows
    focus = [term.row for term in first.terms(first.layout.fit.focus) if term.row is not None]
    featured = first.layout.featured  # the other words are then only a backdrop
    in_focus = np.isin(rows[0], focus if focus or featured is None else featured)
    target, points = first.layout.coordinates[:, rows[0]].T, own.coordinates[:, rows[1]].T
    placed = np.isfinite(target[:, 0]) & np.isfinite(points[:, 0])
    if (placed & in_focus).sum() > 2:
        placed &= in_focus
    anchors = np.flatnonzero(placed)[:_ANCHOR_WORDS]
    start = f"{count:,} shared words."
    # Turning axes that have a meaning would make their titles false.
    if not (first.state.is_on_free_plane or first.wants_neighbour_map) or len(anchors) < 2:
        return own, f"{start} Neither map is turned.{in_full}"
    moved = align_layout(points[anchors], target[anchors])
    if own.fit.plane:
        plane = own.fit.plane.turned(moved.scale * moved.rotation)
        origin = plane.origin - np.linalg.pinv(plane.directions, rcond=1e-6) @ moved.shift
        titles = AxisTitle("Turned and scaled to match"), AxisTitle("")
        own = replace(own, fit=replace(own.fit, plane=replace(plane, origin=origin), titles=titles))
    elif place := own.place:
        own = replace(own, place=lambda term: moved.apply(place(term)[None])[0])
    here = "" if moved.mismatch is None else f" Mismatch here: {moved.mismatch:.0%}."
    return (
        replace(own, coordinates=np.ascontiguousarray(moved.apply(own.coordinates.T).T)),
        f"{start} The right map is turned and scaled to match the left on {len(anchors):,} of them."
        f"{here}{in_full}",
    )


def measured_pairs(scene: Scene) -> list[Pair]:
    words = [term.name for term in scene.selected if term.row is not None]
    return list(combinations(words[-MEASURED_WORDS:], 2))


def scores(
    shared: Shared, files: Sequence[str], match_case: bool, progress: Progress
) -> list[comparison.ComparedFigure]:
    """The table's rows for the ready-made relations' analogies, and for the user's files."""
    analogies, similarity = {"Ready-made relations": shipped_test().sections}, {}
    for path in files:
        test = read_test(path)
        if test.sections:
            analogies[Path(path).name] = test.sections
        else:
            similarity[Path(path).name] = test.ratings
    return comparison.score_rows(shared, analogies, similarity, SCORED_WORDS, progress, match_case)
