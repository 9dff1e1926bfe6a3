"""The base of every pyqtgraph chart: themed, still, and exportable."""

import html
from typing import Any

import numpy as np
import pyqtgraph as pg
import PySide6.QtWidgets  # noqa: F401  (pyqtgraph takes whichever Qt binding is loaded)
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QPainter, QPen

from wvexplorer.gui import theme
from wvexplorer.gui.plotting.shapes import Paper, Shape
from wvexplorer.gui.widgets.basic import plain_tip
from wvexplorer.gui.widgets.figure import offer_figure_menu
from wvexplorer.model.arrays import Floats

pg.setConfigOptions(antialias=True, imageAxisOrder="row-major", exitCleanup=False)


class _Box(pg.ViewBox):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(enableMenu=False, enableMouse=False)
        self.shapes: list[Shape] = []

    def pixels(self, places: Floats) -> Floats:
        to = self.childTransform()
        return np.asarray(places * (to.m11(), to.m22()) + (to.dx(), to.dy()))

    def paint(self, painter: QPainter, *_: object) -> None:
        paper = Paper(painter, self.rect(), self.pixels, theme.current().scale)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(paper.area, Qt.ClipOperation.IntersectClip)
        for shape in self.shapes:
            painter.setPen(Qt.PenStyle.NoPen)
            shape.paint(paper)


class _Axis(pg.AxisItem):  # type: ignore[misc]
    def paint(self, painter: QPainter, *others: object) -> None:
        # Qt's SVG generator would go on using the clip of the item painted before.
        painter.setClipRect(self.boundingRect(), Qt.ClipOperation.IntersectClip)
        super().paint(painter, *others)


class Chart(pg.PlotWidget):  # type: ignore[misc]
    """Call `begin` at the start of each redraw, then `draw` shapes."""

    def __init__(self, name: str, tip: str) -> None:
        axes = {side: _Axis(side) for side in ("bottom", "left")}
        super().__init__(viewBox=_Box(), axisItems=axes, enableMenu=False)
        self.figure_name = name
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(tip))
        self.plotItem.hideButtons()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # no key does anything here
        self.plotItem.setContentsMargins(4, 8, 10, 4)
        self.setMinimumSize(160, 120)
        for axis in axes.values():
            # Only before the axis has a title: later, this call itself scales the ticks by 1,000.
            axis.enableAutoSIPrefix(False)

    def begin(self, x_title: str = "", y_title: str = "") -> theme.Theme:
        """Clear the chart and title its axes. Returns the theme to draw with."""
        look = theme.current()
        self.plotItem.clear()
        self.erase()
        self.setBackground(look.canvas)
        for side, title in (("bottom", x_title), ("left", y_title)):
            axis = self.plotItem.getAxis(side)
            axis.setPen(QPen(QColor(look.line), 1))  # from a colour, it would be a hairline
            axis.setTextPen(look.muted)
            axis.setTickFont(look.font(11))
            axis.label.setFont(look.font(12))
            axis.setLabel(html.escape(title), color=look.muted)  # pyqtgraph reads it as HTML
        return look

    @property
    def shapes(self) -> list[Shape]:
        shapes: list[Shape] = self.plotItem.vb.shapes
        return shapes

    def draw(self, *shapes: Shape) -> None:
        self.shapes.extend(shapes)
        self.plotItem.vb.update()

    def erase(self) -> None:
        """Remove the shapes, and leave the axes."""
        self.shapes.clear()
        self.plotItem.vb.update()

    def add_text(self, text: str, x: float, y: float, colour: str = "", **options: Any) -> Any:
        item = pg.TextItem(text, colour or theme.current().text, **options)
        item.setFont(theme.current().font(12))
        item.setPos(x, y)
        self.plotItem.addItem(item, ignoreBounds=True)
        return item

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        # pyqtgraph 0.14's own SVG exporter crashes; painting the scene works and keeps text.
        painter.fillRect(area, theme.current().canvas)
        self.scene().render(painter, area, self.mapToScene(self.viewport().rect()).boundingRect())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        offer_figure_menu(self, event)
