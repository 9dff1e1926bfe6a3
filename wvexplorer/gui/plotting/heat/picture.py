"""Painting a heat map: shades, numbers, marks and headers."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen

from wvexplorer.gui import theme
from wvexplorer.gui.plotting.heat.layout import CellLayout
from wvexplorer.gui.plotting.painting import LEFT, RIGHT, write
from wvexplorer.model.arrays import Ints
from wvexplorer.model.explain.matrix_tiles import Grid, Tile
from wvexplorer.spaces.memo import Memo

NUMBERED = 20
"""The side of the smallest cell that shows its number."""
_NAMED, _HEADER_TYPE, _LONGEST_HEADER, _MEASURED = 12, 12, 132, 60
Align = Qt.AlignmentFlag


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

    @property
    def largest(self) -> float:
        return self._memo.get("largest", None, lambda: float(self.overview.values.max()) or 1.0)

    @property
    def corner(self) -> QPointF:
        """The room that the headers take."""
        look = theme.current()

        def reach(names: Sequence[str]) -> float:
            advance = QFontMetricsF(look.font(_HEADER_TYPE, True)).horizontalAdvance
            sample = (*names[:: len(names) // _MEASURED + 1], names[-1])
            lengths = [advance(_split(name)[1]) for name in sample]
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
            painter.drawImage(layout.tile_area(self.overview), self._image("whole", self.overview))
        if tile and layout.side >= _NAMED and tile.rows.step == 1 and tile.values.size < 20_000:
            self._paint_cells(painter, layout, tile)
        elif tile:
            painter.drawImage(layout.tile_area(tile), self._image("tile", tile))
        _paint_marks(painter, layout, marks)
        painter.restore()
        self._paint_headers(painter, layout, marks.selected)

    def _colours(self, tile: Tile) -> Ints:
        values, look = tile.values, theme.current()
        scaled = np.log1p if self.logarithmic else np.positive
        shades = (scaled(values) / scaled(self.largest)).clip(0, 1)
        # Stop short of the full colour, so that the numbers stay readable on it.
        levels = np.where(values > 0, 25 + 145 * shades, 0).astype(np.uint8)
        colours: Ints = theme.gradient((look.canvas, look.accent), 256).take(levels, axis=0)
        return colours

    def _image(self, name: str, tile: Tile) -> QImage:
        def make() -> QImage:
            (height, width), pixels = tile.values.shape, self._colours(tile).tobytes()
            return QImage(pixels, width, height, 3 * width, QImage.Format.Format_RGB888).copy()

        return self._memo.get(name, (tile, theme.current()), make)

    def _paint_cells(self, painter: QPainter, layout: CellLayout, tile: Tile) -> None:
        """As squares, because viewers of SVG and PDF blur a small image that is stretched."""
        look, colours = theme.current(), self._colours(tile)
        painter.fillRect(layout.tile_area(tile), QColor(look.canvas))
        for down, across in np.argwhere(tile.values).tolist():
            area = layout.cell_area(tile.rows[down], tile.columns[across])
            painter.fillRect(area, QColor(*colours[down, across].tolist()))
        if layout.side < NUMBERED * look.scale:
            return
        ink, faint = QColor(look.text), theme.translucent(look.muted, 0.5)
        texts = [[_short(value) for value in line] for line in tile.values.tolist()]
        longest = max((len(text) for line in texts for text in line), default=1)
        size = layout.side / look.scale * (0.42 if longest <= 3 else 0.32)
        painter.setFont(look.font(min(16, max(9, size))))
        for row, line in zip(tile.rows, texts, strict=True):
            for column, text in zip(tile.columns, line, strict=True):
                painter.setPen(faint if text == "0" else ink)
                painter.drawText(layout.cell_area(row, column), Align.AlignCenter, text)

    def _paint_headers(
        self, painter: QPainter, layout: CellLayout, selected: Collection[str]
    ) -> None:
        """Every name if there is room, and otherwise one now and then as a landmark."""
        look, room, (rows, columns) = theme.current(), layout.room, layout.in_view
        every = (
            1 if layout.side >= _NAMED * look.scale else math.ceil(28 * look.scale / layout.side)
        )
        for names, span, turned in ((self.grid.rows, rows, 0), (self.grid.columns, columns, 1)):
            length = (room.top() if turned else room.left()) - 6
            for place in range(-(-span.start // every) * every, span.stop, every):
                middle = layout.cell_area(place, place).center()
                at = middle.x() if turned else middle.y()
                low, high = (room.left(), room.right()) if turned else (room.top(), room.bottom())
                if not low <= at <= high - 6:
                    continue
                chosen = names[place] in selected
                painter.save()
                painter.setFont(look.font(_HEADER_TYPE, chosen))
                painter.translate(QPointF(at, length + 2) if turned else QPointF(0, at))
                painter.rotate(-90 * turned)
                folder, name = _split(names[place])
                lines = [(name, look.accent if chosen else look.text)]
                if folder and layout.side >= 30 * look.scale:
                    lines.insert(0, (f"{folder}/", look.muted))
                metrics = painter.fontMetrics()
                for number, (text, colour) in enumerate(lines):
                    top = (number - (len(lines) - 1) / 2) * (metrics.ascent() + 1) - 20
                    short = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(length))
                    write(
                        painter,
                        QRectF(0, top, length, 40),
                        short,
                        colour,
                        LEFT if turned else RIGHT,
                    )
                painter.restore()


def _split(name: str) -> tuple[str, str]:
    """A document's folder, and its name without the suffix that all of them share."""
    folder, _, tail = name.rpartition("/")
    return (folder, tail.removesuffix(".txt") or tail) if tail else ("", name)


def _paint_marks(painter: QPainter, layout: CellLayout, marks: Marks) -> None:
    look, room = theme.current(), layout.room
    for cell in marks.lit:
        area = layout.cell_area(*cell)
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
        painter.drawRect(layout.cell_area(*marks.cell))


def _short(value: float) -> str:
    """A value in four characters or so."""
    for unit, letter in ((1e6, "M"), (1e3, "k")):
        if value >= 0.9995 * unit:
            return f"{value / unit:.{1 if value < 9.95 * unit else 0}f}{letter}"
    return f"{round(value, 2):.3g}"
