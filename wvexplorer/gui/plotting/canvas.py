"""The base of the map and of every chart: a themed widget on pyqtgraph's view box, that exports."""

import math

import pyqtgraph as pg
import PySide6.QtWidgets  # noqa: F401  (pyqtgraph takes whichever Qt binding is loaded)
from pyqtgraph.GraphicsScene.mouseEvents import HoverEvent, MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QGraphicsView, QMenu, QToolTip

from wvexplorer.gui import theme
from wvexplorer.gui.plotting.painting import pen
from wvexplorer.gui.plotting.viewport import Viewport
from wvexplorer.gui.widgets.basic import plain_tip
from wvexplorer.gui.widgets.figure import add_figure_actions

pg.setConfigOptions(mouseRateLimit=0, exitCleanup=False)
_HEEDED = Qt.MouseButton.LeftButton | Qt.MouseButton.MiddleButton


class ViewBox(pg.ViewBox):  # type: ignore[misc]
    """The camera. The signals carry pyqtgraph's events, whose pixels count from the box's corner.

    They are signals because pyqtgraph would swallow an exception in a method that it calls.
    """

    clicked, dragged, hovered = Signal(object), Signal(object), Signal(object)

    def __init__(self) -> None:
        super().__init__(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.setFlag(self.GraphicsItemFlag.ItemIsFocusable, False)
        self.state["wheelScaleFactor"] = -math.log(1.25, 1.02) / 120  # 1.25 times a notch

    def aim(self, plot: QRectF, viewport: Viewport) -> None:
        self.setGeometry(plot)
        self.setRange(viewport.region, padding=0)
        self.updateMatrix()

    def pan(self, event: MouseDragEvent) -> None:
        super().mouseDragEvent(event)

    def boundingRect(self) -> QRectF:
        """The mouse counts everywhere, also on the axes."""
        return QRectF(-1e3, -1e3, 1e9, 1e9)

    def mouseClickEvent(self, event: MouseClickEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(event)

    def mouseDragEvent(self, event: MouseDragEvent) -> None:
        event.accept()
        self.dragged.emit(event)

    def hoverEvent(self, event: HoverEvent) -> None:
        if not event.isExit():
            self.hovered.emit(event)


class Canvas(QGraphicsView):
    """A subclass writes `paint_figure`, which serves the screen and exports of any size."""

    def __init__(self, name: str, tip: str = "", scrolls: bool = False) -> None:
        super().__init__()
        policy = Qt.ScrollBarPolicy
        bars = policy.ScrollBarAsNeeded if scrolls else policy.ScrollBarAlwaysOff
        self.figure_name, self.box = name, ViewBox()
        self._has_key_focus = False
        scene = pg.GraphicsScene(parent=self)
        scene.minDragTime = math.inf  # or a slow click that slips by a pixel would be a drag
        scene.addItem(self.box)
        self.setSceneRect(self.area)  # or the view would scroll to the middle of the boundless box
        self.setScene(scene)
        self.setTransformationAnchor(self.ViewportAnchor.NoAnchor)
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(tip) if tip else "")
        self.setFrameShape(self.Shape.NoFrame)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setHorizontalScrollBarPolicy(bars)
        self.setVerticalScrollBarPolicy(bars)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # a dropped file is the window's business
        self.viewport().setAcceptDrops(False)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def area(self) -> QRectF:
        return QRectF(self.viewport().rect())

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        """Paint into `area`, on the theme's canvas colour."""
        raise NotImplementedError

    def paint_screen(self, painter: QPainter) -> None:
        self.paint_figure(painter, self.area)

    def tip_at(self, point: QPointF) -> str:
        """A tip for this very point, in place of the widget's."""
        return ""

    def add_actions(self, menu: QMenu) -> None:
        """Any of its own, for the context menu."""

    def paint_again(self) -> None:
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setSceneRect(self.area)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setClipRect(event.rect())
            painter.fillRect(event.rect(), theme.current().canvas)
            painter.save()
            self.paint_screen(painter)
            painter.restore()
            if self._has_key_focus:
                painter.setPen(pen(theme.current().accent, 2))
                painter.drawRect(self.area.adjusted(1, 1, -1, -1))

    def focusInEvent(self, event: QFocusEvent) -> None:
        by_key = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
        self._has_key_focus = event.gotFocus() and event.reason() in by_key
        self.paint_again()

    focusOutEvent = focusInEvent

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (tip := self.tip_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), plain_tip(tip), self)
            return True
        if isinstance(event, QMouseEvent) and event.button() & ~_HEEDED:
            event.ignore()  # the menu takes the release, which pyqtgraph would go on waiting for
            return True
        return super().viewportEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.add_actions(menu)
        add_figure_actions(menu, self)
        menu.popup(event.globalPos())
