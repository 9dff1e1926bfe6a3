"""Pages and notes that say why there is nothing to show."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import boxed, button, column, label, row
from wvexplorer.spaces.key import EXAMPLE, Source
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.tab_settings import GeometrySettings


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
        space = scene.space
        self.find_text.setVisible(space.reading.is_corpus and not space.tokens)
        if space.tokens:
            why = "This text is no longer read as it was when these vectors were saved"
            then = ". Read it again to rebuild them."
        elif not space.has_parents_rows and space.parent:
            why, then = "These are the words of two spaces", ". Take that step out to see them."
        elif space.reading.is_corpus:
            why = "A saved workspace holds the vectors but not the text"
            then = " until that has been read."
        else:
            why = "These are ready-made vectors with no text behind them"
            then = ". Open a text or an example."
        self.message.setText(f"{why}, so there are no {self._missing}{then}")


class ExplainingPage(Panel):
    def __init__(self, context: Context, missing: str = "") -> None:
        super().__init__(context)
        self._example = ""
        self.reason = label(kind="hint")
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._offer = button("", "Open an example that suits this page.", self._open_example)
        reason = column(None, self.reason, row(None, self._offer, None), None, margin=3 * MARGIN)
        self._content, self._reason = QWidget(), boxed(reason)
        self._no_text = NoText(context, missing)
        self._stack = QStackedLayout(self)
        for each in (self._reason, self._content, self._no_text):
            self._stack.addWidget(each)

    def set_content(self, layout: QLayout) -> None:
        self._content.setLayout(layout)

    def show_content(self) -> None:
        self._stack.setCurrentWidget(self._content)

    def show_lacking(self) -> None:
        self._stack.setCurrentWidget(self._no_text)

    def show_reason(self, text: str, example: str = "") -> None:
        self._example = example
        self.reason.setText(text)
        self._offer.setText(f"Open the {example} example")
        self._offer.setVisible(bool(example))
        self._stack.setCurrentWidget(self._reason)

    def _open_example(self) -> None:
        view, geometry = self.store.state.view, self.store.state.geometry
        stay = GeometrySettings(page=geometry.page, documents_page=geometry.documents_page)
        source = Source((EXAMPLE + self._example,))
        self.context.menus.trigger("leave-lesson")
        self.store.open(source, then=lambda state: replace(state, view=view, geometry=stay))
