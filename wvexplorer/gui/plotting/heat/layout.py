"""Where the cells of a heat map fall in its widget."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from wvexplorer.model.explain.matrix_tiles import Tile


@dataclass(frozen=True)
class CellLayout:
    shape: tuple[int, int]
    side: float
    """Of a cell, in pixels."""
    room: QRectF
    """For the cells. The headers stand above it and to its left."""
    offset: QPointF
    """How far it is scrolled."""

    def cell_area(self, row: int, column: int) -> QRectF:
        corner = self.room.topLeft() - self.offset + QPointF(column, row) * self.side
        return QRectF(corner.x(), corner.y(), self.side, self.side)

    def tile_area(self, tile: Tile) -> QRectF:
        area, side = self.cell_area(tile.rows.start, tile.columns.start), self.side * tile.rows.step
        return QRectF(area.x(), area.y(), len(tile.columns) * side, len(tile.rows) * side)

    @property
    def filled(self) -> QRectF:
        """The headers, and as much of the room as has cells."""
        last = self.cell_area(self.shape[0] - 1, self.shape[1] - 1)
        right, bottom = min(last.right(), self.room.right()), min(last.bottom(), self.room.bottom())
        return QRectF(0, 0, right, bottom)

    @property
    def in_view(self) -> tuple[range, range]:
        """Rows and columns, in steps of as many as share a pixel."""
        step = math.ceil(1 / self.side)

        def span(start: float, size: float, cells: int) -> range:
            first = min(int(start / self.side), cells - 1) // step * step
            return range(first, min(cells, int((start + max(size, 0)) / self.side) + 1), step)

        return (
            span(self.offset.y(), self.room.height(), self.shape[0]),
            span(self.offset.x(), self.room.width(), self.shape[1]),
        )
