"""A long table that stays where it is worked on: each worker holds a member with a run of its rows.

Without a cluster there is one member, in this process.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from numpy.typing import DTypeLike

from wvexplorer.model.work.stored import Array, Held, allot, fill
from wvexplorer.model.work.work import Work


class _HasRows(Protocol):
    rows: slice


Member = TypeVar("Member", bound=_HasRows)
Result = TypeVar("Result")


class Team(Generic[Member]):
    """`make(number, count)` gives a member. A lost one raises `WorkerLostError`."""

    def __init__(
        self, work: Work, make: Callable[[int, int], Member], waiting: Callable[[], None]
    ) -> None:
        self.waiting, self._cluster = waiting, work.cluster()
        self._files: deque[Path] = deque()
        if self._cluster:
            self._keepers = self._cluster.keepers(waiting)
            self._cluster.ask(self._keepers, partial(_hold, make), waiting)
        else:
            self._member = make(0, 1)

    def each(self, method: Callable[..., Result], *arguments: Any) -> list[Result]:
        """For small results."""
        if not self._cluster:
            return [method(self._member, *arguments)]
        return self._cluster.ask(self._keepers, partial(_call, method, arguments), self.waiting)

    def stacked(
        self, height: int, row: DTypeLike, method: Callable[..., Array], *arguments: Any
    ) -> Held:
        """The table of which each member gives its rows. Only the last few stay readable."""
        if not self._cluster:
            return method(self._member, *arguments)
        # Always a new file: a machine might take an old one from its own cache.
        self._files.append(self._cluster.new_file())
        if len(self._files) > 2:
            with suppress(OSError):
                self._files.popleft().unlink()
        table = allot(self._files[-1], height, row)
        self.each(_fill, table, method, arguments)
        return table


def _hold(make: Callable[[int, int], Any], keeper: Any) -> None:
    keeper.held = make(keeper.number, keeper.count)


def _call(method: Callable[..., Any], arguments: tuple[Any, ...], keeper: Any) -> Any:
    return method(keeper.held, *arguments)


def _fill(member: _HasRows, table: Held, method: Any, arguments: tuple[Any, ...]) -> None:
    fill(table, member.rows.start, method(member, *arguments))
