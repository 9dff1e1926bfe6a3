"""What surrounds the points: grid, ticks and axis titles."""

import math

from PySide6.QtCore import QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from wvexplorer.gui.map.viewport import Viewport
from wvexplorer.gui.theme import Theme
from wvexplorer.workspace.scene.layout import AxisTitle

Align = Qt.AlignmentFlag


def plotting_area(area: QRectF, theme: Theme) -> QRectF:
    return area.marginsRemoved(QMarginsF(42 * theme.scale, 0, 0, 42 * theme.scale))


def _ticks(
    centre: float, extent: float, viewport: Viewport, theme: Theme
) -> list[tuple[float, str]]:
    # Closer in a small map, or the only tick in view could be 0.
    rough = min(90 * theme.scale, max(viewport.width / 7, 40 * theme.scale)) / viewport.scale
    decade = 10.0 ** math.floor(math.log10(rough))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= rough)
    half = extent / viewport.scale / 2
    numbers = range(math.ceil((centre - half) / step), math.floor((centre + half) / step) + 1)
    return [(n * step, f"{n * step:.7g}".replace("-", "−")) for n in numbers]


def paint_axes(
    painter: QPainter,
    plot: QRectF,
    viewport: Viewport,
    titles: tuple[AxisTitle, AxisTitle],
    theme: Theme,
) -> None:
    """Both axes are drawn by one routine: the y axis is the x axis turned on its side."""
    line = 18 * theme.scale
    for vertical, title in enumerate(titles):
        painter.save()
        painter.translate(plot.bottomLeft())
        if vertical:
            painter.rotate(-90)
        length, depth = (
            (plot.height(), plot.width()) if vertical else (plot.width(), -plot.height())
        )
        centre = viewport.y if vertical else viewport.x
        tick_top, title_top = (-line - 2, -2 * line - 3) if vertical else (2, line + 3)
        painter.setFont(theme.font(11))
        for value, text in _ticks(centre, length, viewport, theme):
            along = round((value - centre) * viewport.scale + length / 2)
            painter.setPen(QPen(QColor(theme.grid if value else theme.line), 1))
            painter.drawLine(QLineF(along, 0, along, depth))
            if line < along < length - line:
                painter.setPen(QColor(theme.muted))
                painter.drawText(QRectF(along - 50, tick_top, 100, line), Align.AlignCenter, text)
        painter.setPen(QPen(QColor(theme.line), 1))
        painter.drawLine(QLineF(0, 0, length, 0))
        _paint_title(painter, QRectF(4, title_top, length - 12, line), title, theme)
        painter.restore()


def _paint_title(painter: QPainter, box: QRectF, title: AxisTitle, theme: Theme) -> None:
    texts = {Align.AlignHCenter: title.text}
    if title.low:
        texts |= {Align.AlignLeft: f"← {title.low}", Align.AlignRight: f"{title.high} →"}
    for side, text in texts.items():
        is_end = side != Align.AlignHCenter
        painter.setFont(theme.font(13 if is_end else 12, bold=is_end))
        painter.setPen(QColor(theme.text if is_end else theme.muted))
        metrics = QFontMetricsF(painter.font())
        shown = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, box.width() / len(texts))
        painter.drawText(box, side | Align.AlignVCenter, shown)
