"""The Compare view: it loads what the state asks for, and hands the results to its pages."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QStackedWidget, QTabBar, QWidget

from wvexplorer.gui.features.compare import chooser, commands
from wvexplorer.gui.features.compare.maps import MapsPage
from wvexplorer.gui.features.compare.pages import NeighboursPage, TablePage
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.theme import GAP, MARGIN
from wvexplorer.gui.widgets.basic import boxed, button, column, label, row
from wvexplorer.model.analysis import comparison
from wvexplorer.model.analysis.comparison import Changes, NeighborLists, Row, Shared
from wvexplorer.model.progress import Progress
from wvexplorer.workspace.loading.background import load_in_background
from wvexplorer.workspace.loading.cache import Key
from wvexplorer.workspace.loading.dataset import Dataset
from wvexplorer.workspace.loading.load import request_for
from wvexplorer.workspace.reports import comparison as side_by_side
from wvexplorer.workspace.scene.scene import Scene, plane_inputs
from wvexplorer.workspace.state.tab_settings import METHODS
from wvexplorer.workspace.wanted import Wanted

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window

_PAGES = {
    "maps": "The two maps, with the same selection, arrows and view.",
    "neighbours": "A word's neighbours in both, and the words that changed most and least.",
    "table": "Distances, relation measures, scores and build time.",
}
_STOPPED = "The comparison was not finished. Try again, or choose something else to compare with."


class CompareView(Panel):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        store, again = self.store, partial(self.refresh, True)
        self._held: dict[Key, Dataset] = {}
        """The shelf may have no room for all that is compared."""
        self._loading: Wanted[Dataset] = Wanted(store, "compare-load", again)
        self._sharing: Wanted[tuple[Shared, Dataset]] = Wanted(store, "compare-share", again)
        self._beside: Wanted[side_by_side.AlignedMap] = Wanted(store, "compare-map", again)
        self._changes: Wanted[Changes] = Wanted(store, "compare-changes", again)
        self._lists: Wanted[NeighborLists] = Wanted(store, "compare-lists", again)
        self._summary: Wanted[list[Row]] = Wanted(store, "compare-summary", again)
        self._relations: Wanted[list[Row]] = Wanted(store, "compare-relations", again)
        self._scores: Wanted[list[Row]] = Wanted(store, "compare-scores", again)
        self._jobs = (
            *(self._loading, self._sharing, self._beside, self._changes),
            *(self._lists, self._summary, self._relations, self._scores),
        )
        self._mapped: Shared | None = None

        self.tabs = QTabBar()
        for name, tip in _PAGES.items():
            self.tabs.setTabToolTip(self.tabs.addTab(name.capitalize()), tip)
        self.tabs.currentChanged.connect(
            lambda index: commands.set_comparing(window, page=list(_PAGES)[index])
        )
        self.choose = QPushButton("Compare with")
        self.choose.setToolTip("Choose another method, recipe, text or set of vectors.")
        self.choose.setMenu(window.menus.menu(chooser.MENU))
        self.methods = button(
            "All four methods",
            "Build SVD, skip-gram, CBOW and GloVe on this text, and fill the table.",
            lambda: commands.compare_methods(window),
        )
        self.message = label(kind="hint")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.retry = button("Try again", "Go on with the comparison.", self._try_again)
        self.drop = button(
            "Remove scored files",
            "Leave them out of the table.",
            lambda: commands.drop_files(window),
        )
        self._offers = boxed(row(None, self.retry, self.drop, None))
        self._notice = boxed(column(None, self.message, None, margin=3 * MARGIN))
        self.maps, self.neighbours = MapsPage(window), NeighboursPage(window)
        self.figures, self._stack = TablePage(window), QStackedWidget()
        for page in (self._notice, self.maps, self.neighbours, self.figures):
            self._stack.addWidget(page)
        top = row(self.tabs, None, self.choose, self.methods)
        self.setLayout(column(top, self._stack, self._offers, margin=GAP))
        store.activity.connect(self._notice_stopping)

    def depends_on(self, scene: Scene) -> object:
        return scene.dataset, replace(scene.state, camera=None), self.store.is_loading

    def redraw(self, scene: Scene) -> None:
        wanted = scene.state.comparing
        self.tabs.setCurrentIndex(list(_PAGES).index(wanted.page))
        self.methods.setVisible(scene.dataset.build is not None)
        shown = self._draw(scene)
        if isinstance(shown, str):
            self.message.setText(shown)
        self._stack.setCurrentWidget(self._notice if isinstance(shown, str) else shown)
        self._notice_stopping()

    def _draw(self, scene: Scene) -> QWidget | str:
        """The page, once it is drawn, or else what to say in its place."""
        wanted, own = scene.state.comparing, scene.dataset
        if self.store.is_loading and own.unfinished:
            return "The comparison goes on when these vectors are ready."
        if wanted.all_methods and wanted.page == "table" and own.build:
            keys = side_by_side.method_keys(own.key)
        elif wanted.other:
            keys = [own.key, wanted.other]
        else:
            for job in self._jobs:
                job.forget()
            self._held = {}
            return "Choose what to compare with: another method, recipe, text or set of vectors."
        self._held = {key: kept for key, kept in self._held.items() if key in keys}
        datasets = []
        for key in keys:
            if (dataset := own if key == own.key else self._dataset(key)) is None:
                if key[0] != own.source:
                    return f"Opening {key[0].title}…"
                return f"Building {METHODS[key[1].method]}…"
            datasets.append(dataset)
        self._loading.forget()

        embeddings = [scene.embedding if m is own else m.embedding for m in datasets]
        if len(keys) == 2:  # the same training may be on both sides, at different epochs
            embeddings[1] = datasets[1].embedding
        last = datasets[-1]
        # The copy has a memo of its own, so the two maps do not evict each other's results.
        found = self._sharing.get(
            embeddings, lambda progress: (comparison.share(embeddings, progress), replace(last))
        )
        if found is None:
            return "Matching words…"
        (shared, other), names = found, side_by_side.names(datasets)
        if scene.embedding is not own.embedding:
            names[keys.index(own.key)] += f", epoch {scene.state.epoch}"
        if wanted.page == "maps":
            return self._draw_maps(scene, names, shared, other)
        if wanted.page == "neighbours":
            return self._draw_neighbours(scene, names, shared)
        return self._draw_table(scene, names, shared, datasets)

    def _draw_table(
        self, scene: Scene, names: list[str], shared: Shared, datasets: list[Dataset]
    ) -> QWidget | str:
        state, files = scene.state, scene.state.comparing.questions
        seconds = [side_by_side.build_seconds(dataset) for dataset in datasets]
        summary = self._summary.get(
            shared, lambda progress: comparison.summary_rows(shared, seconds, progress=progress)
        )
        if summary is None:
            return "Measuring…"
        shown = {each.name: each.pairs for each in state.relations if each.visible and each.pairs}
        related = self._relations.get(
            (shared, shown), partial(comparison.relation_rows, shared, shown)
        )
        scores = self._scores.get((shared, files), partial(side_by_side.scores, shared, files))
        distances = comparison.distance_rows(shared, side_by_side.measured_pairs(scene))
        rows = [*summary, *distances, *(related or ()), *(scores or ())]
        self.figures.draw(names, len(shared.words), rows)
        return self.figures

    def _dataset(self, key: Key) -> Dataset | None:
        shelf = self.store.cache
        dataset = shelf.get(key) or self._held.get(key)
        if dataset is None:
            request = request_for(*key, shelf.latest_build(key[0]))
            if dataset := self._loading.get(key, partial(load_in_background, request)):
                shelf.put(dataset)
        if dataset:
            self._held[key] = dataset
        return dataset

    def _draw_maps(
        self, scene: Scene, names: list[str], shared: Shared, other: Dataset
    ) -> QWidget | str:
        second = Scene(replace(scene.state, epoch=None), other)

        def work(progress: Progress) -> side_by_side.AlignedMap:
            progress("Aligning the maps", 0)
            second.prepare()
            return side_by_side.lay_beside(scene, second, shared)

        state = scene.state
        inputs = shared, scene.layout, plane_inputs(state), state.relations, state.active_relation
        if beside := self._beside.get(inputs, work, quiet=self._mapped is shared):
            self._mapped = shared
            self.maps.draw(names, other, beside)
        return self.maps if self._mapped is shared else "Aligning the maps…"

    def _draw_neighbours(self, scene: Scene, names: list[str], shared: Shared) -> QWidget | str:
        changes = self._changes.get(shared, lambda p: comparison.changes(shared, progress=p))
        if changes is None:
            return "Comparing neighbours…"
        word = scene.state.selection[-1] if scene.state.selection else ""
        found: NeighborLists | None = None
        if word and word in shared.embeddings[0]:
            found = self._lists.get(
                (shared, word), lambda _: comparison.neighbor_lists(shared, word), quiet=True
            )
            if found is None and self._stack.currentWidget() is self.neighbours:
                return self.neighbours  # the last lists stay for the moment that it takes
        self.neighbours.draw(names, word, found, changes)
        return self.neighbours

    def _notice_stopping(self) -> None:
        busy = any(name.startswith("compare") for name in self.store.jobs.shown())
        stopped = not busy and any(job.has_stopped for job in self._jobs)
        self._offers.setVisible(stopped)
        self.drop.setVisible(bool(self.store.state.comparing.questions))
        if stopped:
            self.message.setText(_STOPPED)

    def _try_again(self) -> None:
        for job in self._jobs:
            job.retry()
        self.refresh(force=True)
