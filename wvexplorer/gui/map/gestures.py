"""What the mouse does on the map with each tool, and what is drawn while it does it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from pyqtgraph.GraphicsScene.mouseEvents import HoverEvent, MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from wvexplorer.gui.map.marks import paint_link
from wvexplorer.gui.map.picture import Line
from wvexplorer.gui.map.renderer import MapRenderer
from wvexplorer.gui.plotting.canvas import Canvas
from wvexplorer.gui.plotting.labels import typeface
from wvexplorer.gui.plotting.viewport import Spot
from wvexplorer.gui.theme import translucent
from wvexplorer.model.wording import clipped
from wvexplorer.workspace.scene import asking
from wvexplorer.workspace.state import edits, relation_edits
from wvexplorer.workspace.state.state import Pair, State
from wvexplorer.workspace.store import Store

_DEGREES_A_PIXEL = 0.4
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_WIDTH, _PADDING = 360, 6
_MOST_CHARACTERS, _MOST_FACTS = 320, 4


@dataclass
class _Drag:
    kind: Literal["pan", "turn", "arrow", "lasso"]
    path: list[Spot]
    term: str | None
    adding: bool


class Gestures:
    def __init__(self, canvas: Canvas, store: Store, renderer: Callable[[], MapRenderer]) -> None:
        self._canvas, self._store, self._renderer = canvas, store, renderer
        self._drag: _Drag | None = None
        self._cursor: Spot | None = None
        self._arrow_from: str | None = None
        self._clicked: str | None = None
        self._is_on_region = False
        self.hovered: tuple[str, Spot] | None = None
        canvas.box.clicked.connect(self._click)
        canvas.box.dragged.connect(self._follow_drag)
        canvas.box.hovered.connect(self._hover)

    def scene_changed(self, state: State) -> None:
        self.hovered = None
        if state.tool != "arrow" or state.selection != (self._arrow_from,):
            self._arrow_from = None
        self._show_cursor()

    def leave(self) -> None:
        self.hovered = self._cursor = None
        self._canvas.paint_again()

    def paint(self, painter: QPainter, renderer: MapRenderer, is_gliding: bool) -> None:
        drag, theme = self._drag, renderer.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(renderer.plot.topLeft())
        if drag and drag.kind == "lasso":
            painter.setPen(QPen(QColor(theme.accent), 1.5))
            painter.setBrush(translucent(theme.accent, 0.1))
            painter.drawPolygon([QPointF(*pixel) for pixel in drag.path])
            return
        dragged = drag.path[0] if drag and drag.kind == "arrow" else None
        start = dragged or renderer.pixels.get(self._arrow_from or "")
        if start and self._cursor:
            end = self.hovered[1] if self.hovered else self._cursor
            paint_link(painter, Line("", "", "vector"), start, end, renderer.viewport, theme)
        if self.hovered and not is_gliding:
            paint_hovered(painter, renderer, *self.hovered)

    def _hover(self, event: HoverEvent) -> None:
        pixel, drag = tuple(event.pos()), self._drag
        if pixel == self._cursor or (drag and drag.kind in ("pan", "turn")):
            return
        renderer, before, self._cursor = self._renderer(), self.hovered, pixel
        self.hovered = renderer.term_at(pixel) if renderer.viewport.holds(pixel) else None
        self._is_on_region = bool(renderer.region_at(pixel) or renderer.category_at(pixel))
        self._show_cursor()
        if self.hovered != before or self._arrow_from:
            self._canvas.paint_again()

    def _follow_drag(self, event: MouseDragEvent) -> None:
        drag, pixel = self._drag or self._begin_drag(event), tuple(event.pos())
        drag.path.append(pixel)
        self._drag = None if event.isFinish() else drag
        if drag.kind == "pan":
            self.hovered, self._cursor = None, pixel
            self._canvas.box.pan(event)
        elif drag.kind == "turn":
            self.hovered, self._cursor = None, pixel
            self.turn(pixel[0] - drag.path[-2][0], pixel[1] - drag.path[-2][1])
        elif event.isFinish() and drag.kind == "lasso":
            self._select_inside(drag)
        elif event.isFinish() and drag.term and (target := self._term_at(pixel)):
            self._draw_arrow(drag.term, target)
        self._canvas.paint_again()

    def turn(self, right: float, down: float) -> None:
        about, tilt = self._store.state.turn
        tilt = min(90, max(-90, tilt + _DEGREES_A_PIXEL * down))
        self._store.look(turn=((about + _DEGREES_A_PIXEL * right) % 360, tilt))

    def _begin_drag(self, event: MouseDragEvent) -> _Drag:
        start, tool = tuple(event.buttonDownPos()), self._store.state.tool
        drag = _Drag("pan", [start], self._term_at(start), bool(event.modifiers() & _ADDING))
        if event.button() == Qt.MouseButton.LeftButton:
            if tool == "lasso" or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                drag.kind = "lasso"
            elif tool == "arrow" and self._is_word(drag.term):
                drag.kind = "arrow"
            elif self._renderer().picture.layout.fit.spokes:
                drag.kind = "turn"
        return drag

    def _click(self, event: MouseClickEvent) -> None:
        if event.double():
            self._walk_on()
            return
        renderer, pixel, keys = self._renderer(), tuple(event.pos()), event.modifiers()
        term, adding = self._term_at(pixel), bool(keys & _ADDING)
        draws = self._store.state.tool == "arrow" and not keys & Qt.KeyboardModifier.ShiftModifier
        # An arrow that crosses the crowd is on top of it, but not of marks and labels.
        on_top = term in renderer.pixels or any(label.name == term for label in renderer.labels)
        self._clicked = None
        if category := renderer.category_at(pixel):
            self._store.edit("filter", lambda s: edits.pick_category(s, *category, adding))
        elif region := renderer.region_at(pixel):
            words = renderer.picture.words
            show = partial(edits.show_region, region.name, [words[n] for n in region.rows.tolist()])
            self._store.edit("isolate", show)
        elif not on_top and (pair := renderer.pair_at(pixel, 3 if term else 6)):
            self._store.edit("select arrow", lambda state: _pick_arrow(state, pair, adding))
        elif term is None:
            self._store.edit("clear selection", edits.clear_selection)
        elif not (draws and self._is_word(term)):
            self._clicked = term
            self._store.edit("select", lambda state: edits.click_on(state, term, adding))
        elif self._arrow_from and self._arrow_from != term:
            self._draw_arrow(self._arrow_from, term)
            self._store.look(tool="select")  # so that each further click asks an analogy
        else:
            self._arrow_from = None if self._arrow_from else term
            chosen = [term] if self._arrow_from else []
            self._store.edit("select", lambda state: edits.select(state, chosen))

    def _walk_on(self) -> None:
        """To the word of the first click, whose marks may since have covered or moved its label."""
        scene, term = self._store.scene, self._clicked
        if scene and term and scene.term(term):
            self._store.edit("select", lambda _: asking.walk_to(scene, term), merge=True)

    def _term_at(self, pixel: Spot) -> str | None:
        found = self._renderer().term_at(pixel)
        return found[0] if found else None

    def _draw_arrow(self, source: str, target: str) -> None:
        if source != target and self._is_word(target) and (scene := self._store.scene):
            words, pair = scene.embedding, (source, target)
            self._store.edit("draw arrow", lambda s: relation_edits.add_arrow(s, words, pair, True))

    def _select_inside(self, drag: _Drag) -> None:
        renderer = self._renderer()
        # Rarest first, so that the commonest is the word whose neighbours are shown.
        words = [
            renderer.picture.words[row] for row in renderer.rows_inside(drag.path)[::-1].tolist()
        ]
        kept = self._store.state.selection if drag.adding else ()
        self._store.edit("lasso", lambda state: edits.select(state, (*kept, *words)))

    def _is_word(self, term: str | None) -> bool:
        if self._store.state.other_rows:
            return False
        return term is not None and all(point.name != term for point in self._store.state.points)

    def _show_cursor(self) -> None:
        shape = Qt.CursorShape
        idle = shape.ArrowCursor if self._store.state.tool == "select" else shape.CrossCursor
        self._canvas.setCursor(
            shape.PointingHandCursor if self.hovered or self._is_on_region else idle
        )


def _pick_arrow(state: State, pair: Pair, adding: bool) -> State:
    others = tuple(other for other in state.selected_pairs if other != pair) if adding else ()
    dropped = adding and pair in state.selected_pairs
    owner = next(each.name for each in state.relations if each.visible and pair in each.pairs)
    return replace(
        state,
        selected_pairs=others if dropped else (*others, pair),
        active_relation=owner,
        axes=edits.held_axes(state),
    )


def paint_hovered(painter: QPainter, renderer: MapRenderer, name: str, pixel: Spot) -> None:
    theme, viewport = renderer.theme, renderer.viewport
    painter.setPen(QPen(QColor(theme.text), 1.6))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(QPointF(*pixel), 7 * theme.scale, 7 * theme.scale)
    text, facts = hover_text(renderer, name)
    room = QRectF(0, 0, min(_WIDTH * theme.scale, viewport.width - 2 * _PADDING), viewport.height)
    parts = [(text, theme.font(14, bold=not facts))]
    if facts:
        parts.append((facts, theme.font(12)))
    wrapped = Qt.TextFlag.TextWordWrap
    sizes = [QFontMetricsF(font).boundingRect(room, wrapped, part) for part, font in parts]
    width, height = max(size.width() for size in sizes), sum(size.height() for size in sizes)
    box = QRectF(0, 0, width + 2 * _PADDING, height + _PADDING * len(parts))
    above, below = pixel[1] - 12 * theme.scale - box.height(), pixel[1] + 14 * theme.scale
    left = min(max(pixel[0] - box.width() / 2, 0), viewport.width - box.width())
    box.moveTo(left, above if above > 0 else min(below, viewport.height - box.height()))
    painter.setBrush(QColor(theme.text))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(theme.canvas))
    room.moveTo(box.left() + _PADDING, box.top() + _PADDING / 2)
    for (part, font), size in zip(parts, sizes, strict=True):
        painter.setFont(font)
        painter.drawText(room, wrapped, part)
        room.translate(0, size.height() + _PADDING / 2)


def hover_text(renderer: MapRenderer, name: str) -> tuple[str, str]:
    """The text, and a line of its metadata."""
    space = renderer.picture.space
    row = None if space.noun == "word" else space.embedding.lexicon.exact(name)
    if row is None:
        return typeface(renderer.theme, 14, True).measure(name)[0], ""
    facts = (f"{title}: {_cut(value, 40)}" for title, value in space.facts(row)[:_MOST_FACTS])
    return _cut(space.texts[row] or name, _MOST_CHARACTERS), "  ·  ".join(facts)


def _cut(text: str, most: int) -> str:
    return " ".join(clipped(text, most).split())
