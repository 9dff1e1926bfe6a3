"""Small dense matrices, side by side, that are seen whole."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QResizeEvent
from PySide6.QtWidgets import QApplication, QMenu, QScrollArea

from wvexplorer.formats.files.spreadsheet import Cell, table_text, write_table
from wvexplorer.gui import theme
from wvexplorer.gui.plotting import cells
from wvexplorer.gui.plotting.canvas import Canvas
from wvexplorer.gui.plotting.cells import CellLayout
from wvexplorer.gui.plotting.painting import write
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import number, scrolling
from wvexplorer.gui.widgets.figure import fit_into
from wvexplorer.model.arrays import Floats
from wvexplorer.model.cached import cached_property

_GAP, _SCROLL_BAR = 12, 16
_LONGEST_NAME, _LONGEST_IN_A_PANEL = 110, 70
_MOST_NUMBERED = 3_600
_LEAST_ZOOM, _ROOMY_ZOOM, _MOST_ZOOM = 0.58, 0.92, 1.2
_UNDER_NUMBERS = 0.6
"""Shades stop short of the full colour, so that numbers stay readable on them."""


@dataclass(frozen=True, eq=False)
class Matrix:
    title: str
    values: Floats
    rows: Sequence[str]
    columns: Sequence[str]
    kept: tuple[int | None, int | None] = (None, None)
    """How many rows and columns a cut keeps; the others are greyed."""
    names_rows: bool = True
    names_columns: bool = True
    """If not, the cells are only shaded, and have no numbers."""
    shades: Floats | None = None
    """From -1 to 1; by default the values as shares of the largest."""
    is_signed: bool = True
    """If not, the shades run from 0 to 1."""
    stressed: Collection[str] = ()

    @cached_property
    def texts(self) -> list[list[str]]:
        if not self.names_columns or self.values.size > _MOST_NUMBERED:
            return []
        is_whole = self.shades is None and np.allclose(self.values, self.values.round(), 0, 1e-6)
        return [
            ["–" if np.isnan(value) else number(value, 0 if is_whole else 2) for value in line]
            for line in self.values.tolist()
        ]


@dataclass(frozen=True)
class _Placed:
    matrix: Matrix
    layout: CellLayout
    reach: QPointF
    """The room for names, to the left and above."""

    def paint(self, painter: QPainter) -> None:
        matrix, room, look = self.matrix, self.layout.room, theme.current()
        shades = matrix.shades
        if shades is None:
            shades = matrix.values / (np.abs(matrix.values).max() or 1)
        shades = np.nan_to_num(shades) * (_UNDER_NUMBERS if matrix.texts else 1)
        cells.paint_shades(painter, room, cells.shade_image(shades, matrix.is_signed))
        if matrix.texts:
            cells.paint_numbers(painter, room, matrix.texts)
        (rows, columns), (kept_rows, kept_columns) = self.layout.shape, matrix.kept
        if kept_rows or kept_columns:
            cut = self.layout.area(kept_rows or 0, kept_columns or 0, rows, columns)
            painter.fillRect(cut.intersected(room), theme.translucent(look.grid, 0.65))
        painter.setPen(QColor(look.line))
        painter.drawRect(room)
        names = (
            matrix.rows if matrix.names_rows else (),
            matrix.columns if matrix.names_columns else (),
        )
        cells.paint_names(painter, self.layout, names, self.reach, matrix.stressed)


class Matrices(Canvas):
    """One matrix that fills the width of a panel, or lines of them that fit a scroll area."""

    def __init__(self, name: str, tip: str = "Point at a cell for more decimals.") -> None:
        super().__init__(name, tip)
        self.lines: Sequence[Sequence[Matrix]] = ()
        self.placed: list[_Placed] = []
        self._area: QScrollArea | None = None
        self._zoom = 1.0

    def in_scroll_area(self) -> QScrollArea:
        """From now on the matrices have titles, and take the size that suits their numbers."""
        self._area = scrolling(self)
        self._area.viewport().installEventFilter(self)
        return self._area

    def show_matrices(self, *lines: Sequence[Matrix]) -> None:
        self.lines = lines
        self._fit()

    def table(self) -> list[list[Cell]]:
        """At full precision, with an empty line between matrices."""
        table: list[list[Cell]] = []
        for matrix in (each for line in self.lines for each in line):
            table += [[], [matrix.title, *matrix.columns]]
            for name, line in zip(matrix.rows, matrix.values.tolist(), strict=True):
                table.append([name, *(None if np.isnan(value) else value for value in line)])
        return table[1:]

    def export(self) -> None:
        if path := dialogs.save_path(self, "Export", f"{self.figure_name}.csv", "CSV (*.csv)"):
            write_table(path, self.table())

    def add_actions(self, menu: QMenu) -> None:
        clipboard = QApplication.clipboard()
        menu.addAction("Copy", lambda: clipboard.setText(table_text(self.table(), "\t")))
        menu.addAction("Export as CSV…", self.export)

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        if self.placed:
            fit_into(painter, area, QRectF(QPointF(), _extent(self.placed)))
            self._paint(painter)

    def paint_screen(self, painter: QPainter) -> None:
        painter.scale(self._zoom, self._zoom)
        self._paint(painter)

    def tip_at(self, point: QPointF) -> str:
        for each in self.placed:
            matrix, (row, column) = each.matrix, each.layout.place_at(point / self._zoom)
            if 0 <= row < len(matrix.rows) and 0 <= column < len(matrix.columns):
                value = number(float(matrix.values[row, column]), 6)
                return f"{matrix.title}\n{matrix.rows[row]}, {matrix.columns[column]}: {value}"
        return ""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self.parent() and event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._area:
            self._fit()

    def _paint(self, painter: QPainter) -> None:
        look = theme.current()
        for each in self.placed:
            each.paint(painter)
            if self._area:
                corner = each.layout.room.topLeft() - QPointF(0, each.reach.y() + 17 * look.scale)
                painter.setFont(look.font(14, bold=True))
                write(
                    painter,
                    QRectF(corner, QSizeF(400, 16 * look.scale)),
                    each.matrix.title,
                    look.text,
                )

    def _fit(self) -> None:
        if self.lines and self._area:
            self._fit_to_area(self._area.maximumViewportSize().toSizeF())
        elif self.lines:
            self.placed = [_across(self.lines[0][0], self.width())]
            self.setFixedHeight(round(_extent(self.placed).height()))
        self.paint_again()

    def _fit_to_area(self, room: QSizeF) -> None:
        """As large as fits, down to what can be read; beyond that, it scrolls."""
        for is_tight in (False, True):
            self.placed = list(_side_by_side(self.lines, is_tight))
            extent = _extent(self.placed)
            zoom = min(room.width() / extent.width(), room.height() / extent.height(), _MOST_ZOOM)
            if zoom >= _ROOMY_ZOOM:
                break
        if zoom * theme.current().scale < _LEAST_ZOOM:
            across = (room.width() - _SCROLL_BAR) / extent.width()
            first_line = 0.8 * room.height() / self.placed[0].layout.room.bottom()
            zoom = max(min(across, first_line, 1), 0.77)
        self._zoom = zoom
        self.setMinimumSize(int(extent.width() * zoom), int(extent.height() * zoom))


def _extent(placed: list[_Placed]) -> QSizeF:
    rooms = [each.layout.room for each in placed]
    return QSizeF(max(r.right() for r in rooms) + 3, max(r.bottom() for r in rooms) + 3)


def _reach(matrix: Matrix, longest: float) -> QPointF:
    look = theme.current()
    advance = QFontMetricsF(look.font(12, bool(matrix.stressed))).horizontalAdvance

    def widest(names: Sequence[str]) -> float:
        return min(max(advance(cells.split_name(n)[1]) for n in names) + 8, longest * look.scale)

    above = 24 * look.scale if cells.are_upright(matrix.columns) else widest(matrix.columns)
    return QPointF(
        widest(matrix.rows) if matrix.names_rows else 0, above if matrix.names_columns else 2
    )


def _across(matrix: Matrix, width: float) -> _Placed:
    """Lines are as high as their text, unless many would make the cells taller than wide."""
    (rows, columns), reach = matrix.values.shape, _reach(matrix, _LONGEST_IN_A_PANEL)
    across, line = max(width - reach.x() - 3, 1), 20 * theme.current().scale
    room = QRectF(reach, QSizeF(across, min(rows * line, max(across, 12 * line))))
    layout = CellLayout((rows, columns), QSizeF(across / columns, room.height() / rows), room)
    return _Placed(matrix, layout, reach)


def _side_by_side(lines: Sequence[Sequence[Matrix]], is_tight: bool) -> Iterator[_Placed]:
    look = theme.current()
    advance = QFontMetricsF(look.font(13)).horizontalAdvance
    top, height = 2.0, (15.5 if is_tight else 18) * look.scale
    for line in lines:
        reaches = [_reach(matrix, _LONGEST_NAME) for matrix in line]
        left, first = 4.0, top + 17 * look.scale + max(reach.y() for reach in reaches)
        for matrix, reach in zip(line, reaches, strict=True):
            texts = cells.shortened(matrix.texts) if is_tight else matrix.texts
            widest = max(advance(max(each, key=len)) for each in texts)
            rows, columns = matrix.values.shape
            cell = QSizeF(max(widest + (3 if is_tight else 7), 1.2 * height), height)
            room = QRectF(left + reach.x(), first, columns * cell.width(), rows * height)
            yield _Placed(matrix, CellLayout((rows, columns), cell, room), reach)
            left = room.right() + _GAP
        top = first + height * max(len(matrix.rows) for matrix in line) + _GAP / 2
