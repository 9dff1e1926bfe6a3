"""The menu of what was opened lately."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

from wvexplorer.gui.opener import Opener
from wvexplorer.workspace.state.source import Source

_MOST = 10


class RecentFiles:
    def __init__(self, menu: QMenu, opener: Opener, settings: QSettings) -> None:
        self._menu, self._opener, self._settings = menu, opener, settings
        opener.opened.connect(self._remember)
        menu.aboutToShow.connect(self._fill)

    def _entries(self) -> list[str]:
        stored = self._settings.value("recent", [], list)
        return [str(entry) for entry in stored if entry] if isinstance(stored, list) else []

    def _remember(self, locations: tuple[str, ...]) -> None:
        entry = "\n".join(locations)
        others = [other for other in self._entries() if other != entry]
        self._settings.setValue("recent", [entry, *others][:_MOST])

    def _fill(self) -> None:
        self._menu.clear()
        for entry in self._entries():
            source = Source(tuple(entry.split("\n")))
            title = source.title.replace("&", "&&")
            self._menu.addAction(title, partial(self._opener.open, source))
        if self._menu.isEmpty():
            self._menu.addAction("Nothing yet").setEnabled(False)
