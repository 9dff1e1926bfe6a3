"""The Words tab: the selection, its distances and its neighbours."""

from PySide6.QtWidgets import QBoxLayout

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.words.panel import WordsPanel
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.widgets.basic import scrolling


def install(context: Context, panels: Pages, sections: QBoxLayout) -> None:
    """Other features put their `sections` above the neighbours."""
    panel = scrolling(WordsPanel(context, sections))
    panels.add("words", "Words", "The selected words", lambda: panel)
