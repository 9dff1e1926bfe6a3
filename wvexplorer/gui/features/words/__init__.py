"""The Words tab: the selection, its distances and its neighbours."""

from PySide6.QtWidgets import QBoxLayout

from wvexplorer.gui.features.words.panel import WordsPanel
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.widgets.basic import scrolling


def install(main_map: MapView, panels: Pages, sections: QBoxLayout) -> None:
    """Other features put their `sections` above the neighbours."""
    panel = scrolling(WordsPanel(main_map, sections))
    panels.add("words", "Words", "The selected words", lambda: panel)
