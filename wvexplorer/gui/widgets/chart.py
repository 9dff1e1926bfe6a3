"""The base of every pyqtgraph chart: themed, still, and exportable."""

import html
from typing import Any

import pyqtgraph as pg
import PySide6.QtWidgets  # noqa: F401  (pyqtgraph takes whichever Qt binding is loaded)
from PySide6.QtCore import QRectF
from PySide6.QtGui import QContextMenuEvent, QPainter

from wvexplorer.gui import theme
from wvexplorer.gui.widgets.basic import plain_tip
from wvexplorer.gui.widgets.figure import offer_figure_menu

pg.setConfigOptions(antialias=True, imageAxisOrder="row-major", exitCleanup=False)


class Chart(pg.PlotWidget):  # type: ignore[misc]
    """Call `begin` at the start of each redraw, then add items."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(enableMenu=False)
        self.figure_name = name
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(tip))
        self.plotItem.hideButtons()
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.setContentsMargins(4, 8, 10, 4)
        self.setMinimumSize(160, 120)
        for side in ("bottom", "left"):
            # Only before the axis has a title: later, this call itself scales the ticks by 1,000.
            self.plotItem.getAxis(side).enableAutoSIPrefix(False)

    def begin(self, x_title: str = "", y_title: str = "") -> theme.Theme:
        """Clear the chart and title its axes. Returns the theme to draw with."""
        look = theme.current()
        self.plotItem.clear()
        self.setBackground(look.canvas)
        for side, title in (("bottom", x_title), ("left", y_title)):
            axis = self.plotItem.getAxis(side)
            axis.setPen(look.line)
            axis.setTextPen(look.muted)
            axis.setTickFont(look.font(11))
            axis.label.setFont(look.font(12))
            axis.setLabel(html.escape(title), color=look.muted)  # pyqtgraph reads it as HTML
        return look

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
