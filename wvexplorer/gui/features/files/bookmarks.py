"""Named states to come back to, and their menu."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from wvexplorer.gui.dialogs import ask_line
from wvexplorer.model.errors import InputError
from wvexplorer.workspace.state.state import Bookmark

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window

MENU = "View/Bookmarks"


def install(window: "Window") -> None:
    menu = window.menus.menu(MENU)
    removing = menu.addMenu("&Remove")
    menu.addSeparator()
    menu.aboutToShow.connect(partial(_fill, window, menu, removing, len(menu.actions())))


def add(window: "Window") -> None:
    store = window.store

    def take(text: str) -> None:
        if not (name := text.strip()):
            raise InputError("Give the bookmark a name.")
        marks = {mark.name: mark for mark in store.state.bookmarks}
        marks[name] = Bookmark(name, replace(store.state, bookmarks=()))
        store.set("add bookmark", bookmarks=tuple(marks.values()))

    hint = (
        "A bookmark keeps the recipe, arrows, axes, selection and view. A name that is in use "
        "replaces that bookmark."
    )
    offered = f"Bookmark {len(store.state.bookmarks) + 1}"
    ask_line(window, "Add bookmark", hint, take, "Add", offered)


def _fill(window: "Window", menu: QMenu, removing: QMenu, fixed: int) -> None:
    for action in menu.actions()[fixed:]:
        menu.removeAction(action)
        action.deleteLater()
    removing.clear()
    for mark in window.store.state.bookmarks:
        title = mark.name.replace("&", "&&")
        menu.addAction(title, partial(visit, window, mark))
        removing.addAction(title, partial(_remove, window, mark))
    removing.setEnabled(not removing.isEmpty())


def visit(window: "Window", mark: Bookmark) -> None:
    state = replace(mark.state, bookmarks=window.store.state.bookmarks)
    window.store.go_to(f"go to {mark.name}", state)


def _remove(window: "Window", mark: Bookmark) -> None:
    others = tuple(each for each in window.store.state.bookmarks if each != mark)
    window.store.set("remove bookmark", bookmarks=others)
