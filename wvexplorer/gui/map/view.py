"""The widget that shows the map, and glides from one picture or camera to the next."""

from dataclasses import replace

from PySide6.QtCore import QEasingCurve, QEvent, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QPainter, QShowEvent, QWheelEvent

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.map.cameras import resting_camera
from wvexplorer.gui.map.compose import picture_of
from wvexplorer.gui.map.gestures import Gestures
from wvexplorer.gui.map.picture import Picture
from wvexplorer.gui.map.renderer import MapRenderer
from wvexplorer.gui.plotting.canvas import Canvas
from wvexplorer.gui.plotting.viewport import between
from wvexplorer.model.arrays import Floats
from wvexplorer.workspace.scene.exported import exported
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Camera

GLIDE_MS = 600
_CLOSEST, _FARTHEST = 1e-4, 30
_ARROW_KEYS = {
    Qt.Key.Key_Left: (1, 0),
    Qt.Key.Key_Right: (-1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class MapView(Canvas):
    crowd_changed = Signal()
    """Other rows may be in view."""

    def __init__(self, context: Context) -> None:
        super().__init__("map")
        self.context, self.store = context, context.store
        self.picture: Picture | None = None
        self._pictured: object = None
        self._turn = self.store.state.turn
        self._camera: Camera | None = None
        self._renderer: MapRenderer | None = None
        self._is_stale = True
        self._glide_from: tuple[Picture | None, Camera] | None = None
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._repaint)
        self._glide.finished.connect(self._stop_gliding)
        self.gestures = Gestures(self, self.store, lambda: self.renderer)
        self.box.setMouseEnabled(True, True)
        self.box.sigRangeChangedManually.connect(self._follow_box)
        context.changed.connect(self.refresh)
        self.setAccessibleName("Map of the words")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setInteractive(False)
        self.setMinimumSize(240, 200)

    def scene_to_draw(self, scene: Scene) -> Scene:
        """A subclass may draw another embedding under the same state."""
        return scene.drawn

    def home(self, area: QRectF) -> Camera | None:
        """Where the camera rests until the user moves it."""
        return resting_camera(self.picture, area, theme.current()) if self.picture else None

    def refresh(self) -> None:
        scene = self.store.scene
        if scene and self.isVisible():
            self._show(scene)
        self.setInteractive(bool(scene and self.picture))
        self.paint_again()

    def _show(self, scene: Scene) -> None:
        drawn, state = self.scene_to_draw(scene), scene.state
        earlier, laid_out = (self.renderer, self.picture.layout) if self.picture else (None, None)
        kept = drawn.neighbours_kept()
        inputs = replace(drawn.state, camera=None), drawn.layout, drawn.colours, kept, drawn.points
        if inputs != self._pictured:
            self._pictured, self.picture = inputs, picture_of(drawn)
            self.gestures.scene_changed(state)
        assert self.picture
        same_words = earlier is not None and (
            earlier.picture.words is self.picture.words
            or earlier.picture.words == self.picture.words
        )
        moved = self.picture.layout is not laid_out and state.turn == self._turn
        self._turn = state.turn  # turning follows the hand at once
        if earlier and same_words and (moved or state.camera != self._camera):
            self._start_gliding(
                earlier.picture if moved else None, earlier.viewport.camera, GLIDE_MS
            )
        elif not same_words:
            self._stop_gliding()
        self._camera = state.camera
        self._repaint()

    def glide_from(self, coordinates: Floats, milliseconds: int) -> None:
        """Move the words from these places (axes x words) to where they are."""
        picture = self.picture
        if picture and self.isVisible():
            rows = {name: picture.space.embedding.lexicon.exact(name) for name in picture.spots}
            spots = {n: tuple(coordinates[:, r].tolist()) for n, r in rows.items() if r is not None}
            layout = replace(picture.layout, coordinates=coordinates)
            camera = self._camera or self.home(self.area)
            assert camera
            self._start_gliding(replace(picture, layout=layout, spots=spots), camera, milliseconds)

    def _start_gliding(self, picture: Picture | None, camera: Camera, time: int) -> None:
        self._glide_from = picture, camera
        self._glide.stop()
        self._glide.setDuration(time)
        self._glide.start()

    @property
    def is_gliding(self) -> bool:
        return self._glide_from is not None

    @property
    def renderer(self) -> MapRenderer:
        """What is on screen now."""
        area, look = self.area, theme.current()
        last = self._renderer
        if last is None or self._is_stale or (last.area, last.given_theme) != (area, look):
            picture, camera = self.picture, self._camera or self.home(area)
            assert picture and camera
            if self._glide_from:
                (earlier, start), share = self._glide_from, self._glide.currentValue()
                picture = picture.moving_from(earlier, share) if earlier else picture
                camera = between(start, camera, share)
            before = last and last.crowd_frame
            last = self._renderer = MapRenderer(picture, camera, area, look, last)
            if last.crowd_frame is not before:
                self.crowd_changed.emit()
            self._is_stale = False
            self.box.aim(last.plot, last.viewport)
        return last

    def pan(self, right: float, down: float) -> None:
        scale = self.renderer.viewport.scale
        self.box.translateBy((-right / scale, down / scale))
        self._follow_box()

    def zoom(self, factor: float) -> None:
        if self.isInteractive():
            self.box.aim(self.renderer.plot, self.renderer.viewport)
            self.box.scaleBy((1 / factor, 1 / factor))
            self._follow_box()

    def _follow_box(self) -> None:
        """The user's hand has moved the view box: follow at once, without gliding."""
        seen, home, last = self.box.viewRect(), self.home(self.area), self._renderer
        assert home
        size, before = max(home.width, home.height), last.viewport.camera if last else home
        # Closer than this, single-precision coordinates would start to jitter.
        least, most = min(_CLOSEST * size, before.width), max(_FARTHEST * size, before.width)
        if 0.999 * least < seen.width() < 1.001 * most:
            self._camera = Camera(seen.center().x(), seen.center().y(), seen.width(), seen.height())
            if self.is_gliding:
                self._stop_gliding()
            self.store.look(camera=self._camera)
        else:
            self.box.aim(self.renderer.plot, self.renderer.viewport)
        self.box.updateMatrix()
        self._repaint()

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        if self.picture and self.store.scene:
            drawn = self.scene_to_draw(self.store.scene)
            shown = exported(drawn)
            picture = self.picture if shown is drawn else picture_of(shown)
            camera = self._camera or self.home(area)
            MapRenderer(picture, camera, area, theme.current()).paint(painter)

    def tip_at(self, point: QPointF) -> str:
        if not self.isInteractive():
            return ""
        within = point - self.renderer.plot.topLeft()
        pixel, noun = (within.x(), within.y()), self.renderer.picture.space.noun
        if category := self.renderer.category_at(pixel):
            return f"Click to show only {category[1]}, and again for all. Shift-click adds it."
        region = self.renderer.region_at(pixel)
        return f"Click to show only these {len(region.rows):,} {noun}s" if region else ""

    def paint_screen(self, painter: QPainter) -> None:
        look = theme.current()
        if self.isInteractive():
            self.renderer.paint(painter)
            self.gestures.paint(painter, self.renderer, self.is_gliding)
            return
        painter.setPen(QColor(look.muted))
        painter.setFont(look.font(16))
        waiting = f"Opening {self.store.wanted.source.title}…"
        empty = "Drop a text or a file of vectors here, or choose one of the Examples."
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(self.area, flags, waiting if self.store.is_loading else empty)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self.gestures.leave()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if self.isInteractive() and abs(turn.y()) > abs(turn.x()):
            self.gestures.leave()
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.isInteractive() and (step := _ARROW_KEYS.get(Qt.Key(event.key()))):
            if self.renderer.picture.layout.fit.spokes:
                self.gestures.turn(-25 * step[0], -25 * step[1])
            else:
                self.pan(60 * step[0], 60 * step[1])
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.isInteractive():
            super().contextMenuEvent(event)

    def _stop_gliding(self) -> None:
        self._glide.stop()
        self._glide_from = None
        self._renderer = None  # labels are chosen afresh where the map comes to rest
        self._repaint()

    def _repaint(self) -> None:
        self._is_stale = True
        self.paint_again()
