"""What is drawn on a chart. Places are rows of x and y in the chart's units; sizes are pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from wvexplorer.gui.plotting.labels import AROUND, Label, LabelPlacer, paint_labels, typeface
from wvexplorer.gui.plotting.painting import Colour, paint_dots, paint_line, pen
from wvexplorer.gui.plotting.viewport import Spot, Viewport
from wvexplorer.gui.theme import Theme
from wvexplorer.model.arrays import Floats

_CORNERS_FIRST = AROUND[4:] + AROUND[:4]


@dataclass(frozen=True, eq=False)
class Shape:
    places: Floats
    colour: Colour
    width: float = 1

    def paint(self, painter: QPainter, viewport: Viewport, look: Theme) -> None:
        raise NotImplementedError


def _pixels(places: Floats, viewport: Viewport) -> list[Spot]:
    across, down = viewport.pixels(np.asarray(places, float).reshape(-1, 2).T)
    return list(zip(across.tolist(), down.tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Strokes(Shape):
    """From each even place to the next."""

    dashed: bool = False
    arrows: bool = False

    def paint(self, painter: QPainter, viewport: Viewport, look: Theme) -> None:
        ink = pen(self.colour, self.width * look.scale, (4, 2) if self.dashed else ())
        ends, head = _pixels(self.places, viewport), (5 + 2.4 * self.width) * look.scale
        for start, end in zip(ends[::2], ends[1::2], strict=True):
            paint_line(painter, start, end, viewport, ink, head * self.arrows)


def arrow(tip: Floats, colour: Colour, width: float) -> Strokes:
    """From the origin."""
    return Strokes(np.array([(0, 0), tip]), colour, width, arrows=True)


class Curve(Shape):
    def paint(self, painter: QPainter, viewport: Viewport, look: Theme) -> None:
        painter.setPen(pen(self.colour, self.width * look.scale))
        painter.drawPolyline([QPointF(*pixel) for pixel in _pixels(self.places, viewport)])


class Area(Shape):
    """The places go round it."""

    def paint(self, painter: QPainter, viewport: Viewport, look: Theme) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self.colour))
        painter.drawPolygon([QPointF(*pixel) for pixel in _pixels(self.places, viewport)])


class Dots(Shape):
    def paint(self, painter: QPainter, viewport: Viewport, look: Theme) -> None:
        paint_dots(
            painter, _pixels(self.places, viewport), self.width * look.scale / 2, self.colour
        )


class Bars(Shape):
    """The places are their tops, and their width is in the chart's units."""

    def paint(self, painter: QPainter, viewport: Viewport, look: Theme) -> None:
        path = QPainterPath()  # as one path, bars that touch show no seams
        path.setFillRule(Qt.FillRule.WindingFill)
        width, foot = self.width * viewport.scale, viewport.pixel((0, 0))[1]
        for x, y in _pixels(self.places, viewport):
            path.addRect(QRectF(x - width / 2, y, width, foot - y))
        painter.fillPath(path, QColor(self.colour))


class Name(NamedTuple):
    text: str
    place: Floats
    colour: str
    minor: bool = False
    """It is left out where it would cover anything."""
    bold: bool = False


@dataclass(frozen=True, eq=False)
class Names:
    """Most important first. They never overlap, and keep off the `obstacles` where they can."""

    names: Sequence[Name]
    obstacles: Floats

    def paint(self, painter: QPainter, viewport: Viewport, look: Theme) -> None:
        paint_labels(painter, self.place(viewport, look), look)

    def place(self, viewport: Viewport, look: Theme) -> list[Label]:
        clear, anywhere, placed = LabelPlacer(viewport), LabelPlacer(viewport), []
        clear.take_points(_pixels(self.obstacles, viewport))
        reach = 6 * look.scale
        for text, place, colour, minor, bold in self.names:
            label = Label(
                text, _pixels(place, viewport)[0], typeface(look, 12 + 2 * bold, bold), colour
            )
            if clear.place(label, _CORNERS_FIRST, reach, (0,) if minor else (0, 1)) or (
                not minor and anywhere.place(label, _CORNERS_FIRST, reach)
            ):
                clear.take(label.box)
                anywhere.take(label.box)
                placed.append(label)
        return placed
