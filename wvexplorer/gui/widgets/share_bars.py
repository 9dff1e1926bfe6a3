"""Bars behind the shares in a table."""

from collections.abc import Callable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from wvexplorer.gui import theme
from wvexplorer.gui.widgets.table import Cell, Index, TableView


class ShareBars(QStyledItemDelegate):
    """For a column whose cells run from 0 to 1."""

    def __init__(self, table: TableView, colour: Callable[[theme.Theme], str]) -> None:
        super().__init__(table)
        self._table, self._colour = table, colour

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        share = self._table.rows[index.row()].cells[index.column()]
        self.paint_bar(painter, QRectF(self._table.visualRect(index)), share)

    def paint_bar(self, painter: QPainter, cell: QRectF, share: Cell) -> None:
        if isinstance(share, float):
            look, edge = theme.current(), cell.height() / 5
            number = painter.fontMetrics().horizontalAdvance("100%")
            track = cell.adjusted(8, edge, -number - 8, -edge)
            painter.fillRect(track, QColor(look.grid))
            track.setWidth(track.width() * share)
            painter.fillRect(track, QColor(self._colour(look)))
