"""From what is typed or double-clicked to the state that shows its picture."""

from dataclasses import replace

import numpy as np

from wvexplorer.model.errors import InputError
from wvexplorer.model.vectors import expression
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.scene.filters import matching, passing
from wvexplorer.workspace.scene.lookup import Lookup
from wvexplorer.workspace.scene.question import AnalogyAsked, question_of_selection
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.scene.terms import Term, point_term
from wvexplorer.workspace.state import edits, trail
from wvexplorer.workspace.state.state import Filter, Point, State


def ask_text(scene: Scene, text: str) -> State:
    """Raises InputError, or UnknownWordError, if `text` is no question about these words."""
    embedding = scene.embedding
    documents, wanted = (
        scene.state.view == "map" and scene.state.mapped_unit and scene.other_rows,
        Filter(text=text),
    )
    if isinstance(documents, Space) and matching(documents, wanted).any():
        return edits.set_filter(scene.state, wanted)
    if found := _found_among_items(scene, text):
        return found
    if scene.term(text):
        return ask_about(scene, text)
    if spoken := expression.spoken_analogy(text):
        a, b, c, *expected = (term.name for term in _terms(scene, spoken))
        return _ask_arithmetic(scene, expression.analogy_text(a, b, c), *expected)
    if expression.is_expression(text, embedding):
        return _ask_arithmetic(scene, text)
    listed = [part.strip() for part in text.split(",")]
    names = [word for part in listed for word in ([part] if scene.term(part) else part.split())]
    if scene.space.holds_items and not all(map(scene.term, names)):
        raise InputError(f"No label or column contains “{text}”.")
    return ask_about(scene, *names or [text])


def _found_among_items(scene: Lookup, text: str) -> State | None:
    """Text inside labels and columns filters the map, unless it is the name of just one row."""
    space, wanted = scene.space, Filter(text=text)
    if space.noun == "word" or (scene.term(text) and not scene.term(f"{text} #2")):
        return None
    state = edits.set_filter(edits.clear_selection(trail.back(scene.state, 0)), wanted)
    if not np.any(passing(space, state.filters)) and not matching(space, wanted).any():
        return None
    return replace(state, table_is_open=True, view="map")


def ask_about(scene: Lookup, *words: str) -> State:
    """One word is measured against those that were clicked, but replaces the last question."""
    state, names = scene.state, list(dict.fromkeys(term.name for term in _terms(scene, words)))
    if len(names) > 1:
        state = edits.select(state, names)
        if state.axes.kind == "meaning" and state.layout == "pca" and not state.trail:
            return replace(state, camera=None)  # where they fall on those axes is the question
        return trail.ask(state, "pair" if len(names) == 2 else "words", *names)
    is_walking = state.trail and state.view == "map" and state.panel != "explain"
    if state.selected_pairs or is_walking or _follows_one_word(state):
        return walk_to(scene, names[0])
    return _picture_of(scene, edits.add_to_selection(state, *names))


def _follows_one_word(state: State) -> bool:
    shown = state.comparing
    return state.view == "compare" and shown.page == "change" and shown.word_page != "pair"


def walk_to(scene: Lookup, name: str) -> State:
    """Select this term alone, and show its picture."""
    return _picture_of(scene, edits.select(scene.state, [name]))


def ask_analogy(state: State, question: AnalogyAsked, *expected: str) -> State:
    return trail.ask(state, "analogy", *(question.example or ()), question.start, *expected)


def _picture_of(scene: Lookup, state: State, *expected: str) -> State:
    if question := question_of_selection(Lookup(state, scene.space)):
        return ask_analogy(state, question, *expected)
    return trail.ask(state, "word", state.selection[-1])


def _ask_arithmetic(scene: Lookup, text: str, *expected: str) -> State:
    point = Point(" ".join(text.split()), "expression", text)
    if not point_term(point, scene.space, scene.embedding, scene.state.unit).vector.any():
        raise InputError(f"{point.name} comes to zero, which has no direction and no neighbours.")
    return _picture_of(scene, edits.add_point(edits.clear_selection(scene.state), point), *expected)


def _terms(scene: Lookup, words: tuple[str, ...]) -> list[Term]:
    if unknown := [word for word in words if not scene.term(word)]:
        scene.embedding[unknown[0]]  # raises the error that says why
    return scene.terms(words)
