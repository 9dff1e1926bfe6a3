"""What surrounds a plot: the grid, pyqtgraph's ticks and the axes' titles."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from wvexplorer.gui.plotting.painting import CENTRE, LEFT, RIGHT, write
from wvexplorer.gui.plotting.viewport import Viewport
from wvexplorer.gui.theme import Theme
from wvexplorer.workspace.scene.layout import AxisTitle

_LINE = 18


@cache
def ruler() -> pg.AxisItem:
    """It is in no scene and never changes, so an export of any size can ask it too."""
    made = pg.AxisItem("bottom")
    made.setStyle(maxTickLevel=0)
    return made


def ticks(low: float, high: float, pixels: float, theme: Theme) -> dict[float, str]:
    step, _ = ruler().tickSpacing(low, high, max(pixels, 1) / theme.scale)[0]
    values = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    texts = ruler().tickStrings(values, 1, step)
    return {value: text.replace("-", "−") for value, text in zip(values, texts, strict=True)}


@dataclass(frozen=True)
class PlotAxes:
    """An axis without a title is left out; one with an empty title shows only its ticks."""

    across: AxisTitle | None = None
    up: AxisTitle | None = None
    upright: bool = False
    """Whether the numbers up the side stand upright, which takes more room."""
    ticks_across: Mapping[float, str] | None = None

    def plot_in(self, area: QRectF, theme: Theme) -> QRectF:
        left = 0 if not self.up else 62 if self.upright else 42
        bottom = 0 if not self.across else 42 if self.across.text else 24
        return area.marginsRemoved(QMarginsF(left, 0, 0, bottom) * theme.scale)

    def paint(self, painter: QPainter, plot: QRectF, viewport: Viewport, theme: Theme) -> None:
        line, region = _LINE * theme.scale, viewport.region
        painter.save()
        painter.translate(plot.bottomLeft())
        if self.across:
            span = region.left(), region.right(), plot.width()
            marked = ticks(*span, theme) if self.ticks_across is None else self.ticks_across
            for at, text in _paint_grid(painter, marked, *span, -plot.height(), theme):
                if line < at < plot.width() - line or self.upright:
                    write(painter, QRectF(at - 50, 2, 100, line), text, theme.muted, CENTRE)
            _paint_title(painter, QRectF(4, line + 3, plot.width() - 12, line), self.across, theme)
        if self.up:
            span = region.top(), region.bottom(), plot.height()
            painter.rotate(-90)
            for at, text in _paint_grid(painter, ticks(*span, theme), *span, plot.width(), theme):
                if self.upright:
                    painter.rotate(90)
                    write(painter, QRectF(-104, -at - 20, 100, 40), text, theme.muted, RIGHT)
                    painter.rotate(-90)
                elif line < at < plot.height() - line:
                    write(painter, QRectF(at - 50, -line - 2, 100, line), text, theme.muted, CENTRE)
            top = -self.plot_in(QRectF(), theme).left() + 3 * theme.scale
            inset = -8 * theme.scale if self.upright else 4  # a low chart's title needs the margins
            box = QRectF(inset, top, plot.height() - 2 * inset, line)
            _paint_title(painter, box, self.up, theme)
        painter.restore()


def _paint_grid(
    painter: QPainter,
    marked: Mapping[float, str],
    low: float,
    high: float,
    length: float,
    depth: float,
    theme: Theme,
) -> list[tuple[int, str]]:
    """Returns how far along the axis each tick's text belongs."""
    places = {value: round((value - low) / (high - low) * length) for value in marked}
    for value, at in places.items():
        painter.setPen(QPen(QColor(theme.grid if value else theme.line), 1))
        painter.drawLine(QLineF(at, 0, at, depth))
    painter.setPen(QPen(QColor(theme.line), 1))
    painter.drawLine(QLineF(0, 0, length, 0))
    painter.setFont(theme.font(11))
    return [(at, marked[value]) for value, at in places.items()]


def _paint_title(painter: QPainter, box: QRectF, title: AxisTitle, theme: Theme) -> None:
    texts = {CENTRE: title.text}
    if title.low:
        texts |= {LEFT: f"← {title.low}", RIGHT: f"{title.high} →"}
    for side, text in texts.items():
        is_end = side != CENTRE
        painter.setFont(theme.font(13 if is_end else 12, bold=is_end))
        room = int(box.width() / len(texts))
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)
        write(painter, box, shown, theme.text if is_end else theme.muted, side)
