"""Two ways for a view to have something worked out off the GUI thread."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.workspace.store import Store

if TYPE_CHECKING:
    from wvexplorer.gui.window import Window

Result = TypeVar("Result")


def compute(
    store: Store,
    name: str,
    is_light: bool,
    work: Callable[[Progress], Result],
    done: Callable[[Result], None],
) -> None:
    """Light work is done at once, so that nothing flickers while the user types."""
    if is_light:
        store.jobs.cancel(name)
        done(work(silent))
    else:
        store.run(name, work, done, quiet=True)


class Later(Generic[Result]):
    """A value that is worked out in the background, and kept for as long as its inputs hold."""

    def __init__(self, window: "Window", job: str) -> None:
        self._window, self._job = window, job
        self._inputs: object = None
        self._result: Result | str | None = None

    def get(
        self, inputs: object, work: Callable[[Progress], Result], is_light: bool = False
    ) -> Result | str | None:
        """The value, the sentence that says why there is none, or None until either is known."""

        def attempt(progress: Progress) -> Result | str:
            try:
                return work(progress)
            except InputError as error:
                return str(error)

        if inputs != self._inputs:
            self._inputs, self._result = inputs, None
            done = self._keep if is_light else self._arrive
            compute(self._window.store, self._job, is_light, attempt, done)
        return self._result

    def _keep(self, result: Result | str) -> None:
        self._result = result

    def _arrive(self, result: Result | str) -> None:
        self._keep(result)
        self._window.changed.emit()
