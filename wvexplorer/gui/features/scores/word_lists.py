"""Lists of words: a box to type one into, and a dot plot with a line for each word."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QLayout, QPlainTextEdit, QTabWidget, QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.plotting.chart import Chart, Dots, Strokes
from wvexplorer.gui.plotting.painting import LEFT, RIGHT, write
from wvexplorer.gui.plotting.viewport import Viewport
from wvexplorer.gui.theme import MARGIN, Theme
from wvexplorer.gui.widgets.basic import (
    boxed,
    column,
    label,
    plain_tip,
    row,
    say,
    scrolling,
    stretched,
)
from wvexplorer.gui.widgets.table import TableView
from wvexplorer.model.vectors.directions import Projection, Weat
from wvexplorer.model.vectors.spelling import replaced_note
from wvexplorer.workspace.scene.layout import AxisTitle
from wvexplorer.workspace.state.relation_edits import missing_note

_TIP = "Words with spaces or commas between, perhaps after a name and a colon. Enter measures them."
_SMALLEST_TYPE = 10
_MOST_NAMED = 4
_LEAST_CHART_HEIGHT = 290


class WordBox(QPlainTextEdit):
    """Calls `take` with its text on Enter, or when it is left."""

    def __init__(self, name: str, hint: str, take: Callable[[str], object]) -> None:
        super().__init__()
        self._take, self._shown = take, ""
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setToolTip(plain_tip(_TIP))
        self.setTabChangesFocus(True)
        self.setMinimumSize(60, 40)

    def show_text(self, text: str) -> None:
        """What is being typed stays, unless the text has changed from elsewhere."""
        if text != self._shown:
            self._shown = text
            self.setPlainText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._finish()

    def _finish(self) -> None:
        if (text := self.toPlainText()) != self._shown:
            self._shown = text
            self._take(text)


class Series(NamedTuple):
    title: str
    words: Sequence[tuple[str, float]]
    colour: str


class WordListPage(Panel):
    """Boxes of words on the left. On the right, a value for each word, as a plot or a table."""

    def __init__(self, context: Context, name: str, tip: str) -> None:
        super().__init__(context)
        self.missing = label(kind="warning")
        self.chart, self.table = WordDots(name, tip), TableView(name, "Click a word to select it.")
        self.table.on_pick(self.store.select)
        self.body = tabs = QTabWidget()
        tabs.setTabToolTip(tabs.addTab(self.chart, "Plot"), "Right-click it to export the figure")
        tabs.setTabToolTip(tabs.addTab(self.table, "Table"), "Right-click it to export the numbers")

    def lay_out(
        self, inputs: QLayout, above: Sequence[QWidget], below: Sequence[QWidget] = ()
    ) -> None:
        found = column(*above, self.missing, self.body, None, *below)
        found.setStretchFactor(self.body, 1000)
        self.chart.setMinimumHeight(_LEAST_CHART_HEIGHT)
        results = scrolling(boxed(found))
        self.setLayout(stretched(row(boxed(inputs), results, margin=MARGIN), 1, 2))

    def tell_missing(self, found: Weat | Projection) -> None:
        assert self.store.scene
        replaced = replaced_note(self.store.scene.embedding, found.replaced)
        say(self.missing, f"{missing_note(found.missing, _MOST_NAMED)} {replaced}".strip())
        self.missing.setToolTip(plain_tip(missing_note(found.missing)))


class WordDots(Chart):
    def show_words(self, axis: AxisTitle, series: Sequence[Series], means: bool = False) -> None:
        """Each series stands under its title, highest first. `means` adds a line at its mean."""
        self.begin("", None)
        self.axes = replace(self.axes, across=axis)
        values = [value for each in series for _, value in each.words]
        low, high = min(*values, 0), max(*values, 0)
        room, top = 0.22 * (high - low or 1), 0.0
        title_lines = max(1, len(values) / 12)
        for title, words, colour in series:
            ranked = sorted(words, key=lambda each: -each[1])
            lines = top - title_lines - np.arange(len(ranked))
            places = np.column_stack([[value for _, value in ranked], lines])
            middle = places[:, 0].mean() if means else (low + high) / 2
            if means:
                line = np.array([(middle, lines[0] + 0.5), (middle, lines[-1] - 0.5)])
                self.draw(Strokes(line, colour, dashed=True))
            self.draw(
                _NamedDots(places, colour, 8, [word for word, _ in ranked], title, top, middle)
            )
            top = lines[-1] - title_lines
        self.show_range((low - room, top), (high + room, 0.7 * title_lines))


@dataclass(frozen=True, eq=False)
class _NamedDots(Dots):
    words: Sequence[str] = ()
    title: str = ""
    title_line: float = 0
    middle: float = 0
    """Names stand on the side away from this value, if they fit there."""

    def paint(self, painter: QPainter, viewport: Viewport, look: Theme) -> None:
        """Where the lines are too close for type, only every few are named."""
        super().paint(painter, viewport, look)
        painter.setFont(look.font(13, bold=True))
        top = viewport.pixel((0, self.title_line))[1]
        write(painter, QRectF(8, top - 20, 600, 40), self.title, self.colour, LEFT)
        step = abs(viewport.pixel((0, 1))[1] - viewport.pixel((0, 0))[1]) / look.scale
        every = math.ceil(_SMALLEST_TYPE / max(step, 1e-3))
        painter.setFont(look.font(min(13, max(_SMALLEST_TYPE, step * every - 2))))
        gap = 8 * look.scale
        for word, (value, line) in list(zip(self.words, self.places.tolist(), strict=True))[
            ::every
        ]:
            x, y = viewport.pixel((value, line))
            needed = gap + painter.fontMetrics().horizontalAdvance(word)
            fits_left, fits_right = (viewport.holds((x + by, y)) for by in (-needed, needed))
            if value >= self.middle if fits_left == fits_right else fits_right:
                write(painter, QRectF(x + gap, y - 20, 400, 40), word, look.text, LEFT)
            else:
                write(painter, QRectF(x - gap - 400, y - 20, 400, 40), word, look.text, RIGHT)
