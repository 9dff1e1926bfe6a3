"""Keeping the edits made during a load when another state takes the place of the one showing."""

from dataclasses import fields, replace
from typing import Any

from wvexplorer.workspace.state.history import History
from wvexplorer.workspace.state.state import State

_NAMED = ("relations", "points", "groups", "bookmarks")
_OF_THE_SPACE = ("source", "recipe", "steps", "epoch", "camera")
_LOOKS = {"tool", "view", "panel", "table_is_open"}


def carry_over(before: State, edited: State, history: History) -> History:
    """`history`, with a step for what changed from `before` to `edited`.

    To another source, only the user's own work comes along.
    """
    present, changes = history.present, dict[str, Any]()
    for name in (field.name for field in fields(State)):
        old, new = getattr(before, name), getattr(edited, name)
        if new == old or name in _OF_THE_SPACE:
            continue
        if name in _NAMED:
            gone = {each.name for each in old} - {each.name for each in new}
            kept = {each.name: each for each in getattr(present, name) if each.name not in gone}
            changes[name] = tuple((kept | {e.name: e for e in new if e not in old}).values())
        elif name == "active_relation" or edited.source == present.source:
            changes[name] = new
    state = replace(present, **changes)
    if state == present or changes.keys() <= _LOOKS:
        return history.amended(state)
    # They were made before an Undo took effect, so they do not give up what it took out.
    return replace(history.after("edits made while loading", state), future=history.future)
