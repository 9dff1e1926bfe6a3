"""Named states to come back to, and their menu."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets.dialogs import ask_line
from wvexplorer.model.errors import InputError
from wvexplorer.workspace.state.state import Bookmark
from wvexplorer.workspace.store import Store


def install(context: Context) -> None:
    section = context.menus.section("View/Bookmarks", 60)
    tip = "Name what you see now, to come back to it"
    section.add("add-bookmark", "&Add bookmark…", tip, partial(_add, context), "Ctrl+B")
    removing = context.menus.menu("View/Bookmarks/&Remove", 60)
    section.menu.aboutToShow.connect(partial(_fill, context.store, section.menu, removing))


def _add(context: Context) -> None:
    store = context.store

    def take(text: str) -> None:
        if not (name := text.strip()):
            raise InputError("Give the bookmark a name.")
        marks = {mark.name: mark for mark in store.state.bookmarks}
        marks[name] = Bookmark(name, replace(store.state, bookmarks=()))
        store.set("add bookmark", bookmarks=tuple(marks.values()))

    hint = (
        "A bookmark keeps the settings, arrows, axes, selection and view. A name that is in use "
        "replaces that bookmark."
    )
    offered = f"Bookmark {len(store.state.bookmarks) + 1}"
    ask_line(context.parent, "Add bookmark", hint, take, "Add", offered)


def _fill(store: Store, menu: QMenu, removing: QMenu) -> None:
    fixed = menu.actions().index(removing.menuAction()) + 1
    for action in menu.actions()[fixed:]:
        menu.removeAction(action)
        action.deleteLater()
    menu.addSeparator()
    removing.clear()
    for mark in store.state.bookmarks:
        title = mark.name.replace("&", "&&")
        others = tuple(each for each in store.state.bookmarks if each != mark)
        menu.addAction(title, partial(store.visit, mark))
        removing.addAction(title, partial(store.set, "remove bookmark", bookmarks=others))
    removing.setEnabled(not removing.isEmpty())
