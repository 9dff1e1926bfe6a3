"""The way from the map of all words to the picture in view, and back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from wvexplorer.model.wording import listed
from wvexplorer.spaces.steps.in_context import InContext
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import OF_OTHER_ROWS, Asked, AskedKind, Axes, Colouring, State

_LONGEST = 50
_WORDS_NAMED = 3


@dataclass(frozen=True)
class Crumb:
    title: str
    go: Callable[[State], State]


def ask(state: State, kind: AskedKind, *terms: str) -> State:
    """Go on to a question's picture."""
    if state.trail and (state.trail[-1].kind, state.trail[-1].terms) == (kind, terms):
        return replace(state, camera=None)
    trail = *state.trail[-_LONGEST:], Asked(kind, terms, state.camera)
    return replace(state, trail=trail, camera=None)


def show_uses(state: State, word: str) -> State:
    """By way of the picture around the word, unless that or its uses are in view."""
    if not state.trail or state.trail[-1].terms != (word,):
        state = ask(state, "word", word)
    state = edits.clear_selection(ask(state, "uses", word))
    return replace(state, uses=replace(state.uses, groups=None), view="map", panel="words")


def show_documents(state: State, unit: str, column: str = "") -> State:
    """Coloured by `column`, unless by another one already."""
    state = edits.clear_selection(ask(back(state, 0), "documents", unit))
    is_chosen = state.colouring.by == "column" or not column
    colouring = state.colouring if is_chosen else Colouring("column", column)
    return replace(state, colouring=colouring, view="map", panel="words")


def show_in_context(state: State, context: InContext) -> State:
    """The first two are selected, which measures them."""
    state = ask(back(state, 0), "context", context.sentences[0].word)
    state = edits.select(state, context.names[:2])
    return replace(state, context=context, view="map", panel="words")


def back(state: State, kept: int | None = None) -> State:
    """Keep so many questions, or all but the last. At the start, the selection shows where the
    last one's words lie."""
    kept = len(state.trail) - 1 if kept is None else kept
    if not 0 <= kept < len(state.trail):
        return state
    left = replace(state, trail=state.trail[:kept], camera=state.trail[kept].camera_left)
    if not kept and (state.mapped_unit or state.is_in_context):
        return edits.clear_selection(left)
    if not kept:
        return edits.select(left, [state.uses_word] if state.uses_word else left.selection)
    asked = left.trail[-1]
    return edits.select(left, () if asked.kind in ("analogy", *OF_OTHER_ROWS) else asked.terms)


def crumbs(state: State, noun: str = "word") -> list[Crumb]:
    """Each with the edit that leads back to it."""
    found = [Crumb(f"All {noun}s", partial(_out_to, 0))]
    for depth, words in enumerate(state.isolated, 1):
        found.append(Crumb(listed(words, _WORDS_NAMED), partial(_out_to, depth)))
    if state.layout != "tsne" and state.axes.kind != "all":
        found.append(Crumb(_axes_title(state), partial(back, kept=0)))
    for kept, asked in enumerate(state.trail, 1):
        found.append(Crumb(_title(asked), partial(back, kept=kept)))
    return found


def _out_to(depth: int, state: State) -> State:
    state = back(state, 0)
    axes = state.axes if state.layout == "tsne" or state.axes.kind == "all" else Axes()
    return replace(state, isolated=state.isolated[:depth], axes=axes)


def _title(asked: Asked) -> str:
    terms = asked.terms
    if asked.kind == "word":
        return f"Around {terms[0]}"
    if asked.kind == "uses":
        return f"Uses of {terms[0]}"
    if asked.kind == "context":
        return f"{terms[0]} in context"
    if asked.kind == "documents":
        return {"file": "Documents", "row": "Documents", "category": "Categories"}.get(
            terms[0], f"{terms[0].capitalize()}s"
        )
    if asked.kind in ("pair", "words"):
        return listed(terms, _WORDS_NAMED)
    return "{} : {} :: {} : ?".format(*terms) if len(terms) > 2 else f"From {terms[0]}"


def _axes_title(state: State) -> str:
    if state.axes.kind in ("words", "pair"):
        return listed(state.axes.terms, _WORDS_NAMED)
    return {"arrows": "The arrows", "relation": "The relation"}.get(state.axes.kind, "Meanings")
