"""What every panel and command is handed in place of the window."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QApplication, QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.banner import Banner
from wvexplorer.gui.widgets.menus import Menus
from wvexplorer.model.progress import Progress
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

    def export(
        self,
        title: str,
        suggestion: str,
        write: Callable[[Path, Progress], Iterable[str] | None],
        kind: str = "CSV",
    ) -> None:
        """Ask for a file, `write` it in a job, and say so, with any notes that `write` returns."""
        parent = QApplication.activeModalWidget() or self.parent
        kinds = f"{kind} (*{Path(suggestion).suffix})"
        if path := dialogs.save_path(parent, title, suggestion, kinds):
            self.store.write(
                partial(write, path), lambda notes: self.banner.saved(path, *notes or ())
            )
