"""A relation's three pictures: histograms of cosines, their heat map, and the fan of arrows."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QToolTip

from wvexplorer.gui import theme
from wvexplorer.gui.plotting.drawing import CENTRE, RIGHT, Drawing, paint_cells, write
from wvexplorer.gui.widgets.basic import number, plain_tip
from wvexplorer.workspace.reports.relation import BINS, RelationFigures
from wvexplorer.workspace.state.state import Pair

_MOST_PAIRS = 200


class _RelationChart(Drawing):
    def __init__(self, name: str, tip: str, height: int) -> None:
        super().__init__(name, tip)
        self.setFixedHeight(height)
        self.figures: RelationFigures | None = None
        self.colour = 0
        self.lit: tuple[Pair, ...] = ()

    def show_figures(self, figures: RelationFigures, colour: int, lit: tuple[Pair, ...]) -> None:
        self.figures, self.colour, self.lit = figures, colour, lit
        self.update()


class Histograms(_RelationChart):
    def __init__(self) -> None:
        tip = "The further the true arrows lie right of the shuffled ones, the better the pairing."
        super().__init__("offset cosines", tip, 160)

    def draw(self, painter: QPainter, look: theme.Theme, size: QSize) -> None:
        if not (figures := self.figures):
            return
        plot = QRectF(16, 26, size.width() - 32, size.height() - 64)
        tallest = max(figures.true_shares.max(), figures.shuffled_shares.max()) or 1
        step = plot.width() / BINS
        fill = QColor(look.category(self.colour))
        for place, height in enumerate((figures.true_shares / tallest * plot.height()).tolist()):
            bar = QRectF(plot.left() + place * step, plot.bottom() - height, step - 0.5, height)
            painter.fillRect(bar, fill)
        painter.fillRect(QRectF(plot.center().x() + 16, 8, 9, 9), fill)
        # An outline, so that the two differ in any colour and in print.
        across = plot.left() + np.arange(BINS + 1).repeat(2) * step
        up = np.pad((figures.shuffled_shares / tallest * plot.height()).repeat(2), 1)
        painter.setPen(QPen(QColor(look.text), 1))
        painter.drawPolyline(QPolygonF(list(map(QPointF, across, plot.bottom() - up))))
        painter.drawRect(QRectF(16.5, 8.5, 8, 8))
        for title, left in (("shuffled partners", 29), ("true pairs", plot.center().x() + 29)):
            write(painter, QRectF(left, 3, plot.width() / 2, 18), title, look.text)
        painter.setPen(QColor(look.line))
        painter.drawLine(plot.bottomLeft(), plot.bottomRight())
        for tick in (-1, -0.5, 0, 0.5, 1):
            box = QRectF(plot.center().x() + tick * plot.width() / 2 - 25, plot.bottom(), 50, 18)
            write(painter, box, number(tick, 1), look.muted, CENTRE)
        box = QRectF(0, plot.bottom() + 17, size.width(), 18)
        write(painter, box, "Cosine between two arrows", look.muted, CENTRE)


class HeatMap(_RelationChart):
    def __init__(self) -> None:
        super().__init__("offset heat map", "The cosine between every two arrows.", 230)

    def _grid(self, size: QSize) -> QRectF:
        side = min(size.width() - 84, size.height() - 36)
        return QRectF(78, 6, side, side)

    def draw(self, painter: QPainter, look: theme.Theme, size: QSize) -> None:
        if not (self.figures and (pairs := self.figures.report.pairs[:_MOST_PAIRS])):
            return
        grid, count = self._grid(size), len(pairs)
        paint_cells(painter, grid, self.figures.report.offset_cosines[:count, :count])
        step = grid.height() / count
        every = int(np.ceil(0.85 * painter.fontMetrics().height() / step))
        for place in range(0, count, every):
            pair = pairs[place]
            box = QRectF(2, grid.top() + (place + 0.5) * step - 9, 72, 18)
            colour = look.warning if pair.is_odd else look.text
            write(
                painter, box, pair.source, look.accent if pair.given in self.lit else colour, RIGHT
            )
        key = QRectF(grid.left() + 22, grid.bottom() + 11, grid.width() - 44, 8)
        paint_cells(painter, key, np.linspace(-1, 1, 64)[None])
        line = QRectF(grid.left(), key.top() - 5, grid.width(), 18)
        write(painter, line, "−1", look.muted)
        write(painter, line, "1", look.muted, RIGHT)
        what = f"First {count}" if count < len(self.figures.report.pairs) else "Cosine"
        write(painter, QRectF(2, line.top(), 68, 18), what, look.muted, RIGHT)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.figures:
            report, grid = self.figures.report, self._grid(self.size())
            if not grid.contains(event.pos()):
                return super().event(event)
            count = min(len(report.pairs), _MOST_PAIRS)
            spot = (QPointF(event.pos()) - grid.topLeft()) * (count / grid.width())
            i, j = (min(int(value), count - 1) for value in (spot.y(), spot.x()))
            names = [f"{report.pairs[n].source} → {report.pairs[n].target}" for n in (i, j)]
            text = "\n".join([*names, f"cosine {number(float(report.offset_cosines[i, j]), 2)}"])
            QToolTip.showText(event.globalPos(), plain_tip(text), self)
            return True
        return super().event(event)


class Fan(_RelationChart):
    def __init__(self) -> None:
        tip = (
            "Every arrow from one origin, at its true length and its true angle to the mean. "
            "Angles between two arrows are not true."
        )
        super().__init__("fan of arrows", tip, 230)

    def draw(self, painter: QPainter, look: theme.Theme, size: QSize) -> None:
        if not (self.figures and len(self.figures.fan)):
            return
        report, tips = self.figures.report, self.figures.fan * (1, -1)
        low, high = np.minimum(tips.min(axis=0), 0), np.maximum(tips.max(axis=0), 0)
        room = np.array([size.width() - 110, size.height() - 44])
        scale = float((room / np.maximum(high - low, 1e-6)).min())
        origin = QPointF(*((20, 12) + room / 2 - (low + high) / 2 * scale).tolist())
        mean = origin + QPointF(float(np.linalg.norm(report.mean_offset)) * scale, 0)
        names = [(mean, "mean", look.text)]
        ranked = sorted(
            zip(report.pairs, tips.tolist(), strict=True),
            key=lambda each: (each[0].given not in self.lit, not each[0].is_odd),
        )
        for pair, (x, y) in ranked[:_MOST_PAIRS]:
            is_lit, end = pair.given in self.lit, origin + QPointF(x, y) * scale
            colour = look.accent if is_lit else look.category(self.colour)
            _arrow(painter, origin, end, QPen(QColor(colour), 2.5 if is_lit else 1))
            ink = look.accent if is_lit else look.warning if pair.is_odd else look.muted
            names.append((end, pair.target, ink))
        _arrow(painter, origin, mean, QPen(QColor(look.text), 2.5))
        taken: list[QRectF] = []
        for end, name, ink in names:
            width = min(painter.fontMetrics().horizontalAdvance(name) + 3, 86)
            box = QRectF(end.x() + 5, end.y() - 7, width, painter.fontMetrics().height())
            if not any(box.intersects(other) for other in taken):
                taken.append(box)
                write(painter, box, name, ink)
        foot = QRectF(0, size.height() - 20, size.width(), 18)
        write(painter, foot, "True lengths, and true angles to the mean", look.muted, CENTRE)


def _arrow(painter: QPainter, start: QPointF, end: QPointF, pen: QPen) -> None:
    shaft = QLineF(end, start)
    painter.setPen(pen)
    painter.drawLine(shaft)
    for turn in (-22, 22):
        barb = QLineF.fromPolar(min(7, shaft.length()), shaft.angle() + turn)
        painter.drawLine(barb.translated(end))
