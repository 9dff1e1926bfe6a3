"""The widget that shows the map, and glides from one picture or camera to the next."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QEasingCurve, QEvent, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)

from wvexplorer.gui import theme
from wvexplorer.gui.map.framing import resting_camera
from wvexplorer.gui.map.gestures import Gestures
from wvexplorer.gui.map.picture import Picture, picture_of
from wvexplorer.gui.map.renderer import MapRenderer
from wvexplorer.gui.map.viewport import Spot, between
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets.figure import offer_figure_menu
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Camera

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window

GLIDE_MS = 450
_CLOSEST, _FARTHEST = 1e-4, 30
_ARROW_KEYS = {
    Qt.Key.Key_Left: (1, 0),
    Qt.Key.Key_Right: (-1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class MapView(Panel):
    figure_name = "map"

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.picture: Picture | None = None
        self._pictured: object = None
        self._laid_out: object = None
        self._camera: Camera | None = None
        self._sheet: MapRenderer | None = None
        self._is_stale, self._has_key_focus = True, False
        self._glide_from: tuple[Picture | None, Camera] | None = None
        self._glide = QVariantAnimation(self)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self._repaint)
        self._glide.finished.connect(self._stop_gliding)
        self.gestures = Gestures(self)
        self.setAccessibleName("Map of the words")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 200)

    def scene_to_draw(self, scene: Scene) -> Scene:
        """A subclass may draw another embedding under the same state."""
        return scene

    def home(self, area: QRectF) -> Camera | None:
        """Where the camera rests until the user moves it."""
        return resting_camera(self.picture, area, theme.current()) if self.picture else None

    def redraw(self, scene: Scene) -> None:
        drawn, state = self.scene_to_draw(scene), scene.state
        earlier = self.sheet if self.picture else None
        inputs = replace(drawn.state, camera=None), drawn.layout, drawn.colours
        if inputs != self._pictured:
            self._pictured, self.picture = inputs, picture_of(drawn)
            self.gestures.scene_changed(state)
        assert self.picture
        same_words = earlier is not None and (
            earlier.picture.words is self.picture.words
            or earlier.picture.words == self.picture.words
        )
        moved = self.picture.layout is not self._laid_out
        if earlier and same_words and (moved or state.camera != self._camera):
            self._glide_from = earlier.picture if moved else None, earlier.viewport.camera
            self._glide.stop()
            self._glide.setDuration(GLIDE_MS)
            self._glide.start()
        elif not same_words:
            self._stop_gliding()
        self._camera, self._laid_out = state.camera, self.picture.layout
        self._repaint()

    @property
    def is_gliding(self) -> bool:
        return self._glide_from is not None

    @property
    def sheet(self) -> MapRenderer:
        """What is on screen now."""
        area, look = QRectF(self.rect()), theme.current()
        last = self._sheet
        if last is None or self._is_stale or (last.area, last.theme) != (area, look):
            picture, camera = self.picture, self._camera or self.home(area)
            assert picture and camera
            if self._glide_from:
                (earlier, start), share = self._glide_from, self._glide.currentValue()
                picture = picture.moving_from(earlier, share) if earlier else picture
                camera = between(start, camera, share)
            last = self._sheet = MapRenderer(picture, camera, area, look, last)
            self._is_stale = False
        return last

    def move_camera(self, camera: Camera) -> None:
        """Follow the user's hand at once, without gliding."""
        self._camera = camera
        if self.is_gliding:
            self._stop_gliding()
        self._repaint()
        self.store.look(camera=camera)

    def zoom(self, factor: float, pixel: Spot | None = None) -> None:
        if home := self.home(QRectF(self.rect())):
            viewport = self.sheet.viewport
            size = viewport.camera.width / max(home.width, home.height)
            # Closer than this, single-precision coordinates would start to jitter.
            factor = min(max(factor, min(1, size / _FARTHEST)), max(1, size / _CLOSEST))
            centre = viewport.width / 2, viewport.height / 2
            self.move_camera(viewport.zoomed(factor, pixel or centre))

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        if self.picture:
            MapRenderer(self.picture, self._camera or self.home(area), area, theme.current()).paint(
                painter
            )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.picture and self.store.scene:
                self.sheet.paint(painter)
                if self._has_key_focus:
                    painter.setPen(QPen(QColor(theme.current().accent), 2))
                    painter.drawRect(self.rect().adjusted(1, 1, -1, -1))
                self.gestures.paint(painter, self.sheet)
                return
            look = theme.current()
            painter.fillRect(self.rect(), QColor(look.canvas))
            painter.setPen(QColor(look.muted))
            painter.setFont(look.font(16))
            waiting = f"Opening {self.store.wanted[0].title}…"
            empty = "Drop a text or a file of vectors here, or choose one of the Examples."
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect(), flags, waiting if self.store.is_loading else empty)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._is_live():
            self.gestures.press(self._pixel(event), event.button(), event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click of a double one would only take back the first."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_live():
            self.gestures.move(self._pixel(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_live():
            self.gestures.release(self._pixel(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.gestures.leave()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._is_live():
            self.gestures.leave()
            self.zoom(1.25 ** (event.angleDelta().y() / 120), self._pixel(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._is_live() and (step := _ARROW_KEYS.get(Qt.Key(event.key()))):
            self.move_camera(self.sheet.viewport.panned(60 * step[0], 60 * step[1]))
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        by_key = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
        self._has_key_focus = event.reason() in by_key
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._has_key_focus = False
        self.update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._is_live():
            offer_figure_menu(self, event)

    def _is_live(self) -> bool:
        return bool(self.picture and self.store.scene)

    def _pixel(self, event: QMouseEvent | QWheelEvent) -> Spot:
        within = event.position() - self.sheet.plot.topLeft()
        return within.x(), within.y()

    def _stop_gliding(self) -> None:
        self._glide.stop()
        self._glide_from = None
        self._sheet = None  # labels are chosen afresh where the map comes to rest
        self._repaint()

    def _repaint(self) -> None:
        self._is_stale = True
        self.update()
