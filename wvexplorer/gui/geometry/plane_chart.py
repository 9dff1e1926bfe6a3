"""A chart of points, with labels that keep out of each other's way, that answers the mouse."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent

from wvexplorer.gui import theme
from wvexplorer.gui.widgets.chart import Chart
from wvexplorer.model.arrays import Floats

_CORNERS = ((0, 1), (0, 0), (1, 1), (1, 0))
_CLEARANCE = 3
_LONGEST = 28


class PlaneChart(Chart):
    pressed = Signal(float, float)
    dragged = Signal(float, float)

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(name, tip)
        self.labels: list[Any] = []
        self.plotItem.vb.sigTransformChanged.connect(self._place_labels)

    def begin(self, x_title: str = "", y_title: str = "") -> theme.Theme:
        self.labels = []
        return super().begin(x_title, y_title)

    def add_line(
        self, points: Floats, colour: str | QColor, width: float = 1, dashed: bool = False
    ) -> Any:
        """Separate strokes, from each even point to the next."""
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        pen = pg.mkPen(colour, width=width * theme.current().scale, style=style)
        item = pg.PlotCurveItem(*np.asarray(points, float).T, pen=pen, connect="pairs")
        self.plotItem.addItem(item, ignoreBounds=True)
        return item

    def add_curve(self, x: Floats, y: Floats, colour: str, width: float = 2) -> Any:
        item = pg.PlotCurveItem(x, y, pen=pg.mkPen(colour, width=width * theme.current().scale))
        self.plotItem.addItem(item, ignoreBounds=True)
        return item

    def add_dots(self, points: Floats, colour: str | QColor, size: float, symbol: str = "o") -> Any:
        item = pg.ScatterPlotItem(
            pos=points, size=size * theme.current().scale, pen=None, brush=colour, symbol=symbol
        )
        self.plotItem.addItem(item, ignoreBounds=True)
        return item

    def add_arrow(self, tip: Floats, colour: str, width: float) -> None:
        """From the origin, on a chart whose axes have one scale."""
        self.add_line(np.array([(0, 0), tip]), colour, width)
        if tip.any():
            angle = 180 - np.degrees(np.arctan2(tip[1], tip[0]))
            length = (8 + 2 * width) * theme.current().scale
            head = pg.ArrowItem(angle=angle, headLen=length, tipAngle=34, pen=None, brush=colour)
            head.setPos(*tip.tolist())
            self.plotItem.addItem(head, ignoreBounds=True)

    def add_labels(self, labels: Iterable[tuple[str, Floats, str]]) -> None:
        """Texts with their points and colours, most important first."""
        backing = theme.translucent(theme.current().canvas, 0.7)
        for text, point, colour in labels:
            short = text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
            item = self.add_text(short, float(point[0]), float(point[1]), colour, fill=backing)
            item.textItem.document().setDocumentMargin(0)
            item.setZValue(1)
            self.labels.append(item)
        self._place_labels()

    def show_range(self, low: Iterable[float], high: Iterable[float], padding: float = 0) -> None:
        across, up = zip(map(float, low), map(float, high), strict=True)
        self.plotItem.vb.setRange(xRange=across, yRange=up, padding=padding)

    def pixel(self, x: float, y: float) -> QPointF:
        return QPointF(self.mapFromScene(self.plotItem.vb.mapViewToScene(QPointF(x, y))))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._send(self.pressed, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._send(self.dragged, event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """pyqtgraph never saw the press."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._send(self.pressed, event)

    def _send(self, signal: Any, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            point = self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
            signal.emit(point.x(), point.y())

    def _place_labels(self) -> None:
        view = self.plotItem.vb
        area = view.sceneBoundingRect()
        taken: list[QRectF] = []
        for item in self.labels:
            point, size = view.mapViewToScene(item.pos()), item.textItem.boundingRect().size()
            for across, down in _CORNERS:
                anchor = (
                    across + (2 * across - 1) * _CLEARANCE / max(size.width(), 1),
                    down + (2 * down - 1) * _CLEARANCE / max(size.height(), 1),
                )
                corner = point - QPointF(anchor[0] * size.width(), anchor[1] * size.height())
                box = QRectF(corner, size).adjusted(-2, 1, 2, -1)
                if area.contains(box) and not any(map(box.intersects, taken)):
                    taken.append(box)
                    item.setAnchor(anchor)
                    item.show()
                    break
            else:
                item.hide()
