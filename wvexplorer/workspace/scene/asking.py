"""From what is typed or double-clicked to the state that shows its picture."""

import re
from dataclasses import replace

import numpy as np

from wvexplorer.model.change.split import slice_columns
from wvexplorer.model.errors import InputError
from wvexplorer.model.items import opening
from wvexplorer.model.text.stopwords import stop_words
from wvexplorer.model.text.units import DocumentUnit
from wvexplorer.model.vectors import expression
from wvexplorer.model.vectors.translation import Aligned
from wvexplorer.spaces.space import Space
from wvexplorer.spaces.steps.documents import usual_unit
from wvexplorer.workspace.scene.filters import matching, passing
from wvexplorer.workspace.scene.lookup import Lookup
from wvexplorer.workspace.scene.question import AnalogyAsked, question_of_selection
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.scene.terms import Term, point_term
from wvexplorer.workspace.state import edits, trail
from wvexplorer.workspace.state.state import Filter, Point, State

_SENTENCE_WORDS, _LONGEST_QUERY_NAME = 3, 60
_FEWEST_TOKENS = 80
_PRONOUNS = frozenset(("he", "she", "him", "her", "his", "hers", "i", "you", "we", "they"))
"""They are usual in a list of words, as in "he she king queen"."""
_OPERATOR = re.compile(r" [-+*/:] |::")
_TWO_WORDS = re.compile(r"(\S+) +(?:and|or|vs\.?|versus) +(\S+)", re.IGNORECASE)


def ask_text(scene: Scene, text: str, by_meaning: bool = False) -> State:
    """Raises InputError, or UnknownWordError, if `text` is no question about these words.

    With `by_meaning`, a sentence searches the documents.
    """
    embedding = scene.embedding
    documents, wanted = (
        scene.state.view == "map" and scene.state.mapped_unit and scene.other_rows,
        Filter(text=text),
    )
    two = None if scene.state.mapped_unit or scene.term(text) else _TWO_WORDS.fullmatch(text)
    if two and all(map(scene.term, two.groups())):
        return ask_about(scene, *two.groups())
    if by_meaning and _is_sentence(scene, text):
        return _search(scene.state if scene.state.mapped_unit else show_documents(scene), text)
    if isinstance(documents, Space) and matching(documents, wanted).any():
        return edits.set_filter(scene.state, wanted)
    if documents and not _is_arithmetic(text) and (" " in text or not scene.term(text)):
        return _search(scene.state, text)
    if found := _found_among_items(scene, text):
        return found
    if scene.term(text):
        return ask_about(scene, text)
    if spoken := expression.spoken_analogy(text):
        a, b, c, *expected = (term.name for term in _terms(scene, spoken))
        if isinstance(languages := scene.space.detail, Aligned):
            b = languages.as_partner(b, a)
            a = languages.as_partner(a, b)
        return _ask_arithmetic(scene, expression.analogy_text(a, b, c), *expected)
    if expression.is_expression(text, embedding):
        return _ask_arithmetic(scene, text)
    names = _listed_names(scene, text)
    if scene.space.holds_items and not any(map(scene.term, names)):
        raise InputError(f"No label or column contains “{text}”.")
    return ask_about(_with_pieces(scene, names), *names or [text])


def known_and_unknown(scene: Lookup, text: str) -> tuple[list[str], list[str]]:
    """The words of a list. Arithmetic has neither, since a part of it would mean nothing."""
    if _is_arithmetic(text) or expression.is_expression(text, scene.embedding):
        return [], []
    names = list(dict.fromkeys(_listed_names(scene, text)))
    return list(filter(scene.term, names)), [name for name in names if not scene.term(name)]


def _listed_names(scene: Lookup, text: str) -> list[str]:
    listed = [part.strip() for part in text.split(",")]
    return [word for part in listed for word in ([part] if scene.term(part) else part.split())]


def _is_arithmetic(text: str) -> bool:
    return bool(expression.spoken_analogy(text) or _OPERATOR.search(text))


def joining_words(space: Space) -> frozenset[str]:
    """Those that tell a sentence from a list of words."""
    # A tiny text is not worth searching, and its function words are there to be looked at.
    if space.tokens is None or len(space.tokens) < _FEWEST_TOKENS:
        return frozenset()
    return frozenset(stop_words(space.tokens.rules.language)) - _PRONOUNS


def _is_sentence(scene: Scene, text: str) -> bool:
    """Among words, that takes a function word and two others; a list of words has a picture."""
    words, tokens = text.lower().split(), scene.space.tokens
    if tokens is None or len(words) < _SENTENCE_WORDS or _is_arithmetic(text):
        return False
    if scene.state.mapped_unit:
        return True
    joining = joining_words(scene.space)
    plain = sum(word in joining for word in words)
    is_list = text.count(",") >= len(words) - 1
    return 0 < plain <= len(words) - 2 and scene.state.view == "map" and not is_list


def _search(state: State, text: str) -> State:
    text = " ".join(text.split())
    point = Point(f"“{opening(text, _LONGEST_QUERY_NAME)}”", "query", text)
    return replace(edits.add_point(edits.clear_selection(state), point), view="map")


def _with_pieces(scene: Lookup, names: list[str]) -> Lookup:
    """In a model's input table, any string has a vector."""
    if not scene.space.reading.is_token_table:
        return scene
    points = tuple(Point(name, "pieces", name) for name in names if not scene.term(name))
    kept = tuple(point for point in scene.state.points if point not in points)
    return Lookup(replace(scene.state, points=kept + points), scene.space)


def _found_among_items(scene: Lookup, text: str) -> State | None:
    """Text inside labels and columns filters the map, unless it is the name of just one row."""
    space, wanted = scene.space, Filter(text=text)
    if space.noun == "word" or (scene.term(text) and not scene.term(f"{text} #2")):
        return None
    state = edits.set_filter(edits.clear_selection(trail.back(scene.state, 0)), wanted)
    if not np.any(passing(space, state.filters)) and not matching(space, wanted).any():
        return None
    return replace(state, table_is_open=True, view="map")


def document_unit(scene: Scene) -> DocumentUnit | None:
    """What counts as one document; None if there is no text."""
    if scene.space.tokens is None:
        return None
    asked = scene.state.geometry.document_unit
    return usual_unit(scene.space) if asked == "auto" else asked


def show_documents(scene: Scene) -> State:
    """Their own map, coloured by the likeliest column."""
    tokens, unit = scene.space.tokens, document_unit(scene)
    if not (tokens and unit):
        raise InputError("There is no text behind these vectors, so there are no documents.")
    columns = [title for title in slice_columns(tokens) if title != "file"]
    return trail.show_documents(scene.state, unit, next(iter(columns), ""))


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
