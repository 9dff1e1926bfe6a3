"""A chart, and the shapes on it. Places are rows of x and y in its units; sizes are pixels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QResizeEvent

from wvexplorer.gui import theme
from wvexplorer.gui.plotting.axes import PlotAxes
from wvexplorer.gui.plotting.canvas import Canvas
from wvexplorer.gui.plotting.labels import AROUND, Label, LabelPlacer, paint_labels, typeface
from wvexplorer.gui.plotting.painting import Colour, paint_dots, paint_line, pen
from wvexplorer.gui.plotting.viewport import Spot, Viewport
from wvexplorer.gui.theme import Theme
from wvexplorer.model.arrays import Floats
from wvexplorer.workspace.scene.layout import AxisTitle
from wvexplorer.workspace.state.state import Camera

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
            paint_line(painter, start, end, viewport, ink, head if self.arrows else 0)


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
            face = typeface(look, 14 if bold else 12, bold)
            label = Label(text, _pixels(place, viewport)[0], face, colour)
            if clear.place(label, _CORNERS_FIRST, reach, (0,) if minor else (0, 1)) or (
                not minor and anywhere.place(label, _CORNERS_FIRST, reach)
            ):
                clear.take(label.box)
                anywhere.take(label.box)
                placed.append(label)
        return placed


class Chart(Canvas):
    """At each redraw: `begin`, `draw` shapes, and `show_range`."""

    pressed, dragged = Signal(float, float), Signal(float, float)

    def __init__(self, name: str, tip: str, spare: Literal["around", "beyond"] | None = None):
        """With `spare`, both axes have one scale, and it says where the room left over goes."""
        super().__init__(name, tip)
        self.axes, self._spare, self._region = PlotAxes(), spare, np.array([(0.0, 0.0), (1.0, 1.0)])
        self.shapes: list[Shape | Names] = []
        self.setMinimumSize(160, 120)
        self.box.scene().setMoveDistance(1)  # a line that is dragged follows from the first pixel
        self.box.clicked.connect(self._click)
        self.box.dragged.connect(self._drag)

    def begin(
        self, across: str | None, up: str | None, ticks: Mapping[float, str] | None = None
    ) -> theme.Theme:
        """Clear it and title its axes; None leaves one out. Returns the theme to draw with."""
        x, y = (None if title is None else AxisTitle(title) for title in (across, up))
        self.axes, self.shapes = PlotAxes(x, y, True, ticks), []
        return theme.current()

    def draw(self, *shapes: Shape | Names) -> None:
        self.shapes.extend(shapes)
        self.paint_again()

    def show_range(self, low: ArrayLike, high: ArrayLike) -> None:
        self._region = np.array([low, high], float)
        self.box.aim(*self._lay_out(self.area))

    def pixel(self, x: float, y: float) -> QPointF:
        return QPointF(self.box.mapViewToScene(QPointF(x, y)))

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        (plot, viewport), look = self._lay_out(area), theme.current()
        self.axes.paint(painter, plot, viewport, look)
        painter.save()
        painter.setClipRect(plot)
        painter.translate(plot.topLeft())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for shape in self.shapes:
            shape.paint(painter, viewport, look)
        painter.restore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_range(*self._region)

    def _lay_out(self, area: QRectF) -> tuple[QRectF, Viewport]:
        plot = self.axes.plot_in(area.adjusted(0, 8, -12, 0), theme.current())
        low, high = self._region
        size = np.where(high > low, high - low, 1)
        if self._spare:
            room = np.maximum((plot.width(), plot.height()), 1)
            size = room * (size / room).max()
        centre = low + size / 2 if self._spare == "beyond" else (low + high) / 2
        return plot, Viewport.showing(Camera(*centre.tolist(), *size.tolist()), plot, False)

    def _click(self, event: MouseClickEvent) -> None:
        self.pressed.emit(*self.box.mapToView(event.pos()).toTuple())

    def _drag(self, event: MouseDragEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            if event.isStart():
                self.pressed.emit(*self.box.mapToView(event.buttonDownPos()).toTuple())
            self.dragged.emit(*self.box.mapToView(event.pos()).toTuple())
