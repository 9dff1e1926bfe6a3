"""PCA on two dimensions, one step at a time, with a line that the user turns."""

import math
from functools import partial

import numpy as np

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panels.notices import ExplainingPage
from wvexplorer.gui.plotting.chart import Chart, Curve, Dots, Name, Names, Shape, Strokes, arrow
from wvexplorer.gui.theme import MARGIN, translucent
from wvexplorer.gui.widgets.basic import (
    button,
    column,
    label,
    number,
    optional,
    row,
    slider,
    stretched,
)
from wvexplorer.gui.widgets.boxes import NumberBox
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.arrays import Floats
from wvexplorer.model.explain.worked_steps import WorkedPca, direction
from wvexplorer.model.limits import MAX_DIMENSIONS
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.reports.pca_steps import DRAWN, Cloud, chosen_dimensions, cloud_of
from wvexplorer.workspace.scene.scene import Scene

_LIGHT_WORDS = 20_000
_STEPS = {
    "points": ("Points", "The words on two of their dimensions."),
    "centre": ("Centre", "Subtract the mean from every point."),
    "covariance": ("Covariance", "How the two dimensions vary, alone and together."),
    "eigenvectors": ("Eigenvectors", "The directions of the most and the least variance."),
    "project": ("Project", "Use the eigenvectors as the new axes."),
}
_LISTED = 200
_LABELLED, _FEW = 15, 60


class PcaPage(ExplainingPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._cloud_for: object = None
        self._pca: WorkedPca | None = None
        self.steps = {
            name: button(title, tip, partial(self.store.look_in, "geometry", pca_step=name))
            for name, (title, tip) in _STEPS.items()
        }
        for step in self.steps.values():
            step.setCheckable(True)
            step.setAutoExclusive(True)
        self.dimensions = [
            NumberBox(
                f"The dimension drawn {way}.", partial(self._choose, axis), (1, MAX_DIMENSIONS)
            )
            for axis, way in enumerate(("across", "upwards"))
        ]
        self._charts = _Charts()
        self.cloud, self.curve = self._charts.cloud, self._charts.curve
        for signal in (self.cloud.pressed, self.cloud.dragged):
            signal.connect(self._point_at)
        for signal in (self.curve.pressed, self.curve.dragged):
            signal.connect(lambda x, _: self._turn(min(max(x, 0), 180)))
        self.angle = slider("Angle of the line", "The angle of the line, in degrees.", self._turn)
        self.angle.setRange(0, 180)
        best = button("Peak", "Turn the line to the first component.", self._turn_to_peak)
        self.text, self.about = label(), label(kind="aside")
        self.variance, self.table = label(kind="figure"), TableView("pca")
        across, up = self.dimensions
        choice = optional(label("Dimensions", wrap=False), across, label("and", wrap=False), up)
        left = stretched(column(choice, self.cloud, self.about), 0, 1)
        right = column(self.table, self.variance, self.curve, optional(self.angle, best))
        body = stretched(row(left, stretched(right, 1, 0, 1)), 1, 1)
        layout = column(optional(*self.steps.values(), None), self.text, body, margin=MARGIN)
        self.set_content(stretched(layout, 0, 0, 1))

    def depends_on(self, scene: Scene) -> object:
        return self._find(scene), scene.state.geometry

    def redraw(self, scene: Scene) -> None:
        found, view = self._find(scene), scene.state.geometry
        if not isinstance(found, Cloud):
            if found or self._pca is None:  # else the last cloud stays until the next is ready
                self.show_reason(found or "Finding the principal components…")
            return
        self.show_content()
        if (inputs := (found, view.pca_step, theme.current())) != self._cloud_for:
            self._cloud_for = inputs
            self._show_cloud(scene, found, view.pca_step)
        self._show_line(found.pca, view.pca_angle if math.isfinite(view.pca_angle) else 0)

    def _find(self, scene: Scene) -> Cloud | str | None:
        inputs = scene.embedding, scene.selected, scene.state.isolated, scene.state.commonest
        work, is_light = or_reason(lambda _: cloud_of(scene)), len(scene.embedding) <= _LIGHT_WORDS
        return self.results.get("pca", (inputs, chosen_dimensions(scene)), work, at_once=is_light)

    def _show_cloud(self, scene: Scene, found: Cloud, step: str) -> None:
        chosen, names = chosen_dimensions(scene), found.names
        pca = self._pca = found.pca
        self.steps[step].setChecked(True)
        for box, dimension in zip(self.dimensions, chosen, strict=True):
            box.show_value(dimension + 1)
        titles = [f"Dimension {dimension + 1}" for dimension in chosen]
        self.text.setText(_explanation(step, pca))
        self.table.show_rows(*_numbers(step, pca, names, [f"Dim. {each + 1}" for each in chosen]))
        drawn = f"; the first {DRAWN:,} are drawn" if len(pca.points) > DRAWN else ""
        self.about.setText(f"The stored vectors of {found.which}{drawn}.")
        stressed = [term.name for term in scene.selected] if len(scene.selected) <= 2 else []
        self._charts.draw_cloud(found, step, titles, stressed)

    def _show_line(self, pca: WorkedPca, angle: float) -> None:
        angle = angle if 0 <= angle <= 180 else angle % 180
        variance = pca.variance_along(angle)
        self._charts.draw_line(pca, self.store.state.geometry.pca_step, angle)
        self.angle.setValue(round(angle))
        share = variance / (pca.components.total_variance or 1)
        self.variance.setText(f"Variance at {angle:.1f}°: {number(variance, 4)} ({share:.0%})")

    def _choose(self, axis: int, dimension: int | None) -> None:
        if scene := self.store.scene:
            chosen = chosen_dimensions(scene)
            wanted = min((dimension or axis + 1), scene.embedding.dim) - 1
            if wanted == chosen[1 - axis]:
                chosen.reverse()
            chosen[axis] = wanted
            self.dimensions[axis].show_value(wanted + 1)
            self.store.set_in("geometry", "choose dimensions", pca_dimensions=tuple(chosen))

    def _point_at(self, x: float, y: float) -> None:
        if self._pca:
            self._turn(_to_angle(self.store.state.geometry.pca_step, self._pca, np.array([x, y])))

    def _turn_to_peak(self) -> None:
        if self._pca:
            self._turn(self._pca.best_angle)

    def _turn(self, angle: float) -> None:
        self.store.look_in("geometry", pca_angle=float(angle))


def _in_frame(step: str, pca: WorkedPca, points: Floats) -> Floats:
    """Points in the coordinates that this step draws."""
    if step == "project":
        return pca.components.project(points)
    return points if step == "points" else points - pca.components.mean


def _to_angle(step: str, pca: WorkedPca, spot: Floats) -> float:
    """The angle of the line through the mean and a spot in this step's picture."""
    offset = spot - _in_frame(step, pca, pca.components.mean)
    x, y = (offset @ pca.components.directions if step == "project" else offset).tolist()
    return round(math.degrees(math.atan2(y, x)), 1) % 180


def _explanation(step: str, pca: WorkedPca) -> str:
    mean = ", ".join(number(value) for value in pca.components.mean.tolist())
    share = pca.components.variances[0] / (pca.components.total_variance or 1)
    return {
        "points": "Each word is a point. PCA finds the line along which they spread most.",
        "centre": f"Subtract the mean, ({mean}), from every point. The cloud keeps its shape and "
        "now lies around the origin.",
        "covariance": "Multiply the centred coordinates in pairs, add up over the words, and "
        f"divide by n − 1 = {len(pca.points) - 1:,}. The ellipse is two standard deviations out.",
        "eigenvectors": "The covariance matrix's eigenvectors are the ellipse's axes, and each "
        f"eigenvalue is the variance along one. The peak is at {pca.best_angle:.1f}°.",
        "project": "A word's new coordinates are its centred point's dot products with the "
        f"eigenvectors. The first alone keeps {share:.0%} of the variance.",
    }[step]


def _numbers(
    step: str, pca: WorkedPca, names: list[str], titles: list[str]
) -> tuple[list[TableColumn], list[TableRow]]:
    if step == "covariance":
        first, lines = "Covariance", list(zip(titles, pca.covariance.tolist(), strict=True))
    elif step == "eigenvectors":
        first, components = "", pca.components
        lines = [*zip(titles, components.directions.T.tolist(), strict=True)]
        lines.append(("Eigenvalue", components.variances.tolist()))
    else:
        spots = _in_frame(step, pca, pca.points[:_LISTED]).tolist()
        first, lines = "Word", list(zip(names, spots, strict=False))
    headers = ["PC1", "PC2"] if step in ("eigenvectors", "project") else titles
    columns = [TableColumn(first), *(TableColumn(title, decimals=4) for title in headers)]
    return columns, [TableRow((name, *values)) for name, values in lines]


class _Charts:
    """`draw_cloud` prepares what stands still, and `draw_line` shows it with the line."""

    def __init__(self) -> None:
        tip = "Drag to turn the line through the mean."
        self.cloud = Chart("PCA step by step", tip, "around")
        self.curve = Chart("variance by angle", "The variance along the line at each angle.")
        self._under_line: list[Shape] = []
        self._labels: list[Shape | Names] = []
        self._reach = 1.0

    def draw_cloud(self, found: Cloud, step: str, titles: list[str], stressed: list[str]) -> None:
        pca, names = found.pca, found.names
        across, up = ("Component 1", "Component 2") if step == "project" else titles
        look = self.cloud.begin(across, up)
        spots = _in_frame(step, pca, pca.points[:DRAWN])
        centre = _in_frame(step, pca, pca.components.mean)
        held = np.vstack([spots, (0, 0)])
        self._reach = 10 * (float(np.abs(held).max()) or 1)
        shapes: list[Shape] = [
            Dots(spots, translucent(look.crowd, 0.8), 8 if len(spots) <= _FEW else 4)
        ]
        labels = [Name("mean", centre, look.text)] if step == "points" else []
        spread = pca.components.directions * np.sqrt(pca.components.variances)[:, None]
        axes = _in_frame(step, pca, pca.components.mean + 2 * spread)
        if step not in ("points", "centre"):
            ring = np.array([direction(angle) for angle in range(0, 361, 4)]) @ axes
            shapes.append(Curve(ring, look.near, 1))
            held = np.vstack([held, ring])
        if step in ("eigenvectors", "project"):
            shapes += [arrow(tip, look.near, 2.5) for tip in axes]
            labels += [Name(f"PC{place}", tip, look.near) for place, tip in enumerate(axes, 1)]
            held = np.vstack([held, np.linspace(0, axes, 30).reshape(-1, 2)])
        outermost = np.argsort(-np.hypot(*(spots - centre).T), kind="stable")[:_LABELLED].tolist()
        picked = [names.index(name) for name in stressed if name in names]
        labels += [Name(names[n], spots[n], look.accent) for n in picked]
        labels += [Name(names[n], spots[n], look.text) for n in outermost if n not in picked]
        self._under_line = shapes
        self._labels = [Names(labels, held), Dots(centre[None], look.text, 7)]
        room = 0.1 * (float(np.ptp(held, axis=0).max()) or 1)
        self.cloud.show_range(held.min(axis=0) - room, held.max(axis=0) + room)
        self._draw_curve(pca)

    def draw_line(self, pca: WorkedPca, step: str, angle: float) -> None:
        colour, along, mean = theme.current().warning, direction(angle), pca.components.mean
        points = pca.points[:DRAWN]
        feet = mean + np.outer((points - mean) @ along, along)
        line = _in_frame(step, pca, mean + self._reach * np.array([-along, along]))
        are_few = len(points) <= _FEW
        self.cloud.shapes = [*self._under_line, Strokes(line, colour, 1.5)]
        if are_few:
            drops = _in_frame(step, pca, np.hstack([points, feet]).reshape(-1, 2))
            self.cloud.draw(Strokes(drops, translucent(colour, 0.35)))
        self.cloud.draw(
            Dots(_in_frame(step, pca, feet), colour, 6 if are_few else 4), *self._labels
        )
        now = np.array([(angle, pca.variance_along(angle))])
        del self.curve.shapes[2:]
        self.curve.draw(Dots(now, colour, 10))

    def _draw_curve(self, pca: WorkedPca) -> None:
        ticks = {float(angle): f"{angle}°" for angle in range(0, 181, 45)}
        look, highest = self.curve.begin("", "Variance", ticks), pca.components.variances[0]
        curve = np.array([(angle, pca.variance_along(angle)) for angle in range(181)])
        peak = np.array([(pca.best_angle, 0), (pca.best_angle, highest)])
        self.curve.draw(Curve(curve, look.crowd, 2), Strokes(peak, look.near, dashed=True))
        self.curve.show_range((-8, 0), (195, 1.12 * (highest or 1)))
