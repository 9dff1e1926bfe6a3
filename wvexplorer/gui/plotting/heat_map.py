"""A sparse matrix as a picture that scrolls and zooms. Only what is in view is ever worked out."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QImage,
    QKeyEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QPushButton

from wvexplorer.formats.files.spreadsheet import write_table
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.plotting import cells
from wvexplorer.gui.plotting.canvas import Canvas
from wvexplorer.gui.plotting.cells import CellLayout
from wvexplorer.gui.widgets.basic import button
from wvexplorer.gui.widgets.figure import fit_into
from wvexplorer.model.cached import cached_property
from wvexplorer.model.explain.matrix_tiles import Grid, Tile
from wvexplorer.model.progress import Progress
from wvexplorer.spaces.memo import Memo
from wvexplorer.workspace.state import edits

_LONGEST_HEADER, _MEASURED = 132, 60
_NUMBERED, _CRAMPED, _READABLE, _LARGEST = 20.0, 24.0, 34.0, 64.0
_LIGHT_CELLS, _OVERVIEW_SIDE, _EXPORTED_WHOLE = 1_500_000, 600, 30
_STEPS = {
    Qt.Key.Key_Left.value: (0, -1),
    Qt.Key.Key_Right.value: (0, 1),
    Qt.Key.Key_Up.value: (-1, 0),
    Qt.Key.Key_Down.value: (1, 0),
}


@dataclass
class Marks:
    selected: Collection[str] = ()
    cell: tuple[int, int] | None = None
    lit: Sequence[tuple[int, int]] = ()


@dataclass(eq=False)
class HeatPicture:
    grid: Grid
    overview: Tile
    """The whole matrix, coarsely: it stands in until the tile in view has been worked out."""
    logarithmic: bool
    _memo: Memo = field(default_factory=Memo)

    @cached_property
    def largest(self) -> float:
        return float(self.overview.values.max()) or 1.0

    @property
    def corner(self) -> QPointF:
        """The room that the headers take."""
        look = theme.current()

        def reach(names: Sequence[str]) -> float:
            advance = QFontMetricsF(look.font(12, True)).horizontalAdvance
            sample = (*names[:: len(names) // _MEASURED + 1], names[-1])
            lengths = [advance(cells.split_name(name)[1]) for name in sample]
            # Among very many, the few longest are shortened rather than cost every view a row.
            longest = np.quantile(lengths, 1 if len(names) <= _MEASURED else 0.85)
            # In steps, so that the cells do not shift at every key while a word is typed.
            wanted = max(60, 20 * math.ceil((longest / look.scale + 8) / 20))
            return min(wanted, _LONGEST_HEADER) * look.scale

        grid = self.grid
        return self._memo.get(
            "corner", look, lambda: QPointF(*map(reach, (grid.rows, grid.columns)))
        )

    def paint(self, painter: QPainter, layout: CellLayout, tile: Tile | None, marks: Marks) -> None:
        painter.save()
        painter.setClipRect(layout.room, Qt.ClipOperation.IntersectClip)
        if not (tile and (tile.rows, tile.columns) == layout.in_view):
            painter.drawImage(_area_of(self.overview, layout), self._image("whole", self.overview))
        if tile:
            cells.paint_shades(painter, _area_of(tile, layout), self._image("tile", tile))
            if tile.rows.step == 1 and layout.cell.width() >= _NUMBERED * theme.current().scale:
                texts = [[_short(value) for value in line] for line in tile.values.tolist()]
                cells.paint_numbers(painter, _area_of(tile, layout), texts)
        _paint_marks(painter, layout, marks)
        painter.restore()
        names = self.grid.rows, self.grid.columns
        cells.paint_names(painter, layout, names, self.corner, marks.selected)

    def _image(self, name: str, tile: Tile) -> QImage:
        def make() -> QImage:
            scaled = np.log1p if self.logarithmic else np.positive
            shares = (scaled(tile.values) / scaled(self.largest)).clip(0, 1)
            # Stop short of the full colour, so that the numbers stay readable on it.
            return cells.shade_image(np.where(tile.values > 0, 0.1 + 0.57 * shares, 0), False)

        return self._memo.get(name, (tile, theme.current()), make)


class HeatMap(Canvas):
    cell_chosen = Signal(str, str)
    grid_shown = Signal()

    def __init__(self, context: Context, name: str, tip: str) -> None:
        moving = "Click a word to select it. Drag to scroll; Ctrl+wheel, + and − zoom."
        super().__init__(name, f"{tip} {moving}", scrolls=True)
        self._store = context.store
        self.picture: HeatPicture | None = None
        self.tile: Tile | None = None
        self.marks = Marks()
        self._side, self._zoomed = _READABLE, False
        self.setMinimumSize(180, 150)
        self.setFrameShape(self.Shape.StyledPanel)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.box.clicked.connect(self._click)
        self.box.dragged.connect(self._drag)

    @property
    def grid(self) -> Grid | None:
        return self.picture.grid if self.picture else None

    @property
    def cell_layout(self) -> CellLayout:
        assert self.picture
        room = QRectF(self.picture.corner, self.area.bottomRight())
        offset = QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())
        return CellLayout(
            self.picture.grid.matrix.shape, QSizeF(self._side, self._side), room, offset
        )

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
            self.picture, self.tile, self.marks = HeatPicture(*made, logarithmic), None, Marks()
            self.resize_cells()
            self.grid_shown.emit()

        self._store.run(f"{self.figure_name} grid", prepare, show, quiet=True, at_once=is_light)

    def mark(self, selected: Collection[str], names: tuple[str, str] | None) -> None:
        """Stress the selected words, and outline a cell. A cell that is new comes into view."""
        cell = self.grid.place(*names) if self.grid and names else None
        if cell and cell != self.marks.cell:
            self.reveal(cell[0], cell[1:])
        self.marks.selected, self.marks.cell = selected, cell
        self.paint_again()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """Keeps the point `about` still, or else the top left corner."""
        if self.picture:
            before = self.cell_layout
            pivot = about - before.room.topLeft() if about else QPointF()
            self._zoomed, self._side = True, self._side * factor
            self.resize_cells()
            self._scroll_to((before.offset + pivot) * (self._side / before.cell.width()) - pivot)

    def reveal(self, row: int, columns: Sequence[int] = ()) -> None:
        """Scroll to a row, and to as many of these columns as fit side by side."""
        room, side = self.cell_layout.room, self._side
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
        layout, scale = self.cell_layout, theme.current().scale
        (height, width), room = layout.shape, layout.room
        full = self.maximumViewportSize()  # the same with scroll bars or without
        across, down = full.width() - room.left() - 2, full.height() - room.top() - 2
        whole = min(max(across, 1) / width, max(down, 1) / height, _LARGEST * scale)
        if not self._zoomed:
            self._side = whole if whole >= _CRAMPED * scale else _READABLE * scale
        self._side = min(max(self._side, whole), _LARGEST * scale)
        self.setSceneRect(0, 0, room.left() + width * self._side, room.top() + height * self._side)
        self._fetch()

    def _toggle_fit(self) -> None:
        side = self._side / theme.current().scale
        self.zoom(_READABLE / side if side < _NUMBERED else 0)

    def _scroll_to(self, offset: QPointF) -> None:
        self.horizontalScrollBar().setValue(round(offset.x()))
        self.verticalScrollBar().setValue(round(offset.y()))

    def _fetch(self) -> None:
        if self.grid:
            rows, columns = self.cell_layout.in_view
            starts = self.grid.matrix.indptr
            is_light = rows.step == 1 and starts[rows.stop] - starts[rows.start] < _LIGHT_CELLS
            work = partial(self.grid.tile, rows, columns)
            self._store.run(f"{self.figure_name} tile", work, self._take, True, at_once=is_light)
            self.paint_again()

    def _take(self, tile: Tile) -> None:
        self.tile = tile
        self.paint_again()

    def _toggle(self, word: str) -> None:
        if self._store.scene and self._store.scene.term(word):
            self._store.edit(f"select {word}", lambda state: edits.toggle(state, word))

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        """All of a small matrix, and of a larger one the part in view."""
        if self.picture is None:
            return
        layout, tile, (height, width) = self.cell_layout, self.tile, self.cell_layout.shape
        if max(height, width) <= _EXPORTED_WHOLE:
            side = _READABLE * theme.current().scale
            room = QRectF(layout.room.topLeft(), QSizeF(width, height) * side)
            layout, tile = CellLayout(layout.shape, QSizeF(side, side), room), self.picture.overview
        filled = layout.area(0, 0, height, width).intersected(layout.room)
        fit_into(painter, area, QRectF(QPointF(), filled.bottomRight()).adjusted(-4, -4, 4, 4))
        self.picture.paint(painter, layout, tile, replace(self.marks, lit=()))

    def paint_screen(self, painter: QPainter) -> None:
        if self.picture:
            self.picture.paint(painter, self.cell_layout, self.tile, self.marks)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._fetch()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resize_cells()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.4 ** (event.angleDelta().y() / 120), event.position())
        else:
            super().wheelEvent(event)

    def _drag(self, event: MouseDragEvent) -> None:
        if self.picture:
            self._scroll_to(self.cell_layout.offset + (event.buttonDownPos() - event.pos()))

    def _click(self, event: MouseClickEvent) -> None:
        if self.grid is None:
            return
        from_corner = QPointF(event.pos()) - self.cell_layout.room.topLeft()
        inside, place = from_corner - self.cell_layout.offset, from_corner / self._side
        row = self.grid.rows[int(place.y()) :][:1] if inside.y() >= 0 else None
        column = self.grid.columns[int(place.x()) :][:1] if inside.x() >= 0 else None
        if row and column:
            self.cell_chosen.emit(row[0], column[0])
        elif (row is None or column is None) and (header := row or column):
            self._toggle(header[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        grid, cell = self.grid, self.marks.cell
        if grid and (step := _STEPS.get(event.key())):
            place = (
                np.add(cell, step) if cell else [span.start for span in self.cell_layout.in_view]
            )
            row, column = np.clip(place, 0, np.subtract(grid.matrix.shape, 1)).tolist()
            self.cell_chosen.emit(grid.rows[row], grid.columns[column])
        elif grid and cell and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._toggle(grid.rows[cell[0]])
        elif event.text() in ("+", "=", "-"):
            self.zoom(1 / 1.4 if event.text() == "-" else 1.4)
        else:
            super().keyPressEvent(event)


def _area_of(tile: Tile, layout: CellLayout) -> QRectF:
    rows, columns = (len(span) * span.step for span in (tile.rows, tile.columns))
    return layout.area(tile.rows.start, tile.columns.start, rows, columns)


def _paint_marks(painter: QPainter, layout: CellLayout, marks: Marks) -> None:
    look, room = theme.current(), layout.room
    for cell in marks.lit:
        area = layout.area(*cell)
        painter.setPen(QPen(QColor(look.near), 2.5))
        painter.drawRect(area.adjusted(2, 2, -2, -2))
        if not room.left() <= (middle := area.center()).x() <= room.right():
            edge, inwards = (room.left(), 9) if middle.x() < room.left() else (room.right(), -9)
            tip = QPointF(edge, middle.y())
            painter.setBrush(QColor(look.near))
            painter.drawPolygon([tip, tip + QPointF(inwards, -7), tip + QPointF(inwards, 7)])
            painter.setBrush(Qt.BrushStyle.NoBrush)
    if marks.cell:
        painter.setPen(QPen(QColor(look.text), 2))
        painter.drawRect(layout.area(*marks.cell))


def _short(value: float) -> str:
    """A value in four characters or so."""
    for unit, letter in ((1e6, "M"), (1e3, "k")):
        if value >= 0.9995 * unit:
            return f"{value / unit:.{1 if value < 9.95 * unit else 0}f}{letter}"
    return f"{round(value, 2):.3g}"


def export_grid(context: Context, name: str, make: Callable[[], Grid]) -> None:
    def write(path: Path, progress: Progress) -> list[str]:
        grid = make()
        write_table(path, grid.table(progress))
        note = "It is too large for a table, so each line is one cell."
        return [] if grid.fits_a_table else [note]

    context.export("Export matrix", f"{name}.csv", write)
