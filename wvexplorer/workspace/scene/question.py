"""The analogy that the selection or the trail asks, if either does."""

from dataclasses import dataclass

from wvexplorer.model.errors import InputError
from wvexplorer.model.vectors.analogy import Solution, solve, solve_with_relation
from wvexplorer.model.vectors.expression import as_analogy
from wvexplorer.workspace.scene.lookup import Lookup
from wvexplorer.workspace.state.state import Asked, Pair

ANSWERS, ANSWERS_DRAWN = 8, 3


@dataclass(frozen=True)
class Question:
    """`example` is to be repeated from `start`; for the method "mean", the mean of `pairs` is."""

    example: Pair | None
    start: str
    method: str
    pairs: tuple[Pair, ...] = ()


def question_in(scene: Lookup) -> Question | None:
    if question := question_of_selection(scene):
        return question
    trail = scene.state.trail
    return question_of(scene, trail[-1]) if trail and trail[-1].kind == "analogy" else None


def question_of(scene: Lookup, asked: Asked) -> Question:
    if len(asked.terms) < 3:
        pairs = tuple(scene.drawable(scene.state.active_pairs))
        return Question(None, asked.terms[0], "mean", pairs)
    a, b, c = asked.terms[:3]
    return Question((a, b), c, scene.state.analogy_method.replace("mean", "3cosadd"))


def question_of_selection(scene: Lookup) -> Question | None:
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
        return Question((a, b), c, method.replace("mean", "3cosadd"))
    if method == "mean" and (pairs := scene.drawable(state.active_pairs)):
        return Question(None, focus.name, method, tuple(pairs))
    arrows = state.selected_pairs or state.visible_pairs
    drawn = scene.drawable(arrows) if len(arrows) == 1 else []
    if not drawn or focus.row in (term.row for term in scene.terms(drawn[0])):
        return None
    return Question(drawn[0], focus.name, method.replace("mean", "3cosadd"))


def solution_to(scene: Lookup, question: Question) -> Solution | None:
    inputs = scene.embedding, question
    return scene.space.memo.get("solution", inputs, lambda: _answer(scene, question))


def _answer(scene: Lookup, question: Question) -> Solution | None:
    try:
        if question.example:
            a, b = question.example
            return solve(scene.embedding, a, b, question.start, ANSWERS, question.method)
        return solve_with_relation(scene.embedding, question.pairs, question.start, ANSWERS)
    except InputError:  # an unknown word or a zero vector, which the Words panel explains
        return None
