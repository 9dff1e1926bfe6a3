"""A chart: axes around shapes. It keeps a region in view, and tells where it is pressed."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent

from wvexplorer.gui import theme
from wvexplorer.gui.plotting.axes import PlotAxes
from wvexplorer.gui.plotting.canvas import Canvas
from wvexplorer.gui.plotting.shapes import Names, Shape
from wvexplorer.gui.plotting.viewport import Viewport
from wvexplorer.workspace.scene.layout import AxisTitle
from wvexplorer.workspace.state.state import Camera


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
        plot, (low, high) = (
            self.axes.plot_in(area.adjusted(0, 8, -12, 0), theme.current()),
            self._region,
        )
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
