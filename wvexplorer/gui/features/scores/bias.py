"""The Bias page: WEAT on four lists of words."""

from functools import partial

from wvexplorer.analyses.directions import bias_verdict
from wvexplorer.analyses.relation import p_text
from wvexplorer.formats.lists.rows import read_text
from wvexplorer.formats.lists.words import LETTERS, WordList, as_typed, parse_lists, shipped_tests
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.scores.debiasing import Debiasing
from wvexplorer.gui.features.scores.word_lists import Series, WordBox, WordDots, chart_or_table
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import (
    Choice,
    Finding,
    boxed,
    button,
    column,
    label,
    number,
    row,
    say,
    stretched,
)
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.vectors.directions import Weat
from wvexplorer.model.vectors.spelling import replaced_note
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.reports.scores import bias_lists, typed_lists
from wvexplorer.workspace.scene.layout import AxisTitle
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.relation_edits import missing_note

_CAUTION = (
    "This describes these vectors and these lists, not people. "
    "Finding no effect does not show that there is no bias."
)
_EFFECT_SIZE = "The effect size is the gap between X and Y in standard deviations, from −2 to 2."
_P_VALUE = "That is how often the gap is as large when the words of X and Y are shuffled."
_TITLES = "Target words X", "Target words Y", "Attribute words A", "Attribute words B"
_COLUMNS = (
    TableColumn("Word"),
    TableColumn("List"),
    TableColumn(
        "Association", "Its mean cosine to the words of A, less that to the words of B.", 3
    ),
)


class BiasPage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._change = partial(self.store.set_in, "scoring", "change word lists")
        self._tests = [
            (n.replace("-", " ").capitalize(), as_typed(t)) for n, t in shipped_tests().items()
        ]
        self.ready_made = Choice(
            "A ready-made word-embedding association test (WEAT).",
            lambda lists: self._change(lists=lists),
            self._tests,
        )
        self.ready_made.setPlaceholderText("Your own lists")
        self.written = label("Model-written lists", "hint", tip="From no published study.")
        tip = "A file of four lists: named lines, columns under their names, or word,group rows."
        inputs = column(self.ready_made, self.written)
        self.boxes = [
            WordBox(f"List {letter}", "name: word, word, …", partial(self._take, place))
            for place, letter in enumerate(LETTERS)
        ]
        for title, box in zip(_TITLES, self.boxes, strict=True):
            inputs.addWidget(label(title, "heading"))
            inputs.addWidget(box, 1)
        inputs.addWidget(button("Import lists…", tip, self._import))
        self.statistics, self.missing = label(kind="hint"), label(kind="warning")
        self.finding = Finding(self.statistics)
        self.chart = WordDots("associations", "Each word's association. A dashed line is a mean.")
        self.table = TableView("associations", "Click a word to select it.")
        self.table.on_pick(
            lambda word: self.store.edit("select", lambda s: edits.select(s, [word]))
        )
        self.body = chart_or_table(self.chart, self.table)
        self.debiasing, caution = Debiasing(context), label(_CAUTION, "hint")
        found = column(self.finding, self.missing, self.body, None, self.debiasing, caution)
        found.setStretchFactor(self.body, 1000)
        self.setLayout(stretched(row(boxed(inputs), boxed(found), margin=theme.MARGIN), 1, 2))

    def depends_on(self, scene: Scene) -> object:
        return scene.embedding, scene.state.scoring.lists

    def redraw(self, scene: Scene) -> None:
        embedding, scoring = scene.embedding, scene.state.scoring
        typed, lists = typed_lists(scoring), bias_lists(scoring)
        self.ready_made.show_value(typed)
        self.written.setVisible(self.ready_made.currentIndex() >= 0)
        for box, text in zip(self.boxes, typed, strict=True):
            box.show_text(text)
        work = or_reason(lambda _: embedding.weat(*(each.words for each in lists)))
        found = self.results.get("bias", (embedding, lists), work)
        self.body.setVisible(isinstance(found, Weat))
        if isinstance(found, Weat):
            self._show(found, lists)
        else:
            self.finding.show_finding("No result" if found else "Measuring…")
            self.statistics.clear()
            say(self.missing, found or "")

    def _show(self, found: Weat, lists: list[WordList]) -> None:
        size = number(found.effect_size, 2)
        self.finding.show_finding(bias_verdict(found, lists), size, "effect size", _EFFECT_SIZE)
        self.statistics.setText(f"p-value {p_text(found.p_value)}. {_P_VALUE} {_EFFECT_SIZE}")
        assert self.store.scene
        replaced = replaced_note(self.store.scene.embedding, found.replaced)
        say(self.missing, f"{missing_note(found.missing)} {replaced}".strip())
        names = {"x": lists[0].name, "y": lists[1].name}
        series = [
            Series(
                name,
                [(each.word, each.association) for each in found.words if each.group == group],
                theme.current().category(place),
            )
            for place, (group, name) in enumerate(names.items())
        ]
        self.chart.show_words(AxisTitle("Association", lists[3].name, lists[2].name), series, True)
        rows = [TableRow((w.word, names[w.group], w.association), w.word) for w in found.words]
        self.table.show_rows(_COLUMNS, rows)

    def _take(self, place: int, text: str) -> None:
        lists = list(typed_lists(self.store.state.scoring))
        lists[place] = text
        self._change(lists=tuple(lists))

    def _import(self) -> None:
        if path := dialogs.open_path(self, "Open four lists of words"):
            with self.context.banner.reporting():
                self._change(lists=as_typed(parse_lists(read_text(path), path.name)))
