"""A short text that is counted again at every key."""

from itertools import accumulate

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QTextEdit

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets.basic import column, label, plain_tip
from wvexplorer.gui.widgets.boxes import TextBox
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.passages import position_spans
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.reports.counts import editable_text, evidence_of
from wvexplorer.workspace.scene.scene import Scene

_HINT = "Put the cursor in a word to see what it adds."


class LiveText(Panel):
    cells_lit = Signal(object)

    def __init__(self, context: Context, opener: Opener) -> None:
        super().__init__(context)
        self._opener = opener
        self.box, self.note = TextBox(), label(_HINT, "hint")
        self.box.setMinimumSize(120, 70)
        self.box.setAccessibleName("Text")
        self.box.setPlaceholderText("Type a few sentences.")
        self.box.setToolTip(plain_tip("The text that is counted. Editing never changes a file."))
        self._shown: Source | None = None
        self._sent: Source | None = None
        self._spans: list[tuple[int, int]] = []
        self._space: Space | None = None
        self._counted = ""
        self._refused_by: Recipe | None = None
        self._is_filling = self._wants_keyboard = False
        self.box.textChanged.connect(self._send)
        self.box.cursorPositionChanged.connect(self._mark_window)
        self.store.load_failed.connect(self._explain)
        context.changed.connect(self._retry)
        self.setLayout(column(self.box, self.note))

    def take_keyboard(self) -> None:
        """Now, or as soon as a text is showing."""
        self._wants_keyboard = True
        self.refresh(force=True)

    def depends_on(self, scene: Scene) -> object:
        return scene.space

    def redraw(self, scene: Scene) -> None:
        text, built = editable_text(scene.space), scene.space.build
        if text is None or built is None:
            return
        source = scene.state.source
        earlier, self._space = self._space, scene.space
        reopened = earlier and earlier is not scene.space and earlier.key == scene.space.key
        if source != self._sent and (source != self._shown or reopened):  # else keep the draft
            self._is_filling = True
            # A line to go on typing in: right after a full stop, it would not be a new sentence.
            self.box.setPlainText(text if source.text else text.rstrip() + "\n")
            self.box.moveCursor(QTextCursor.MoveOperation.End)
            self.box.verticalScrollBar().setValue(0)
            self._is_filling, self._sent = False, None
        self._shown, self._counted = source, self.box.toPlainText()
        if self._sent in (None, source):
            self.note.setText(_HINT)
            # Qt counts in UTF-16, where an emoji takes two places.
            units = [0, *accumulate(1 + (ord(each) > 0xFFFF) for each in self._counted)]
            spans = position_spans(self._counted, built.tokens)
            self._spans = [(units[start], units[stop]) for start, stop in spans]
        else:
            self._spans = []
        if self._wants_keyboard:
            self._wants_keyboard = False
            self.box.setFocus()
        self._mark_window()

    def _send(self) -> None:
        if not self._is_filling:
            self._refused_by = None
            self._sent = self._opener.draft = Source(text=self.box.toPlainText())
            self.store.switch("typing", self.store.wanted._replace(source=self._sent), merge=True)
            if not self.store.is_loading:  # a text that was counted before
                self._opener.draft = None
                self.refresh(force=True)

    def _explain(self, source: Source, error: Exception) -> None:
        if source == self._sent and source != self._shown and isinstance(error, InputError):
            self.note.setText(f"Not counted yet. {error}")
            self._refused_by = self.store.state.recipe
            self._mark_window()

    def _retry(self) -> None:
        """A draft that could not be counted may suit new settings, unless they came by Undo."""
        store = self.store
        is_waiting = self._sent not in (None, self._shown) and store.state.source == self._shown
        is_idle = self.isVisible() and not (store.is_loading or store.history.future)
        if is_waiting and is_idle and self._refused_by not in (None, store.state.recipe):
            self._send()

    def _mark_window(self) -> None:
        scene, at = self.store.scene, self.box.textCursor().position()
        evidence = evidence_of(scene.space) if scene else None
        under = [n for n, (start, stop) in enumerate(self._spans) if start <= at <= stop][-1:]
        marks, cells, look = [], set(), theme.current()
        is_current = self.box.toPlainText() == self._counted
        if under and is_current and evidence and len(self._spans) == len(evidence.tokens):
            hits = evidence.concordance.added_by(np.array(under))
            word = evidence.tokens.types[evidence.tokens.ids[under[0]]]
            cells = {(word, evidence.counts.columns[each]) for each in hits.columns.tolist()}
            colours = dict.fromkeys(hits.contexts.tolist(), look.near) | {under[0]: look.accent}
            marks = [self._mark(*self._spans[n], colour) for n, colour in colours.items()]
        self.box.setExtraSelections(marks)
        self.cells_lit.emit(cells)

    def _mark(self, start: int, stop: int, colour: str) -> QTextEdit.ExtraSelection:
        cursor, mark = QTextCursor(self.box.document()), QTextEdit.ExtraSelection()
        cursor.setPosition(start)
        cursor.setPosition(stop, QTextCursor.MoveMode.KeepAnchor)
        mark.cursor = cursor
        mark.format.setBackground(theme.translucent(colour, 0.3))
        return mark
