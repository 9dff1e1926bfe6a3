"""The results that a view needs, each worked out off the GUI thread once for its inputs."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.spaces.key import Key
from wvexplorer.spaces.memo import Memo
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.store import Store

Result = TypeVar("Result")


_AWAITED = object()


class BackgroundResults:
    """A memo that jobs fill. Work that failed or was cancelled waits for `retry`."""

    def __init__(self, store: Store, arrived: Callable[[], None]) -> None:
        self._store, self._arrived, self._memo = store, arrived, Memo()

    def get(
        self,
        name: str,
        inputs: object,
        work: Callable[[Progress], Result],
        quiet: bool = True,
        at_once: bool = False,
    ) -> Result | None:
        """None until it is there."""
        if not self._memo.has(name, inputs):
            self._memo.put(name, inputs, _AWAITED)
            take = partial(self._take, name, inputs, at_once)
            self._store.run(name, work, take, quiet, at_once, take)
        found = self._memo.peek(name, inputs)
        return None if found is _AWAITED else found

    def space(self, name: str, key: Key, beside: Space) -> Space | None:
        """Another space than the one in use, or one derived from it. None until it is there."""
        resolver, own = self._store.resolver, beside.origin
        found = own.at_hand(key.steps) if key.origin == own.key else resolver.at_hand(key)
        inputs = key, own
        if found is None and not self._memo.has(name, inputs):
            self._memo.put(name, inputs, _AWAITED)
            take = partial(self._take, name, inputs, False)
            early = take if key.origin == own.key else None  # a step's, but never a preview
            resolver.start(name, key, take, self._store.problem.emit, early, beside=beside)
        found = found or self._memo.peek(name, inputs)
        return None if found is _AWAITED else found

    def stopped(self) -> list[str]:
        """The names of those that failed or were cancelled."""
        awaited = (name for name, value in self._memo.values().items() if value is _AWAITED)
        return [name for name in awaited if not self._store.jobs.is_running(name)]

    def retry(self) -> None:
        self.forget(*self.stopped())
        self._arrived()

    def forget(self, *names: str) -> None:
        for name in names:
            self._memo.forget(name)
            self._store.jobs.cancel(name)

    def clear(self) -> None:
        self.forget(*self._memo.values())

    def _take(self, name: str, inputs: object, at_once: bool, result: object) -> None:
        self._memo.put(name, inputs, result)
        if not at_once:
            self._arrived()


def or_reason(work: Callable[[Progress], Result]) -> Callable[[Progress], Result | str]:
    """The same work, but a refusal is its result, as a sentence, and stays out of the banner."""

    def attempt(progress: Progress) -> Result | str:
        try:
            return work(progress)
        except InputError as error:
            return str(error)

    return attempt
