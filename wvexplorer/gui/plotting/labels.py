"""Labels, and placing them so that they never overlap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import or_

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from wvexplorer.gui.plotting.viewport import Spot, Viewport
from wvexplorer.gui.theme import Theme, translucent

CELL = 3
_LONGEST = 32

Side = tuple[float, float]
RIGHT, LEFT, ABOVE, BELOW, ON_TOP = (1, 0), (-1, 0), (0, -1), (0, 1), (0, 0)
AROUND = (RIGHT, LEFT, ABOVE, BELOW, (1, -1), (1, 1), (-1, -1), (-1, 1))


class Typeface:
    """A font that remembers how wide its words are."""

    def __init__(self, font: QFont) -> None:
        self.font = font
        self._metrics = QFontMetricsF(font)
        self.height = font.pixelSize() * 1.2
        self._measured: dict[str, tuple[str, float]] = {}

    def measure(self, name: str) -> tuple[str, float]:
        """The text to show for a name, and its width."""
        if name not in self._measured:
            if len(self._measured) > 50_000:
                self._measured.clear()
            text = name if name.isprintable() else "".join(map(_visible, name))
            text = text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
            self._measured[name] = text, self._metrics.horizontalAdvance(text) + 4
        return self._measured[name]


@lru_cache(maxsize=16)
def typeface(theme: Theme, size: float, bold: bool = False) -> Typeface:
    return Typeface(theme.font(size, bold))


def _visible(character: str) -> str:
    return repr(character)[1:-1] if character < " " else character


@dataclass(eq=False, slots=True)
class Label:
    name: str
    point: Spot
    face: Typeface
    colour: str
    row: int | None = None
    """Set for a word of the map's crowd."""
    box: QRectF = field(init=False)
    """Set once it is placed."""
    tethered: bool = False
    """It stands so far from its point that a line must join them."""

    @property
    def text(self) -> str:
        return self.face.measure(self.name)[0]

    @property
    def size(self) -> Spot:
        return self.face.measure(self.name)[1], self.face.height


class LabelPlacer:
    """Knows which parts of the view are taken: a row of small cells is the bits of one integer."""

    def __init__(self, viewport: Viewport) -> None:
        self._width, self._height = viewport.width, viewport.height
        self._rows = [0] * (int(viewport.height / CELL) + 2)

    def take(self, box: QRectF) -> None:
        if box.right() > 0 and box.left() < self._width and not box.isEmpty():
            self._take(box.left(), box.top(), box.width(), box.height())

    def take_points(self, pixels: Iterable[Spot]) -> None:
        for x, y in pixels:
            if 0 <= x < self._width and 0 <= y < self._height:
                self._rows[int(y / CELL)] |= 1 << int(x / CELL)

    def place(
        self,
        label: Label,
        sides: Sequence[Side],
        reach: float,
        steps: Iterable[float] = (0,),
        spacing: Spot = (0, 0),
        slide: float = 0,
    ) -> Side | None:
        """Put a label on the first free side, `reach` from its point and `spacing` from others.

        It may stand `steps` further off, and is moved down by `slide`, both in its own heights.
        """
        (x, y), (width, height), (across, down) = label.point, label.size, spacing
        rows, rightmost, lowest = self._rows, self._width - width, self._height - height
        for step in steps:
            for side in sides:
                away = (reach + step * height) * (0.75 if all(side) else 1)
                left = x + side[0] * (away + width / 2) - width / 2
                top = y + side[1] * (away + height / 2) + (slide - 0.5) * height
                is_inside = 0 <= left <= rightmost
                if not is_inside and side in (ABOVE, BELOW) and 0 <= x <= self._width:
                    left = max(0, min(left, rightmost))  # it slides in from an edge
                    is_inside = left <= rightmost
                if not (is_inside and 0 <= top <= lowest):
                    continue
                # Most tries fail, and for most of those one cell tells.
                if rows[int((top + height / 2) / CELL)] >> int((left + width / 2) / CELL) & 1:
                    continue
                if self._is_free(left - across, top - down, width + 2 * across, height + 2 * down):
                    label.box = QRectF(left, top, width, height)
                    label.tethered = step > 0.3 or abs(slide) > 0.5
                    self._take(left, top, width, height)
                    return side
        return None

    def has_room(self, box: QRectF) -> bool:
        left, top, width, height = box.left(), box.top(), box.width(), box.height()
        is_inside = 0 <= left <= self._width - width and 0 <= top <= self._height - height
        return is_inside and self._is_free(left, top, width, height)

    def _take(self, left: float, top: float, width: float, height: float) -> None:
        bits, rows = self._cells(left, top, width, height)
        self._rows[rows] = [taken | bits for taken in self._rows[rows]]

    def _is_free(self, left: float, top: float, width: float, height: float) -> bool:
        bits, rows = self._cells(left, top, width, height)
        return not reduce(or_, self._rows[rows], 0) & bits

    @staticmethod
    def _cells(left: float, top: float, width: float, height: float) -> tuple[int, slice]:
        first, last = int(left / CELL) if left > 0 else 0, int((left + width) / CELL)
        rows = slice(int(top / CELL) if top > 0 else 0, int((top + height) / CELL) + 1)
        return (2 << last) - (1 << first), rows


def paint_labels(painter: QPainter, labels: Sequence[Label], theme: Theme) -> None:
    backing = translucent(theme.canvas, 0.82)
    for label in labels:
        if label.tethered:
            (x, y), box = label.point, label.box
            nearest = min(max(x, box.left()), box.right()), min(max(y, box.top()), box.bottom())
            painter.setPen(QPen(translucent(label.colour, 0.4), 1))
            painter.drawLine(QPointF(x, y), QPointF(*nearest))
    for label in labels:  # over the tethers, which would strike through the words
        painter.fillRect(label.box.toRect(), backing)
    style = None
    for label in labels:
        if style != (style := (label.face, label.colour)):
            painter.setFont(label.face.font)
            painter.setPen(QColor(label.colour))
        box = label.box
        painter.drawText(round(box.left()) + 2, round(box.top() + box.height() * 0.8), label.text)
