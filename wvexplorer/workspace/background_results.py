"""The results that a view needs, each worked out off the GUI thread once for its inputs."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from wvexplorer.jobs.runner import Task
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.workspace.store import Store

Result = TypeVar("Result")


class BackgroundResults:
    def __init__(self, store: Store, arrived: Callable[[], None]) -> None:
        self._store, self._arrived = store, arrived
        self._inputs: dict[str, object] = {}
        self._results: dict[str, Any] = {}

    def get(
        self,
        name: str,
        inputs: object,
        work: Callable[[Progress], Result],
        quiet: bool = True,
        at_once: bool = False,
    ) -> Result | None:
        """None until it is there. Work that failed or was cancelled waits for `retry`."""
        if name not in self._inputs or inputs != self._inputs[name]:
            self._inputs[name] = inputs
            self._results.pop(name, None)
            take = partial(self._take, name, at_once)
            self._store.run(name, work, take, quiet, at_once, take)
        return self._results.get(name)

    def stopped(self) -> list[str]:
        """The names of those that failed or were cancelled."""
        unanswered = (name for name in self._inputs if name not in self._results)
        return [name for name in unanswered if not self._store.jobs.is_running(name)]

    def retry(self) -> None:
        self.forget(*self.stopped())
        self._arrived()

    def forget(self, *names: str) -> None:
        for name in names:
            self._inputs.pop(name, None)
            self._results.pop(name, None)
            self._store.jobs.cancel(name)

    def clear(self) -> None:
        self.forget(*self._inputs)

    def _take(self, name: str, at_once: bool, result: object) -> None:
        self._results[name] = result
        if not at_once:
            self._arrived()


def offering(progress: Progress) -> Callable[[object], None]:
    """Where work puts an early result, which `get` gives until a better one comes."""
    return progress.offer if isinstance(progress, Task) else lambda _: None


def or_reason(work: Callable[[Progress], Result]) -> Callable[[Progress], Result | str]:
    """The same work, but a refusal is its result, as a sentence, and stays out of the banner."""

    def attempt(progress: Progress) -> Result | str:
        try:
            return work(progress)
        except InputError as error:
            return str(error)

    return attempt
