"""A word's frequency along the slices, with the cuts between periods, which can be dragged."""

from itertools import pairwise

import numpy as np
from pyqtgraph.GraphicsScene.mouseEvents import HoverEvent, MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from wvexplorer.gui import theme
from wvexplorer.gui.plotting.chart import Area, Bars, Chart, Dots, Strokes
from wvexplorer.gui.plotting.painting import CENTRE, write
from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.change.following import PER, along_column
from wvexplorer.model.change.split import MOST_SLICES, Split

_GRIP, _HEADROOM = 8, 1.3


class Timeline(Chart):
    cut = Signal(object)
    """Carries the new cuts, as they would be typed."""
    slice_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__(
            "frequency",
            "How often the word occurs. Click a slice for its sentences. Drag a cut to move it, "
            "and double-click to add or remove one.",
        )
        self._split: Split | None = None
        self._word = ""
        self._uses: Ints = np.zeros(0, np.int64)
        self._values: Floats = np.zeros(0)
        self._cuts: list[float] = []
        self._held: int | None = None
        self._titles: list[tuple[float, float, str, str]] = []
        self.box.clicked.connect(self._take_click)
        self.box.dragged.connect(self._take_drag)
        self.box.hovered.connect(self._take_hover)

    def show_uses(self, split: Split, word: str, uses: Ints) -> None:
        """`uses` are by document. Without a word, the bars are the amounts of text."""
        if split is not self._split:
            numbers = split.column.numbers if split.column else np.zeros(0)
            self._values = np.unique(numbers[~np.isnan(numbers)])
            self._cuts, self._held = list(split.cuts), None
        self._split, self._word, self._uses = split, word, uses
        self._redraw()

    def edges(self) -> list[float]:
        """Where the cuts are drawn: just before each, clear of a bar that stands on it."""
        before = self._values[np.searchsorted(self._values, self._cuts) - 1]
        usual_gap = np.median(np.diff(self._values)) if self._cuts else 0
        return list(self._cuts - np.minimum(self._cuts - before, usual_gap) / 2)

    def _redraw(self) -> None:
        split, ticks = self._split, None
        assert split
        if column := split.column:
            values, words, uses = along_column(split, self._uses)
            owners, width = np.digitize(values, self._cuts), float(np.median(np.diff(values)))
            bounds = [self._values[0] - width, *self.edges(), self._values[-1] + width]
            if column.kind == "date":
                ticks = {at: column.show(at) for at in np.linspace(values[0], values[-1], 7)[1::2]}
        else:
            owners, documents = np.arange(len(split.names)), split.documents
            totals = np.bincount(documents.owners + 1, self._uses, len(owners) + 1)[1:]
            values, words, uses = (each.astype(float) for each in (owners, split.sizes, totals))
            width, bounds, ticks = 0.7, list(np.arange(len(values) + 1) - 0.5), {}
        heights = uses / words * PER if self._word else words / 1000
        look = self.begin("", "per 10,000" if self._word else "1,000 words", ticks)
        means = np.bincount(owners, heights * words) / np.maximum(np.bincount(owners, words), 1)
        # A word in one very short document would flatten all the others.
        top = float(min(heights.max(), 8 * means.max())) or 1.0
        self._titles = []
        for number, (low, high) in enumerate(pairwise(bounds)):
            colour, inside = look.category(number), owners == number
            if not inside.any():
                continue
            corners = np.array([(low, 0), (high, 0), (high, 2 * top), (low, 2 * top)])
            bars = np.c_[values[inside], np.minimum(heights[inside], top * 1.02)]
            self.draw(Area(corners, theme.translucent(colour, 0.07)))
            self.draw(Bars(bars, theme.translucent(colour, 0.75), 0.75 * width))
            if column and self._word:
                self.draw(
                    Strokes(np.array([(low, means[number]), (high, means[number])]), colour, 2)
                )
            amount = (
                f"{uses[inside].sum():,.0f} uses"
                if self._word
                else f"{words[inside].sum():,.0f} words"
            )
            name = split.names[number]
            if column and self._held is not None:
                name = f"from {column.show(self._values[self._values >= low][0])}"
            self._titles.append((low, high, name, amount))
        for edge in bounds[1:-1] if column else ():
            self.draw(Strokes(np.array([(edge, 0), (edge, 2 * top)]), look.text, 1.5))
            self.draw(Dots(np.array([(edge, top * 0.65)]), look.text, 11))
        self.figure_name = f"frequency of {self._word}" if self._word else "slices"
        spare = 0.01 * (bounds[-1] - bounds[0])  # for a last tick's number
        self.show_range((bounds[0], 0), (bounds[-1] + spare, top * _HEADROOM))

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        super().paint_figure(painter, area)
        (plot, viewport), look = self._lay_out(area), theme.current()
        painter.setFont(look.font(12, bold=True))
        for number, (low, high, name, amount) in enumerate(self._titles):
            left, right = (plot.left() + viewport.pixel((x, 0))[0] for x in (low, high))
            box = QRectF(left + 2, plot.top(), right - left - 4, 18 * look.scale)
            fits = (
                painter.fontMetrics().horizontalAdvance(full := f"{name}: {amount}") < box.width()
            )
            write(painter, box, full if fits else name, look.category(number), CENTRE)

    def _cut_near(self, x: float) -> int | None:
        gaps = [abs(self.pixel(edge, 0).x() - self.pixel(x, 0).x()) for edge in self.edges()]
        return int(np.argmin(gaps)) if gaps and min(gaps) <= _GRIP else None

    def _first_after(self, x: float) -> int:
        return int(np.clip(np.searchsorted(self._values, x), 1, len(self._values) - 1))

    def _take_hover(self, event: HoverEvent) -> None:
        is_on_cut = self._cut_near(self.box.mapToView(event.pos()).x()) is not None
        shape = Qt.CursorShape.SplitHCursor if is_on_cut else Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)

    def _take_click(self, event: MouseClickEvent) -> None:
        x = self.box.mapToView(event.pos()).x()
        near = self._cut_near(x)
        if event.double() and len(self._values):
            if near is None and len(self._cuts) + 1 < MOST_SLICES:
                places = {*np.searchsorted(self._values, self._cuts), self._first_after(x)}
                self._send(self._values[sorted(places)].tolist())
            elif near is not None and len(self._cuts) > 1:
                self._send(self._cuts[:near] + self._cuts[near + 1 :])
        elif near is None and self._titles:
            self.slice_clicked.emit(sum(x > title[1] for title in self._titles[:-1]))

    def _take_drag(self, event: MouseDragEvent) -> None:
        if event.isStart():
            self._held = self._cut_near(self.box.mapToView(event.buttonDownPos()).x())
        if (held := self._held) is None:
            return
        places = [0, *np.searchsorted(self._values, self._cuts), len(self._values)]
        wanted = self._first_after(self.box.mapToView(event.pos()).x())
        self._cuts[held] = self._values[np.clip(wanted, places[held] + 1, places[held + 2] - 1)]
        if event.isFinish():
            self._held = None
            self._send(self._cuts)
        self._redraw()

    def _send(self, cuts: list[float]) -> None:
        assert self._split and self._split.column
        self.cut.emit(tuple(map(self._split.column.show, cuts)))
