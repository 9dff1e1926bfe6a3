"""What is shown for the point under the mouse: a word, or an item's text and metadata."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from wvexplorer.gui.map.renderer import MapRenderer
from wvexplorer.gui.plotting.labels import typeface
from wvexplorer.gui.plotting.viewport import Spot

_WIDTH, _PADDING = 360, 6
_MOST_CHARACTERS, _MOST_FACTS = 320, 4


def paint_hovered(painter: QPainter, renderer: MapRenderer, name: str, pixel: Spot) -> None:
    theme, viewport = renderer.theme, renderer.viewport
    painter.setPen(QPen(QColor(theme.text), 1.6))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(QPointF(*pixel), 7 * theme.scale, 7 * theme.scale)
    text, facts = hover_text(renderer, name)
    room = QRectF(0, 0, min(_WIDTH * theme.scale, viewport.width - 2 * _PADDING), viewport.height)
    parts = [(text, theme.font(14, bold=not facts)), (facts, theme.font(12))][: 1 + bool(facts)]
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
    return " ".join(text[:most].split()) + "…" * (len(text) > most)
