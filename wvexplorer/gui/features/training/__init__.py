"""The strip under the map in which training is watched, stopped and replayed."""

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QBoxLayout

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.plotting.chart import Chart, Curve, Dots
from wvexplorer.gui.widgets.basic import (
    Choice,
    button,
    column,
    label,
    number,
    row,
    slider,
    stretched,
)
from wvexplorer.model.arrays import Floats
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.vectors.relation import consistency
from wvexplorer.workspace.scene.scene import Scene

_LATER_MS = 80
STEP_MS = 450
_CHART_HEIGHT = 124


def install(context: Context, under_map: QBoxLayout) -> None:
    store = context.store
    strip: TrainingStrip | None = None

    def is_trained() -> bool:
        built = store.scene.space.build if store.scene else None
        return bool(built and built.training)

    def can_play() -> bool:
        has_epochs = store.scene is not None and len(store.scene.space.epochs) > 1
        return has_epochs and is_trained() and not store.is_training

    def play() -> None:
        store.look(view="map")
        if strip:
            strip.toggle_play()

    def follow() -> None:
        if store.is_loading:  # a new map and new charts in one turn would stall the window
            QTimer.singleShot(_LATER_MS, context.parent, update)
        else:
            update()

    def update() -> None:
        nonlocal strip
        if strip is None and (store.wanted[1].method != "svd" or is_trained()):
            strip = TrainingStrip(context)
            under_map.addWidget(strip)
        if strip is not None:
            strip.setVisible(is_trained())

    context.changed.connect(follow)
    menu = context.menus.section("Analyse/Training", 69, can_play)
    menu.add("play-training", "&Play or pause", "Replay training, epoch by epoch", play)
    menu = context.menus.section("Analyse/Training", 69, lambda: store.is_training)
    tip = "End training now, and use the vectors as they are"
    menu.add("keep-training", "&Stop and keep", tip, store.keep_interim)


class TrainingStrip(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.loss = Chart("loss", "The mean error in each epoch. Epoch 0 is the random start.")
        self.second = Chart(
            "training",
            "How parallel the active relation's arrows are in all dimensions; or GloVe's fitted "
            "value for a sample of the counts, where a perfect fit lies on the line.",
        )
        self.missing = label(kind="hint")
        self.missing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.play = button("Play", "Replay training, epoch by epoch.", self.toggle_play)
        self.keep = button(
            "Stop and keep", "End training now and use this epoch.", self.store.keep_interim
        )
        tip = "Go back to an earlier epoch. Every view follows."
        self.slider = slider("Epoch", tip, self._scrub)
        self.status = label(wrap=False)
        self.status.setMinimumWidth(
            self.fontMetrics().horizontalAdvance("Epoch 000 of 000 · loss 0.000")
        )
        self.which = Choice(
            "What the second chart shows.",
            lambda chart: self.store.look_in("comparing", training_chart=chart),
            [("Arrows", "consistency"), ("Fit", "fit")],
        )
        self._timer = QTimer(self, interval=STEP_MS)
        self._timer.timeout.connect(self._step)
        charts = stretched(row(self.loss, self.second, self.missing), 1, 1, 1)
        controls = row(self.play, self.keep, self.slider, self.status, self.which)
        self.setLayout(column(controls, charts, margin=theme.GAP))

    def depends_on(self, scene: Scene) -> object:
        state = scene.state
        chart = state.comparing.training_chart
        return scene.space, state.epoch, state.active_pairs, chart, self.store.is_training

    def redraw(self, scene: Scene) -> None:
        built, epochs = scene.space.build, scene.space.epochs
        if not (built and built.training and built.plan.training):
            return
        for part in (self.loss, self.second, self.missing):
            part.setFixedHeight(round(_CHART_HEIGHT * theme.current().scale))
        losses, total = built.training.losses, built.plan.training.epochs
        numbers = [epoch.number for epoch in epochs] or [len(losses) - 1]
        now = next((n for n in numbers if n == scene.state.epoch), numbers[-1])
        running, is_glove = self.store.is_training, scene.space.recipe.method == "glove"
        self.keep.setVisible(running)
        self.play.setVisible(not running)
        self.play.setEnabled(len(numbers) > 1)
        self.slider.setEnabled(len(numbers) > 1 and not running)
        self.slider.setRange(0, len(numbers) - 1)
        self.slider.setValue(numbers.index(now))
        self.status.setText(f"Epoch {now} of {total} · loss {number(losses[now])}")
        self.which.setVisible(is_glove)
        self.which.show_value(scene.state.comparing.training_chart)
        reach = min(total, max(30, 2 * len(losses))) if running else max(1, len(losses) - 1)
        _draw_curve(self.loss, "Loss", dict(enumerate(losses)), now, reach)

        if is_glove and scene.state.comparing.training_chart == "fit":
            drawn = built.training.fit is not None
            self.missing.setText("The fit is measured when training has run to its end.")
            if built.training.fit is not None:
                _draw_fit(self.second, built.training.fit)
        else:
            values = _consistency_by_epoch(scene)
            drawn = bool(values)
            self.missing.setText("Draw two or more arrows to see how parallel they become.")
            _draw_curve(self.second, "How parallel", values, now, reach)
        self.second.setVisible(drawn)
        self.missing.setVisible(not drawn)

    def toggle_play(self) -> None:
        if self._timer.isActive():
            self._pause()
            return
        if self.slider.value() == self.slider.maximum():
            self._go_to(0)
        self.play.setText("Pause")
        self._timer.start(STEP_MS)

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def _pause(self) -> None:
        self._timer.stop()
        self.play.setText("Play")

    def _scrub(self, place: int) -> None:
        self._pause()
        self._go_to(place)

    def _step(self) -> None:
        self._go_to(self.slider.value() + 1)
        if self.slider.value() == self.slider.maximum():
            self._pause()

    def _go_to(self, place: int) -> None:
        earlier = self.store.scene.space.epochs[:-1] if self.store.scene else ()
        self.store.look(epoch=earlier[place].number if place < len(earlier) else None)


def _draw_curve(chart: Chart, title: str, values: dict[int, float], now: int, reach: int) -> None:
    look = chart.begin("Epoch", title)
    places = np.array(list(values.items()), float).reshape(-1, 2)
    chart.draw(Curve(places, look.accent, 2), Dots(places[places[:, 0] == now], look.accent, 10))
    if values:
        low, high = min(values.values()), max(values.values())
        room = (high - low) / 8  # for the dot at either end
        chart.show_range((-0.02 * reach, low - room), (1.02 * reach, high + room))


def _draw_fit(chart: Chart, fit: Floats) -> None:
    look = chart.begin("Log count", "Final fit")
    low, high = fit.min(axis=0), fit.max(axis=0)
    perfect = np.array([(low[0], low[0]), (high[0], high[0])])
    chart.draw(Dots(fit, theme.translucent(look.accent, 0.35), 3), Curve(perfect, look.text, 1))
    room = 0.05 * np.ptp(fit, axis=0)
    chart.show_range(low - room, high + room)


def _consistency_by_epoch(scene: Scene) -> dict[int, float]:
    """Of the active relation's arrows, in all dimensions, for each snapshot that defines it."""
    final = scene.space.embedding
    pairs = scene.drawable(scene.state.active_pairs)
    rows = [final.index(word) for pair in pairs for word in pair]
    found = {}
    for epoch in scene.space.epochs if len(pairs) > 1 else ():
        ends = unit_length(epoch.vectors[rows])
        if (value := consistency(ends[1::2] - ends[0::2])) is not None:
            found[epoch.number] = value
    return found
