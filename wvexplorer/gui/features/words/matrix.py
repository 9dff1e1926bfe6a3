"""The table of the selected words against each other, with every column in view."""

import re

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from wvexplorer.gui import theme
from wvexplorer.gui.widgets.basic import plain_tip
from wvexplorer.gui.widgets.table import Index, TableView

_LONGEST_NAME = 64
_TYPE_SIZES = (13, 12, 11, 10, 9)


class _TurnedHeader(QHeaderView):
    """Names stand on end, so a column need only be as wide as its numbers."""

    def sizeHint(self) -> QSize:
        return QSize(0, _name_room(self))

    def paintSection(self, painter: QPainter, box: QRect, place: int) -> None:
        look = theme.current()
        painter.fillRect(box, QColor(look.canvas))
        if (size := min(13, box.width() / look.scale - 2)) < _TYPE_SIZES[-1] - 2:
            return
        painter.save()
        painter.setFont(look.font(size))
        painter.setPen(QColor(look.muted))
        painter.translate(box.left(), box.bottom() - 2)
        painter.rotate(-90)
        name, room = self.model().headerData(place, self.orientation()), box.height() - 4
        short = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
        painter.drawText(QRect(0, 0, room, box.width()), Qt.AlignmentFlag.AlignVCenter, short)
        painter.restore()


class _Cells(QStyledItemDelegate):
    """A number takes the largest type that fits, and leaves only its shade where none does."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if index.column() == 0:
            super().paint(painter, option, index)
            return
        look, box, text = theme.current(), option.rect, index.data()
        painter.fillRect(box, index.data(Qt.ItemDataRole.BackgroundRole))
        painter.setPen(QColor(look.text))
        painter.setFont(look.font())
        widest = "−0.00"
        if painter.fontMetrics().horizontalAdvance(widest) >= box.width():
            text, widest = re.sub(r"^(-?)0\.", r"\1.", text.replace("−", "-")), "-.00"
            text = "1" if text == "1.00" else text
        for size in _TYPE_SIZES:
            painter.setFont(look.font(size))
            if max(map(painter.fontMetrics().horizontalAdvance, (text, widest))) <= box.width():
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
                return


class SimilarityMatrix(TableView):
    def __init__(self) -> None:
        super().__init__("matrix", fit_rows=12)
        header = _TurnedHeader(Qt.Orientation.Horizontal, self)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setMinimumSectionSize(1)
        self.setHorizontalHeader(header)
        self.setItemDelegate(_Cells(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).column() > 0:
            across = self.model().headerData(index.column(), Qt.Orientation.Horizontal)
            tip = f"{index.siblingAtColumn(0).data()} ↔ {across}: {index.data()}"
            QToolTip.showText(event.globalPos(), plain_tip(tip), self)
            return True
        if event.type() == QEvent.Type.Resize:
            self._fit_columns()
        return super().viewportEvent(event)

    def _fit_columns(self) -> None:
        header = self.horizontalHeader()
        if header.count() > 1:
            names = _name_room(header) + 4
            cell = max(1, (self.viewport().width() - names) // (header.count() - 1))
            for place in range(1, header.count()):
                header.resizeSection(place, cell)
            header.resizeSection(0, self.viewport().width() - cell * (header.count() - 1))


def _name_room(header: QHeaderView) -> int:
    names = (header.model().headerData(n, header.orientation()) for n in range(header.count()))
    widest = max(map(header.fontMetrics().horizontalAdvance, names), default=0) + 8
    return min(widest, round(_LONGEST_NAME * theme.current().scale))
