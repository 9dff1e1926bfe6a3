"""The window's own actions: undo, its panels, theme and text size, About, and error reports."""

import platform
import sys
import traceback
from dataclasses import replace
from functools import partial

import PySide6
from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QApplication, QMessageBox, QPlainTextEdit, QWidget

from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.panels.search import SearchBox
from wvexplorer.gui.widgets.basic import boxed, column, label
from wvexplorer.gui.widgets.dialogs import FormDialog
from wvexplorer.gui.widgets.menus import always
from wvexplorer.version import __version__
from wvexplorer.workspace.state import edits, trail

_LICENCES = (
    "wvexplorer is under the MIT licence.\n\n"
    "It uses Qt and Qt for Python, copyright The Qt Company Ltd. and others, under the GNU Lesser "
    "General Public License, version 3. Its lists of common words are wordfreq's, by Robyn Speer, "
    "under CC BY-SA 4.0. Its other libraries have licences of their own."
)
_BUNDLED_LICENCES = RESOURCES / "LICENSES.txt"
_TEXT_SIZES = {"small": 0.9, "normal": 1.0, "large": 1.25, "larger": 1.5}


def add_editing(context: Context, search: SearchBox) -> None:
    store, menus = context.store, context.menus

    def name_steps() -> None:
        for name, steps in (("Undo", store.history.past), ("Redo", store.history.future)):
            what = steps[-1][0].replace("&", "&&") if steps else ""
            menus.actions[name.lower()].setText(f"&{name} {what}".strip())

    def escape() -> None:
        if search.hasFocus() and search.text():
            search.clear()
        elif store.state.tool != "select" and not store.state.selection:
            store.look(tool="select")
        elif store.state.trail and store.state.view in ("map", "compare"):
            store.edit("go back", trail.back)
        elif store.state.selection or store.state.selected_pairs:
            store.edit("clear selection", edits.clear_selection)
        else:
            store.edit("step out", edits.step_out)

    menu = menus.section("Edit", when=lambda: store.history.past or store.is_loading)
    menu.add("undo", "&Undo", "Take back the last edit", store.undo, "Undo", greys=True)
    menu = menus.section("Edit", when=lambda: store.history.future)
    menu.add("redo", "&Redo", "Make that edit again", store.redo, "Redo", greys=True)
    context.changed.connect(name_steps)
    menu = menus.section("Edit", 10)
    menu.add("find", "&Find a word", "Go to the search box", search.take_keyboard, "Find")
    menu.add("escape", "Go &back", "Leave this picture, or else clear the selection", escape, "Esc")
    menu = menus.section("File", 10, store.jobs.shown)
    menu.add("cancel", "Cancel work", "Stop the work that is running", store.cancel, "Ctrl+.")


def add_side_panel(context: Context, panel: QWidget, side: str, key: str) -> None:
    def toggle() -> None:
        panel.setVisible(panel.isHidden())

    menu = context.menus.section("View", 70, always)
    title, tip = f"{side.capitalize()} panel", f"Show or hide the {side} panel"
    menu.add(f"{side}-panel", title, tip, toggle, key, checked=lambda: not panel.isHidden())


def add_tabs(context: Context, views: Pages, panels: Pages, right: QWidget) -> None:
    def go(pages: Pages, name: str) -> None:
        context.store.look(**{pages.field: name})
        if pages is panels:
            right.show()

    menu = context.menus.section("View/Go to", 70)
    tabs = [(pages, *heading) for pages in (views, panels) for heading in pages.headings]
    # On a Mac, Alt and a digit type # [ { and more. There, Qt calls the Control key Meta.
    modifier = "Meta" if sys.platform == "darwin" else "Alt"
    for number, (pages, name, title, tip) in enumerate(tabs, 1):
        key = f"{modifier}+{number}" if number < 10 else ""
        menu.add(f"{pages.field}-{name}", title, tip, partial(go, pages, name), key)


def preferred_theme(settings: QSettings) -> theme.Theme:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    name = settings.value("theme", "dark" if system_is_dark else "light")
    scale = _TEXT_SIZES.get(str(settings.value("text size")), 1.0)
    return replace(theme.DARK if name == "dark" else theme.LIGHT, scale=scale)


def add_theme(context: Context, settings: QSettings) -> None:
    def is_dark() -> bool:
        return theme.current().name == "dark"

    def switch() -> None:
        now, other = theme.current(), theme.LIGHT if is_dark() else theme.DARK
        settings.setValue("theme", other.name)
        context.use_theme(replace(other, scale=now.scale, is_presenting=now.is_presenting))

    def has_size(name: str) -> bool:
        return theme.current().scale == _TEXT_SIZES[name]

    def use_size(name: str) -> None:
        settings.setValue("text size", name)
        context.use_theme(replace(theme.current(), scale=_TEXT_SIZES[name]))

    menu = context.menus.section("View/&Text size", 80, always)
    tip = "The size of all text, on the map too"
    for name, scale in _TEXT_SIZES.items():
        title, use = f"{name.capitalize()} ({scale:.0%})", partial(use_size, name)
        menu.add(f"text-{name}", title, tip, use, checked=partial(has_size, name))
    menu, tip = context.menus.section("View", 80, always), "Switch between light and dark"
    menu.add("dark", "&Dark theme", tip, switch, "Ctrl+D", checked=is_dark)


def add_help(context: Context) -> None:
    def about() -> None:
        box = QMessageBox(context.parent)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle("About wvexplorer")
        box.setText(f"wvexplorer {__version__}: see word vectors, from a corpus to a map.")
        box.setInformativeText(_LICENCES)
        box.setStandardButtons(QMessageBox.StandardButton.Close)
        if _BUNDLED_LICENCES.is_file():  # otherwise pip has put them beside each library
            box.setDetailedText(_BUNDLED_LICENCES.read_text("utf-8"))
        box.open()

    menu = context.menus.section("Help", 10, always)
    menu.add("about", "&About wvexplorer", "Version and licences", about)


def error_report(error: BaseException) -> str:
    return (
        f"wvexplorer {__version__}, Python {platform.python_version()}, "
        f"PySide6 {PySide6.__version__}, {platform.platform()}\n\n"
        + "".join(traceback.format_exception(error))
    )


def show_report(parent: QWidget, text: str) -> None:
    view = QPlainTextEdit(text, readOnly=True)
    view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    content = boxed(column(label("This is a fault in wvexplorer, not in your work.", "hint"), view))
    copy = QApplication.clipboard().setText
    dialog = FormDialog(parent, "Error report", content, lambda: copy(text), "Copy report")
    dialog.resize(720, 420)
    dialog.open()
