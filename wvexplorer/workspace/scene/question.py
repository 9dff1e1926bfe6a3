"""The question that the selection or the trail asks, and the picture that is made for it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import top_rows, unit_length
from wvexplorer.model.projection.around import surround
from wvexplorer.model.projection.planes import analogy_plane
from wvexplorer.model.transformer import TABLE, at_layer
from wvexplorer.model.vectors.analogy import Solution, solve, solve_with_relation
from wvexplorer.model.vectors.expression import as_analogy
from wvexplorer.model.wording import clipped
from wvexplorer.spaces.steps.in_context import ByLayer
from wvexplorer.workspace.scene.layout import AxisTitle, Fit, Layout
from wvexplorer.workspace.scene.lookup import Lookup
from wvexplorer.workspace.scene.plane_layouts import (
    fit_to_pair,
    fit_to_terms,
    on_plane,
    with_both_axes,
)
from wvexplorer.workspace.scene.terms import Term
from wvexplorer.workspace.state.state import Asked, Pair

ANSWERS, ANSWERS_DRAWN = 8, 3
AROUND, _ITEMS_AROUND = 30, 12
_LONGEST_NAME = 40
_BEHIND = 300
"""So many further words show faintly beyond them."""


@dataclass(frozen=True)
class AnalogyAsked:
    """`example` is to be repeated from `start`; for the method "mean", the mean of `pairs` is."""

    example: Pair | None
    start: str
    method: str
    pairs: tuple[Pair, ...] = ()


def question_in(scene: Lookup) -> AnalogyAsked | None:
    if question := question_of_selection(scene):
        return question
    trail = scene.state.trail
    return question_of(scene, trail[-1]) if trail and trail[-1].kind == "analogy" else None


def question_of(scene: Lookup, asked: Asked) -> AnalogyAsked:
    if len(asked.terms) < 3:
        pairs = tuple(scene.drawable(scene.state.active_pairs))
        return AnalogyAsked(None, asked.terms[0], "mean", pairs)
    a, b, c = asked.terms[:3]
    return AnalogyAsked((a, b), c, scene.state.analogy_method.replace("mean", "3cosadd"))


def question_of_selection(scene: Lookup) -> AnalogyAsked | None:
    """One word with a selected (or the only) arrow, or arithmetic of the form b - a + c."""
    state, focus = scene.state, scene.focus
    if len(state.selection) != 1 or focus is None:
        return None
    method = state.analogy_method
    if focus.row is None:
        point = next(point for point in state.points if point.name == focus.name)
        words = as_analogy(point.text, scene.embedding) if point.kind == "expression" else None
        if not words:
            return None
        a, b, c = (term.name for term in scene.terms(words))
        return AnalogyAsked((a, b), c, method.replace("mean", "3cosadd"))
    if method == "mean" and (pairs := scene.drawable(state.active_pairs)):
        return AnalogyAsked(None, focus.name, method, tuple(pairs))
    arrows = state.selected_pairs or state.visible_pairs
    drawn = scene.drawable(arrows) if len(arrows) == 1 else []
    if not drawn or focus.row in (term.row for term in scene.terms(drawn[0])):
        return None
    return AnalogyAsked(drawn[0], focus.name, method.replace("mean", "3cosadd"))


def solution_to(scene: Lookup, question: AnalogyAsked) -> Solution | None:
    inputs = scene.embedding, question
    return scene.space.memo.get("solution", inputs, lambda: _answer(scene, question))


def _answer(scene: Lookup, question: AnalogyAsked) -> Solution | None:
    try:
        if question.example:
            a, b = question.example
            return solve(scene.embedding, a, b, question.start, ANSWERS, question.method)
        return solve_with_relation(scene.embedding, question.pairs, question.start, ANSWERS)
    except InputError:  # an unknown word or a zero vector, which the Words panel explains
        return None


def lay_out_question(scene: Lookup, asked: Asked) -> Layout | None:
    """None where the words that it needs are not at hand."""
    if asked.kind in ("word", "uses"):  # until the uses are there
        return _around(scene, scene.term(asked.terms[0]))
    if asked.kind in ("documents", "context"):  # the words, until those are there
        return None
    if asked.kind == "pair":
        fit = fit_to_pair(scene, asked.terms)
    elif asked.kind == "words":
        fit = fit_to_terms(scene, asked.terms, "chosen", (0, 1))
    else:
        fit = _fit_to_analogy(scene, asked)
    return on_plane(scene, fit) if fit else None


def lay_out_layer(scene: Lookup, by_layer: ByLayer) -> Layout:
    """All layers share one scale, so that the points are seen to part."""
    caption = f"PCA of these words' unit vectors {at_layer(by_layer.layer)}, on one scale for all"
    radius = max(1.5 * float(np.linalg.norm(by_layer.places, axis=2).max()), 0.1)
    fit = Fit(None, (), caption, tuple(scene.embedding.words), radius=radius)
    return Layout(fit, by_layer.places[by_layer.layer - TABLE].T.copy())


def _around(scene: Lookup, centre: Term | None) -> Layout | None:
    if centre is None or not centre.vector.any():
        return None
    embedding, cosines = scene.embedding, scene.leading_cosines(centre, AROUND + _BEHIND)
    rows = top_rows(cosines, AROUND + _BEHIND)
    rows = rows[rows != centre.row]
    near, behind = np.split(rows, [_ITEMS_AROUND if scene.space.holds_items else AROUND])
    if not len(near):
        return None
    unit = embedding.unit_rows(near)
    around = surround(unit_length(centre.vector), unit)
    coordinates = np.full((2, len(embedding)), np.nan, np.float32)
    coordinates[:, near] = around.place_neighbours(unit)
    coordinates[:, behind] = around.place(embedding.unit_rows(behind))
    if centre.row is not None:
        coordinates[:, centre.row] = 0

    def place(term: Term) -> Floats:
        return around.place(unit_length(term.vector)[None])[:, 0]

    radius = max(1 - float(cosines[near[-1]]), 0.01)
    name = clipped(centre.name, _LONGEST_NAME)
    caption = (
        f"{name} and its {len(near)} nearest, each at its true cosine distance from the "
        "centre, with similar words side by side"
    )
    focus = centre.name, *(embedding.words[row] for row in near.tolist())
    fit = Fit(None, (), caption, focus, radius=radius, rings=_rings(radius))
    return Layout(fit, coordinates, np.full(len(embedding), 0.2, np.float32), place)


def _rings(radius: float) -> tuple[float, ...]:
    steps = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
    step = next((step for step in steps if radius / step <= 5), steps[-1])
    return tuple(round(1 - n * step, 3) for n in range(1, math.floor(radius / step + 0.3) + 1))


def _fit_to_analogy(scene: Lookup, asked: Asked) -> Fit | None:
    question = question_of(scene, asked)
    solution = solution_to(scene, question)
    if not (solution and solution.answers):
        return None
    answers = [answer.word for answer in solution.answers[:ANSWERS_DRAWN]]
    unit = scene.state.unit
    sources, targets = scene.ends([question.example] if question.example else question.pairs)
    start, best = (term.drawn(unit) for term in scene.terms([question.start, answers[0]]))
    plane = analogy_plane(sources.mean(axis=0), targets.mean(axis=0), start, best, unit)
    if not plane.directions.any():
        return None
    own = [term.name for term in scene.terms([*asked.terms[:3], answers[0]])]
    given = "" if question.example else f"the mean of {scene.state.active_relation}, "
    caption = f"these very words ({given}{', '.join(dict.fromkeys(own))}), which flatters them"
    others = (term.name for term in scene.terms([*answers, *asked.terms[3:]]))
    titles = AxisTitle("Along the two arrows"), AxisTitle("From one pair to the other")
    fit = Fit(plane, titles, caption, tuple(dict.fromkeys([*own, *others])))
    return replace(fit, plane=with_both_axes(scene, plane))
