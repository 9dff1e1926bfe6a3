"""How parallel the current relation's arrows are: measures, pairs, pictures and more pairs."""

from functools import partial

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QTabBar

from wvexplorer.analyses.relation import p_text, verdict
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.relations.charts import (
    Fan,
    Histograms,
    OffsetCosines,
    RelationFigures,
    relation_figures,
)
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets.basic import Finding, boxed, button, column, label, number, row, say
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.vectors.relation import Candidate, PairReport, find_more_pairs
from wvexplorer.model.wording import counted
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.relation_edits import missing_note
from wvexplorer.workspace.state.state import Pair

_PAIR_COLUMNS = (
    TableColumn("Pair"),
    TableColumn("Length", "The arrow's length, between unit vectors.", 2),
    TableColumn("Cosine", "Its cosine to the mean offset.", 2),
    TableColumn(
        "Rank", "Of the true target, from the source plus the mean of the other arrows.", 0
    ),
    TableColumn("Kept", "The share of its squared length that the map's plane keeps.", 0, True),
)
_FOUND_COLUMNS = (TableColumn("Click to add"), TableColumn("Cosine", "To the mean offset.", 2))
_CONSISTENCY = "consistency: 1 if all arrows point the same way, 0 if they are unrelated"
_MEASURES = {
    "interval": ("95% interval", "The consistency that other pairs of this kind could have."),
    "p_value": (
        "p-value",
        "How often the arrows are this parallel when each is reversed or not at random.",
    ),
    "pairing": (
        "Pairing score",
        "How often true arrows are more parallel than arrows to shuffled partners; chance is 0.5.",
    ),
    "accuracy": (
        "Accuracy",
        "How often the average of the other arrows leads from a word to its own partner.",
    ),
}
_QUICK_WORK = 1e9


class _Tabs(QTabBar):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel


class Report(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._figures: RelationFigures | None = None
        self._listed: object = None
        self._searched: object = None
        self._candidates: list[Candidate] | None = None
        self.status, self.missing = label(kind="hint"), label(kind="warning")
        self.values = {name: label(kind="figure", wrap=False) for name in _MEASURES}
        self.heading = label(kind="heading")
        measures = column()
        measures.setSpacing(1)
        for name, (title, meaning) in _MEASURES.items():
            measures.addLayout(row(label(title, "figure", False), None, self.values[name]))
            measures.addWidget(label(meaning, "hint"))
        self.table = TableView("pairs", "Click a pair to light its arrow.", 14)
        self.table.on_pick(self._light)
        self.charts = Histograms(), OffsetCosines(), Fan()
        self.tabs = _Tabs()
        for title, chart in zip(("Cosines", "Heat map", "Spread"), self.charts, strict=True):
            self.tabs.setTabToolTip(self.tabs.addTab(title), chart.toolTip())
        self.tabs.currentChanged.connect(self._show_chart)
        self.pictures = boxed(column(self.tabs, *self.charts))
        self._show_chart(0)
        tip = "Search the vocabulary for other pairs with this offset."
        self.find_button = button("Find more pairs", tip, self.find_more)
        self.found = TableView("more pairs", "Click a pair to add it to the relation.", 10)
        self.found.on_pick(self._add)
        self.none_found = label("No other pairs with this offset were found.", "hint")
        self.finding = Finding(boxed(column(measures, self.pictures, self.table, self.find_button)))
        self.body = boxed(column(self.heading, self.finding))
        self.again = button("Measure again", "The measuring was stopped.", self.results.retry)
        parts = self.status, self.again, self.body, self.found, self.none_found, self.missing
        self.setLayout(column(*parts))
        self.store.activity.connect(self._notice_stopping)

    def _show_chart(self, chosen: int) -> None:
        for place, chart in enumerate(self.charts):
            chart.setVisible(place == chosen)

    def depends_on(self, scene: Scene) -> object:
        state = scene.state
        relation = state.relation(state.active_relation)
        return scene.embedding, relation, state.selected_pairs, scene.layout

    def redraw(self, scene: Scene) -> None:
        embedding, pairs = scene.embedding, scene.state.active_pairs
        relation = scene.state.relation(scene.state.active_relation)
        self._show_candidates(scene)
        is_quick = len(pairs) * embedding.vectors.size < _QUICK_WORK
        work = partial(relation_figures, embedding, pairs)
        current = self.results.get("relation", (embedding, pairs), work, is_quick)
        if current or not is_quick:
            self._figures = current
        # The last figures stay, greyed, for the moment that it takes: the panel must not jump.
        self.body.setEnabled(current is not None)
        if not (relation and pairs and self._figures):
            self.body.hide()
            self.missing.hide()
            empty = "Draw arrows with the Arrow tool, or type pairs." if relation else ""
            say(self.status, "Measuring…" if pairs else empty)
        elif current:
            self._show_figures(scene, current, relation.colour)
        self._notice_stopping()

    def _notice_stopping(self) -> None:
        self.again.setVisible(bool(self.results.stopped()))
        if self.results.stopped():
            self.status.hide()

    def _show_figures(self, scene: Scene, figures: RelationFigures, colour: int) -> None:
        report = figures.report
        say(self.missing, missing_note(report.missing))
        if not report.pairs:
            say(self.status, "None of these pairs has vectors for both its words.")
        elif report.consistency is None:
            say(self.status, "It takes two arrows between different words to compare them.")
        else:
            self.status.hide()
        self.body.setVisible(bool(report.pairs))
        count, given = len(report.pairs), len(scene.state.active_pairs)
        some = f"{count:,} of " if count < given else ""
        dim = scene.embedding.dim
        self.heading.setText(f"{some}{counted(given, 'pair')}, in all {dim:,} dimensions")
        figure = "" if report.consistency is None else number(report.consistency, 2)
        tip = "The mean cosine between every two arrows."
        self.finding.show_finding(verdict(report), figure, _CONSISTENCY, tip)
        self.values["p_value"].setText(p_text(report.p_value))
        ends = (number(end, 2) for end in report.interval or (None,))
        self.values["interval"].setText(" to ".join(ends))
        self.values["pairing"].setText(number(report.pairing, 2))
        self.values["accuracy"].setText(TableColumn("", "", 0, True).show(report.accuracy))
        self.pictures.setVisible(report.consistency is not None)
        for chart in self.charts:
            chart.show_figures(figures, colour, scene.state.selected_pairs)
        if report.pairs and self._listed != (listed := (figures, scene.layout, theme.current())):
            self._listed, plane = listed, scene.layout.fit.plane
            spelled = [(pair.source, pair.target) for pair in report.pairs]
            kept = [None] * len(spelled)
            if plane:
                kept = plane.shares_kept(scene.offsets(spelled, plane.unit)).tolist()
            self.table.show_rows(_PAIR_COLUMNS, list(map(_pair_row, report.pairs, kept)))
        if set(self.table.selected_keys()) != set(scene.state.selected_pairs):
            self.table.select_keys(scene.state.selected_pairs)

    def _light(self, pair: Pair) -> None:
        chosen = tuple(self.table.selected_keys()) or (pair,)
        self.store.set("select arrow", selected_pairs=chosen)

    def find_more(self) -> None:
        scene = self.store.scene
        assert scene
        searched = scene.embedding, scene.state.active_relation

        def take(candidates: list[Candidate]) -> None:
            self._searched, self._candidates = searched, candidates
            self.refresh(force=True)

        work = partial(find_more_pairs, scene.embedding, scene.state.active_pairs, 20)
        self.store.run("more pairs", work, take)

    def _show_candidates(self, scene: Scene) -> None:
        if self._searched != (scene.embedding, scene.state.active_relation):
            self._searched = self._candidates = None
        rows = [
            TableRow((f"{each.source} → {each.target}", each.cosine), pair)
            for each in self._candidates or ()
            if (pair := (each.source, each.target)) not in scene.state.active_pairs
        ]
        self.found.show_rows(_FOUND_COLUMNS, rows)
        self.found.setVisible(bool(rows))
        self.none_found.setVisible(self._candidates == [])

    def _add(self, pair: Pair) -> None:
        self.store.edit("add pair", lambda state: edits.add_pairs(state, [pair]))


def _pair_row(pair: PairReport, kept: float | None) -> TableRow:
    name = f"{pair.source} → {pair.target}"
    tip = [name]
    if pair.is_odd:
        name = f"! {name}"
        tip.append("An odd one: it agrees with the others far less than they do.")
    if pair.rank and pair.rank > 1:
        tip.append(f"The other arrows lead to {pair.predicted}.")
    cosine = "–" if pair.cosine is None else pair.cosine
    cells = name, pair.length, cosine, pair.rank or "–", kept
    return TableRow(
        cells, pair.given, theme.current().warning if pair.is_odd else None, "\n".join(tip)
    )
