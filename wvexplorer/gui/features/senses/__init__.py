"""A word's uses on the map, and the groups that they fall into."""

from PySide6.QtWidgets import QBoxLayout

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.senses.panel import SensesPanel, show_uses, word_with_uses


def install(context: Context, under_word: QBoxLayout) -> None:
    store = context.store
    under_word.addWidget(SensesPanel(context))
    menu = context.menus.section("Analyse", 40, lambda: store.scene and word_with_uses(store.scene))
    tip = "Map each occurrence of the selected word, to see its senses"
    menu.add("uses", "&Uses of this word", tip, lambda: show_uses(store), "Ctrl+Shift+U")
