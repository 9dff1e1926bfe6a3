"""Telling work that would be missed from a mere selection or view."""

from dataclasses import replace

from wvexplorer.formats.lists.pairs import shipped_relations
from wvexplorer.formats.lists.words import as_typed, shipped_tests
from wvexplorer.spaces.steps.in_context import InContext
from wvexplorer.workspace.state.state import Bookmark, State


def has_unsaved_work(state: State, saved: State | None) -> bool:
    """`saved` is what the workspace's file holds, if there is one."""
    if saved and any(_is_as_marked(state, saved, mark) for mark in saved.bookmarks):
        return False
    if saved is None or saved.source.locations != state.source.locations:
        return bool(_work_in(state) - (_work_in(saved) if saved else set()))
    return _work_in(state) != _work_in(saved) or _set_up(state) != _set_up(saved)


def all_work(state: State) -> object:
    """A value that differs whenever something that would be missed does."""
    return _work_in(state), _set_up(state)


def without_hidden_work(state: State) -> State:
    """Without the arrows, groups and word lists that this view makes no use of."""
    axes, scoring = state.axes, state.scoring
    used = {axes.x.relation, axes.y.relation, state.active_relation, scoring.relation}
    return replace(
        state,
        relations=tuple(each for each in state.relations if each.visible or each.name in used),
        context=state.context if state.is_in_context else InContext(),
        groups=state.groups if state.colouring.by == "groups" else (),
        scoring=scoring if scoring.page == "bias" else replace(scoring, lists=None),
    )


def _is_as_marked(state: State, saved: State, mark: Bookmark) -> bool:
    """Going to a saved bookmark, as in a presentation, shows nothing that the file lacks."""
    marked = replace(mark.state, bookmarks=saved.bookmarks)
    return _set_up(state) == _set_up(marked) and _work_in(state) == _work_in(marked)


def _set_up(state: State) -> object:
    shown = state.axes, state.unit, state.isolated, state.colouring, state.layout
    models = state.sentence_model, state.context.model
    wanted = state.comparing
    compared = wanted.others, wanted.by, wanted.cuts, wanted.only
    rows = state.featured, state.filters, state.uses
    return state.key, state.relations, compared, shown, models, rows


def _work_in(state: State) -> set[object]:
    placed = (point for point in state.points if point.kind not in ("expression", "pieces"))
    work: set[object] = {*placed, *state.groups, *state.bookmarks, *state.context.sentences}
    lists = state.scoring.lists
    if lists and lists not in (as_typed(test) for test in shipped_tests().values()):
        work.add(lists)
    for relation in state.relations:
        # The start of a shipped relation is one click away.
        shipped = shipped_relations().get(relation.name, ())[: len(relation.pairs)]
        if str(relation.pairs).lower() != str(shipped).lower():
            work.add((relation.name, relation.pairs))
    return work | {state.source.text} if state.source.text else work
