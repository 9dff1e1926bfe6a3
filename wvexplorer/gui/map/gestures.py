"""What the mouse does on the map with each tool, and what is drawn while it does it."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from wvexplorer.gui.map import shapes
from wvexplorer.gui.map.labels import typeface
from wvexplorer.gui.map.picture import Line
from wvexplorer.gui.map.renderer import MapRenderer
from wvexplorer.gui.map.viewport import Spot
from wvexplorer.gui.theme import translucent
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Pair, State

if TYPE_CHECKING:
    from wvexplorer.gui.map.view import MapView

_DRAG_PIXELS = 4
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


@dataclass
class _Drag:
    kind: Literal["pan", "arrow", "lasso"]
    path: list[Spot]
    term: str | None
    adding: bool
    clicks: bool
    """Whether letting go without moving is a click."""
    moved: bool = False


class Gestures:
    def __init__(self, view: "MapView") -> None:
        self._view, self._store = view, view.store
        self._drag: _Drag | None = None
        self._cursor: Spot | None = None
        self._arrow_from: str | None = None
        self.hovered: tuple[str, Spot] | None = None

    def scene_changed(self, state: State) -> None:
        self.hovered = None
        if state.tool != "arrow" or state.selection != (self._arrow_from,):
            self._arrow_from = None
        self._show_cursor()

    def press(self, pixel: Spot, button: Qt.MouseButton, modifiers: Qt.KeyboardModifier) -> None:
        if button not in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            return
        left, tool = button == Qt.MouseButton.LeftButton, self._store.state.tool
        found = self._view.sheet.term_at(pixel)
        self._drag = _Drag("pan", [pixel], found and found[0], bool(modifiers & _ADDING), left)
        if left and (tool == "lasso" or modifiers & Qt.KeyboardModifier.ShiftModifier):
            self._drag.kind = "lasso"
        elif left and tool == "arrow" and self._is_word(self._drag.term):
            self._drag.kind = "arrow"

    def move(self, pixel: Spot) -> None:
        drag, self._cursor = self._drag, pixel
        if drag and (drag.moved or math.dist(pixel, drag.path[0]) > _DRAG_PIXELS):
            drag.moved = True
            if drag.kind == "pan":
                (x, y), drag.path, self.hovered = drag.path[-1], [pixel], None
                self._view.move_camera(self._view.sheet.viewport.panned(pixel[0] - x, pixel[1] - y))
                return
            drag.path.append(pixel)
        sheet, before = self._view.sheet, self.hovered
        self.hovered = sheet.term_at(pixel) if sheet.viewport.holds(pixel) else None
        if self.hovered != before or drag or self._arrow_from:
            self._show_cursor()
            self._view.update()

    def release(self, pixel: Spot) -> None:
        drag, self._drag = self._drag, None
        if drag is None:
            return
        if not drag.moved:
            if drag.clicks:
                self._click(pixel, drag)
        elif drag.kind == "lasso":
            self._select_inside(drag)
        elif drag.kind == "arrow" and drag.term and (found := self._view.sheet.term_at(pixel)):
            self._draw_arrow(drag.term, found[0])
        self._view.update()

    def leave(self) -> None:
        self.hovered = self._cursor = None
        self._view.update()

    def paint(self, painter: QPainter, sheet: MapRenderer) -> None:
        drag, theme = self._drag, sheet.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(sheet.plot.topLeft())
        if drag and drag.kind == "lasso":
            painter.setPen(QPen(QColor(theme.accent), 1.5))
            painter.setBrush(translucent(theme.accent, 0.1))
            painter.drawPolygon(QPolygonF([QPointF(*pixel) for pixel in drag.path]))
            return
        dragged = drag.path[0] if drag and drag.kind == "arrow" and drag.moved else None
        start = dragged or sheet.pixels.get(self._arrow_from or "")
        if start and self._cursor:
            end = self.hovered[1] if self.hovered else self._cursor
            shapes.paint_line(painter, Line("", "", "vector"), start, end, sheet.viewport, theme)
        if self.hovered and not self._view.is_gliding:
            _paint_name(painter, sheet, *self.hovered)

    def _click(self, pixel: Spot, drag: _Drag) -> None:
        sheet, term = self._view.sheet, drag.term
        # An arrow that crosses the crowd is on top of it, but not of marks and labels.
        on_top = term in sheet.pixels or any(label.name == term for label in sheet.labels)
        if not on_top and (pair := sheet.pair_at(pixel, 3 if term else 6)):
            self._store.edit("select arrow", lambda state: _pick_arrow(state, pair, drag.adding))
        elif term is None:
            self._store.edit("clear selection", edits.clear_selection)
        elif drag.kind != "arrow":
            self._store.edit("select", lambda state: edits.toggle(state, term))
        elif self._arrow_from and self._arrow_from != term:
            self._draw_arrow(self._arrow_from, term)
        else:
            self._arrow_from = None if self._arrow_from else term
            chosen = [term] if self._arrow_from else []
            self._store.edit("select", lambda state: edits.select(state, chosen))

    def _draw_arrow(self, source: str, target: str) -> None:
        if source != target and self._is_word(target):
            self._store.edit("draw arrow", lambda state: edits.draw_arrow(state, source, target))

    def _select_inside(self, drag: _Drag) -> None:
        sheet = self._view.sheet
        # Rarest first, so that the commonest is the word whose neighbours are shown.
        words = [sheet.picture.words[row] for row in sheet.crowd.inside(drag.path)[::-1].tolist()]
        kept = self._store.state.selection if drag.adding else ()
        self._store.edit("lasso", lambda state: edits.select(state, (*kept, *words)))

    def _is_word(self, term: str | None) -> bool:
        return term is not None and all(point.name != term for point in self._store.state.points)

    def _show_cursor(self) -> None:
        shape = Qt.CursorShape
        idle = shape.ArrowCursor if self._store.state.tool == "select" else shape.CrossCursor
        self._view.setCursor(shape.PointingHandCursor if self.hovered else idle)


def _pick_arrow(state: State, pair: Pair, adding: bool) -> State:
    others = tuple(other for other in state.selected_pairs if other != pair) if adding else ()
    dropped = adding and pair in state.selected_pairs
    owner = next(each.name for each in state.relations if each.visible and pair in each.pairs)
    return replace(
        state, selected_pairs=others if dropped else (*others, pair), active_relation=owner
    )


def _paint_name(painter: QPainter, sheet: MapRenderer, name: str, pixel: Spot) -> None:
    theme, face = sheet.theme, typeface(sheet.theme, 14, True)
    text, width = face.measure(name)
    painter.setPen(QPen(QColor(theme.text), 1.6))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(QPointF(*pixel), 7 * theme.scale, 7 * theme.scale)
    box = QRectF(0, 0, width + 12, face.height + 8)
    above = pixel[1] - 12 * theme.scale - box.height()
    left = min(max(pixel[0] - box.width() / 2, 0), sheet.viewport.width - box.width())
    box.moveTo(left, above if above > 0 else pixel[1] + 14 * theme.scale)
    painter.setBrush(QColor(theme.text))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(theme.canvas))
    painter.setFont(face.font)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
