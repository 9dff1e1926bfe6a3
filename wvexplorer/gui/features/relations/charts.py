"""A relation's three pictures: histograms of cosines, their heat map, and the fan of arrows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from wvexplorer.gui import theme
from wvexplorer.gui.plotting.chart import Bars, Chart, Curve, Name, Names, arrow
from wvexplorer.gui.plotting.matrices import Matrices, Matrix
from wvexplorer.gui.plotting.painting import write
from wvexplorer.gui.widgets.basic import number
from wvexplorer.model.arrays import Floats
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.linalg.pca import principal_components
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import RelationReport, analyse
from wvexplorer.workspace.state.state import Pair

_MOST_PAIRS = 200
_BINS = 40


@dataclass(frozen=True, eq=False)
class RelationFigures:
    report: RelationReport
    true_shares: Floats
    """Of the cosines between offsets, in equal bins from -1 to 1."""
    shuffled_shares: Floats
    fan: Floats


def relation_figures(
    embedding: Embedding, pairs: Sequence[Pair], progress: Progress = silent
) -> RelationFigures:
    report = analyse(embedding, pairs, progress)
    true, shuffled = (
        np.histogram(cosines, _BINS, (-1, 1))[0] / max(len(cosines), 1)
        for cosines in (report.true_cosines, report.shuffled_cosines)
    )
    return RelationFigures(report, true, shuffled, fan(report.offsets, report.mean_offset))


def fan(offsets: Floats, mean: Floats) -> Floats:
    """Offsets x 2, with the mean along x. Each keeps its true length and angle to the mean.

    A projection would narrow the fan. Only the side is chosen, by the first component of the rest.
    """
    direction = unit_length(mean)
    along = offsets @ direction
    rest = offsets - np.outer(along, direction)
    across = np.linalg.norm(rest, axis=1)
    if len(offsets) > 1:
        across *= np.where(rest @ principal_components(rest[:200], 1).directions[0] < 0, -1, 1)
    return np.stack([along, across], axis=1)


class Histograms(Chart):
    def __init__(self) -> None:
        tip = "The further the true arrows lie right of the shuffled ones, the better the pairing."
        super().__init__("offset cosines", tip)
        self.setFixedHeight(160)
        self._colour = 0

    def show_figures(self, figures: RelationFigures, colour: int, lit: tuple[Pair, ...]) -> None:
        ticks = {tick: number(tick, 1) for tick in (-1, -0.5, 0, 0.5, 1)}
        look, self._colour = self.begin("Cosine between two arrows", None, ticks), colour
        edges, true, shuffled = (
            np.linspace(-1, 1, _BINS + 1),
            figures.true_shares,
            figures.shuffled_shares,
        )
        bars = Bars(
            np.column_stack([edges[1:] - 1 / _BINS, true]), look.category(colour), 1.85 / _BINS
        )
        # An outline, so that the two differ in any colour and in print.
        outline = np.column_stack([edges.repeat(2), np.pad(shuffled.repeat(2), 1)])
        self.draw(bars, Curve(outline, look.text, 1))
        self.show_range((-1.14, 0), (1.04, 1.2 * (max(true.max(), shuffled.max()) or 1)))

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        super().paint_figure(painter, area)
        look, half = theme.current(), area.width() / 2
        painter.setFont(look.font(11))
        for left, text, symbol, colour in (
            (16, "shuffled partners", "□", look.text),
            (half + 16, "true pairs", "■", look.category(self._colour)),
        ):
            write(painter, QRectF(left, 3, half, 18), symbol, colour)
            write(painter, QRectF(left + 13 * look.scale, 3, half, 18), text, look.text)


class OffsetCosines(Matrices):
    def __init__(self) -> None:
        tip = "The cosine between every two arrows: red is parallel, and blue opposite."
        super().__init__("offset heat map", tip)

    def show_figures(self, figures: RelationFigures, colour: int, lit: tuple[Pair, ...]) -> None:
        if not (pairs := figures.report.pairs[:_MOST_PAIRS]):
            return
        cosines = figures.report.offset_cosines[: len(pairs), : len(pairs)]
        names = [pair.source for pair in pairs]
        stressed = [pair.source for pair in pairs if pair.given in lit]
        title = "Cosine between the arrows from"
        self.show_matrices(
            [Matrix(title, cosines, names, names, shades=cosines, stressed=stressed)]
        )


class Fan(Chart):
    def __init__(self) -> None:
        tip = (
            "Every arrow from one origin, at its true length and its true angle to the mean. "
            "Angles between two arrows are not true."
        )
        super().__init__("fan of arrows", tip, "around")
        self.setFixedHeight(230)

    def show_figures(self, figures: RelationFigures, colour: int, lit: tuple[Pair, ...]) -> None:
        look = self.begin("True lengths, and true angles to the mean", None, {})
        mean = np.array([np.linalg.norm(figures.report.mean_offset), 0])
        names = [Name("mean", mean, look.text)]
        ranked = sorted(
            zip(figures.report.pairs, figures.fan, strict=False),
            key=lambda each: (each[0].given not in lit, not each[0].is_odd),
        )
        for pair, tip in ranked[:_MOST_PAIRS]:
            is_lit = pair.given in lit
            self.draw(
                arrow(tip, look.accent, 2.5) if is_lit else arrow(tip, look.category(colour), 1)
            )
            ink = look.accent if is_lit else look.warning if pair.is_odd else look.muted
            names.append(Name(pair.target, tip, ink, minor=not (is_lit or pair.is_odd)))
        tips = np.array([name.place for name in names])
        self.draw(arrow(mean, look.text, 2.5), Names(names, np.linspace(0, tips, 40)))
        low, high = np.minimum(tips.min(axis=0), 0), np.maximum(tips.max(axis=0), 0)
        room = (high - low).max() / 12
        self.show_range(low - room, high + room * np.array([5, 1]))  # the names stand to the right
