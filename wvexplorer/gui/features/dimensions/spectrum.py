"""The singular values with their cut, beside the map."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.panels.notices import ExplainingPage
from wvexplorer.gui.plotting.chart import Bars, Chart, Dots, Name, Names, Strokes
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import (
    button,
    column,
    label,
    number,
    optional,
    row,
    say,
    slider,
    stretched,
)
from wvexplorer.model.arrays import Floats
from wvexplorer.model.build.pipeline import Build
from wvexplorer.model.explain.spectrum import (
    Cuts,
    Spectrum,
    can_complete,
    suggest_cuts,
    vector_spectrum,
    whole_spectrum,
)
from wvexplorer.model.progress import Progress
from wvexplorer.spaces.key import Source
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.scene.scene import Scene

_APART = 60
_RULES = {
    "Above the noise": "Keep the singular values above Gavish and Donoho's threshold for noise.",
    "Likeliest": "Keep the number of components that Minka's Bayesian estimate finds likeliest.",
}


class Cut(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._store = context.store
        self._waiting: tuple[Source, int] | None = None
        self._continues = False
        self.kept = label(kind="figure", wrap=False)
        tip = "How many dimensions the word vectors keep."
        self.slider = slider("Dimensions kept", tip, self.move_to)
        self.slider.sliderPressed.connect(self.begin)
        self.setLayout(row(self.kept, self.slider))
        context.changed.connect(self._send)

    def show_value(self, dim: int, most: int) -> None:
        self.kept.setText(f"Keep {dim:,} of {most:,}")
        widest = self.kept.fontMetrics().horizontalAdvance(f"Keep {most:,} of {most:,}")
        self.kept.setMinimumWidth(widest + 8)
        self.slider.setRange(1, most)
        if not self.slider.isSliderDown() and self._waiting is None and not self._store.is_loading:
            self.slider.setValue(dim)

    def begin(self) -> None:
        """The moves from here on are undone as one."""
        self._continues = False

    def move_to(self, dim: int) -> None:
        self._waiting = self._store.state.source, dim
        self._send()

    def _send(self) -> None:
        """One cut at a time: were each to cancel the last, a drag would show none of them."""
        scene = self._store.scene
        if self._waiting is None or scene is None or self._store.is_loading:
            return
        (source, dim), self._waiting = self._waiting, None
        built = scene.space.build
        if source == scene.state.source and built and built.factors and dim != built.plan.dim:
            merge, self._continues = self._continues, True
            self._store.change_recipe("move the cut", merge=merge, dim=dim)


class SpectrumPage(ExplainingPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._suggested: list[int] = []
        self._most = 0
        self.cut, self.map = Cut(context), MapView(context)
        self.values = Chart("singular values", "How strong each dimension is. Drag the cut.")
        self.shares = Chart("cumulative share", "How much the first dimensions hold together.")
        for chart in (self.values, self.shares):
            chart.pressed.connect(self.cut.begin)
            chart.pressed.connect(self._drag)
            chart.dragged.connect(self._drag)
        self.summary, self.advice = label(), label(kind="aside")
        self.caveat = label(kind="warning")
        self.rules = [
            button(name, tip, partial(self._take_suggestion, place))
            for place, (name, tip) in enumerate(_RULES.items())
        ]
        # Text that changes as the cut moves must not resize the charts under the pointer.
        self.summary.setMinimumHeight(2 * self.summary.fontMetrics().lineSpacing() + 4)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        charts = stretched(row(column(self.values, self.shares), self.map), 1, 1)
        layout = column(
            self.cut,
            self.summary,
            charts,
            self.caveat,
            self.advice,
            optional(*self.rules, None),
            margin=MARGIN,
        )
        self.set_content(stretched(layout, 0, 0, 1))

    def depends_on(self, scene: Scene) -> object:
        return scene.embedding, self._suggestions(scene), _is_factored(scene) or self._find(scene)

    def redraw(self, scene: Scene) -> None:
        spectrum, factored, dim = self._find(scene), _is_factored(scene), scene.embedding.dim
        if not isinstance(spectrum, Spectrum):
            self.show_reason(spectrum or "Finding the principal components…")
            return
        self.show_content()
        self._most = len(spectrum.values) if factored else 0
        self.cut.setVisible(factored)
        self.cut.show_value(dim, len(spectrum.values))
        self.summary.setText(
            _cut_summary(spectrum, dim) if factored else _own_summary(scene, spectrum)
        )
        say(self.caveat, scene.space.before_steps if factored else "")
        self._show_suggestions(self._suggestions(scene), factored)
        kept = dim if factored else len(spectrum.values)
        if factored:
            self._draw(self.values, spectrum.values, kept, "", "Singular value")
        else:
            variances = spectrum.values**2 / max(spectrum.shape[0] - 1, 1)
            self._draw(self.values, variances, kept, "", "Variance")
        across = "Dimensions" if factored else "Principal components"
        self._draw(self.shares, 100 * spectrum.cumulative_shares, kept, across, "Kept, %")
        self._mark_suggestions(len(spectrum.values))

    def _find(self, scene: Scene) -> Spectrum | str | None:
        if (built := scene.space.build) and built.factors:
            return _known_spectrum(built)
        work = or_reason(partial(vector_spectrum, scene.embedding))
        return self.results.get("spectrum", scene.embedding, work)

    def _suggestions(self, scene: Scene) -> Cuts | str | None:
        if (built := scene.space.build) and built.factors:
            return self.results.get("cuts", built.factors, or_reason(partial(_matrix_cuts, built)))
        if isinstance(own := self._find(scene), Spectrum):
            return self.results.get("cuts", own, or_reason(lambda _: suggest_cuts(own)))
        return None

    def _show_suggestions(self, cuts: Cuts | str | None, factored: bool) -> None:
        self._suggested = [cuts.gavish_donoho, cuts.minka] if isinstance(cuts, Cuts) else []
        for rule in self.rules:
            rule.setVisible(factored and bool(self._suggested))
        if not isinstance(cuts, Cuts):
            self.advice.setText(cuts or "Working out suggested cuts…")
            return
        for rule, name, dim in zip(self.rules, _RULES, self._suggested, strict=True):
            rule.setText(f"{name}: {dim:,}")
            rule.setEnabled(dim > 0)
        found = (
            f"Singular values below {number(cuts.threshold, 2)} may be noise."
            if factored
            else f"By one rule {cuts.gavish_donoho:,} components stand out from the noise, "
            f"and by another {cuts.minka:,}."
        )
        self.advice.setText(f"{found} The two rules are only rough guides.")

    def _draw(self, chart: Chart, heights: Floats, kept: int, across: str, up: str) -> None:
        size = len(heights)
        ticks = {place + 1.0: str(place + 1) for place in range(size)} if size <= 12 else None
        look = chart.begin(across, up, ticks)
        tops = np.column_stack([np.arange(1, size + 1), heights])
        width = 0.8 if size <= _APART else 1
        top = 100 if chart is self.shares else float(heights.max()) or 1
        chart.draw(Bars(tops[:kept], look.accent, width), Bars(tops[kept:], look.crowd, width))
        if self._most:
            line = np.array([(kept + 0.5, 0), (kept + 0.5, 1.06 * top)])
            chart.draw(Strokes(line, look.warning, 2), Dots(line[1:], look.warning, 11))
        chart.setCursor(Qt.CursorShape.SplitHCursor if self._most else Qt.CursorShape.ArrowCursor)
        chart.show_range((0.4, 0), (0.6 + 1.025 * size, 1.12 * top))

    def _mark_suggestions(self, size: int) -> None:
        top, ink, labels = self.values.box.viewRange()[1][1], theme.current().text, []
        for name, dim, height in zip(_RULES, self._suggested, (0.7, 0.5), strict=False):
            if 0 < dim <= size:
                line = np.array([(dim + 0.5, 0), (dim + 0.5, height * top)])
                self.values.draw(Strokes(line, ink, dashed=True))
                labels.append(Name(name, line[1], ink))
        self.values.draw(Names(labels, np.empty((0, 2))))

    def _drag(self, x: float, _y: float) -> None:
        if self._most:
            self.cut.move_to(min(max(math.floor(x), 1), self._most))

    def _take_suggestion(self, place: int) -> None:
        self.cut.begin()
        self.cut.move_to(self._suggested[place])


def _is_factored(scene: Scene) -> bool:
    return bool(scene.space.build and scene.space.build.factors)


def _known_spectrum(built: Build) -> Spectrum:
    assert built.factors
    return Spectrum(
        built.factors.singular_values, built.factors.total_square, built.counts.matrix.shape
    )


def _matrix_cuts(built: Build, progress: Progress) -> Cuts:
    spectrum = _known_spectrum(built)
    if len(spectrum.values) < min(spectrum.shape) and can_complete(spectrum.shape):
        weighted = built.plan.factoring.weigher(built.counts).matrix(progress)
        spectrum = whole_spectrum(weighted)
    return suggest_cuts(spectrum)


def _cut_summary(spectrum: Spectrum, dim: int) -> str:
    share, (rows, columns) = float(spectrum.cumulative_shares[dim - 1]), spectrum.shape
    error = number(math.sqrt(spectrum.total_square * (1 - share)))
    text = (
        f"Rank {dim:,} keeps {share:.1%} of the {rows:,} × {columns:,} matrix (by its sum of "
        f"squares), and leaves an error of {error}. The orange line marks the cut."
    )
    if len(spectrum.values) < min(rows, columns):
        text += f" Only the first {len(spectrum.values):,} values are drawn."
    return text


def _own_summary(scene: Scene, spectrum: Spectrum) -> str:
    space = scene.space
    origin = (
        "These vectors have been through steps"
        if space.listed_steps
        else "These vectors were trained without an SVD"
        if space.build
        else "The text behind this saved workspace has not been read"
        if space.reading.is_corpus
        else "These are ready-made vectors with no matrix behind them"
    )
    most = min(1 + int(np.searchsorted(spectrum.cumulative_shares, 0.9)), len(spectrum.values))
    return (
        f"{origin}, so this is their own PCA: "
        f"{most:,} of {len(spectrum.values):,} components hold 90% of their variance."
    )
