"""Pure edits of relations. Words are stored as the embedding spells them, so that the map and
the figures mean the same `Turkey`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from wvexplorer.formats.lists.pairs import shipped_relations
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import measure
from wvexplorer.model.linalg.pca import principal_components
from wvexplorer.model.projection.planes import component_plane, relation_plane
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import locate, respell
from wvexplorer.model.wording import listed
from wvexplorer.workspace.state import edits, trail
from wvexplorer.workspace.state.state import Axes, Pair, Relation, State

READABLE_PAIRS = 12
_FITTING_COSINE = 0.35
_SAMPLE = 40
_MISSING_NAMED = 40


def missing_note(words: list[str], most: int = _MISSING_NAMED) -> str:
    return f"No vector for: {listed(words, most)}." if words else ""


def change(state: State, name: str, /, **fields: Any) -> State:
    relations = (replace(each, **fields) if each.name == name else each for each in state.relations)
    return replace(state, relations=tuple(relations))


def add(state: State, embedding: Embedding, name: str, pairs: Sequence[Pair]) -> State:
    """Pairs that came along from another source are respelled too, so none is there twice."""
    state, name = _as_own(state, name, pairs)
    if known := state.relation(name):
        state = change(state, name, pairs=tuple(respell(embedding, known.pairs)))
    return edits.add_pairs(state, respell(embedding, pairs), name)


def add_arrow(state: State, embedding: Embedding, pair: Pair, by_hand: bool = False) -> State:
    """It joins the relation that it fits best, or a new one. By hand, the user's own comes first,
    since arrows are also drawn to find out whether they fit."""
    active = state.relation(state.active_relation)
    if active and not _is_ready_made(active) and (by_hand or not active.pairs):
        return edits.draw_arrow(state, *pair, active.name)
    shown = (relation for relation in state.relations if relation.visible)
    fits = {relation.name: _fit(embedding, relation, pair) for relation in shown}
    name = max(fits, key=fits.__getitem__, default="")
    if fits.get(name, 0) < _FITTING_COSINE:
        name = unused_name(state, edits.DRAWN_RELATION)
    state, name = _as_own(state, name, [pair])
    return edits.draw_arrow(state, *pair, name)


def _fit(embedding: Embedding, relation: Relation, pair: Pair) -> float:
    """The cosine of the arrow to the relation's mean offset; 1 if it is known to belong."""
    if pair in relation.pairs or _are_shipped(relation.name, [pair]):
        return 1
    own, others = (locate(embedding, pairs).offsets for pairs in ([pair], relation.pairs))
    return measure(own.sum(axis=0), others.sum(axis=0)).cosine or 0


def _are_shipped(name: str, pairs: Sequence[Pair]) -> bool:
    shipped = {(a.lower(), b.lower()) for a, b in shipped_relations().get(name, ())}
    return all((a.lower(), b.lower()) in shipped for a, b in pairs)


def _is_ready_made(relation: Relation) -> bool:
    return bool(relation.pairs) and _are_shipped(relation.name, relation.pairs)


def _as_own(state: State, name: str, pairs: Sequence[Pair]) -> tuple[State, str]:
    """A ready-made relation stays as shipped: one that is to get other pairs is renamed first."""
    relation = state.relation(name)
    if not (relation and _is_ready_made(relation)) or _are_shipped(name, pairs):
        return state, name
    own = unused_name(state, f"my {name}")
    return rename(state, name, own), own


def show(state: State, embedding: Embedding, name: str, pairs: Sequence[Pair]) -> State:
    """Add the pairs, and show their relation alone with the axes fitted to it."""
    added = add(state, embedding, name, pairs)
    return show_alone(added, added.active_relation, telling_axes(embedding, added.active_pairs))


def show_alone(state: State, name: str, axes: Axes) -> State:
    return replace(
        edits.fit_axes(edits.show_relation(state, name, ()), axes), view="map", panel="relations"
    )


def telling_axes(embedding: Embedding, pairs: Sequence[Pair]) -> Axes:
    """PCA of the arrows' words, unless their other differences hide the arrows there."""
    located = locate(embedding, pairs[:_SAMPLE])
    if located.moving.sum() < 2:
        return Axes("arrows")
    ends = embedding.unit_rows(located.sources), embedding.unit_rows(located.targets)
    by_pca, _ = component_plane(principal_components(np.concatenate(ends), 2), (0, 1), True)
    kept, possible = (
        plane.shares_kept(located.offsets).mean() for plane in (by_pca, relation_plane(*ends, True))
    )
    return Axes("arrows" if 2 * kept > possible else "relation")


def readable_start(embedding: Embedding, pairs: Sequence[Pair]) -> list[Pair]:
    """The first pairs, up to a dozen that can be drawn."""
    spelled = respell(embedding, pairs)
    drawable = set(locate(embedding, spelled).given)
    known = [i for i, pair in enumerate(spelled) if pair in drawable]
    return spelled[: known[READABLE_PAIRS]] if len(known) > READABLE_PAIRS + 2 else spelled


def not_yet_in(embedding: Embedding, present: Sequence[Pair], pairs: Sequence[Pair]) -> list[Pair]:
    taken = {(a.lower(), b.lower()) for a, b in present}
    return [(a, b) for a, b in respell(embedding, pairs) if (a.lower(), b.lower()) not in taken]


def unused_name(state: State, name: str) -> str:
    names = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(each for each in names if state.relation(each) is None)


def checked_name(state: State, name: str, own: str = "") -> str:
    if not (name := name.strip()):
        raise InputError("A relation needs a name.")
    if name != own and state.relation(name):
        raise InputError(f"There is already a relation called '{name}'.")
    return name


def rename(state: State, old: str, new: str) -> State:
    new = checked_name(state, new, old)
    x, y = (
        replace(meaning, relation=new) if meaning.relation == old else meaning
        for meaning in (state.axes.x, state.axes.y)
    )
    active = new if state.active_relation == old else state.active_relation
    renamed = change(state, old, name=new)
    return replace(renamed, active_relation=active, axes=replace(state.axes, x=x, y=y))


def show_analogy(state: State, example: Pair, start: str, expected: Sequence[str]) -> State:
    shown = replace(edits.clear_selection(state), view="map", panel="words")
    return trail.ask(shown, "analogy", *example, start, *expected)
