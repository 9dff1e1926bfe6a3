"""Pure edits: each takes a state and returns the next."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_PAIRS
from wvexplorer.workspace.state.state import (
    Axes,
    Colouring,
    Filter,
    Group,
    LayoutName,
    Meaning,
    Pair,
    Point,
    Relation,
    State,
)
from wvexplorer.workspace.state.tab_settings import ScoreSettings

DRAWN_RELATION = "My arrows"
FIRST_FEATURED = 120
"""About as many words as can all be labelled in a window of 1280 x 720."""


def select(state: State, terms: Iterable[str]) -> State:
    """Select just these. The results of arithmetic last as long as they are in use."""
    selection = tuple(dict.fromkeys(terms))
    in_use = {*selection, *state.axes.terms, *(t for asked in state.trail for t in asked.terms)}
    points = tuple(p for p in state.points if p.kind != "expression" or p.name in in_use)
    return replace(state, selection=selection, points=points)


def add_to_selection(state: State, *terms: str) -> State:
    """The last of them becomes the word whose neighbours are shown."""
    added = set(terms)
    return select(state, [*(term for term in state.selection if term not in added), *terms])


def toggle(state: State, term: str) -> State:
    if term in state.selection:
        return select(state, (selected for selected in state.selection if selected != term))
    return add_to_selection(state, term)


def click_on(state: State, term: str, adding: bool = False) -> State:
    """Unless it is `adding`, a click starts afresh once there is an answer: two words are
    measured, or a selected arrow has been copied to one."""
    asks_analogy = len(state.selected_pairs) == 1 and not state.other_rows
    is_answered = asks_analogy or len(state.selection) > 1
    if is_answered and not adding and term not in state.selection:
        state = select(state, ())
    panel = "words" if state.panel == "relations" else state.panel  # which says nothing of a word
    return replace(toggle(state, term), panel=panel)


def clear_selection(state: State) -> State:
    return replace(select(state, ()), selected_pairs=())


def add_point(state: State, point: Point) -> State:
    others = tuple(other for other in state.points if other.name != point.name)
    return add_to_selection(replace(state, points=(*others, point)), point.name)


def remove_queries(state: State, *texts: str) -> State:
    gone = {each.name for each in state.points if each.kind == "query" and each.text in texts}
    kept = replace(state, points=tuple(each for each in state.points if each.name not in gone))
    return select(kept, (name for name in state.selection if name not in gone))


def put_relation(state: State, relation: Relation) -> State:
    """Replace the relation of this name, or add it, and make it the active one."""
    if len(relation.pairs) > MAX_PAIRS:
        raise InputError(f"A relation can hold {MAX_PAIRS:,} pairs, not {len(relation.pairs):,}.")
    relations = {known.name: known for known in state.relations} | {relation.name: relation}
    axes = state.axes
    if axes.kind in ("arrows", "relation"):
        axes = Axes(axes.kind, components=axes.components)
    return replace(
        state, relations=tuple(relations.values()), active_relation=relation.name, axes=axes
    )


def add_pairs(state: State, pairs: Iterable[Pair], name: str = "") -> State:
    """Add arrows to the named relation, or else to the active one; it is made if need be."""
    name = name or state.active_relation or DRAWN_RELATION
    taken = {relation.colour for relation in state.relations}
    relation = state.relation(name) or Relation(
        name, (), next(n for n in count() if n not in taken)
    )
    merged = tuple(dict.fromkeys((*relation.pairs, *pairs)))
    if merged and state.layout == "tsne":  # on which an arrow's direction means nothing
        state = replace(fit_axes(state, Axes("arrows")), trail=state.trail)
    return put_relation(state, replace(relation, pairs=merged, visible=True))


def draw_arrow(state: State, source: str, target: str, name: str = "") -> State:
    """The new arrow is selected, so that the next word chosen gets the same offset."""
    drawn = add_pairs(select(state, ()), [(source, target)], name)
    axes = held_axes(state if drawn.layout == state.layout else drawn)
    return replace(drawn, selected_pairs=((source, target),), axes=axes)


def held_axes(state: State) -> Axes:
    """The state's axes, no longer following its arrows, so that a click does not move the map."""
    if state.axes.kind not in ("arrows", "relation") or state.axes.terms:
        return state.axes
    ends = tuple(word for pair in state.fitted_pairs for word in pair)
    return replace(state.axes, terms=ends, x=Meaning(relation=state.active_relation))


def fit_axes(state: State, axes: Axes) -> State:
    """Show these axes, in place of any picture or layout that would hide them."""
    layout: LayoutName = "3d" if state.layout == "3d" and axes.are_components else "pca"
    return replace(set_layout(state, layout), axes=axes, trail=())


def set_layout(state: State, layout: LayoutName, words_that_fit: int = FIRST_FEATURED) -> State:
    axes = Axes() if layout == "3d" and not state.axes.are_components else state.axes
    trail = state.trail if state.uses_word or state.mapped_unit else ()  # those have every layout
    # A plane of all words is a blob, while t-SNE is at its best with many.
    if (layout == "tsne") != (state.layout == "tsne"):
        state = replace(state, featured=None if layout == "tsne" else words_that_fit)
    return replace(state, layout=layout, axes=axes, trail=trail, camera=None)


def feature(state: State, count: int | None) -> State:
    """Make the map for so many of the commonest words, or for all."""
    return replace(state, featured=count, commonest=None)


def show_relation(state: State, name: str, pairs: Iterable[Pair]) -> State:
    """Show this relation alone and fit the axes to it: the plane of all words would hide it."""
    hidden = tuple(replace(relation, visible=False) for relation in state.relations)
    shown = add_pairs(replace(clear_selection(state), relations=hidden), pairs, name)
    return fit_axes(replace(shown, isolated=()), Axes("arrows"))


def remove_pairs(state: State, pairs: Iterable[Pair]) -> State:
    gone = set(pairs)
    relations = tuple(
        replace(relation, pairs=tuple(pair for pair in relation.pairs if pair not in gone))
        if relation.visible or relation.name == state.active_relation
        else relation
        for relation in state.relations
    )
    selected = tuple(pair for pair in state.selected_pairs if pair not in gone)
    return replace(state, relations=relations, selected_pairs=selected)


def remove_relation(state: State, name: str) -> State:
    relations = tuple(relation for relation in state.relations if relation.name != name)
    fallback = relations[-1].name if relations else ""
    active = fallback if state.active_relation == name else state.active_relation
    return replace(state, relations=relations, active_relation=active, selected_pairs=())


def isolate(state: State, words: Iterable[str]) -> State:
    """Show only these words, with the axes fitted to them unless they are axes of meaning."""
    axes = state.axes if state.axes.kind == "meaning" else Axes()
    return replace(state, isolated=(*state.isolated, tuple(words)), axes=axes, trail=())


def show_region(name: str, words: Iterable[str], state: State) -> State:
    """Isolate its words, with those of its name first, since the trail calls them by those."""
    named = name.split(", ")
    ordered = sorted(words, key=lambda word: named.index(word) if word in named else len(named))
    return isolate(clear_selection(state), ordered)


def step_out(state: State) -> State:
    return replace(state, isolated=state.isolated[:-1], trail=())


def set_filter(state: State, wanted: Filter) -> State:
    """It replaces its column's filter. One that asks for nothing only removes that."""
    others = tuple(each for each in state.filters if each.column != wanted.column)
    return replace(state, filters=others if wanted == Filter(wanted.column) else (*others, wanted))


def pick_category(state: State, column: str, value: str, adding: bool = False) -> State:
    """Show only this category, or all again if it was the only one."""
    shown = next((each.values for each in state.filters if each.column == column), ())
    if adding:
        values = tuple(v for v in shown if v != value) if value in shown else (*shown, value)
    else:
        values = () if shown == (value,) else (value,)
    return set_filter(state, Filter(column, values=values))


def set_groups(state: State, groups: Iterable[Group]) -> State:
    """Use these groups, and colour by them."""
    chosen = tuple(groups)
    return replace(state, groups=chosen, colouring=Colouring("groups" if chosen else "cluster"))


def for_other_rows(state: State) -> State:
    """For a map of something other than the words: the same look, without what names words."""
    bare = replace(feature(state, None), trail=(), axes=Axes(), isolated=())
    if state.is_in_context:  # a few points, which have a layout of their own
        bare = replace(bare, layout="pca")
    queries = tuple(point for point in state.points if point.kind == "query")
    return replace(bare, points=queries, relations=(), selected_pairs=())


def for_new_source(state: State) -> State:
    """A clean map. Relations, groups and word lists are the user's work, so they come along."""
    return State(
        source=state.source,
        recipe=state.recipe,
        relations=tuple(replace(relation, visible=False) for relation in state.relations),
        groups=state.groups,
        bookmarks=state.bookmarks,
        featured=FIRST_FEATURED,
        unit=state.unit,
        separation=state.separation,
        scoring=ScoreSettings(lists=state.scoring.lists),
    )
