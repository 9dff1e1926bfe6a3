"""Undo and redo, as lists of whole states."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from wvexplorer.workspace.state.state import State

Step = tuple[str, State]


@dataclass(frozen=True)
class History:
    """Each step is a state with the name of the edit that leads from the earlier to the later."""

    present: State
    past: tuple[Step, ...] = ()
    future: tuple[Step, ...] = ()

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
