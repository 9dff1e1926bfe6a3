"""A scene without its hidden rows, from which every export is made.

The rows are taken out of the space, so no label, legend, region name, neighbour or answer that is
worked out afterwards can name one. Those that are left keep their places and their colours.
"""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from itertools import compress

import numpy as np

from wvexplorer.formats.lists.words import parse_words
from wvexplorer.model.arrays import Ints, Mask
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.telling_words import name_of
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.key import Step
from wvexplorer.spaces.space import Space
from wvexplorer.spaces.steps.in_context import ByLayer
from wvexplorer.spaces.steps.transforms import RemoveDirection
from wvexplorer.spaces.steps.uses import SENSE, SenseMap
from wvexplorer.workspace.scene.colours import Colours
from wvexplorer.workspace.scene.layout import Layout
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Axes, State


class _Exported(Scene):
    rows_drawn: Scene | None = None
    """Where the map shows uses or documents, the scene of those."""
    featured = None
    """What a filter leaves is never a faint backdrop."""

    @property
    def drawn(self) -> Scene:
        return self.rows_drawn or self

    @property
    def lacks_neighbour_map(self) -> bool:
        return False


def exported(scene: Scene) -> Scene:
    """The scene itself if it hides nothing. Raises InputError if it hides everything."""
    drawn, state = scene.drawn, scene.state
    if state.filters and state.other_rows and drawn is scene:
        # The words that stand in for them come from every row, and the filters do not fit those.
        raise InputError(str(scene.other_rows or "Wait until the map is ready."))
    if (allowed := rows_to_export(drawn)) is None:
        return scene
    inputs = drawn.state, drawn.layout
    cut = drawn.space.memo.get("exported", inputs, lambda: _with_only(allowed, drawn))
    if drawn is scene:
        return cut
    around = _Exported(replace(cut.state, trail=state.trail[-1:]), scene.space)
    around.rows_drawn = cut
    return around


def rows_to_export(scene: Scene) -> Mask | None:
    """None for all. Filters hide rows, and so does isolating any but a plain vocabulary's.

    Isolated words are a figure's subject, and a page still needs the rest for their neighbours.
    """
    space, state, allowed = scene.space, scene.state, scene.passing
    is_vocabulary = space.noun == "word" and (space.reading.is_token_table or not space.metadata)
    if state.isolated and not (is_vocabulary or state.trail or scene.shown is None):
        allowed = scene.shown if allowed is None else allowed & scene.shown
    return None if allowed is None or allowed.all() else allowed


def _with_only(allowed: Mask, whole: Scene) -> Scene:
    def is_hidden(name: str) -> bool:
        term = whole.term(name)
        return bool(term and not allowed[list(term.parts)].all())

    rows, fit = np.flatnonzero(allowed), whole.layout.fit
    if not allowed[whole.shown_rows].any():
        raise InputError(f"The filters leave no {whole.space.noun} on the map.")
    new_row = np.cumsum(allowed) - 1
    space = _space_of(rows, whole.space)
    senses = whole.senses and _senses_of(allowed, whole.senses, space)
    state, before = _without(is_hidden, whole.state), whole.state
    keeps_plane = fit.is_of_all_words or (
        not any(map(is_hidden, fit.focus + fit.landmarks))
        and (state.trail, state.axes) == (before.trail, before.axes)
        and (state.axes.kind != "meaning" or state.relations == before.relations)
    )
    if not keeps_plane:
        state = replace(state, camera=None)

    scene = _Exported(state, senses.space if senses else space)
    scene.senses, scene.passing = senses, None
    scene.shown = None if whole.shown is None else whole.shown[rows]
    scene.points = {
        name: replace(term, parts=tuple(new_row[list(term.parts)].tolist()))
        for name, term in whole.points.items()
        if not is_hidden(name)
    }
    if keeps_plane:
        scene.layout = _layout_of(rows, whole.layout)
        scene.fitted_layout = _layout_of(rows, whole.fitted_layout)
    if scene.colouring.by in ("column", "groups"):
        scene.colours = _as_before(scene.colours, whole.colours, rows)
    return scene


def _space_of(rows: Ints, whole: Space) -> Space:
    numbers, times = rows.tolist(), whole.frequencies
    words, vectors = whole.embedding.words, whole.embedding.vectors
    space = replace(
        whole,
        embedding=Embedding([words[row] for row in numbers], vectors[rows]),
        metadata={name: [cells[row] for row in numbers] for name, cells in whole.metadata.items()},
        build=None,
        corpus=None,
        parent=None,
        steps=tuple(map(_naming_no_word, whole.steps)),
        epochs=(),
        neighbour_maps={},
    )
    if isinstance(by_layer := whole.detail, ByLayer):
        space = replace(space, detail=by_layer.only(rows))
        space.embedding.mean_cosine = by_layer.baseline
    # Cached properties that a few of the rows could not tell.
    vars(space).update(noun=whole.noun, holds_items=whole.holds_items)
    vars(space).update(frequencies=None if times is None else times[rows])
    ranking = whole.embedding.ranking
    space.embedding.lexicon.ranking = replace(ranking, rows=ranking.places[rows].argsort())
    return space


def _naming_no_word(step: Step) -> Step:
    """A caption calls a direction without a name after its first pair."""
    is_nameless = isinstance(step, RemoveDirection) and not step.name
    return RemoveDirection((), "a direction") if is_nameless else step


def _layout_of(rows: Ints, whole: Layout) -> Layout:
    presence = None if whole.presence is None else whole.presence[rows]
    coordinates = whole.all_coordinates[:, rows]
    return replace(
        whole, coordinates=coordinates, presence=presence, unfiltered=None, featured=None
    )


def _as_before(now: Colours | None, before: Colours | None, rows: Ints) -> Colours | None:
    """Each category keeps its colour, and one that has no rows left loses its name."""
    if not (now and before and before.codes is not None and now.categories):
        return now
    if not set(now.categories) <= set(before.categories):
        return now
    names = tuple(name if name in now.categories else "" for name in before.categories)
    return replace(now, codes=before.codes[rows], categories=names)


def _senses_of(allowed: Mask, senses: SenseMap, space: Space) -> SenseMap:
    """A group is named by those of its telling words that its remaining uses have."""
    division, new_row = senses.division, np.cumsum(allowed) - 1
    members: list[Ints] = [new_row[rows[allowed[rows]]] for rows in division.members]
    words, names = [], []
    for number, (rows, telling) in enumerate(zip(members, division.words, strict=True), 1):
        text = " ".join(space.texts[row] for row in rows.tolist()).casefold()
        words.append([word for word in telling if word.casefold() in text])
        name = name_of(words[-1])
        names.append(name if name and name not in names else f"{name} ({number})".strip())
    groups = division.groups[allowed]
    column = [names[group] if group >= 0 else "" for group in groups.tolist()]
    found = copy(senses.found)
    found.passages = list(compress(found.passages, allowed))
    found.columns = {name: list(compress(cells, allowed)) for name, cells in found.columns.items()}
    return replace(
        senses,
        found=found,
        division=replace(division, members=members, words=words, names=names, groups=groups),
        space=replace(space, metadata=space.metadata | {SENSE: column}),
    )


def _without(is_hidden: Callable[[str], bool], state: State) -> State:
    """What the user made before a filter was set may still name rows that it hides."""

    def words(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in names if not is_hidden(name))

    def are_shown(names: Iterable[str]) -> bool:
        return not any(map(is_hidden, names))

    relations = [
        replace(each, pairs=tuple(filter(are_shown, each.pairs))) for each in state.relations
    ]
    groups = [replace(each, words=words(each.words)) for each in state.groups]
    relations = [each for each in relations if each.pairs]
    names = {each.name for each in relations}
    x, y, axes = state.axes.x, state.axes.y, state.axes
    typed = x.negative, x.positive, y.negative, y.positive
    ends = *typed, *parse_words(",".join(typed))  # an end may be a list
    if axes.kind == "words":
        axes = replace(axes, terms=words(axes.terms))
    if not are_shown((*axes.terms, *ends)) or {x.relation, y.relation} - {"", *names}:
        axes = Axes()
    return replace(
        state,
        selection=words(state.selection),
        points=tuple(point for point in state.points if not is_hidden(point.name)),
        relations=tuple(relations),
        active_relation=state.active_relation if state.active_relation in names else "",
        selected_pairs=tuple(filter(are_shown, state.selected_pairs)),
        trail=tuple(asked for asked in state.trail[-1:] if are_shown(asked.terms)),
        axes=axes,
        isolated=tuple(map(words, state.isolated[-1:])),
        groups=tuple(each for each in groups if each.words),
        bookmarks=(),
    )
