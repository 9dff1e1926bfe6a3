"""A matrix as a picture that scrolls and zooms. Only what is in view is ever worked out."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QPushButton

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.plotting.heat.frame import Frame
from wvexplorer.gui.plotting.heat.picture import NUMBERED, Marks, Picture
from wvexplorer.gui.widgets.basic import button, plain_tip
from wvexplorer.gui.widgets.figure import fitted, offer_figure_menu
from wvexplorer.model.explain.matrix_tiles import Grid, Tile
from wvexplorer.model.progress import Progress
from wvexplorer.workspace.state import edits

_CRAMPED, _READABLE, _LARGEST = 24.0, 34.0, 64.0
_LIGHT_CELLS, _OVERVIEW_SIDE, _EXPORTED_WHOLE = 1_500_000, 600, 30
_STEPS = {
    Qt.Key.Key_Left.value: (0, -1),
    Qt.Key.Key_Right.value: (0, 1),
    Qt.Key.Key_Up.value: (-1, 0),
    Qt.Key.Key_Down.value: (1, 0),
}


class HeatMap(QAbstractScrollArea):
    cell_chosen = Signal(str, str)
    grid_shown = Signal()

    def __init__(self, context: Context, name: str, tip: str) -> None:
        super().__init__()
        self._store, self.figure_name = context.store, name
        self.picture: Picture | None = None
        self.tile: Tile | None = None
        self.marks = Marks()
        self._side = _READABLE
        self._zoomed = self._dragged = False
        self._pressed = self._grabbed = QPointF()
        self.setMinimumSize(180, 150)
        self.setAccessibleName(name)
        moving = "Click a word to select it. Drag to scroll; Ctrl+wheel, + and − zoom."
        self.setToolTip(plain_tip(f"{tip} {moving}"))

    @property
    def grid(self) -> Grid | None:
        return self.picture.grid if self.picture else None

    @property
    def frame(self) -> Frame:
        assert self.picture
        room = QRectF(self.picture.corner, QRectF(self.viewport().rect()).bottomRight())
        offset = QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())
        return Frame(self.picture.grid.matrix.shape, self._side, room, offset)

    def zoom_buttons(self) -> list[QPushButton]:
        return [
            button("−", "Zoom out (− or Ctrl+wheel).", lambda: self.zoom(0.5)),
            button("+", "Zoom in (+ or Ctrl+wheel).", lambda: self.zoom(2)),
            button("Fit", "Show the whole matrix, or go back to numbers.", self._toggle_fit),
        ]

    def show_grid(self, make: Callable[[], Grid], is_light: bool, logarithmic: bool) -> None:
        """Unless it `is_light`, `make` runs in the background. `grid_shown` follows."""

        def prepare(progress: Progress) -> tuple[Grid, Tile]:
            grid = make()
            return grid, grid.overview(_OVERVIEW_SIDE, progress)

        def show(made: tuple[Grid, Tile]) -> None:
            self.picture, self.tile, self.marks = Picture(*made, logarithmic), None, Marks()
            self.resize_cells()
            self.grid_shown.emit()

        self._store.run(f"{self.figure_name} grid", prepare, show, quiet=True, at_once=is_light)

    def mark(self, selected: Collection[str], names: tuple[str, str] | None) -> None:
        """Stress the selected words, and outline a cell. A cell that is new comes into view."""
        cell = self.grid.place(*names) if self.grid and names else None
        if cell and cell != self.marks.cell:
            self.reveal(cell[0], cell[1:])
        self.marks.selected, self.marks.cell = selected, cell
        self.viewport().update()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """Keeps the point `about` still, or else the top left corner."""
        if self.picture:
            before = self.frame
            pivot = about - before.room.topLeft() if about else QPointF()
            self._zoomed, self._side = True, self._side * factor
            self.resize_cells()
            self._scroll_to((before.offset + pivot) * (self._side / before.side) - pivot)

    def reveal(self, row: int, columns: Sequence[int] = ()) -> None:
        """Scroll to a row, and to as many of these columns as fit side by side."""
        room, side = self.frame.room, self._side
        for bar, places, size in (
            (self.verticalScrollBar(), [row], room.height()),
            (self.horizontalScrollBar(), sorted(columns), room.width()),
        ):
            runs = ([n for n in places if 0 <= (n - at) * side <= size - side] for at in places)
            best = max(runs, key=len, default=[])
            if sum(0 <= n * side - bar.value() <= size - side for n in places) < len(best):
                bar.setValue(round((best[0] + best[-1] + 1) * side / 2 - size / 2))

    def resize_cells(self) -> None:
        if self.picture is None:
            return
        (height, width), room, scale = self.frame.shape, self.frame.room, theme.current().scale
        full = self.maximumViewportSize()  # the same with scroll bars or without
        across, down = full.width() - room.left() - 2, full.height() - room.top() - 2
        whole = min(max(across, 1) / width, max(down, 1) / height, _LARGEST * scale)
        if not self._zoomed:
            self._side = whole if whole >= _CRAMPED * scale else _READABLE * scale
        self._side = min(max(self._side, whole), _LARGEST * scale)
        for bar, cells, size in (
            (self.verticalScrollBar(), height, room.height()),
            (self.horizontalScrollBar(), width, room.width()),
        ):
            bar.setRange(0, math.ceil(cells * self._side - size) if self._side > whole else 0)
            bar.setPageStep(int(size))
            bar.setSingleStep(int(_READABLE))
        self._fetch()

    def _toggle_fit(self) -> None:
        side = self._side / theme.current().scale
        self.zoom(_READABLE / side if side < NUMBERED else 0)

    def _scroll_to(self, offset: QPointF) -> None:
        self.horizontalScrollBar().setValue(round(offset.x()))
        self.verticalScrollBar().setValue(round(offset.y()))

    def _fetch(self) -> None:
        if self.grid:
            rows, columns = self.frame.in_view
            starts = self.grid.matrix.indptr
            is_light = rows.step == 1 and starts[rows.stop] - starts[rows.start] < _LIGHT_CELLS
            work = partial(self.grid.tile, rows, columns)
            self._store.run(f"{self.figure_name} tile", work, self._take, True, at_once=is_light)
            self.viewport().update()

    def _take(self, tile: Tile) -> None:
        self.tile = tile
        self.viewport().update()

    def _toggle(self, word: str) -> None:
        if self._store.scene and self._store.scene.term(word):
            self._store.edit(f"select {word}", lambda state: edits.toggle(state, word))

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        """All of a small matrix, and of a larger one the part in view."""
        if self.picture is None:
            return
        frame, tile, (height, width) = self.frame, self.tile, self.frame.shape
        if max(height, width) <= _EXPORTED_WHOLE:
            side = _READABLE * theme.current().scale
            room = QRectF(frame.room.topLeft(), QSizeF(width, height) * side)
            frame, tile = Frame(frame.shape, side, room, QPointF()), self.picture.overview
        with fitted(painter, area, frame.filled.adjusted(-4, -4, 4, 4)):
            self.picture.paint(painter, frame, tile, replace(self.marks, lit=()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.current().canvas)
            if self.picture:
                self.picture.paint(painter, self.frame, self.tile, self.marks)
            if self.hasFocus():
                painter.setPen(QColor(theme.current().accent))
                painter.drawRect(self.viewport().rect().adjusted(0, 0, -1, -1))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._fetch()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resize_cells()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.4 ** (event.angleDelta().y() / 120), event.position())
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.picture:
            self._pressed, self._grabbed, self._dragged = event.position(), self.frame.offset, False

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
        inside = event.position() - self.frame.room.topLeft()
        place = (inside + self.frame.offset) / self._side
        row = self.grid.rows[int(place.y()) :][:1] if inside.y() >= 0 else None
        column = self.grid.columns[int(place.x()) :][:1] if inside.x() >= 0 else None
        if row and column:
            self.cell_chosen.emit(row[0], column[0])
        elif (row is None or column is None) and (header := row or column):
            self._toggle(header[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        grid, cell = self.grid, self.marks.cell
        if grid and (step := _STEPS.get(event.key())):
            place = np.add(cell, step) if cell else [span.start for span in self.frame.in_view]
            row, column = np.clip(place, 0, np.subtract(grid.matrix.shape, 1)).tolist()
            self.cell_chosen.emit(grid.rows[row], grid.columns[column])
        elif grid and cell and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._toggle(grid.rows[cell[0]])
        elif event.text() in ("+", "=", "-"):
            self.zoom(1 / 1.4 if event.text() == "-" else 1.4)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        offer_figure_menu(self, event)
