"""The manual, at the page for what is showing."""

from PySide6.QtWidgets import QApplication

from wvexplorer.gui.context import Context
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.widgets.menus import always


def install(context: Context, views: Pages, panels: Pages) -> None:
    def show(heading: str) -> None:
        from wvexplorer.gui.features.help.manual import Manual

        (context.parent.findChild(Manual) or Manual(context.parent)).open_at(heading)

    def show_current() -> None:
        focus = QApplication.focusWidget()
        pages = panels if focus and panels.isAncestorOf(focus) else views
        show(pages.tabText(pages.currentIndex()))

    menu = context.menus.section("Help", when=always)
    tip = "Open the manual at this view, or at the panel that has the keyboard"
    menu.add("help", "&Help with this view", tip, show_current, "HelpContents")
    tip = "Playing, presenting and writing lessons"
    menu.add("help-lessons", "Help with &lessons", tip, lambda: show("Lessons"))
