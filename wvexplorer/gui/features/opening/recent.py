"""The menu of what was opened lately, and the offer to carry on with it."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings

from wvexplorer.gui.context import Context
from wvexplorer.gui.opener import ATLAS, Opener
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.lessons.shipped import title_of

_MOST = 10


class RecentFiles:
    def __init__(self, context: Context, opener: Opener, settings: QSettings) -> None:
        self._context, self._opener, self._settings = context, opener, settings
        self._menu, self._has_started = context.menus.menu("File/Open/Recent", 10), False
        context.store.loaded.connect(self._offer_last)
        opener.opened.connect(self._remember)
        self._menu.aboutToShow.connect(self._fill)

    def _entries(self) -> list[str]:
        stored = self._settings.value("recent", [], list)
        return [str(entry) for entry in stored if entry] if isinstance(stored, list) else []

    def _remember(self, locations: tuple[str, ...]) -> None:
        self._has_started = True
        entry = "\n".join(locations)
        others = [other for other in self._entries() if other != entry]
        self._settings.setValue("recent", [entry, *others][:_MOST])

    def _offer_last(self, space: Space) -> None:
        """Only at a start with nothing else to open."""
        is_start, self._has_started = not self._has_started and space.source == ATLAS, True
        paths = (Path(entry) for entry in self._entries() if is_start and os.path.isfile(entry))  # noqa: PTH113
        if path := next((each for each in paths if each.suffix.lower() in (".wvx", ".toml")), None):
            run = partial(self._opener.open_locations, [path])
            if str(path) == self._settings.value("lesson"):
                run = partial(self._context.menus.trigger, "last-lesson")
            note = f"Last time you had {_title(Source((str(path),)))} open."
            self._context.banner.note(note, [("Carry on", run)], "hint")

    def _fill(self) -> None:
        self._menu.clear()
        for entry in self._entries():
            source = Source(tuple(entry.split("\n")))
            title = _title(source).replace("&", "&&")
            self._menu.addAction(title, partial(self._opener.open, source))
        if self._menu.isEmpty():
            self._menu.addAction("Nothing yet").setEnabled(False)


def _title(source: Source) -> str:
    is_lesson = len(source.paths) == 1 and source.paths[0].suffix.lower() == ".toml"
    return f"“{title_of(source.paths[0])}” (a lesson)" if is_lesson else source.title
