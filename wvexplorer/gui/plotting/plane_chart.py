"""A chart that keeps a region in view, and answers the mouse."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from wvexplorer.gui.plotting.chart import Chart


class PlaneChart(Chart):
    pressed = Signal(float, float)
    dragged = Signal(float, float)

    def __init__(self, name: str, tip: str, spare: Literal["around", "beyond"] | None = None):
        """With `spare`, both axes have one scale, and it says where the room left over goes."""
        super().__init__(name, tip)
        self._spare = spare
        self._region = np.array([(0.0, 0.0), (1.0, 1.0)])
        self.plotItem.vb.sigResized.connect(self._fit)

    def show_range(self, low: ArrayLike, high: ArrayLike) -> None:
        self._region = np.array([low, high], float)
        self._fit()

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

    def _fit(self) -> None:
        """pyqtgraph's own aspect lock zooms out a little at each resize, and never back in."""
        box, (low, high) = self.plotItem.vb, self._region
        if self._spare:
            room = np.maximum((box.width(), box.height()), 1)
            spare = room * ((high - low) / room).max() - (high - low)
            below = spare / 2 if self._spare == "around" else 0
            low, high = low - below, high + spare - below
        box.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0)
