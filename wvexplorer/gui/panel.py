"""The base of everything that shows part of the scene."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QVBoxLayout, QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.workspace.background_results import BackgroundResults
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import State


def add_on_demand(
    context: Context,
    layout: QBoxLayout,
    when: Callable[[State], object],
    create: Callable[[], QWidget],
) -> None:
    """Show a panel in this place for the states that want it. It is made the first time."""
    place = QWidget()
    inner = QVBoxLayout(place)
    inner.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(place)

    def follow() -> None:
        is_wanted = bool(when(context.store.state))
        if is_wanted and not inner.count():
            inner.addWidget(create())
        place.setVisible(is_wanted)

    place.hide()
    context.changed.connect(follow)


class Panel(QWidget):
    """Redraws when what it `depends_on` or the theme has changed, and only while it is visible.

    A panel keeps no state and calls no other panel: it sends edits to `self.store`. Connect its
    controls by the signals that only users cause (`clicked`, `activated`, `editingFinished`),
    so that redrawing sends nothing back. For anything slow it asks `self.results`, and is redrawn
    when that arrives.
    """

    needs: Literal["embedding", "tokens", "build"] = "embedding"
    """The part of a `Space` that it cannot be drawn without: vectors, the corpus, or its counts."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context, self.store = context, context.store
        self._drawn_for: object = None
        self.results = BackgroundResults(self.store, self._take_result)
        context.changed.connect(self.refresh)

    def depends_on(self, scene: Scene) -> object:
        """A value, cheap to make and compare, that differs whenever the picture would."""
        return scene

    def redraw(self, scene: Scene) -> None:
        raise NotImplementedError

    def show_lacking(self) -> None:
        """In place of `redraw`, while the space lacks what this `needs`."""
        raise NotImplementedError

    def refresh(self, force: bool = False) -> None:
        scene = self.store.scene
        if force:
            self._drawn_for = None
        if scene is None or not self.isVisible():
            return
        if getattr(scene.space, self.needs) is None:
            self._drawn_for = None
            self.show_lacking()
            return
        inputs = self.depends_on(scene), theme.current()
        if inputs != self._drawn_for:
            self._drawn_for = inputs
            self.redraw(scene)

    def _take_result(self) -> None:
        self._drawn_for = None
        self.context.changed.emit()  # other panels may depend on it too

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()
