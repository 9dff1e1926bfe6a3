"""The Explain panel: a word's company, and why two words are close."""

import html
from functools import partial

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.notices import Notice
from wvexplorer.gui.widgets.basic import Choice, ElidedLabel, column, label, line_edit, row, say
from wvexplorer.gui.widgets.passages import Passages
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.explain.formulas import FEW_TERMS, components, formulas
from wvexplorer.model.wording import isolated
from wvexplorer.workspace.reports.counts import (
    ContextReport,
    Evidence,
    evidence_of,
    one_word,
    ratios,
    shared_contexts,
)
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.scene.terms import Term

_EMPTY = (
    "Select a word to see its strongest contexts and its sentences.\n\n"
    "Select two to see why they are close, and the formulas with their numbers."
)


class ExplainPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        look = partial(self.store.look_in, "counts")
        self._lines: object = None
        self.title, self.note = ElidedLabel("title"), label(kind="hint")
        self.topic = Choice(
            "What to show about the two words.",
            lambda topic: look(explain=topic),
            [("Contexts", "contexts"), ("Formulas", "formulas"), ("Probability ratios", "ratios")],
        )
        self.basis = Choice(
            "Work the formulas on the final vectors, or on the two rows of counts.",
            lambda basis: look(formulas=basis),
            [("on the vectors", "vectors"), ("on the counts", "counts")],
        )
        tip = "Words to compare the two on, with spaces or commas."
        self.probes = line_edit("Probe words", tip, "Probe words k, or leave empty to find some")
        self.probes.editingFinished.connect(self._send_probes)
        self.main = TableView("contexts", "Click a context for its sentences.")
        self.apart = TableView("distinguishing contexts", "Click a context for its sentences.")
        self.text = Passages("The text as written, or the working of the formulas.")
        self.text.setPlaceholderText("Click a context to read its sentences.")
        self.no_text = Notice(context, "contexts or sentences to show")
        self.caveat = label(kind="warning")
        choices = row(self.topic, self.basis)
        layout = column(self.title, choices, self.probes, self.caveat, self.note)
        layout.setContentsMargins(*[theme.MARGIN] * 4)
        for part, share in ((self.main, 40), (self.apart, 30), (self.text, 45), (self.no_text, 40)):
            layout.addWidget(part, share)
        layout.addStretch(0)
        for table in (self.main, self.apart):
            table.on_pick(self._choose)
        self.setLayout(layout)

    def depends_on(self, scene: Scene) -> object:
        return scene.space, scene.selected, scene.state.counts

    def redraw(self, scene: Scene) -> None:
        terms, view, evidence = scene.selected[-2:], scene.state.counts, evidence_of(scene.space)
        rows = [term.row for term in terms if term.row is not None]
        counted = evidence if terms and len(rows) == len(terms) else None
        is_pair = len(terms) == 2
        topic = (view.explain if counted else "formulas") if is_pair else "word" if counted else ""
        self.title.setText(" ↔ ".join(isolated(term.name) for term in terms))
        for widget, shown in (
            (self.title, bool(terms)),
            (self.topic, is_pair and bool(counted)),
            (self.basis, topic == "formulas" and bool(counted)),
            (self.probes, topic == "ratios"),
            (self.main, topic in ("word", "contexts", "ratios")),
            (self.apart, topic == "contexts"),
            (self.text, bool(topic)),
            (self.no_text, len(terms) == 1 and not evidence),
        ):
            widget.setVisible(shown)
        is_of_counts = counted and (topic, view.formulas) != ("formulas", "vectors")
        say(self.caveat, scene.space.before_steps if is_of_counts else "")
        self.topic.show_value(topic)
        self.basis.show_value(view.formulas)
        if _split(self.probes.text()) != view.probes:
            self.probes.setText(", ".join(view.probes))
        if topic == "formulas":
            self._show_formulas(terms, rows, counted if view.formulas == "counts" else None)
        elif counted:
            explain = shared_contexts if topic == "contexts" else ratios

            def work(_: object) -> ContextReport:
                if is_pair:
                    return explain(counted, rows, view)
                return one_word(counted, rows[0], view)

            inputs = self.depends_on(scene)
            if found := self.results.get("explain", inputs, work, at_once=counted.is_light):
                self._show_report(found, _columns(topic, terms, counted))
        else:
            say(self.note, "Select another word to work through the formulas." if terms else _EMPTY)

    def _show_report(self, report: ContextReport, columns: list[TableColumn]) -> None:
        say(self.note, report.note)
        self.text.show_listings(report.listings)
        self.main.setVisible(bool(report.main))
        self.apart.setVisible(bool(report.apart))
        if (lines := (columns, report.main, report.apart)) != self._lines:  # keep the scroll
            self._lines = lines
            apart = [
                TableColumn("Not shared", "The contexts in which the two differ most."),
                *columns[1:3],
            ]
            self.main.show_rows(columns, [TableRow(line, line[0]) for line in report.main])
            self.apart.show_rows(apart, [TableRow(line, line[0]) for line in report.apart])

    def _show_formulas(self, terms: list[Term], rows: list[int], counted: Evidence | None) -> None:
        a, b = [counted.row(n, counted.raw) for n in rows] if counted else [t.vector for t in terms]
        what = "rows of counts" if counted else "vectors"
        first, second = (isolated(term.name) for term in terms)
        say(
            self.note,
            f"a is “{first}” and b is “{second}”: {what} with {len(a):,} numbers each. "
            "Terms that are 0 are left out.",
        )
        steps = (
            [f"<b>a</b> = {components(a)}<br><b>b</b> = {components(b)}"]
            if len(a) <= FEW_TERMS
            else []
        )
        steps += [f"<b>{name}</b><br>= {html.escape(working)}" for name, working in formulas(a, b)]
        self.text.setHtml("".join(f'<p style="margin:0 0 10px 0">{step}</p>' for step in steps))

    def _choose(self, context: str) -> None:
        if self.store.scene and (focus := self.store.scene.focus):
            self.store.look_in("counts", cell=(focus.name, context))

    def _send_probes(self) -> None:
        self.store.set_in("counts", "change probe words", probes=_split(self.probes.text()))


def _split(text: str) -> tuple[str, ...]:
    """At commas if there are any, so that a document's name may hold a space."""
    parts = text.replace(";", ",").split("," if "," in text or ";" in text else None)
    return tuple(dict.fromkeys(filter(None, map(str.strip, parts))))


def _columns(topic: str, terms: list[Term], evidence: Evidence) -> list[TableColumn]:
    settings = evidence.counts.settings
    places = 0 if settings.decay == "flat" or settings.context == "document" else 1
    if topic == "word":
        weight = TableColumn(evidence.weight_name, decimals=2)
        return [TableColumn("Context"), TableColumn("Count", decimals=places), weight]
    if topic == "ratios":
        given = [
            TableColumn(f"P(k | {letter})", f"k's share of the counts of {term.name}.", 4)
            for letter, term in zip("ab", terms, strict=True)
        ]
        return [TableColumn("k"), *given, TableColumn("Ratio", "P(k | a) / P(k | b)", 3)]
    places = places if evidence.used is evidence.raw else 2
    values = [TableColumn(t.name[:9], f"The value in the row of {t.name}.", places) for t in terms]
    return [
        TableColumn("Shared"),
        *values,
        TableColumn("Adds", "What it adds to the rows' cosine.", 3),
    ]
