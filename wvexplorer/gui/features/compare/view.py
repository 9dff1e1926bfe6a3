"""The Compare view: it loads what the state asks for, and hands the results to its pages."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QPushButton, QStackedWidget, QTabBar, QWidget

from wvexplorer.analyses.compare import build_seconds, names
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.compare import commands
from wvexplorer.gui.features.compare.change import ChangePage
from wvexplorer.gui.features.compare.maps import MapsPage
from wvexplorer.gui.features.compare.pages import NeighboursPage, TablePage
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.notices import Notice
from wvexplorer.gui.theme import GAP
from wvexplorer.gui.widgets.basic import boxed, button, check_box, column, optional, row
from wvexplorer.model.analysis import comparison
from wvexplorer.model.analysis.shared import (
    Baseline,
    NeighborLists,
    Shared,
    neighbor_lists,
    rank_shifts,
    same_text_baseline,
    share,
)
from wvexplorer.model.progress import Progress
from wvexplorer.model.recipe import METHODS
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.background_results import Result, or_reason
from wvexplorer.workspace.reports.comparison import (
    AlignedMap,
    lay_beside,
    measured_pairs,
    method_keys,
    scores,
)
from wvexplorer.workspace.scene.neighbour_layout import make_neighbour_map
from wvexplorer.workspace.scene.scene import Scene, plane_inputs

_PAGES = {
    "maps": "The two maps, with the same selection, arrows and view.",
    "neighbours": "A word's neighbours in both, and the words that changed most and least.",
    "table": "Distances, relation measures, scores and build time.",
    "change": "How words differ between periods or categories of this text, or several files.",
}
_STOPPED = "The comparison was not finished. Try again, or choose something else to compare with."


class CompareView(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._mapped: Shared | None = None

        self.tabs = QTabBar()
        for name, tip in _PAGES.items():
            self.tabs.setTabToolTip(self.tabs.addTab(name.capitalize()), tip)
        self.tabs.currentChanged.connect(
            lambda index: self.store.look_in("comparing", page=list(_PAGES)[index])
        )
        self.choose = QPushButton("Compare with")
        self.choose.setToolTip("Choose another method, other settings, a text or vectors.")
        self.choose.setMenu(context.menus.menu(commands.MENU))
        self.match_case = check_box(
            "Match case",
            "Never pair or score a word in another case, such as paris as Paris.",
            lambda on: self.store.set_in("scoring", "match case", match_case=on),
        )
        self.retry = button("Try again", "Go on with the comparison.", self.results.retry)
        self.drop = button(
            "Remove scored files",
            "Leave them out of the table.",
            lambda: commands.drop_files(context),
        )
        self._offers = boxed(row(None, self.retry, self.drop, None))
        self._notice = Notice(context, "")
        self.maps, self.neighbours = MapsPage(context), NeighboursPage(context)
        self.figures, self._stack = TablePage(context), QStackedWidget()
        self.change = ChangePage(context)
        for page in (self._notice, self.maps, self.neighbours, self.figures, self.change):
            self._stack.addWidget(page)
        top = optional(self.tabs, None, self.match_case, self.choose)
        self.setLayout(column(top, self._stack, self._offers, margin=GAP))
        self.store.activity.connect(self._notice_stopping)

    def depends_on(self, scene: Scene) -> object:
        return scene.space, replace(scene.state, camera=None), self.store.is_loading

    def redraw(self, scene: Scene) -> None:
        wanted = scene.state.comparing
        self.tabs.setCurrentIndex(list(_PAGES).index(wanted.page))
        self.match_case.setChecked(scene.state.scoring.match_case)
        shown = self._draw(scene)
        if isinstance(shown, str):
            self._notice.show_reason(shown)
        self._stack.setCurrentWidget(self._notice if isinstance(shown, str) else shown)
        self._notice_stopping()

    def _draw(self, scene: Scene) -> QWidget | str:
        """The page, once it is drawn, or else what to say in its place."""
        wanted, own = scene.state.comparing, scene.space
        if self.store.is_loading and own.unfinished:
            return "The comparison goes on when these vectors are ready."
        if wanted.page == "change":
            self.results.clear()
            self.match_case.hide()
            return self.change
        if wanted.all_methods and wanted.page == "table" and own.build:
            keys = method_keys(scene.state.key)
        elif wanted.other:
            keys = [scene.state.key, wanted.other]
            is_before = wanted.other.then(*scene.state.steps[-1:]) == scene.state.key
            if is_before and wanted.page != "maps":  # there, the other map is laid on this one
                keys.reverse()
        else:
            self.results.clear()
            self.match_case.hide()
            return (
                "Choose what to compare with: another method, other settings, a text or vectors. "
                "To compare periods or parts of this text, go to Change."
            )
        spaces = []
        for key in keys:
            if (space := self.results.space("compare-load", key, own)) is None:
                if key.source != own.source:
                    return f"Opening {key.source.title}…"
                return f"Building {METHODS[key.recipe.method]}…"
            spaces.append(space)
        self.results.forget("compare-load")

        # The same training may be on both sides, at different epochs.
        in_use = keys.index(scene.state.key)
        spaces[in_use] = own
        embeddings = [space.embedding for space in spaces]
        last, match_case = spaces[-1], scene.state.scoring.match_case
        # The copy has a memo of its own, so the two maps do not evict each other's results.
        found = self._ask(
            "share",
            (embeddings, match_case),
            lambda progress: (share(embeddings, progress, match_case), replace(last)),
        )
        if found is None:
            return "Matching words…"
        (shared, other), titles = found, names(spaces)
        self.match_case.setVisible(match_case or bool(shared.replaced))
        if own.earlier_epoch is not None:
            titles[in_use] += f", epoch {own.earlier_epoch}"
        if wanted.page == "maps":
            return self._draw_maps(scene, titles, shared, other)
        if wanted.page == "neighbours":
            return self._draw_neighbours(scene, titles, shared, spaces)
        return self._draw_table(scene, titles, shared, spaces)

    def _draw_table(
        self, scene: Scene, titles: list[str], shared: Shared, spaces: list[Space]
    ) -> QWidget | str:
        state, files = scene.state, scene.state.comparing.questions
        seconds = [build_seconds(space) for space in spaces]
        summary = self._ask(
            "summary",
            shared,
            lambda progress: comparison.summary_rows(shared, seconds, progress=progress),
        )
        if summary is None:
            return "Measuring…"
        shown = {each.name: each.pairs for each in state.relations if each.visible and each.pairs}
        related = self._ask(
            "relations", (shared, shown), partial(comparison.relation_rows, shared, shown)
        )
        work = partial(scores, shared, files, state.scoring.match_case)
        scored = self._ask("scores", (shared, files), work)
        if len(shared.words) > 1 and isinstance(same := self._baseline(shared, spaces), Baseline):
            summary = comparison.with_baseline(summary, same)
        distances = comparison.distance_rows(shared, measured_pairs(scene))
        rows = [*summary, *distances, *(related or ()), *(scored or ())]
        self.figures.draw(titles, len(shared.words), rows)
        return self.figures

    def _ask(self, name: str, inputs: object, work: Callable[[Progress], Result]) -> Result | None:
        return self.results.get(f"compare-{name}", inputs, work, quiet=False)

    def _draw_maps(
        self, scene: Scene, titles: list[str], shared: Shared, other: Space
    ) -> QWidget | str:
        second = Scene(replace(scene.state, epoch=None), other)

        def work(progress: Progress) -> AlignedMap:
            progress("Aligning the maps", 0)
            if second.wants_neighbour_map:
                make_neighbour_map(second, progress)
            second.prepare()
            second.neighbours_kept(progress)
            return lay_beside(scene, second, shared)

        state = scene.state
        settled = scene.layout.is_settled and scene.layout
        arrows = state.relations, state.active_relation
        inputs = shared, settled, plane_inputs(state), arrows, state.colouring
        if aligned := self.results.get("compare-map", inputs, work, quiet=self._mapped is shared):
            self._mapped = shared
            self.maps.draw(titles, other, aligned)
        return self.maps if self._mapped is shared else "Aligning the maps…"

    def _baseline(self, shared: Shared, spaces: list[Space]) -> Baseline | str:
        if all(each.listed_steps for each in spaces):
            return ""
        work = or_reason(partial(same_text_baseline, shared, [each.own_build for each in spaces]))
        return self._ask("baseline", shared, work) or ""

    def _draw_neighbours(
        self, scene: Scene, titles: list[str], shared: Shared, spaces: list[Space]
    ) -> QWidget | str:
        moved = self._ask("changes", shared, partial(rank_shifts, shared))
        if moved is None:
            return "Comparing neighbours…"
        baseline = self._baseline(shared, spaces)
        self.neighbours.draw_shifts(scene.space.the_first(len(moved)), moved, baseline)
        word = scene.state.selection[-1] if scene.state.selection else ""
        found: NeighborLists | None = None
        if word and any(_has_direction(each, word) for each in shared.originals):
            work = partial(neighbor_lists, shared, word)
            found = self.results.get("compare-lists", (shared, word), lambda _: work())
            if found is None and self._stack.currentWidget() is self.neighbours:
                return self.neighbours  # the last lists stay for the moment that it takes
        means = [each.mean_cosine for each in shared.originals]
        self.neighbours.draw_lists(titles, means, word, found)
        return self.neighbours

    def _notice_stopping(self) -> None:
        busy = any(name.startswith("compare") for name in self.store.jobs.shown())
        stopped = not busy and bool(self.results.stopped())
        self._offers.setVisible(stopped)
        self.drop.setVisible(bool(self.store.state.comparing.questions))
        if stopped:
            self._notice.show_reason(_STOPPED)


def _has_direction(embedding: Embedding, word: str) -> bool:
    return (row := embedding.lexicon.find(word)) is not None and bool(embedding.usable[row])
