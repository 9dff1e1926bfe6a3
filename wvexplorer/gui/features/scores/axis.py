"""The Axis page: words ranked from one meaning to another."""

from functools import partial

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.scores.word_lists import Series, WordBox, WordListPage
from wvexplorer.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    column,
    label,
    say,
)
from wvexplorer.gui.widgets.table import TableColumn, TableRow
from wvexplorer.model.limits import MAX_LIST_WORDS
from wvexplorer.model.vectors.directions import SAME_ENDS, Projection
from wvexplorer.spaces.steps.transforms import RemoveDirection
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.reports.scores import AxisWords, axis_words, chosen_axis
from wvexplorer.workspace.scene.layout import AxisTitle
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Meaning

_AT_EACH_END = 13


class AxisPage(WordListPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "ranking", "Each word's unit vector, projected on the axis.")
        self._change = partial(self.store.set_in, "scoring", "change the axis")
        self.axis = Choice("Your own words, an axis of the map, or a relation.", self._choose)
        self.axis.setPlaceholderText("Your own words")
        self.ends = [
            WordBox(f"{name} end", "One word, or several", lambda _: self._take_ends())
            for name in ("Low", "High")
        ]
        self.ranked = WordBox("Words to rank", "", lambda text: self._change(ranked=text))
        inputs = column(self.axis)
        titles = "From", "To", "Words to rank"
        for title, box, share in zip(titles, (*self.ends, self.ranked), (1, 1, 3), strict=True):
            inputs.addWidget(label(title, "heading"))
            inputs.addWidget(box, share)
        self.title, self.about = ElidedLabel("title"), label(kind="hint")
        self.lay_out(inputs, [self.title, self.about])

    def depends_on(self, scene: Scene) -> object:
        return scene.embedding, scene.state.scoring, scene.state.axes, scene.state.relations

    def redraw(self, scene: Scene) -> None:
        state, embedding, wanted = scene.state, scene.embedding, axis_words(scene)
        axis, offered = chosen_axis(state), [Meaning(relation=r.name) for r in state.relations]
        if state.axes.kind == "meaning":
            offered = list(dict.fromkeys([state.axes.x, state.axes.y, *offered]))
        self.axis.set_options((m.relation or f"{m.negative} → {m.positive}", m) for m in offered)
        self.axis.show_value(axis)
        self.axis.setVisible(bool(offered))
        typed = [axis.negative, axis.positive]
        if axis.relation:
            typed = [", ".join(end.words) for end in (wanted.negative, wanted.positive)]
        for box, text in zip(
            (*self.ends, self.ranked), (*typed, state.scoring.ranked), strict=True
        ):
            box.show_text(text)
        self.ranked.setPlaceholderText(f"The {scene.space.leading} words, unless you type some")
        self.title.setText(f"From {wanted.negative.name} to {wanted.positive.name}")
        found = self.results.get(
            "axis", (embedding, wanted), or_reason(lambda _: wanted.of(embedding))
        )
        self.body.setVisible(isinstance(found, Projection))
        if isinstance(found, Projection):
            count = len(found.words)
            which = scene.space.the_first(count) if count == MAX_LIST_WORDS else f"{count:,}"
            self._show(found, wanted, f"{count:,}" if wanted.words else which)
        else:
            self.about.setText("" if found else "Measuring…")
            say(self.missing, _why_no_axis(scene, wanted) if found == SAME_ENDS else found or "")

    def _show(self, found: Projection, wanted: AxisWords, which: str) -> None:
        low, high, count = wanted.negative.name, wanted.positive.name, len(found.words)
        self.about.setText(
            f"Where the {which} word{'s lie' if count > 1 else ' lies'} between the two ends. "
            "Zero is half way."
        )
        self.tell_missing(found)
        look, words = theme.current(), [(each.word, each.position) for each in found.words]
        series = [Series("", words, look.accent)]
        if count > 2 * _AT_EACH_END + 4:
            series = [
                Series(f"The {_AT_EACH_END} highest", words[:_AT_EACH_END], look.category(0)),
                Series(f"The {_AT_EACH_END} lowest", words[-_AT_EACH_END:], look.category(1)),
            ]
        self.chart.show_words(AxisTitle("Position", low, high), series)
        columns = (
            TableColumn("Rank", decimals=0),
            TableColumn("Word"),
            TableColumn(f"Position ({low} → {high})", "From the middle between the two ends.", 3),
            TableColumn("Cosine", "To the direction of the axis.", 3),
        )
        rows = [
            TableRow((rank, each.word, each.position, each.cosine), each.word)
            for rank, each in enumerate(found.words, 1)
        ]
        self.table.show_rows(columns, rows)

    def _choose(self, axis: Meaning) -> None:
        ends = None if axis.relation else (axis.negative, axis.positive)
        self._change(relation=axis.relation, ends=ends)

    def _take_ends(self) -> None:
        self._change(relation="", ends=tuple(box.toPlainText() for box in self.ends))


def _why_no_axis(scene: Scene, wanted: AxisWords) -> str:
    ends = {word.lower() for word in (*wanted.negative.words, *wanted.positive.words)}
    for step in scene.space.steps:
        pairs = step.pairs if isinstance(step, RemoveDirection) else ()
        if any({a.lower(), b.lower()} <= ends for a, b in pairs):
            return (
                f"The step “{step}” took this direction away, so the two ends now coincide. "
                "Choose other words, or take the step out with its ✕."
            )
    return SAME_ENDS
