"""The one painter of matrices: shaded cells, their numbers, and the names of rows and columns."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from wvexplorer.gui import theme
from wvexplorer.gui.plotting.painting import CENTRE, LEFT, RIGHT, write
from wvexplorer.model.arrays import Floats

NAMED = 11
"""The side of the smallest cell whose row and column are all named."""
_MOST_SQUARES = 20_000
_LARGEST_TYPE, _SMALLEST_TYPE = 16, 7
_TYPE_BY_HEIGHT = (0, 15, 20, 34), (0, 13, 13, _LARGEST_TYPE)
_LEADING_ZERO = re.compile(r"(?<![\d,])0(?=\.)")
_ZERO = re.compile(r"0?(\.0+)?")


@dataclass(frozen=True)
class CellLayout:
    """Where a matrix's cells fall, in pixels."""

    shape: tuple[int, int]
    cell: QSizeF
    room: QRectF
    """For the cells. The names stand above it and to its left."""
    offset: QPointF = field(default_factory=QPointF)
    """How far it is scrolled."""

    def area(self, row: int, column: int, rows: int = 1, columns: int = 1) -> QRectF:
        width, height = self.cell.width(), self.cell.height()
        corner = self.room.topLeft() - self.offset + QPointF(column * width, row * height)
        return QRectF(corner, QSizeF(columns * width, rows * height))

    def place_at(self, point: QPointF) -> tuple[int, int]:
        """The row and the column, which may lie outside the matrix."""
        inside = point - self.room.topLeft() + self.offset
        return int(inside.y() // self.cell.height()), int(inside.x() // self.cell.width())

    @property
    def in_view(self) -> tuple[range, range]:
        """Rows and columns, in steps of as many as share a pixel."""

        def span(start: float, size: float, side: float, cells: int) -> range:
            step = math.ceil(1 / side)
            first = min(int(start / side), cells - 1) // step * step
            return range(first, min(cells, int((start + max(size, 0)) / side) + 1), step)

        return (
            span(self.offset.y(), self.room.height(), self.cell.height(), self.shape[0]),
            span(self.offset.x(), self.room.width(), self.cell.width(), self.shape[1]),
        )


def shade_image(shades: Floats, is_signed: bool) -> QImage:
    """A pixel for each cell. Signed shades run from -1 (blue) to 1 (red), others from 0 to 1."""
    look = theme.current()
    colours = look.diverging if is_signed else (look.canvas, look.accent)
    shares = (shades + 1) / 2 if is_signed else shades
    pixels = theme.gradient(colours, 255)[np.rint(254 * shares.clip(0, 1)).astype(np.uint8)]
    height, width = shades.shape
    return QImage(pixels.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).copy()


def paint_shades(painter: QPainter, box: QRectF, image: QImage) -> None:
    """As squares if they are few, because viewers of SVG and PDF blur a stretched image."""
    columns, rows = image.width(), image.height()
    if columns * rows > _MOST_SQUARES or box.width() < 3 * columns:
        painter.drawImage(box, image)
        return
    layout = CellLayout((rows, columns), QSizeF(box.width() / columns, box.height() / rows), box)
    blank = QColor(theme.current().canvas)
    painter.fillRect(box, blank)
    for row, column in np.ndindex(rows, columns):
        if (colour := image.pixelColor(column, row)) != blank:
            painter.fillRect(layout.area(row, column), colour)


def shortened(texts: Sequence[Sequence[str]]) -> list[list[str]]:
    """−0.50 becomes -.50."""
    return [[_LEADING_ZERO.sub("", text).replace("−", "-") for text in line] for line in texts]


def paint_numbers(painter: QPainter, box: QRectF, texts: Sequence[Sequence[str]]) -> None:
    """In the largest type that fits the cells, or not at all. Zeros are faint."""
    look, rows, columns = theme.current(), len(texts), len(texts[0])
    layout = CellLayout((rows, columns), QSizeF(box.width() / columns, box.height() / rows), box)
    tallest = float(np.interp(layout.cell.height() / look.scale, *_TYPE_BY_HEIGHT))

    def fitting(texts: Sequence[Sequence[str]]) -> float:
        painter.setFont(look.font(_LARGEST_TYPE))
        widest = painter.fontMetrics().horizontalAdvance(max(chain(*texts), key=len))
        filling = _LARGEST_TYPE * (layout.cell.width() - 2) / max(widest, 20)
        # Where the type can spare it, a gap keeps the numbers from running together.
        return min(tallest, filling, max(0.85 * filling, 11))

    if fitting(texts) < min(tallest, 11):
        texts = shortened(texts)
    if (size := int(fitting(texts))) < _SMALLEST_TYPE:
        return
    painter.setFont(look.font(size))
    ink, faint = QColor(look.text), theme.translucent(look.muted, 0.6)
    centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
    for row, column in np.ndindex(rows, columns):
        painter.setPen(faint if _ZERO.fullmatch(text := texts[row][column]) else ink)
        painter.drawText(layout.area(row, column), centred, text)


def are_upright(columns: Sequence[str]) -> bool:
    """Whether these names are short enough not to be turned."""
    return len(columns) < 100 and all(len(name) <= 2 for name in columns)


def paint_names(
    painter: QPainter,
    layout: CellLayout,
    names: tuple[Sequence[str], Sequence[str]],
    reach: QPointF,
    stressed: Collection[str] = (),
) -> None:
    """Those of the rows and of the columns, within `reach` to the left and above. Where there is
    no room for all, one stands now and then as a landmark."""
    look, room = theme.current(), layout.room
    for is_column in (False, True):
        own, span = names[is_column], layout.in_view[is_column]
        side = (layout.cell.width() if is_column else layout.cell.height()) / look.scale
        length = (reach.y() if is_column else reach.x()) - 6
        every = 1 if side >= NAMED else math.ceil(28 / side)
        is_turned = is_column and not (side > 1.5 * NAMED and are_upright(own))
        for place in range(-(-span.start // every) * every, min(span.stop, len(own)), every):
            middle = layout.area(place, place).center()
            at = middle.x() if is_column else middle.y()
            low, high = (room.left(), room.right()) if is_column else (room.top(), room.bottom())
            if not low <= at <= high - min(6, side / 2):
                continue
            painter.save()
            painter.setFont(look.font(12 if side > 12 or every > 1 else 10, own[place] in stressed))
            if is_turned:
                painter.translate(at, room.top() - 4)
                painter.rotate(-90)
            elif is_column:
                painter.translate(at - length / 2, room.top() - 9 * look.scale)
            else:
                painter.translate(room.left() - 6 - length, at)
            align = LEFT if is_turned else CENTRE if is_column else RIGHT
            _paint_name(painter, own[place], length, align, side >= 30, own[place] in stressed)
            painter.restore()


def _paint_name(
    painter: QPainter,
    name: str,
    length: float,
    align: Qt.AlignmentFlag,
    is_roomy: bool,
    is_stressed: bool,
) -> None:
    look, metrics = theme.current(), painter.fontMetrics()
    folder, name = split_name(name)
    lines = [(name, look.accent if is_stressed else look.text)]
    if folder and is_roomy:
        lines.insert(0, (f"{folder}/", look.muted))
    for number, (text, colour) in enumerate(lines):
        top = (number - (len(lines) - 1) / 2) * (metrics.ascent() + 1) - 20
        short = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, math.ceil(length))
        write(painter, QRectF(0, top, length + 1, 40), short, colour, align)


def split_name(name: str) -> tuple[str, str]:
    """A document's folder, and its name without the suffix that all of them share."""
    folder, _, tail = name.rpartition("/")
    if not tail or folder.endswith(" "):  # arithmetic
        return "", name
    return folder, tail.removesuffix(".txt") or tail
