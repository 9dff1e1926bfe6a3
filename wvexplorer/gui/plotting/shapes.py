"""What is drawn on a chart. Places are in the chart's units, and sizes in pixels.

pyqtgraph's own items use cosmetic pens and bitmaps. Those become hairlines on a dense screen or in
a large PNG, and many viewers of SVG draw them wrongly.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen

from wvexplorer.gui import theme
from wvexplorer.model.arrays import Floats

Colour = str | QColor
_SIDES = ((1, -1), (1, 1), (-1, -1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1))
_CLEARANCE, _LONGEST_LABEL = 4, 170


@dataclass(frozen=True)
class Paper:
    painter: QPainter
    area: QRectF
    pixels: Callable[[Floats], Floats]
    scale: float

    def points(self, places: Floats) -> list[QPointF]:
        return [QPointF(x, y) for x, y in self.pixels(places).tolist()]

    def pen(self, colour: Colour, width: float) -> QPen:
        pen = QPen(QColor(colour), width * self.scale)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        return pen


class Shape(Protocol):
    def paint(self, paper: Paper) -> None: ...


@dataclass(frozen=True, eq=False)
class Strokes:
    """From each even place to the next."""

    places: Floats
    colour: Colour
    width: float = 1
    dashed: bool = False

    def paint(self, paper: Paper) -> None:
        pen = paper.pen(self.colour, self.width)
        if self.dashed:
            pen.setStyle(Qt.PenStyle.DashLine)
        paper.painter.setPen(pen)
        ends = paper.pixels(self.places).reshape(-1, 4).tolist()
        paper.painter.drawLines([QLineF(*each) for each in ends])


@dataclass(frozen=True, eq=False)
class Curve:
    places: Floats
    colour: Colour
    width: float = 2

    def paint(self, paper: Paper) -> None:
        paper.painter.setPen(paper.pen(self.colour, self.width))
        paper.painter.drawPolyline(paper.points(self.places))


@dataclass(frozen=True, eq=False)
class Dots:
    places: Floats
    colour: Colour
    size: float

    def paint(self, paper: Paper) -> None:
        paper.painter.setBrush(QColor(self.colour))
        radius = self.size * paper.scale / 2
        for centre in paper.points(self.places):
            paper.painter.drawEllipse(centre, radius, radius)


@dataclass(frozen=True, eq=False)
class Arrow:
    """From the origin."""

    tip: Floats
    colour: Colour
    width: float

    def paint(self, paper: Paper) -> None:
        start, tip = paper.points(np.array([(0, 0), self.tip]))
        if not (length := QLineF(start, tip).length()):
            return
        head = (tip - start) * min((7 + 2 * self.width) * paper.scale / length, 1)
        wing = QPointF(head.y(), -head.x()) * 0.32
        paper.painter.setBrush(QColor(self.colour))
        paper.painter.drawPolygon([tip, tip - head + wing, tip - head - wing])
        paper.painter.setPen(paper.pen(self.colour, self.width))
        paper.painter.drawLine(start, tip - head)


@dataclass(frozen=True, eq=False)
class Bars:
    tops: Floats
    colour: Colour
    width: float
    """In the chart's units."""

    def paint(self, paper: Paper) -> None:
        half, path = self.width / 2, QPainterPath()  # as one path, bars that touch show no seams
        path.setFillRule(Qt.FillRule.WindingFill)
        corners = self.tops - (half, 0), self.tops * (1, 0) + (half, 0)
        for upper, lower in zip(*map(paper.points, corners), strict=True):
            path.addRect(QRectF(upper, lower))
        paper.painter.fillPath(path, QColor(self.colour))


@dataclass(frozen=True, eq=False)
class Label:
    text: str
    place: Floats
    colour: Colour
    minor: bool = False
    """It is left out where it would cover anything."""


@dataclass(frozen=True, eq=False)
class Labels:
    """Most important first. They never overlap, and cover as few `obstacles` as they can."""

    labels: Sequence[Label]
    obstacles: Floats

    def paint(self, paper: Paper) -> None:
        look, painter = theme.current(), paper.painter
        painter.setFont(look.font(12))
        for label, text, box in self.place(paper):
            painter.fillRect(box, theme.translucent(look.canvas, 0.7))
            painter.setPen(QColor(label.colour))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def place(self, paper: Paper) -> list[tuple[Label, str, QRectF]]:
        metrics, (x, y) = QFontMetricsF(theme.current().font(12)), paper.pixels(self.obstacles).T
        placed: list[tuple[Label, str, QRectF]] = []

        def covered(box: QRectF) -> int:
            across = (box.left() - 1 <= x) & (x <= box.right() + 1)
            return int(np.count_nonzero(across & (box.top() - 1 <= y) & (y <= box.bottom() + 1)))

        def is_free(box: QRectF) -> bool:
            return paper.area.contains(box) and not any(box.intersects(each[2]) for each in placed)

        for label in self.labels:
            longest = _LONGEST_LABEL * paper.scale
            text = metrics.elidedText(label.text, Qt.TextElideMode.ElideRight, longest)
            size = QPointF(metrics.horizontalAdvance(text) + 4, metrics.ascent() + 1)
            centred = QRectF(-size / 2, size / 2).translated(paper.points(label.place[None])[0])
            away = size / 2 + QPointF(_CLEARANCE, _CLEARANCE) * paper.scale
            around = (centred.translated(a * away.x(), b * away.y()) for a, b in _SIDES)
            box = min(filter(is_free, around), key=covered, default=None)
            if box is not None and not (label.minor and covered(box)):
                placed.append((label, text, box))
        return placed
