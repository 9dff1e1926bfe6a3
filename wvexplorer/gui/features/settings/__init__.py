"""The left panel: what is open, and the recipe that turns it into vectors."""

from PySide6.QtWidgets import QBoxLayout

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.settings.recipe import RecipePanel
from wvexplorer.gui.features.settings.source import SourcePanel


def install(context: Context, left: QBoxLayout) -> None:
    left.addWidget(SourcePanel(context))
    left.addWidget(RecipePanel(context))
