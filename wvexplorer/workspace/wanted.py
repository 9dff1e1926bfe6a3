"""A result that a view needs, worked out in the background once for each set of inputs."""

from collections.abc import Callable
from typing import Generic, TypeVar

from wvexplorer.model.progress import Progress, silent
from wvexplorer.workspace.store import Store

Result = TypeVar("Result")


class Wanted(Generic[Result]):
    def __init__(self, store: Store, name: str, arrived: Callable[[], None]) -> None:
        self._store, self._name, self._arrived = store, name, arrived
        self._inputs: object = None
        self._result: Result | None = None

    def get(
        self,
        inputs: object,
        work: Callable[[Progress], Result],
        quiet: bool = False,
        at_once: bool = False,
    ) -> Result | None:
        """None until it is there. Work that failed or was cancelled waits for `retry`."""
        if inputs != self._inputs:
            self._inputs, self._result = inputs, None
            if at_once:
                self._store.jobs.cancel(self._name)
                self._result = work(silent)
            else:
                self._store.run(self._name, work, self._take, quiet)
        return self._result

    @property
    def has_stopped(self) -> bool:
        unanswered = self._inputs is not None and self._result is None
        return unanswered and not self._store.jobs.is_running(self._name)

    def retry(self) -> None:
        if self._result is None:
            self.forget()

    def forget(self) -> None:
        self._inputs = self._result = None
        self._store.jobs.cancel(self._name)

    def _take(self, result: Result) -> None:
        self._result = result
        self._arrived()
