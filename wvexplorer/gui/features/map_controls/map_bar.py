"""The bar above the map: the way back, how many words it is made for, and the next step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QToolButton, QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets.basic import ElidedLabel, button, label, optional, plain_tip, row
from wvexplorer.model.projection.neighbour_map import MOST_SEPARATION
from wvexplorer.workspace.scene import asking
from wvexplorer.workspace.scene.lookup import HARDLY_MORE
from wvexplorer.workspace.scene.question import question_of
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits, trail

_MOST_LINKS, _LINK_WIDTH = 3, 120
_NOTCHES = 4
"""Of the slider, for each unit of separation."""
_FEW = 20, 40, 60, 80, 100, 120, 160, 200, 300, 500
_COUNTS = *_FEW, 1_000, 2_000, 5_000, 10_000, 30_000, 100_000
_PIXELS_A_WORD = 3_000


def words_that_fit(map_view: QWidget) -> int:
    """Fewer than usual on a small map, or with large type."""
    if not map_view.isVisible():
        return edits.FIRST_FEATURED
    room = map_view.width() * map_view.height() / (_PIXELS_A_WORD * theme.current().scale ** 2)
    return max(n for n in _FEW if n <= max(min(room, edits.FIRST_FEATURED), _FEW[1]))


class _Slider(QWidget):
    """It runs between two captions, and reports only what the user does."""

    def __init__(
        self, name: str, ends: tuple[str, str], tip: str, run: Callable[[int], None]
    ) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setFixedWidth(110)
        self.slider.setAccessibleName(name)
        self.slider.valueChanged.connect(run)
        low, high = (label(end, "hint", wrap=False) for end in ends)
        self.setLayout(row(low, self.slider, high))
        self.setContentsMargins(theme.GAP, 0, 0, 0)
        self.setToolTip(plain_tip(tip))

    def show_value(self, value: int, highest: int) -> None:
        if not self.slider.isSliderDown():
            self.slider.blockSignals(True)
            self.slider.setMaximum(highest)
            self.slider.setValue(value)
            self.slider.blockSignals(False)


class MapBar(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: list[trail.Crumb] = []
        self._counts: list[int | None] = []
        self.links = [QToolButton() for _ in range(_MOST_LINKS)]
        for place, link in enumerate(self.links):
            link.setProperty("kind", "fold")
            link.clicked.connect(partial(self._go, place))
        self.here = ElidedLabel("figure")
        self.analogy = button(
            "Show this analogy", "Fit the plane to its words. Esc comes back.", self._show_analogy
        )
        tip = "From t-SNE to the look of UMAP (exaggeration 1 to 4), at a cost in neighbours."
        self.separation = _Slider(
            "Pull groups apart", ("Pull groups apart", ""), tip, self._separate
        )
        self.separation.slider.setTracking(False)
        self.separation.slider.setFixedWidth(70)
        tip = (
            "How many of the commonest words the map is made for, without words such as “the”. "
            "In PCA the others are faint, and get labels as you zoom in. No distance changes."
        )
        self.count = _Slider("Words on the map", ("fewer", "all"), tip, self._feature)
        offers = self.analogy, self.separation, self.count
        layout = row(*self.links, self.here, optional(*offers))
        layout.setContentsMargins(theme.MARGIN, 2, theme.MARGIN, 2)
        layout.setStretch(_MOST_LINKS, 1)
        self.setLayout(layout)
        for part in (*self.links, *offers):
            part.hide()

    def redraw(self, scene: Scene) -> None:
        state, drawn = scene.state, scene.drawn
        *earlier, last = trail.crumbs(state, scene.space.noun)
        self._shown = earlier[:1] + earlier[1:][1 - _MOST_LINKS :]
        for place, link in enumerate(self.links):
            link.setVisible(place < len(self._shown))
        for place, (link, crumb) in enumerate(zip(self.links, self._shown, strict=False)):
            text = link.fontMetrics().elidedText(
                crumb.title, Qt.TextElideMode.ElideRight, _LINK_WIDTH
            )
            skipped = " …  ›" if place == 0 and len(earlier) > _MOST_LINKS else ""
            link.setText(f"{text.replace('&', '&&')}  ›{skipped}")
            link.setToolTip(plain_tip(f"Back to {crumb.title}. Esc goes back one step."))
        self.here.setText(_title(scene, last.title, is_first=not earlier))
        is_pictured = any(
            asked.kind == "analogy" and question_of(scene, asked) == scene.question
            for asked in state.trail[-1:]
        )
        self.analogy.setVisible(bool(scene.solution) and not is_pictured)
        self.separation.setVisible(drawn.wants_neighbour_map)
        notch, highest = (round((s - 1) * _NOTCHES) for s in (state.separation, MOST_SEPARATION))
        self.separation.show_value(notch, highest)
        self._show_count(drawn)
        self.setFixedHeight(self.analogy.sizeHint().height() + 4)  # or an offer would shift the map

    def _show_count(self, scene: Scene) -> None:
        state = scene.state
        total = len(state.isolated[-1]) if state.isolated else len(scene.embedding)
        counts = [count for count in _COUNTS if count * HARDLY_MORE < total]
        self._counts = [*counts, None]
        applies = (
            scene.space.noun == "word" and scene.layout.fit.is_of_all_words and not state.trail
        )
        self.count.setVisible(applies and bool(counts) and not theme.current().is_presenting)
        wanted = state.featured or state.commonest or total
        self.count.show_value(sum(count < wanted for count in counts), len(counts))
        self.count.slider.setTracking(state.layout != "tsne")

    def _go(self, place: int, _checked: bool = False) -> None:
        self.store.edit("go back", self._shown[place].go)

    def _feature(self, notch: int) -> None:
        feature = partial(edits.feature, count=self._counts[notch])
        self.store.edit("change the number of words", feature, merge=True)

    def _separate(self, notch: int) -> None:
        self.store.set("pull groups apart", separation=1 + notch / _NOTCHES)

    def _show_analogy(self) -> None:
        if (scene := self.store.scene) and (question := scene.question):
            self.store.edit("show the analogy", lambda state: asking.ask_analogy(state, question))


def _title(scene: Scene, crumb: str, is_first: bool) -> str:
    state, featured = scene.state, scene.drawn.layout.featured
    if len(state.selected_pairs) == 1 and not state.selection:
        return "{} → {}. Now click a third word, for an analogy".format(*state.selected_pairs[0])
    if featured is None:
        return crumb
    which = scene.space.the_first(len(scene.mapped_rows))
    return f"The {which} words" if is_first else f"{crumb}: the {which}"
