"""Turning the table of actions into menus, and keeping them in step with the state."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from wvexplorer.gui.feature import Action

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window

_TOP_LEVEL = ("File", "Edit", "View", "Analyse", "Learn", "Help")


class Menus:
    def __init__(self, window: "Window", records: Iterable[Action]) -> None:
        self._window = window
        self._records = sorted(records, key=lambda record: record.section)
        self._menus = {title: window.menuBar().addMenu(f"&{title}") for title in _TOP_LEVEL}
        self._sections: dict[str, int] = {}
        self.actions: dict[str, QAction] = {}
        for record in self._records:
            self._add(record)
        self.refresh()

    def menu(self, path: str, section: int = 0) -> QMenu:
        """The menu at a path such as "File/Export", made if need be."""
        if path not in self._menus:
            parent, title = path.rsplit("/", 1)
            self._menus[path] = self._open_section(parent, section).addMenu(title)
        self._menus[path].setToolTipsVisible(True)
        return self._menus[path]

    def refresh(self) -> None:
        for record in self._records:
            action = self.actions[record.name]
            action.setEnabled(bool(record.enabled(self._window)))
            if record.checked:
                action.setChecked(record.checked(self._window))
        history = self._window.store.history
        for name, steps in (("Undo", history.past), ("Redo", history.future)):
            what = steps[-1][0].replace("&", "&&") if steps else ""
            self.actions[name.lower()].setText(f"&{name} {what}".strip())

    def _open_section(self, path: str, section: int) -> QMenu:
        menu = self.menu(path, section)
        if self._sections.get(path, section // 10) != section // 10:
            menu.addSeparator()
        self._sections[path] = section // 10
        return menu

    def _add(self, record: Action) -> None:
        action = QAction(record.title, self._window)
        action.setCheckable(record.checked is not None)
        standard = getattr(QKeySequence.StandardKey, record.shortcut, None)
        if record.shortcut in _ALSO:
            keys = [QKeySequence(_ALSO[record.shortcut])]
            bound = (
                QKeySequence.keyBindings(standard) if standard else [QKeySequence(record.shortcut)]
            )
            action.setShortcuts(bound + [key for key in keys if key not in bound])
        elif record.shortcut:
            action.setShortcut(QKeySequence(standard or record.shortcut))
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{record.tip} ({key})" if key else record.tip)
        action.triggered.connect(partial(self._run, record))
        self._open_section(record.menu, record.section).addAction(action)
        self._window.addAction(action)  # shortcuts then work with the menu bar hidden
        self.actions[record.name] = action

    def _run(self, record: Action, _checked: bool = False) -> None:
        with self._window.reporting():
            record.run(self._window)
        self.refresh()


# Keys that people expect and that some desktops leave out of the standard ones.
# "Del" is not the standard Delete, which on X11 would take Ctrl+D too.
_ALSO = {"Redo": "Ctrl+Shift+Z", "Quit": "Ctrl+Q", "ZoomIn": "Ctrl+=", "Del": "Backspace"}
