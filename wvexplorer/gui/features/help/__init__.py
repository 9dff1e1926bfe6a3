"""The manual, at the page for what is showing."""

from PySide6.QtWidgets import QApplication

from wvexplorer.gui.context import Context
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.widgets.menus import always

PAGE_OF_TAB = {
    "map": "tasks/map.md",
    "counts": "teach/arithmetic.md#counts",
    "dimensions": "teach/arithmetic.md#dimensions",
    "documents": "teach/arithmetic.md#documents",
    "scores": "tasks/evaluate.md",
    "compare": "tasks/compare.md",
    "words": "tasks/map.md#measure",
    "relations": "tasks/analogies.md",
    "explain": "teach/arithmetic.md#explain",
}


def install(context: Context, views: Pages, panels: Pages) -> None:
    def show(address: str) -> None:
        from wvexplorer.gui.features.help.manual import Manual

        (context.parent.findChild(Manual) or Manual(context.parent)).open_at(address)

    def show_current() -> None:
        focus = QApplication.focusWidget()
        pages = panels if focus and panels.isAncestorOf(focus) else views
        name, _, _ = pages.headings[pages.currentIndex()]
        show(PAGE_OF_TAB[name])

    menu = context.menus.section("Help", when=always)
    tip = "Open the manual at this view, or at the panel that has the keyboard"
    menu.add("help", "&Help with this view", tip, show_current, "HelpContents")
    tip = "Playing, presenting and writing lessons"
    menu.add("help-lessons", "Help with &lessons", tip, lambda: show("teach/course.md"))
