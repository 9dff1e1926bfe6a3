"""Small matrices side by side, each cell with its number on a shade."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QScrollArea

from wvexplorer.gui import theme
from wvexplorer.gui.plotting.canvas import Canvas
from wvexplorer.gui.widgets.basic import number
from wvexplorer.gui.widgets.figure import fit_into
from wvexplorer.model.arrays import Floats

# Sizes of type, and how tight: from 1 fractions lose their leading zero, and at 2 lines are close.
_STYLES = (*((size, 0) for size in (15, 14, 13, 12)), (13, 1), (12, 1), (12, 2), (11, 2), (10, 2))
_LEADING_ZERO = re.compile(r"(?<![\d,])0(?=\.)")
_GAP, _BAR, _LONGEST_HEADER = 12, 16, 110
_LEAST_ZOOM = 0.75
_MIDDLE = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute | Qt.TextFlag.TextDontClip
_RIGHT = Qt.AlignmentFlag.AlignRight | _MIDDLE
_LEFT = Qt.AlignmentFlag.AlignLeft | _MIDDLE


@dataclass(frozen=True, eq=False)
class Matrix:
    title: str
    values: Floats
    rows: Sequence[str]
    columns: Sequence[str]
    kept: tuple[int | None, int | None] = (None, None)
    """How many rows and columns the cut keeps; the others are greyed."""
    shares_rows: bool = False
    """Its rows are named by the grid to its left."""

    @property
    def is_upright(self) -> bool:
        """Whether the columns' names are short enough not to be turned."""
        return all(len(name) <= 2 for name in self.columns)

    def texts(self) -> list[list[str]]:
        decimals = 0 if np.allclose(self.values, self.values.round(), 0, 1e-6) else 2
        return [[number(value, decimals) for value in line] for line in self.values.tolist()]


@dataclass(frozen=True)
class _Placed:
    grid: Matrix
    texts: list[list[str]]
    title_top: float
    cells: QRectF

    def cell(self, row: int, column: int) -> QRectF:
        width = self.cells.width() / len(self.grid.columns)
        height = self.cells.height() / len(self.grid.rows)
        left, top = self.cells.left() + column * width, self.cells.top() + row * height
        return QRectF(left, top, width, height)


def _extent(placed: list[_Placed]) -> QSize:
    right, bottom = np.max([(each.cells.right(), each.cells.bottom()) for each in placed], axis=0)
    return QSize(round(right) + 4, round(bottom) + 4)


class Grids(Canvas):
    """Takes the largest type at which all fits its scroll area, down to what can be read."""

    def __init__(self) -> None:
        super().__init__("svd", "Point at a cell for more decimals.")
        self.lines: Sequence[Sequence[Matrix]] = ()
        self._texts: dict[Matrix, list[list[str]]] = {}
        self._placed: list[_Placed] = []
        self._size, self._zoom = _STYLES[-1][0], 1.0
        self.setAccessibleName("The matrices of the SVD")

    def show_grids(self, lines: Sequence[Sequence[Matrix]]) -> None:
        self.lines = lines
        self._texts = {grid: grid.texts() for line in lines for grid in line}
        self.fit()

    def fit(self) -> None:
        viewport = self.parentWidget()
        area = viewport and viewport.parentWidget()
        if not (isinstance(area, QScrollArea) and self.lines):
            return
        room = area.maximumViewportSize()
        style = next((each for each in _STYLES if self._fits(each, room, whole=True)), None)
        # In a wide font, or under a lesson, even the smallest type may overrun, and is shrunk.
        extent, self._zoom = _extent(list(self._lay_out(*_STYLES[-1]))), 1.0
        zoom = min(room.width() / extent.width(), room.height() / extent.height())
        if style is None and zoom * theme.current().scale >= _LEAST_ZOOM:
            style, self._zoom = _STYLES[-1], zoom
        # What has to be scrolled even so may as well be large enough to read.
        style = style or next((each for each in _STYLES if self._fits(each, room)), _STYLES[-1])
        self._size, self._placed = style[0], list(self._lay_out(*style))
        self.setMinimumSize(_extent(self._placed) * self._zoom)
        self.paint_again()

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        if self._placed:
            content = QRectF(QPointF(), _extent(self._placed).toSizeF())
            fit_into(painter, area, content)
            self._paint(painter, content)

    def paint_screen(self, painter: QPainter) -> None:
        painter.scale(self._zoom, self._zoom)
        self._paint(painter, painter.clipBoundingRect())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self.parent() and event.type() == QEvent.Type.Resize:
            self.fit()
        return False

    def tip_at(self, point: QPointF) -> str:
        point = point / self._zoom
        for placed in self._placed:
            if placed.cells.contains(point):
                grid, first = placed.grid, placed.cell(0, 0)
                row = min(int((point.y() - first.top()) / first.height()), len(grid.rows) - 1)
                at = min(int((point.x() - first.left()) / first.width()), len(grid.columns) - 1)
                value = number(float(grid.values[row, at]), 6)
                return f"{grid.title}\n{grid.rows[row]}, {grid.columns[at]}: {value}"
        return ""

    def _fits(self, style: tuple[int, int], room: QSize, whole: bool = False) -> bool:
        """Unless `whole`, the first line is enough, with a glimpse of the second."""
        placed = list(self._lay_out(*style))
        extent = _extent(placed)
        if whole:
            return extent.width() <= room.width() and extent.height() <= room.height()
        first_line = placed[0].cells.bottom()
        return extent.width() + _BAR <= room.width() and first_line <= 0.8 * room.height()

    def _lay_out(self, size: int, tight: int) -> Iterator[_Placed]:
        metrics = QFontMetricsF(theme.current().font(size))
        line_height = metrics.ascent() + 1 if tight == 2 else metrics.height() + 2
        top, padding = 2.0, 4 if tight == 2 else 6

        def widest(texts: Sequence[str]) -> float:
            return min(max(map(metrics.horizontalAdvance, texts)), _LONGEST_HEADER) + padding

        for line in self.lines:
            reaches = [line_height if grid.is_upright else widest(grid.columns) for grid in line]
            left, first = 4.0, top + line_height + 2 + max(reaches)
            for grid, reach in zip(line, reaches, strict=True):
                texts = self._texts[grid]
                if tight:
                    texts = [[_LEADING_ZERO.sub("", text) for text in each] for each in texts]
                cell = max(widest([max(each, key=len) for each in texts]), 1.5 * line_height)
                start = left + (0 if grid.shares_rows else widest(grid.rows))
                cells = QRectF(start, first, cell * len(grid.columns), line_height * len(grid.rows))
                yield _Placed(grid, texts, first - reach - line_height - 2, cells)
                left = cells.right() + _GAP
            top = first + line_height * max(len(grid.rows) for grid in line) + _GAP / 2

    def _paint(self, painter: QPainter, area: QRectF) -> None:
        look = theme.current()
        for placed in self._placed:
            painter.setFont(look.font(self._size + 1, bold=True))
            painter.setPen(QColor(look.text))
            baseline = placed.title_top + painter.fontMetrics().ascent()
            painter.drawText(QPointF(placed.cells.left(), baseline), placed.grid.title)
            painter.setFont(look.font(self._size))
            self._paint_headers(painter, placed)
            values, (rows, columns) = placed.grid.values, placed.grid.kept
            strengths = np.abs(values) / (np.abs(values).max() or 1)
            for row, at in np.ndindex(values.shape):
                if not (cell := placed.cell(row, at)).intersects(area):
                    continue
                kept = row < (rows or len(values)) and at < (columns or values.shape[1])
                shade = look.diverging[2 if values[row, at] > 0 else 0]
                fill = theme.translucent(shade, 0.55 * float(strengths[row, at]))
                painter.fillRect(cell, fill if kept else QColor(look.grid))
                painter.setPen(QColor(look.text) if kept else theme.translucent(look.muted, 0.75))
                painter.drawText(cell.adjusted(0, 0, -2, 0), _RIGHT, placed.texts[row][at])
            painter.setPen(QColor(look.line))
            painter.drawRect(placed.cells)

    def _paint_headers(self, painter: QPainter, placed: _Placed) -> None:
        def short(text: str) -> str:
            elide = Qt.TextElideMode.ElideMiddle
            return painter.fontMetrics().elidedText(text, elide, _LONGEST_HEADER)

        painter.setPen(QColor(theme.current().muted))
        reach = _LONGEST_HEADER + 5
        for row, name in enumerate(() if placed.grid.shares_rows else placed.grid.rows):
            cell = placed.cell(row, 0)
            box = QRectF(cell.left() - reach - 3, cell.top(), reach, cell.height())
            painter.drawText(box, _RIGHT, short(name))
        for at, name in enumerate(placed.grid.columns):
            cell = placed.cell(0, at)
            if placed.grid.is_upright:
                painter.drawText(cell.translated(-2, -cell.height()), _RIGHT, name)
                continue
            painter.save()
            painter.translate(cell.left(), cell.top() - 3)
            painter.rotate(-90)
            painter.drawText(QRectF(0, 0, reach, cell.width()), _LEFT, short(name))
            painter.restore()
