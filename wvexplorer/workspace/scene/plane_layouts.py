"""Fitting the map's plane to what the axes ask for, and saying what was done."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.linalg.measures import measure, unit_length
from wvexplorer.model.linalg.pca import Components, principal_components
from wvexplorer.model.linalg.procrustes import procrustes
from wvexplorer.model.projection.planes import (
    COMPONENTS,
    Plane,
    component_plane,
    facing,
    pair_plane,
    relation_plane,
    upright,
    word_components,
)
from wvexplorer.workspace.scene.layout import AxisTitle, Fit, Layout
from wvexplorer.workspace.scene.lookup import Lookup
from wvexplorer.workspace.state.state import Meaning, Pair

_ANCHOR_WORDS = 2_000
_MOST_IN_FOCUS = 400


def lay_out_plane(scene: Lookup) -> Layout:
    """With three axes for the layout `3d`. A neighbour map starts from the plane of all words."""
    asked = None if scene.state.layout == "tsne" else _fit_asked_for(scene)
    return on_plane(scene, asked or _fit_to_shown_words(scene))


def on_plane(scene: Lookup, fit: Fit) -> Layout:
    plane, presence = fit.plane, None
    featured = scene.featured if fit.is_of_all_words else None
    assert plane
    fitted = np.array([term.drawn(plane.unit) for term in scene.terms(fit.focus)])
    if len(fitted):
        coordinates, presence = plane.project_fading(scene.embedding, fitted)
    else:
        coordinates = plane.project_words(scene.embedding)
    if featured is not None:
        fitted = _drawn_rows(scene, featured)
    if scene.shown is not None:
        coordinates[:, ~scene.shown] = np.nan
    if len(coordinates) == 3:
        held = plane.project(fitted).T if len(fitted) else coordinates
        fit = replace(fit, radius=float(np.nanmax(np.linalg.norm(held, axis=0))) or 1)
    return Layout(fit, coordinates, presence, featured=featured)


def held_still(scene: Lookup, layout: Layout, earlier: Layout) -> Layout:
    """The `layout` turned in its plane to lie closest to `earlier`, of the same words."""
    on_both = np.isfinite(layout.coordinates[0]) & np.isfinite(earlier.coordinates[0])
    in_focus = [term.row for term in scene.terms(layout.fit.focus) if term.row is not None]
    usual = np.flatnonzero(on_both) if layout.featured is None else layout.featured
    anchors = [row for row in in_focus or usual[:_ANCHOR_WORDS] if on_both[row]]
    if not len(anchors):
        return layout
    assert layout.fit.plane
    turn = procrustes(layout.coordinates.T[anchors], earlier.coordinates.T[anchors]).rotation
    stages = "epochs" if scene.space.epochs else "layers"
    titles = (AxisTitle(f"The plane of widest spread, kept steady between {stages}"), AxisTitle(""))
    fit = replace(layout.fit, plane=layout.fit.plane.turned(turn), titles=titles)
    return replace(layout, fit=fit, coordinates=(turn.T @ layout.coordinates).astype(np.float32))


def _fit_asked_for(scene: Lookup) -> Fit | None:
    """None where the words that the axes need are not at hand."""
    state, axes = scene.state, scene.state.axes
    if axes.kind == "words":
        return fit_to_terms(scene, axes.terms, "chosen", _chosen_components(scene))
    if axes.kind == "arrows":
        pairs = scene.drawable(state.fitted_pairs)
        words = [word for pair in pairs for word in pair]
        fit = fit_to_terms(scene, words, "arrow", _chosen_components(scene))
        if fit and fit.plane:
            lead = scene.offsets(pairs).mean(axis=0) @ fit.plane.directions.T
            return replace(fit, plane=facing(fit.plane, lead))
    if axes.kind == "relation":
        name = axes.x.relation or state.active_relation
        return _fit_to_relation(scene, name, scene.drawable(state.fitted_pairs))
    if axes.kind == "meaning":
        return _fit_to_meanings(scene, axes.x, axes.y)
    return fit_to_pair(scene, axes.terms) if axes.kind == "pair" else None


def _fit_to_shown_words(scene: Lookup) -> Fit:
    embedding, state = scene.embedding, scene.state
    rows = scene.mapped_rows
    components = scene.space.memo.get(
        "components",
        (scene.mapped_inputs, state.unit),
        lambda: word_components(embedding, rows, state.unit),
    )
    plane, titles = _on_components(scene, components, _chosen_components(scene))
    plane = upright(plane, embedding, rows)
    return Fit(plane, titles, mapped_words(scene), is_of_all_words=True)


def mapped_words(scene: Lookup) -> str:
    """Says which they are, as in "the 120 commonest words"."""
    space, count, total = scene.space, len(scene.mapped_rows), len(scene.embedding)
    if scene.featured is not None:
        which = f"the {space.the_first(count)}"
    elif scene.shown is None and count < total:
        return f"{count:,} of the {total:,} {space.noun}s (the rest have no usable vector)"
    elif scene.shown is None:
        which = f"all {count:,}"
    elif scene.state.isolated:
        which = f"the {count:,} isolated"
    elif scene.embedding.ranking.is_row_order:
        which = f"the {space.the_first(count)}"
    else:
        which = f"the first {count:,}"
    return f"{which} {space.noun}s"


def _drawn_rows(scene: Lookup, rows: Ints) -> Floats:
    return scene.embedding.unit_rows(rows) if scene.state.unit else scene.embedding.vectors[rows]


def fit_to_terms(
    scene: Lookup, names: Sequence[str], adjective: str, chosen: tuple[int, ...]
) -> Fit | None:
    if len(set(names)) > _MOST_IN_FOCUS:
        return _fit_to_many_words(scene, names, adjective, chosen)
    terms = {term.name: term for term in scene.terms(names) if term.vector.any()}
    if len(terms) < 2:
        return None
    points = np.array([term.drawn(scene.state.unit) for term in terms.values()])
    plane, titles = _on_components(scene, principal_components(points, COMPONENTS), chosen)
    plane = with_both_axes(scene, plane)
    return Fit(
        plane, titles, f"the {len(terms):,} {adjective} {_called(scene, terms)}", tuple(terms)
    )


def _called(scene: Lookup, names: Iterable[str]) -> str:
    kinds = {point.name: point.kind.replace("expression", "sum") for point in scene.state.points}
    nouns = dict.fromkeys(kinds.get(name, scene.space.noun) for name in names)
    return " and ".join(f"{noun}s" for noun in nouns)


def _fit_to_many_words(
    scene: Lookup, words: Sequence[str], adjective: str, chosen: tuple[int, ...]
) -> Fit | None:
    """For hundreds of words, of which the four outermost are enough to keep all in view."""
    embedding = scene.embedding
    rows = np.unique([row for row in map(embedding.lexicon.find, words) if row is not None])
    if len(rows) < 2 or len(rows := rows[embedding.usable[rows]]) < 2:
        return None
    plane, titles = _on_components(
        scene, word_components(embedding, rows, scene.state.unit), chosen
    )
    spots = plane.project_words(embedding)[:, rows]
    outermost = rows[np.append(spots.argmin(axis=1), spots.argmax(axis=1))]
    focus = tuple(embedding.words[row] for row in outermost)
    return Fit(plane, titles, f"the {len(rows):,} {adjective} {scene.space.noun}s", focus)


def with_both_axes(scene: Lookup, plane: Plane) -> Plane:
    """Two words span only a line, which would pile all others on it: let those choose y."""
    along, across, *third = plane.directions
    if across.any() or not along.any():
        return plane
    others = _drawn_rows(scene, scene.embedding.commonest(500))
    rest = principal_components(others - np.outer(others @ along, along), 1)
    across = rest.directions[0] * (abs(rest.directions[0] @ along) < 1e-4)
    return replace(plane, directions=np.stack([along, across, *third]))


def _chosen_components(scene: Lookup) -> tuple[int, ...]:
    chosen = scene.state.axes.components
    return (*chosen, min({0, 1, 2} - {*chosen})) if scene.state.layout == "3d" else chosen


def _on_components(
    scene: Lookup, components: Components, chosen: tuple[int, ...]
) -> tuple[Plane, tuple[AxisTitle, ...]]:
    plane, shares = component_plane(components, chosen, scene.state.unit)
    of_what = " of the variance" if len(chosen) == 2 else ""
    return plane, tuple(
        AxisTitle(f"PC{number + 1} · {share:.1%}{of_what}")
        for number, share in zip(chosen, shares, strict=True)
    )


def _fit_to_relation(scene: Lookup, name: str, pairs: Sequence[Pair]) -> Fit | None:
    if not pairs:
        return None
    sources, targets = scene.ends(pairs)
    plane = with_both_axes(scene, relation_plane(sources, targets, scene.state.unit))
    titles = AxisTitle(f"Mean offset of {name}"), AxisTitle("First component of the rest")
    ends = scene.terms(word for pair in pairs[: _MOST_IN_FOCUS // 2] for word in pair)
    words = tuple(dict.fromkeys(term.name for term in ends))
    return Fit(plane, titles, f"the relation {name}", words) if plane.directions.any() else None


def _fit_to_meanings(scene: Lookup, *meanings: Meaning) -> Fit | None:
    directions, titles, centres = [], [], []
    landmarks: tuple[str, ...] = ()
    for meaning in meanings:
        means, words = scene.end_means(meaning), scene.end_words(meaning)
        if means is None:
            return None
        directions.append(unit_length(means[1] - means[0]))
        centres.append((means[0] + means[1]) / 2)
        landmarks += (words[0][0], words[1][0])
        low, high = (", ".join(end[:2]) for end in words)
        titles.append(AxisTitle(meaning.relation or f"{high} − {low}", low, high))
    angle = measure(*directions).angle
    if angle is None:
        return None
    # Zero on each axis lies half way between its two ends.
    middles = [direction @ centre for direction, centre in zip(directions, centres, strict=True)]
    origin = np.linalg.pinv(np.array(directions), rcond=1e-6) @ middles
    plane = Plane(origin, np.array(directions), scene.state.unit)
    caption = f"two meanings that are {angle:.0f}° apart in the full space"
    return Fit(plane, (titles[0], titles[1]), caption, landmarks=landmarks)


def fit_to_pair(scene: Lookup, names: Sequence[str]) -> Fit | None:
    terms = [term for term in scene.terms(names) if term.vector.any()]
    if len(terms) != 2:
        return None
    a, b = terms
    titles = AxisTitle(f"Along {a.name}"), AxisTitle(f"At a right angle to {a.name}")
    caption = f"the plane of {a.name} and {b.name}, where their angle and distance are true"
    return Fit(pair_plane(a.vector, b.vector), titles, caption, (a.name, b.name), True)


def seen_from(solid: Layout, turn: tuple[float, float]) -> Layout:
    """`solid` has three axes. It is turned about the second, then tilted, by these degrees."""
    fit = solid.fit
    assert fit.plane
    (cos, tilt_cos), (sin, tilt_sin) = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    about = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
    tilt = np.array([[1, 0, 0], [0, tilt_cos, -tilt_sin], [0, tilt_sin, tilt_cos]])
    rotation = (tilt @ about).astype(np.float32)
    turned = rotation @ solid.coordinates
    nearness = np.clip(0.65 + turned[2] / np.float32(fit.radius), 0, 1)
    across, up = (fit.radius * 0.85 * rotation[:2]).tolist()
    spokes = tuple(
        (title.text, across[axis], up[axis])
        for axis, title in enumerate(fit.titles)
        if fit.plane.directions[axis].any()
    )
    flat = replace(fit, plane=fit.plane.turned(rotation[:2].T), titles=(), spokes=spokes)
    presence = nearness if solid.presence is None else nearness * solid.presence
    return Layout(flat, turned[:2], presence, featured=solid.featured)
