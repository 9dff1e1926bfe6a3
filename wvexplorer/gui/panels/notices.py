"""Notices that say why a page has little or nothing to show."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.opener import offer_downloads
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import boxed, button, column, label, row
from wvexplorer.spaces.key import EXAMPLE, Source
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.tab_settings import GeometrySettings

_ENOUGH_TOKENS = 5_000_000


class Notice(Panel):
    """Stands in place of a view's content. With no other reason, that is the lack of a text."""

    def __init__(self, context: Context, missing: str) -> None:
        """`missing` completes "so there are no ...", such as "counts to show"."""
        super().__init__(context)
        self._missing, self._reason, self._example = missing, "", ""
        self.message = label(kind="hint")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        tip = "Read the text that this workspace was built from, asking where it is if need be."
        self._find = button("Read the text…", tip, lambda: context.menus.trigger("find-text"))
        self._offer = button("", "Open an example that suits this page.", self._open_example)
        offers = row(None, self._find, self._offer, None)
        self.setLayout(column(None, self.message, offers, None, margin=3 * MARGIN))

    def show_reason(self, reason: str, example: str = "") -> None:
        self._reason, self._example = reason, example
        self.refresh()

    def depends_on(self, scene: Scene) -> object:
        return scene.space, self._reason, self._example

    def redraw(self, scene: Scene) -> None:
        space = scene.space
        self.message.setText(self._reason or self._why_no_text(space))
        self._find.setVisible(not self._reason and space.reading.is_corpus and not space.tokens)
        self._offer.setText(f"Open the {self._example} example")
        self._offer.setVisible(bool(self._example))

    def _why_no_text(self, space: Space) -> str:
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
        return f"{why}, so there are no {self._missing}{then}"

    def _open_example(self) -> None:
        view, geometry = self.store.state.view, self.store.state.geometry
        stay = GeometrySettings(page=geometry.page, documents_page=geometry.documents_page)
        source = Source((EXAMPLE + self._example,))
        self.context.menus.trigger("leave-lesson")
        self.store.open(source, then=lambda state: replace(state, view=view, geometry=stay))


class ExplainingPage(Panel):
    """Shows its content, or else a notice."""

    def __init__(self, context: Context, missing: str = "") -> None:
        super().__init__(context)
        self._content, self._notice = QWidget(), Notice(context, missing)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._notice)
        self._stack.addWidget(self._content)

    def set_content(self, layout: QLayout) -> None:
        self._content.setLayout(layout)

    def show_content(self) -> None:
        self._stack.setCurrentWidget(self._content)

    def show_lacking(self) -> None:
        self.show_reason("")

    def show_reason(self, text: str, example: str = "") -> None:
        self._notice.show_reason(text, example)
        self._stack.setCurrentWidget(self._notice)


class SmallCorpusNote(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.message = label(kind="warning")
        tip = "Download vectors that were trained on billions of words."
        offer = button("Get real vectors", tip, lambda: offer_downloads(context))
        self.body = boxed(column(self.message, row(offer, None)))
        self.setLayout(column(self.body))

    def depends_on(self, scene: Scene) -> object:
        return scene.space

    def redraw(self, scene: Scene) -> None:
        space = scene.space
        tokens = len(space.build.tokens) if space.build else _ENOUGH_TOKENS
        # The atlas is small, but was written so that its analogies hold.
        is_small = tokens < _ENOUGH_TOKENS and space.source.named(EXAMPLE) != "atlas"
        self.body.setVisible(is_small and not space.unfinished)
        self.message.setText(
            f"This text is {tokens:,} words long. Analogies need many millions, so most will fail."
        )
