"""What the Compare view shows: the other embedding's map, and the table of figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np

from wvexplorer.formats.pairs import shipped_relations
from wvexplorer.formats.questions import question_kind, read_analogies, read_similarity
from wvexplorer.model import comparison
from wvexplorer.model.alignment import align_layout
from wvexplorer.model.comparison import Row, Shared
from wvexplorer.model.evaluation import questions_from_pairs
from wvexplorer.model.progress import Progress
from wvexplorer.model.recipe import Method, Recipe, chosen_settings
from wvexplorer.model.relation import consistency
from wvexplorer.workspace.layout import AxisTitle, Layout
from wvexplorer.workspace.material import Material
from wvexplorer.workspace.scene import Scene
from wvexplorer.workspace.shelf import Key

METHODS: dict[Method, str] = {
    "svd": "SVD",
    "skipgram": "Skip-gram",
    "cbow": "CBOW",
    "glove": "GloVe",
}
SCORED_WORDS = 30_000
MEASURED_WORDS = 4
"""Distances are given between this many of the words selected last."""
_ANCHOR_WORDS = 2_000


def with_method(recipe: Recipe, method: Method) -> Recipe:
    """The same recipe for another method, which gets its own epochs and learning rate."""
    if method == recipe.method:
        return recipe
    return replace(recipe, method=method, context="word", learning_rate=None, epochs=None)


def method_keys(key: Key) -> list[Key]:
    return [(key[0], with_method(key[1], method)) for method in METHODS]


def names(materials: Sequence[Material]) -> list[str]:
    """Short names that say only what tells these apart."""
    one_source = len({material.source for material in materials}) == 1
    settings = [chosen_settings(material.recipe) for material in materials]
    made = []
    for material, own in zip(materials, settings, strict=True):
        parts = [] if one_source else [material.source.title]
        same_method = [m for m in materials if m.recipe.method == material.recipe.method]
        if material.reading.is_corpus and (one_source or len(same_method) < len(materials)):
            parts.append(METHODS[material.recipe.method])
        if one_source and len(same_method) > 1:
            differing = (n for n in own if any(each.get(n) != own[n] for each in settings))
            parts += [f"{name} {own[name]}" for name in differing]
        if material.unfinished:
            parts.append("unfinished")
        made.append(", ".join(parts) or material.source.title)
    return made


@dataclass(frozen=True, eq=False)
class Beside:
    layout: Layout
    caption: str


def lay_beside(first: Scene, other: Scene, shared: Shared) -> Beside:
    """The other scene's own plane, moved to lie on the first's by their shared words."""
    own, count = other.layout, len(shared.words)
    whole = comparison.align(shared).mismatch
    in_full = "" if whole is None else f" Mismatch in all dimensions: {whole:.0%}."
    rows = shared.rows
    focus = [term.row for term in first.terms(first.layout.fit.focus)]
    in_focus = np.isin(rows[0], [row for row in focus if row is not None])
    target, points = first.layout.coordinates[:, rows[0]].T, own.coordinates[:, rows[1]].T
    placed = np.isfinite(target[:, 0]) & np.isfinite(points[:, 0])
    if (placed & in_focus).sum() > 2:
        placed &= in_focus
    anchors = np.flatnonzero(placed)[:_ANCHOR_WORDS]
    start = f"{count:,} shared words. Each map is fitted to its own vectors"
    # Turning axes that have a meaning would make their titles false.
    if first.state.axes.kind not in ("all", "words", "arrows") or len(anchors) < 2:
        return Beside(own, f"{start}, and neither is turned.{in_full}")
    moved = align_layout(points[anchors], target[anchors])
    plane = own.fit.plane.turned(moved.scale * moved.rotation)
    origin = plane.origin - np.linalg.pinv(plane.directions, rcond=1e-6) @ moved.shift
    titles = AxisTitle("Turned and scaled to match"), AxisTitle("")
    fit = replace(own.fit, plane=replace(plane, origin=origin), titles=titles)
    here = "" if moved.mismatch is None else f" Mismatch here: {moved.mismatch:.0%}."
    return Beside(
        Layout(fit, np.ascontiguousarray(moved.apply(own.coordinates.T).T)),
        f"{start}; the right one is turned, mirrored and scaled onto the left by "
        f"{len(anchors):,} of them (Procrustes).{here}{in_full}",
    )


def build_seconds(material: Material) -> float | None:
    """Without tokenising, which all methods share."""
    timed = material.build.seconds if material.build else {}
    return sum(time for stage, time in timed.items() if stage != "tokens") if timed else None


def figures(
    shared: Shared, scene: Scene, seconds: Sequence[float | None], progress: Progress
) -> list[Row]:
    """The table's quick rows: for the builds, the selection and the visible relations."""
    words = [term.name for term in scene.selected if term.row is not None][-MEASURED_WORDS:]
    relations = {r.name: r.pairs for r in scene.state.relations if r.visible and r.pairs}
    pairs = list(combinations(words, 2))
    return comparison.table(
        shared, pairs=pairs, relations=relations, seconds=seconds, progress=progress
    )


def scores(shared: Shared, files: Sequence[str], progress: Progress) -> list[Row]:
    """The table's slow rows: analogies from the shipped relations, and the user's files."""
    shipped = {name: questions_from_pairs(pairs) for name, pairs in shipped_relations().items()}
    analogies, similarity = {"Shipped relations": shipped}, {}
    for path in map(Path, files):
        if question_kind(path) == "analogies":
            analogies[path.name] = read_analogies(path)
        else:
            similarity[path.name] = read_similarity(path)
    rows = comparison.table(
        shared, analogies=analogies, similarity=similarity, top=SCORED_WORDS, progress=progress
    )
    return [row for row in rows if row.group in ("analogies", "similarity")]


def consistency_by_epoch(scene: Scene) -> dict[int, float]:
    """Of the active relation's arrows, in all dimensions, for each snapshot that defines it."""
    final = scene.material.embedding
    pairs = scene.drawable(scene.state.active_pairs)
    rows = [final.index(word) for pair in pairs for word in pair]
    found = {}
    for epoch in scene.material.epochs if len(pairs) > 1 else ():
        ends = epoch.vectors[rows]
        ends = ends / np.maximum(np.linalg.norm(ends, axis=1, keepdims=True), 1e-30)
        if (value := consistency(ends[1::2] - ends[0::2])) is not None:
            found[epoch.number] = value
    return found
