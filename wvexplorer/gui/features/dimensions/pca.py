"""PCA on two dimensions, one step at a time, with a line that the user turns."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.dimensions.pca_steps import (
    STEPS,
    PcaCharts,
    explanation,
    numbers,
    to_angle,
)
from wvexplorer.gui.panels.explaining_page import ExplainingPage
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import button, column, label, number, plain_tip, row, stretched
from wvexplorer.gui.widgets.boxes import NumberBox
from wvexplorer.gui.widgets.table import TableView
from wvexplorer.model.explain.worked_steps import WorkedPca
from wvexplorer.model.limits import MAX_DIMENSIONS
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.reports.pca_steps import DRAWN, Cloud, chosen_dimensions, cloud_of
from wvexplorer.workspace.scene.scene import Scene

_LIGHT_WORDS = 20_000


class PcaPage(ExplainingPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._cloud_for: object = None
        self._pca: WorkedPca | None = None
        self.steps = {
            name: button(title, tip, partial(self.store.look_in, "geometry", pca_step=name))
            for name, (title, tip) in STEPS.items()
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
        self._charts = PcaCharts()
        self.cloud, self.curve = self._charts.cloud, self._charts.curve
        for signal in (self.cloud.pressed, self.cloud.dragged):
            signal.connect(self._point_at)
        for signal in (self.curve.pressed, self.curve.dragged):
            signal.connect(lambda x, _: self._turn(min(max(x, 0), 180)))
        self.angle = QSlider(Qt.Orientation.Horizontal)
        self.angle.setRange(0, 180)
        self.angle.setAccessibleName("Angle of the line")
        self.angle.setToolTip(plain_tip("The angle of the line, in degrees."))
        self.angle.actionTriggered.connect(lambda _: self._turn(self.angle.sliderPosition()))
        best = button("Peak", "Turn the line to the first component.", self._turn_to_peak)
        self.text, self.about = label(), label(kind="hint")
        self.variance, self.table = label(kind="figure"), TableView("pca")
        across, up = self.dimensions
        choice = row(label("Dimensions", wrap=False), across, label("and", wrap=False), up)
        left = stretched(column(choice, self.cloud, self.about), 0, 1)
        right = column(self.table, self.variance, self.curve, row(self.angle, best))
        body = stretched(row(left, stretched(right, 1, 0, 1)), 1, 1)
        layout = column(row(*self.steps.values(), None), self.text, body, margin=MARGIN)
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
        self.text.setText(explanation(step, pca))
        self.table.show_rows(*numbers(step, pca, names, [f"Dim. {each + 1}" for each in chosen]))
        drawn = f"; the first {DRAWN:,} are drawn" * (len(pca.points) > DRAWN)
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
            self._turn(to_angle(self.store.state.geometry.pca_step, self._pca, np.array([x, y])))

    def _turn_to_peak(self) -> None:
        if self._pca:
            self._turn(self._pca.best_angle)

    def _turn(self, angle: float) -> None:
        self.store.look_in("geometry", pca_angle=float(angle))
