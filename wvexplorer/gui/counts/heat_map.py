"""The matrix as a picture that scrolls and zooms. Only what is in view is ever worked out."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea

from wvexplorer.gui import theme
from wvexplorer.gui.counts.common import compute
from wvexplorer.gui.widgets.basic import plain_tip
from wvexplorer.gui.widgets.figure import offer_figure_menu
from wvexplorer.model.heat import Grid, Tile
from wvexplorer.workspace.store import Store

_HEADER = 72
_READABLE, _LARGEST, _NUMBERED, _NAMED = 38.0, 64.0, 22, 12
_LIGHT_CELLS = 1_500_000
_STEPS = {
    Qt.Key.Key_Left.value: (0, -1),
    Qt.Key.Key_Right.value: (0, 1),
    Qt.Key.Key_Up.value: (-1, 0),
    Qt.Key.Key_Down.value: (1, 0),
}
Align = Qt.AlignmentFlag


class HeatMap(QAbstractScrollArea):
    figure_name = "counts"
    cell_chosen = Signal(str, str)
    word_chosen = Signal(str)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.grid: Grid | None = None
        self.tile: Tile | None = None
        self.side = _READABLE
        """Of a cell, in pixels."""
        self.cell: tuple[int, int] | None = None
        self.selected: set[str] = set()
        self.lit: set[tuple[str, str]] = set()
        self._zoomed = self._dragged = False
        self._pressed = QPointF()
        self.setMinimumSize(180, 150)
        self.setAccessibleName("Matrix of counts")
        tip = (
            "Rows are words, and columns their contexts. Click a cell for its arithmetic, or a "
            "word to select it. Drag to scroll; Ctrl+wheel, + and − zoom."
        )
        self.setToolTip(plain_tip(tip))

    def show_grid(self, grid: Grid, overview: Tile, logarithmic: bool) -> None:
        self.grid, self._overview, self._logarithmic, self.tile = grid, overview, logarithmic, None
        self.largest = float(overview.values.max()) or 1.0
        self._backdrop = self._image(overview)
        self._resize_cells()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """Keeps the point `about` still, or else the top left corner."""
        pivot = about - self._corner if about else QPointF()
        before, place = self.side, self._offset + pivot
        self._zoomed, self.side = True, self.side * factor
        self._resize_cells()
        self._scroll_to(place * (self.side / before) - pivot)

    def toggle_whole(self) -> None:
        """Between the whole matrix and cells large enough to read."""
        self.zoom(_READABLE / self.side if self.side < _NUMBERED else 0)

    def reveal(self, row: int, column: int | None = None) -> None:
        room = self._room
        for bar, at, size in (
            (self.verticalScrollBar(), row, room.height()),
            (self.horizontalScrollBar(), column, room.width()),
        ):
            if at is not None and not 0 <= at * self.side - bar.value() <= size - self.side:
                bar.setValue(round((at + 0.5) * self.side - size / 2))

    def cell_area(self, row: int, column: int) -> QRectF:
        corner = self._corner - self._offset + QPointF(column, row) * self.side
        return QRectF(corner.x(), corner.y(), self.side, self.side)

    @property
    def _corner(self) -> QPointF:
        return QPointF(_HEADER, _HEADER * 0.85) * theme.current().scale

    @property
    def _room(self) -> QRectF:
        return QRectF(self._corner, QRectF(self.viewport().rect()).bottomRight())

    @property
    def _offset(self) -> QPointF:
        return QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    def _scroll_to(self, offset: QPointF) -> None:
        self.horizontalScrollBar().setValue(round(offset.x()))
        self.verticalScrollBar().setValue(round(offset.y()))

    def _resize_cells(self) -> None:
        if self.grid is None:
            return
        (height, width), room, scale = self.grid.matrix.shape, self._room, theme.current().scale
        full, corner = self.maximumViewportSize(), self._corner  # the same with bars or without
        across, down = full.width() - corner.x() - 2, full.height() - corner.y() - 2
        whole = min(max(across, 1) / width, max(down, 1) / height, _LARGEST * scale)
        if not self._zoomed:
            self.side = whole if whole >= _NUMBERED * scale else _READABLE * scale
        self.side = min(max(self.side, whole), _LARGEST * scale)
        for bar, cells, size in (
            (self.verticalScrollBar(), height, room.height()),
            (self.horizontalScrollBar(), width, room.width()),
        ):
            bar.setRange(0, math.ceil(cells * self.side - size) if self.side > whole else 0)
            bar.setPageStep(int(size))
            bar.setSingleStep(int(_READABLE))
        self._fetch()

    def _in_view(self) -> tuple[range, range]:
        assert self.grid
        step, offset, room = math.ceil(1 / self.side), self._offset, self._room

        def span(start: float, size: float, cells: int) -> range:
            first = min(int(start / self.side), cells - 1) // step * step
            return range(first, min(cells, int((start + max(size, 0)) / self.side) + 1), step)

        height, width = self.grid.matrix.shape
        return span(offset.y(), room.height(), height), span(offset.x(), room.width(), width)

    def _fetch(self) -> None:
        if self.grid:
            rows, columns = self._in_view()
            starts = self.grid.matrix.indptr
            is_light = rows.step == 1 and starts[rows.stop] - starts[rows.start] < _LIGHT_CELLS
            work = partial(self.grid.tile, rows, columns)
            compute(self._store, "counts-tile", is_light, work, self._take)
            self.viewport().update()

    def _take(self, tile: Tile) -> None:
        self.tile, self._picture = tile, self._image(tile)
        self.viewport().update()

    def _image(self, tile: Tile) -> QImage:
        values, look = tile.values, theme.current()
        shades = (
            np.log1p(values) / np.log1p(self.largest)
            if self._logarithmic
            else values / self.largest
        )
        # Stop short of the full colour, so that the numbers stay readable on it.
        levels = np.where(values > 0, 25 + 145 * shades.clip(0, 1), 0).astype(np.uint8)
        pixels = theme.gradient((look.canvas, look.accent), 256).take(levels, axis=0)
        height, width = levels.shape
        return QImage(
            pixels.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888
        ).copy()

    def _tile_area(self, tile: Tile) -> QRectF:
        area, side = self.cell_area(tile.rows.start, tile.columns.start), self.side * tile.rows.step
        return QRectF(area.x(), area.y(), len(tile.columns) * side, len(tile.rows) * side)

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        painter.save()
        painter.fillRect(area, theme.current().canvas)
        painter.translate(area.topLeft())
        scale = min(area.width() / self.width(), area.height() / self.height())
        painter.scale(scale, scale)
        self._paint(painter)
        painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.current().canvas)
            self._paint(painter)

    def _paint(self, painter: QPainter) -> None:
        if self.grid is None:
            return
        look, (rows, columns), tile = theme.current(), self._in_view(), self.tile
        painter.save()
        painter.setClipRect(self._room)
        if not (tile and (tile.rows, tile.columns) == (rows, columns)):
            painter.drawImage(self._tile_area(self._overview), self._backdrop)
        if tile:
            painter.drawImage(self._tile_area(tile), self._picture)
            if self.side >= _NUMBERED * look.scale and tile.values.size < 10_000:
                self._paint_numbers(painter, tile)
        if self.side >= 4:
            painter.setPen(QPen(QColor(look.near), 2.5))
            for row in (r for r in rows if self.lit and self.grid.rows[r] in dict(self.lit)):
                for column in columns:
                    if (self.grid.rows[row], self.grid.columns[column]) in self.lit:
                        painter.drawRect(self.cell_area(row, column).adjusted(2, 2, -2, -2))
        if self.cell:
            painter.setPen(QPen(QColor(look.text), 2))
            painter.drawRect(self.cell_area(*self.cell))
        painter.restore()
        self._paint_headers(painter, rows, columns)

    def _paint_numbers(self, painter: QPainter, tile: Tile) -> None:
        look = theme.current()
        painter.setFont(look.font(min(15, max(9, self.side / look.scale * 0.31))))
        ink, faint = QColor(look.text), theme.translucent(look.muted, 0.5)
        for row, values in zip(tile.rows, tile.values.tolist(), strict=True):
            for column, value in zip(tile.columns, values, strict=True):
                painter.setPen(ink if value else faint)
                painter.drawText(self.cell_area(row, column), Align.AlignCenter, _short(value))

    def _paint_headers(self, painter: QPainter, rows: range, columns: range) -> None:
        """Every word if there is room, and otherwise a word now and then as a landmark."""
        assert self.grid
        look, corner = theme.current(), self._corner
        every = 1 if self.side >= _NAMED * look.scale else math.ceil(28 * look.scale / self.side)
        for names, span, turned in ((self.grid.rows, rows, 0), (self.grid.columns, columns, 1)):
            for place in range(-(-span.start // every) * every, span.stop, every):
                chosen, middle = (
                    names[place] in self.selected,
                    self.cell_area(place, place).center(),
                )
                if (middle.x() < corner.x()) if turned else (middle.y() < corner.y()):
                    continue
                painter.save()
                painter.setFont(look.font(12, chosen))
                painter.setPen(QColor(look.accent if chosen else look.text))
                length = (corner.y() if turned else corner.x()) - 6
                painter.translate(
                    QPointF(middle.x(), length + 2) if turned else QPointF(0, middle.y())
                )
                painter.rotate(-90 * turned)
                elide = Qt.TextElideMode.ElideMiddle
                text = painter.fontMetrics().elidedText(names[place], elide, int(length))
                side = Align.AlignLeft if turned else Align.AlignRight
                painter.drawText(QRectF(0, -20, length, 40), side | Align.AlignVCenter, text)
                painter.restore()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._fetch()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resize_cells()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.4 ** (event.angleDelta().y() / 120), event.position())
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._grabbed, self._dragged = event.position(), self._offset, False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = event.position() - self._pressed
        if event.buttons() & Qt.MouseButton.LeftButton and (
            self._dragged or moved.manhattanLength() > 4
        ):
            self._dragged = True
            self._scroll_to(self._grabbed - moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragged or self.grid is None or event.button() != Qt.MouseButton.LeftButton:
            return
        inside = event.position() - self._corner
        place = (inside + self._offset) / self.side
        row = self.grid.rows[int(place.y()) :][:1] if inside.y() >= 0 else None
        column = self.grid.columns[int(place.x()) :][:1] if inside.x() >= 0 else None
        if row and column:
            self.cell_chosen.emit(row[0], column[0])
        elif (row is None or column is None) and (header := row or column):
            self.word_chosen.emit(header[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.grid and (step := _STEPS.get(event.key())):
            rows, columns = self._in_view()
            place = np.add(self.cell, step) if self.cell else (rows.start, columns.start)
            row, column = np.clip(place, 0, np.subtract(self.grid.matrix.shape, 1)).tolist()
            self.cell_chosen.emit(self.grid.rows[row], self.grid.columns[column])
        elif self.grid and self.cell and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.word_chosen.emit(self.grid.rows[self.cell[0]])
        elif event.text() in ("+", "=", "-"):
            self.zoom(1 / 1.4 if event.text() == "-" else 1.4)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        offer_figure_menu(self, event)


def _short(value: float) -> str:
    """A value in four characters or so."""
    if value >= 999_500:
        return f"{value / 1e6:.3g}M"
    return f"{value / 1e3:.3g}k" if value >= 999.5 else f"{round(value, 2):.3g}"
