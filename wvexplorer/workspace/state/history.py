"""Undo and redo, as lists of whole states, and keeping the edits made during a load."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

from wvexplorer.workspace.state.state import State

Entry = tuple[str, State]
_NAMED = ("relations", "points", "groups", "bookmarks")
_OF_THE_SPACE = ("source", "recipe", "steps", "epoch", "camera")
_LOOKS = {"tool", "view", "panel", "table_is_open"}


@dataclass(frozen=True)
class History:
    """Each entry is a state with the name of the edit that leads from the earlier to the later."""

    present: State
    past: tuple[Entry, ...] = ()
    future: tuple[Entry, ...] = ()

    def after(self, label: str, state: State, merge: bool = False) -> "History":
        """With `merge`, a run of edits of one name, such as a drag, is undone as one."""
        if merge and self.past and self.past[-1][0] == label and not self.future:
            return self.amended(state)
        return History(state, (*self.past, (label, self.present)))

    def amended(self, state: State) -> "History":
        return replace(self, present=state)

    def mapped(self, change: Callable[[State], State | None]) -> "History":
        """Every state changed. A step for which `change` gives None is dropped."""
        past, future = (
            tuple((label, new) for label, state in steps if (new := change(state)))
            for steps in (self.past, self.future)
        )
        return History(change(self.present) or self.present, past, future)

    def undone(self) -> "History":
        label, state = self.past[-1]
        return History(state, self.past[:-1], (*self.future, (label, self.present)))

    def redone(self) -> "History":
        label, state = self.future[-1]
        return History(state, (*self.past, (label, self.present)), self.future[:-1])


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
