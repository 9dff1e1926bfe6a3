"""Two ways for a view to have something worked out off the GUI thread."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.workspace.store import Store
from wvexplorer.workspace.wanted import Wanted

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window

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
    """A `Wanted` result that redraws the window when it arrives, and may be a refusal."""

    def __init__(self, window: "Window", job: str) -> None:
        self._wanted: Wanted[Result | str] = Wanted(window.store, job, window.changed.emit)

    def get(
        self, inputs: object, work: Callable[[Progress], Result], is_light: bool = False
    ) -> Result | str | None:
        """The value, the sentence that says why there is none, or None until either is known."""

        def attempt(progress: Progress) -> Result | str:
            try:
                return work(progress)
            except InputError as error:
                return str(error)

        return self._wanted.get(inputs, attempt, quiet=True, at_once=is_light)
