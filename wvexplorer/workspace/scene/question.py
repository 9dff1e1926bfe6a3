"""The analogy that the selection asks, if it asks one."""

from dataclasses import dataclass

from wvexplorer.model.errors import InputError
from wvexplorer.model.vectors.analogy import Solution, solve, solve_with_relation
from wvexplorer.model.vectors.expression import as_analogy
from wvexplorer.workspace.scene.lookup import Lookup
from wvexplorer.workspace.state.state import Pair

ANSWERS = 8


@dataclass(frozen=True)
class Question:
    """`example` is to be repeated from `start`; for the method "mean", the mean of `pairs` is."""

    example: Pair | None
    start: str
    method: str
    pairs: tuple[Pair, ...] = ()


def question_in(scene: Lookup) -> Question | None:
    """One word with a selected (or the only) arrow, or arithmetic of the form b - a + c."""
    state, focus = scene.state, scene.focus
    if len(state.selection) != 1 or focus is None:
        return None
    method = state.analogy_method
    if focus.row is None:
        point = next(point for point in state.points if point.name == focus.name)
        words = as_analogy(point.text, scene.embedding) if point.kind == "expression" else None
        return words and Question(words[:2], words[2], method.replace("mean", "3cosadd"))
    if method == "mean" and (pairs := scene.drawable(state.active_pairs)):
        return Question(None, focus.name, method, tuple(pairs))
    arrows = state.selected_pairs or state.visible_pairs
    drawn = scene.drawable(arrows) if len(arrows) == 1 else []
    if not drawn or focus.row in (term.row for term in scene.terms(drawn[0])):
        return None
    return Question(drawn[0], focus.name, method.replace("mean", "3cosadd"))


def answer(scene: Lookup, question: Question) -> Solution | None:
    try:
        if question.example:
            a, b = question.example
            return solve(scene.embedding, a, b, question.start, ANSWERS, question.method)
        return solve_with_relation(scene.embedding, question.pairs, question.start, ANSWERS)
    except InputError:  # a zero vector, which the Words panel explains
        return None
