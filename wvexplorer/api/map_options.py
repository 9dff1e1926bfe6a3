"""From the arguments of `plot` to the state that shows them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any, get_args

from wvexplorer.analyses import Run
from wvexplorer.analyses.directions import words_named
from wvexplorer.analyses.relation import read_relation, usable_pairs
from wvexplorer.api.sources import interpret
from wvexplorer.formats.files.inputs import local_path
from wvexplorer.formats.lists.rows import read_text
from wvexplorer.formats.lists.words import parse_groups
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.projection.planes import COMPONENTS
from wvexplorer.model.vectors.spelling import look_up
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.scene.asking import ask_text
from wvexplorer.workspace.scene.filters import describe_filters, matching, passing
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits, trail
from wvexplorer.workspace.state.state import (
    Axes,
    Colouring,
    Filter,
    Group,
    LayoutName,
    Meaning,
    Relation,
    State,
    UsesSettings,
)

_COLOURINGS = {
    "none": Colouring("none"),
    "regions": Colouring("cluster"),
    "frequency": Colouring("frequency"),
    "similarity": Colouring("similarity"),
}
_AXES = "all, arrows, relation, or two of: a component such as pc3, LOW:HIGH words, a relation"


def set_up(
    run: Run,
    state: State,
    space: Space,
    words: Any,
    pairs: Any,
    about: Any,
    axes: Any,
    layout: Any,
    separation: Any,
    colour: Any,
    where: Any,
) -> State:
    """The state that shows what `plot`'s arguments ask for."""
    chosen = [] if words is None else _listed(words)
    if state.other_rows and (chosen or about or pairs is not None or axes is not None):
        raise InputError(
            "A map of uses or documents has no words, pairs, question or axes: leave those out."
        )
    if chosen or pairs is not None:
        state = _with_words(run, state, space, chosen, pairs)
    if axes is not None:
        state = _with_axes(run, state, space, axes)
    state = _with_layout(state, layout, separation)
    if chosen or axes is not None:  # they ask for all of these words, not the commonest
        state = replace(state, featured=None)
    if axes is not None and state.axes.kind != "all" and state.layout == "tsne":
        raise InputError("A tsne map has no axes: leave out either the axes or the layout.")
    if about:
        try:
            state = ask_text(Scene(state, space), str(about))
        except UnknownWordError as error:
            raise space.unknown(error.word) from None
    scene = Scene(state, space)
    if isinstance(scene.other_rows, str):
        raise InputError(scene.other_rows)
    drawn = scene.drawn
    for each in state.filters:  # or a saved one that no longer fits would hide nothing
        matching(drawn.space, each)
    if drawn.senses:
        run.note(*drawn.senses.found.uses.notes)
    if colour is not None:
        state = _with_colour(run, state, drawn.space, colour)
    if where is not None:
        for each in filters_for(drawn.space, where):  # a workspace's other filters still hold
            state = edits.set_filter(state, each)
    return state


def with_uses(state: State, word: Any, k: Any, vectors: Any) -> State:
    if word is None:
        if k is not None or vectors is not None:
            raise InputError("A number of groups and other vectors are for the uses of a word.")
        return state
    key = None if vectors is None else interpret(vectors, {})
    return replace(trail.show_uses(state, str(word)), uses=UsesSettings(k, key))


def _listed(words: Any) -> list[Any]:
    return list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [words]


def _with_words(run: Run, state: State, space: Space, words: list[str], pairs: Any) -> State:
    """Only these words and those of the arrows. A selection would bring neighbours along."""
    spelled = space.embedding.words
    state = replace(edits.clear_selection(state), camera=None, trail=())
    if pairs is not None:
        relation = _relation(run, space, pairs)
        state = edits.show_relation(state, relation.name, relation.pairs)
    if not words:
        return state
    listed: list[str] = []
    for each in map(str, words):
        is_list = each not in space.embedding and " " not in each
        listed += filter(None, each.split(",")) if is_list else [each]
    shown = _known(run, space, listed)
    if pairs is not None:
        shown += [word for pair in state.visible_pairs for word in pair]
    if len(shown) == 1:
        run.note(f"One word is one dot. For its neighbours, ask about {shown[0]} instead.")
    return edits.isolate(state, [spelled[space.row(word)] for word in shown])


def _known(run: Run, space: Space, words: Sequence[str]) -> list[str]:
    """Those that have a vector, of which there must be one. A note lists the others."""
    found = look_up(space.embedding, words)
    if not found.rows:
        raise space.unknown(words[0] if words else "")
    run.note_missing(found.missing)
    run.note_replaced(space.embedding, found.replaced)
    return list(found.rows)


def _relation(run: Run, space: Space, pairs: Any) -> Relation:
    name, listed = read_relation(run, pairs)
    return Relation(name, tuple(usable_pairs(run, space.embedding, name, listed)), visible=False)


def _with_axes(run: Run, state: State, space: Space, axes: Any) -> State:
    if isinstance(axes, str) and axes.lower() in ("all", "arrows", "relation"):
        if axes.lower() != "all" and not state.visible_pairs:
            raise InputError(f"The axes '{axes}' need arrows: give pairs too.")
        return edits.fit_axes(state, replace(Axes(), kind=axes.lower()))  # type: ignore[arg-type]
    if isinstance(axes, str) or not isinstance(axes, Sequence) or len(axes) != 2:
        raise InputError(f"The axes must be {_AXES}; not {axes!r}.")
    numbers = [int(m[1]) - 1 for each in axes if (m := re.fullmatch(r"(?i)pc(\d{1,3})", str(each)))]
    if numbers:
        most = min(COMPONENTS, space.embedding.dim)
        if len(set(numbers)) != 2 or not all(0 <= number < most for number in numbers):
            raise InputError(f"Choose two different components from pc1 to pc{most}.")
        fitted = state.axes if state.axes.are_components else Axes()
        return edits.fit_axes(state, replace(fitted, components=(numbers[0], numbers[1])))
    meanings = []
    for axis in axes:
        ends = axis.split(":") if isinstance(axis, str) else axis
        if isinstance(ends, Sequence) and len(ends) == 2 and all(isinstance(e, str) for e in ends):
            lists = ([e] if e in space.embedding else words_named(space.embedding, e) for e in ends)
            meaning = Meaning(*(", ".join(_known(run, space, words)) for words in lists))
        else:
            relation = _relation(run, space, axis)
            if not isinstance(axis, str | Path):
                relation = replace(relation, name=" → ".join(relation.pairs[0]) + ", …")
            if not state.relation(relation.name):
                state = replace(state, relations=(*state.relations, relation))
            meaning = Meaning(relation=relation.name)
        if Scene(state, space).end_means(meaning) is None:
            raise InputError(f"The axis {axis!r} has no direction here.")
        meanings.append(meaning)
    return edits.fit_axes(state, Axes("meaning", x=meanings[0], y=meanings[1]))


def _with_layout(state: State, layout: Any, separation: Any) -> State:
    if layout is not None:
        if layout not in get_args(LayoutName):
            raise InputError(f"The layout must be one of {', '.join(get_args(LayoutName))}.")
        state = edits.set_layout(state, layout)
    if separation is not None:
        if not (isinstance(separation, Real) and 1 <= float(separation) <= 4):
            raise InputError(f"The separation must be from 1 to 4, not {separation!r}.")
        state = replace(state, separation=float(separation), camera=None)
    return state


def _with_colour(run: Run, state: State, space: Space, colour: Any) -> State:
    if not isinstance(colour, Mapping):
        named = {name.lower(): Colouring("column", name) for name in space.metadata} | _COLOURINGS
        if colouring := named.get(str(colour).lower()):
            if colouring.by == "similarity" and not state.selection:
                raise InputError("To colour by similarity, say what the map is about.")
            if colouring.column and (remark := space.column(colouring.column).remark):
                run.note(remark)
            return replace(state, colouring=colouring)
        if not (path := local_path(colour)).is_file():
            raise InputError(
                f"'{colour}' is neither a file of groups nor one of {', '.join(named)}."
            )
        colour = parse_groups(read_text(path), path.name)
    groups = [Group(str(name), tuple(map(str, _listed(words)))) for name, words in colour.items()]
    missing = [word for each in groups for word in look_up(space.embedding, each.words).missing]
    run.note_missing(missing)
    return edits.set_groups(state, groups)


def filters_for(space: Space, where: Any) -> tuple[Filter, ...]:
    """Each condition is `COLUMN=VALUE`, `COLUMN=LOW..HIGH`, or text to find anywhere.

    Several values of one column are alternatives. There must be a row that meets them all.
    """
    if isinstance(where, Mapping):
        where = [f"{name}={each}" for name, given in where.items() for each in _listed(given)]
    names = {name.lower(): name for name in space.metadata}
    found: dict[str, Filter] = {}
    for condition in map(str, _listed(where)):
        name, is_of_column, value = condition.partition("=")
        if not is_of_column:
            found[""] = Filter(text=condition)
            continue
        name = name if name in space.metadata else names.get(name.strip().lower(), name)
        low, is_range, high = value.partition("..")
        if is_range and value not in space.column(name).distinct:
            found[name] = Filter(name, low=low, high=high)
        else:
            found[name] = Filter(name, values=(*found.get(name, Filter()).values, value))
    filters = tuple(found.values())
    for each in filters:
        matching(space, each)  # says what is wrong with it
    if (left := passing(space, filters)) is not None and not left.any():
        raise InputError(f"No {space.noun} is left by: {describe_filters(space, filters)}.")
    return filters
