"""The bar above the map: the way back, and the one next step that the picture calls for."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QToolButton

from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import ElidedLabel, boxed, button, label, plain_tip, row
from wvexplorer.model.projection.neighbour_map import MOST_SEPARATION
from wvexplorer.workspace.scene import asking
from wvexplorer.workspace.scene.question import question_of
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import trail

_MOST_LINKS, _LINK_WIDTH = 3, 120
_NOTCHES = 4
"""Of the slider, for each unit of separation."""
_POOR_SHARE = 0.1


class TrailBar(Panel):
    def __init__(self, context: Context, use_neighbour_map: Callable[[], None]) -> None:
        super().__init__(context)
        self._shown: list[trail.Crumb] = []
        self.links = [QToolButton() for _ in range(_MOST_LINKS)]
        for place, link in enumerate(self.links):
            link.setProperty("kind", "fold")
            link.clicked.connect(partial(self._go, place))
        self.here = ElidedLabel("figure")
        self.better_map = button(
            "Show the neighbour map",
            "PCA keeps under one of each word's ten nearest here. t-SNE keeps several.",
            use_neighbour_map,
        )
        self.analogy = button(
            "Show this analogy", "Fit the plane to its words. Esc comes back.", self._show_analogy
        )
        self.separation = QSlider(Qt.Orientation.Horizontal)
        self.separation.setTracking(False)
        self.separation.setPageStep(1)
        self.separation.setRange(_NOTCHES, round(MOST_SEPARATION * _NOTCHES))
        self.separation.setFixedWidth(110)
        self.separation.setAccessibleName("Pull groups apart")
        self.separation.valueChanged.connect(self._separate)
        self._slider = boxed(row(label("Pull groups apart", "hint", wrap=False), self.separation))
        self._slider.setToolTip(
            plain_tip(
                "From t-SNE to the look of UMAP (exaggeration 1 to 4), at a cost in neighbours."
            )
        )
        layout = row(*self.links, self.here, self.better_map, self.analogy, self._slider)
        layout.setContentsMargins(MARGIN, 2, MARGIN, 2)
        layout.setStretch(_MOST_LINKS, 1)
        self.setLayout(layout)
        for part in (*self.links, self.better_map, self.analogy, self._slider):
            part.hide()

    def redraw(self, scene: Scene) -> None:
        state, drawn = scene.state, scene.drawn
        kept = drawn.neighbours_kept()
        *earlier, last = trail.crumbs(state, scene.space.noun)
        self._shown = earlier[:1] + earlier[1:][1 - _MOST_LINKS :]
        for place, link in enumerate(self.links):
            link.setVisible(place < len(self._shown))
        for place, (link, crumb) in enumerate(zip(self.links, self._shown, strict=False)):
            text = link.fontMetrics().elidedText(
                crumb.title, Qt.TextElideMode.ElideRight, _LINK_WIDTH
            )
            skipped = " …  ›" * (place == 0 and len(earlier) > _MOST_LINKS)
            link.setText(f"{text.replace('&', '&&')}  ›{skipped}")
            link.setToolTip(plain_tip(f"Back to {crumb.title}. Esc goes back one step."))
        self.here.setText(last.title)
        is_pictured = any(
            asked.kind == "analogy" and question_of(scene, asked) == scene.question
            for asked in state.trail[-1:]
        )
        offers_analogy = bool(scene.solution) and not is_pictured
        self.analogy.setVisible(offers_analogy)
        is_poor = kept is not None and kept < _POOR_SHARE and drawn.layout.fit.is_of_all_words
        self.better_map.setVisible(is_poor and state.layout != "tsne" and not offers_analogy)
        self._slider.setVisible(drawn.wants_neighbour_map)
        if not self.separation.isSliderDown():
            self.separation.setValue(round(state.separation * _NOTCHES))
        self.setFixedHeight(self.analogy.sizeHint().height() + 4)  # or an offer would shift the map

    def _go(self, place: int, _checked: bool = False) -> None:
        self.store.edit("go back", self._shown[place].go)

    def _separate(self, notches: int) -> None:
        if notches != round(self.store.state.separation * _NOTCHES):
            self.store.set("pull groups apart", separation=notches / _NOTCHES)

    def _show_analogy(self) -> None:
        if (scene := self.store.scene) and (question := scene.question):
            self.store.edit("show the analogy", lambda state: asking.ask_analogy(state, question))
