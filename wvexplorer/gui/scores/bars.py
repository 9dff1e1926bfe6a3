"""A table's column of shares, drawn as bars."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from wvexplorer.gui import theme
from wvexplorer.gui.widgets.table import Index, Table


class Bars(QStyledItemDelegate):
    def __init__(self, table: Table, is_main: bool) -> None:
        super().__init__(table)
        self._table, self._is_main = table, is_main

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        share = self._table.rows[index.row()].cells[index.column()]
        if isinstance(share, float):
            look = theme.current()
            figure = painter.fontMetrics().size(Qt.TextFlag.TextSingleLine, "100%").width() + 12
            track = QRectF(self._table.visualRect(index)).adjusted(10, 5, -figure, -5)
            painter.fillRect(track, QColor(look.grid))
            track.setWidth(track.width() * share)
            painter.fillRect(track, QColor(look.accent if self._is_main else look.crowd))
