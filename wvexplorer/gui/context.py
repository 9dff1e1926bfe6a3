"""What every panel and command is handed in place of the window."""

from dataclasses import dataclass

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.widgets.banner import Banner
from wvexplorer.gui.widgets.menus import Menus
from wvexplorer.workspace.store import Store


@dataclass(frozen=True)
class Context:
    store: Store
    changed: SignalInstance
    """The scene or the theme has changed, or a background result has arrived."""
    banner: Banner
    menus: Menus
    parent: QWidget
    """What dialogs, timers and shortcuts belong to."""

    def use_theme(self, look: theme.Theme) -> None:
        theme.apply(look)
        self.changed.emit()
