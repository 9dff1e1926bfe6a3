"""Text, dots, lines and cells, painted in pixels.

pyqtgraph's own items use cosmetic pens and bitmaps. Those become hairlines on a dense screen or in
a large PNG, and many viewers of SVG draw them wrongly.
"""

import math
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from wvexplorer.gui.plotting.viewport import Spot, Viewport

Colour = str | QColor
Align = Qt.AlignmentFlag
LEFT, CENTRE, RIGHT = Align.AlignLeft, Align.AlignHCenter, Align.AlignRight
_ONE_LINE = int(Align.AlignAbsolute | Align.AlignVCenter | Qt.TextFlag.TextDontClip)


def write(painter: QPainter, box: QRectF, text: str, colour: Colour, side: Align = LEFT) -> None:
    """One line, shortened to fit the box's width."""
    painter.setPen(QColor(colour))
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, int(side) | _ONE_LINE, fitted)


def pen(colour: Colour, width: float, dashes: Sequence[float] = ()) -> QPen:
    made = QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap)
    made.setDashPattern(dashes)
    return made


def paint_dots(painter: QPainter, pixels: Iterable[Spot], radius: float, colour: Colour) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    for x, y in pixels:
        painter.drawEllipse(QPointF(x, y), radius, radius)


def paint_line(
    painter: QPainter, start: Spot, end: Spot, viewport: Viewport, ink: QPen, head: float = 0
) -> None:
    """With a `head` of some length, it is an arrow."""
    length, tip = math.dist(start, end), QPointF(*end)
    if length < 1:
        return
    back = (QPointF(*start) - tip) * min(head / length, 0.5)
    # Zoomed far in, a line is millions of pixels long, and Qt would work out every dash.
    line, first, last = QLineF(QPointF(*start), tip + back), 0.0, 1.0
    for origin, change, extent in (
        (line.x1(), line.dx() or 1e-9, viewport.width),
        (line.y1(), line.dy() or 1e-9, viewport.height),
    ):
        enters, leaves = sorted(((-40 - origin) / change, (extent + 40 - origin) / change))
        first, last = max(first, enters), min(last, leaves)
    if first < last:
        painter.setPen(ink)
        painter.drawLine(line.pointAt(first), line.pointAt(last))
        if head:
            wing = QPointF(back.y(), -back.x()) * 0.4
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink.color())
            painter.drawPolygon([tip, tip + back + wing, tip + back - wing])


def swatch(colour: str) -> QIcon:
    square = QPixmap(12, 12)
    square.fill(QColor(colour))
    icon = QIcon(square)
    icon.addPixmap(square, QIcon.Mode.Selected)  # or Qt would tint it
    return icon
