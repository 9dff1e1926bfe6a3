"""What a view of the text says when the source has none behind it."""

from PySide6.QtCore import Qt

from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import button, column, label, row
from wvexplorer.workspace.scene.scene import Scene


class NoText(Panel):
    """Show this in place of a view's content while `scene.space.build` is None."""

    def __init__(self, context: Context, missing: str) -> None:
        """`missing` completes "so there are no ...", such as "counts to show"."""
        super().__init__(context)
        self._missing = missing
        self.message = label(kind="hint")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.find_text = button(
            "Read the text…",
            "Read the text that this workspace was built from, asking where it is if need be.",
            lambda: context.menus.trigger("find-text"),
        )
        offer = row(None, self.find_text, None)
        self.setLayout(column(None, self.message, offer, None, margin=3 * MARGIN))

    def depends_on(self, scene: Scene) -> object:
        return scene.space

    def redraw(self, scene: Scene) -> None:
        is_saved = scene.space.reading.is_corpus
        self.find_text.setVisible(is_saved)
        self.message.setText(
            f"A saved workspace holds the vectors but not the text, so there are no "
            f"{self._missing} until that has been read."
            if is_saved
            else f"These are ready-made vectors with no text behind them, so there are no "
            f"{self._missing}. Open a text, or one of the Examples."
        )
