"""The Bias page: WEAT on four lists of words, and removing the bias."""

from functools import partial

from wvexplorer.analyses.directions import bias_verdict
from wvexplorer.analyses.relation import p_text
from wvexplorer.formats.lists.rows import read_text
from wvexplorer.formats.lists.words import LETTERS, WordList, as_typed, parse_lists, shipped_tests
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.scores.word_lists import Series, WordBox, WordListPage
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import (
    Choice,
    Finding,
    button,
    column,
    label,
    number,
    row,
    say,
)
from wvexplorer.gui.widgets.table import TableColumn, TableRow
from wvexplorer.model.analysis.debiasing import BiasLeft, bias_left
from wvexplorer.model.vectors.chance import LEVEL
from wvexplorer.model.vectors.directions import Weat
from wvexplorer.spaces.steps.transforms import RemoveDirection
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.reports.scores import bias_lists, typed_lists
from wvexplorer.workspace.scene.layout import AxisTitle
from wvexplorer.workspace.scene.scene import Scene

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


class BiasPage(WordListPage):
    def __init__(self, context: Context) -> None:
        super().__init__(
            context, "associations", "Each word's association. A dashed line is a mean."
        )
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
        self.statistics = label(kind="hint")
        self.finding, self.debiasing = Finding(self.statistics), Debiasing(context)
        self.lay_out(inputs, [self.finding], [self.debiasing, label(_CAUTION, "hint")])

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
        self.tell_missing(found)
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


class Debiasing(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        tip = "Take a direction such as he–she from every word, and see whether the bias goes."
        self.offer = button("Debias…", tip, lambda: context.menus.trigger("remove-direction"))
        self.effects, self.method = label(kind="heading"), label(kind="hint")
        self.finding = Finding(self.method, "Gonen and Goldberg's check")
        self.setLayout(column(row(self.offer, None), self.effects, self.finding))

    def depends_on(self, scene: Scene) -> object:
        return scene.space, scene.state.scoring.lists

    def redraw(self, scene: Scene) -> None:
        space, after = scene.space, scene.embedding
        removals = [(n, s) for n, s in enumerate(space.steps) if isinstance(s, RemoveDirection)]
        self.offer.setVisible(not removals)
        self.effects.hide()
        self.finding.hide()
        if not (removals and space.has_parents_rows):
            self.results.clear()
            return
        place, step = removals[-1]
        earlier = self.results.space("biased", space.key._replace(steps=space.steps[:place]), space)
        if earlier is None:
            return
        before, lists = earlier.embedding, [each.words for each in bias_lists(scene.state.scoring)]
        work = or_reason(lambda _: (before.weat(*lists), after.weat(*lists)))
        is_still_found = False
        if isinstance(tests := self.results.get("both tests", (after, lists), work), tuple):
            then, now = (number(each.effect_size, 2) for each in tests)
            say(self.effects, f"Effect size before: {then}. Now: {now}.")
            is_still_found = tests[1].p_value is not None and tests[1].p_value <= LEVEL
        check = or_reason(lambda _: bias_left(before, after, step.pairs))
        left = self.results.get("bias left", after, check)
        self.finding.setVisible(bool(left))
        self.finding.fold.setVisible(isinstance(left, BiasLeft))
        if isinstance(left, BiasLeft):
            self._show(left, is_still_found)
        else:
            self.finding.show_finding(left or "")

    def _show(self, left: BiasLeft, is_still_found: bool) -> None:
        if is_still_found:
            verdict = "The bias remains: the test above still finds it."
        elif left.is_above_chance:
            verdict = "The bias is not gone: the words that leaned most can still be told apart."
        else:
            verdict = "Clustering no longer tells the most biased words apart. Another test might."
        name = f"sorted rightly by clustering; chance is {left.chance:.0%}"
        self.finding.show_finding(verdict, f"{left.accuracy:.0%}", name)
        self.method.setText(
            f"The {left.words // 2:,} words at each end of the direction had a mean projection of "
            f"{left.projection_before:.2f} on it, and now have {left.projection_after:.2f}. "
            "K-means then divides them in two, without being told their ends."
        )
