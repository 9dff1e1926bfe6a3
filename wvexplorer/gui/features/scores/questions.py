"""The Questions page: analogy questions by section, or similarity ratings against cosines."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from wvexplorer.formats.lists.questions import QuestionFile
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.scores.bars import SectionBars
from wvexplorer.gui.features.scores.columns import choose_columns
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.small_corpus import SmallCorpusNote
from wvexplorer.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    boxed,
    button,
    check_box,
    column,
    label,
    number,
    row,
    say,
    stretched,
)
from wvexplorer.gui.widgets.boxes import NumberBox
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.analysis.evaluation import (
    AnalogyScore,
    SimilarityScore,
    WrongAnswer,
    case_note,
)
from wvexplorer.model.limits import MAX_WORDS
from wvexplorer.model.vectors.analogy import METHOD_TIP, METHOD_TITLES
from wvexplorer.workspace.reports.scores import score
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits, relation_edits
from wvexplorer.workspace.state.state import Axes
from wvexplorer.workspace.state.tab_settings import ScoreSettings

_STOPPED = "Scoring was stopped. Run again starts over, and a limit on the words makes it quicker."
_WRONG_COLUMNS = tuple(map(TableColumn, ("A", "is to B", "as C is to", "Expected", "Answered")))
_RATING_COLUMNS = (
    TableColumn("Word"),
    TableColumn("Other word"),
    TableColumn("Rating", "As given in the file.", 2),
    TableColumn("Cosine", decimals=3),
)


class QuestionsPage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        change = partial(self.store.set_in, "scoring", "change scoring")
        self._listed: object = None
        tip = "A Google-format or BATS analogy file, or word pairs rated for similarity."
        choose = button("Score a file…", tip, lambda: context.menus.trigger("score-file"))
        tip = "Score the relations that come with the app."
        self.shipped = button("Ready-made", tip, lambda: change(path="", section="", columns=()))
        self.again = button("Run again", "Read the questions and score them afresh.", self._again)
        self.method = Choice(
            f"How the answer to an analogy is chosen. {METHOD_TIP}",
            lambda method: change(method=method),
            [(title, method) for method, title in METHOD_TITLES.items()],
        )
        self.method.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.top = NumberBox(
            "Know only this many words from the top of the table, in questions and as answers.",
            lambda top: change(top=top),
            (1, MAX_WORDS),
            empty="all",
        )
        self.top.setMaximumWidth(80)
        self.top_title, self.case_note = label(wrap=False), label(kind="warning")
        tip = (
            "Take words only as written. Otherwise each stands for its first spelling in the table."
        )
        self.match_case = check_box("Match case", tip, lambda on: change(match_case=on))
        self.title, self.summary = ElidedLabel("title"), label(kind="hint")
        self.missing, self.details_title = ElidedLabel("hint"), ElidedLabel("heading")
        self._file = QuestionFile()
        self.reading = ElidedLabel("hint")
        tip = "Choose the columns that hold the words, and the ratings or answers."
        self.columns = button("Columns…", tip, lambda: choose_columns(context, self._file.columns))
        self._reading_row = boxed(stretched(row(self.reading, self.columns), 1, 0))
        self.sections = SectionBars()
        self.details = TableView("answers", "Click a row to see it on the map.")
        self.sections.on_pick(self._open_section)
        self.details.on_pick(self._put_on_map)
        self._lower = boxed(column(self.details_title, self.details))
        results = stretched(column(self.sections, self._lower), 3, 2)
        limit = self.top_title, self.top
        controls = row(choose, self.shipped, self.again, None)
        options = row(self.method, *limit, self.match_case, None)
        heading = (
            self.title,
            self.summary,
            self._reading_row,
            self.case_note,
            self.missing,
            SmallCorpusNote(context),
        )
        layout = column(controls, options, *heading, boxed(results), margin=theme.MARGIN)
        layout.setStretch(layout.count() - 1, 1)
        self.setLayout(layout)
        self.store.activity.connect(self._notice_stopping)

    def depends_on(self, scene: Scene) -> object:
        return scene.embedding, scene.state.scoring

    def redraw(self, scene: Scene) -> None:
        scoring = scene.state.scoring
        self.method.show_value(scoring.method)
        self.top.show_value(scoring.top)
        self.shipped.setVisible(bool(scoring.path))
        self.top_title.setText(f"{scene.space.leading.capitalize()} words")
        self.match_case.setChecked(scoring.match_case)
        settings = ScoreSettings(
            path=scoring.path,
            top=scoring.top,
            method=scoring.method,
            match_case=scoring.match_case,
            columns=scoring.columns,
        )
        asked = scene.embedding, settings
        found = self.results.get("scores", asked, partial(score, *asked), quiet=False)
        outcome, self._file = found or (None, QuestionFile())
        has_choice = len(self._file.columns) > 3
        self.reading.setText(" ".join(self._file.notes))
        self.columns.setVisible(has_choice)
        self._reading_row.setVisible(has_choice or bool(self._file.notes))
        name = Path(scoring.path).name or "Ready-made relations"
        self.sections.setVisible(isinstance(outcome, AnalogyScore))
        self.method.setEnabled(not isinstance(outcome, SimilarityScore))
        if outcome is None or isinstance(outcome, str):
            self.title.setText(name)
            self.summary.setText(outcome or "Scoring…")
            self._notice_stopping()
            self.missing.hide()
            self.case_note.hide()
            self._lower.hide()
            return
        note = case_note(outcome.respelled)
        say(self.case_note, note and f"{note} Tick Match case to ask as written.")
        self.missing.setText(relation_edits.missing_note(outcome.missing))
        self.missing.setVisible(bool(outcome.missing))
        if isinstance(outcome, AnalogyScore):
            self._show_analogies(name, outcome, scoring.section)
        else:
            self._show_similarity(name, outcome)

    def _notice_stopping(self) -> None:
        if self.results.stopped():
            self.summary.setText(_STOPPED)

    def _again(self) -> None:
        self.results.clear()
        self.refresh(force=True)

    def _open_section(self, name: str) -> None:
        self.store.look_in("scoring", section=name)

    def _show_analogies(self, name: str, result: AnalogyScore, opened: str) -> None:
        right = "nothing answered" if result.accuracy is None else f"{result.accuracy:.1%} right"
        self.title.setText(title := f"{name}: {right}")
        self.summary.setText(
            f"{result.answered:,} of {result.total:,} questions had vectors for all their words "
            f"({result.coverage:.0%}). Click a section for its wrong answers."
        )
        if self._listed is not result:
            self._listed = result
            self.sections.show_score(title, result)
        self.sections.select_keys([opened])
        section = next((each for each in result.sections if each.name == opened), None)
        self._lower.setVisible(section is not None)
        if section:
            self.details_title.setText(
                f"{opened}: {len(section.wrong):,} wrong of {section.answered:,}."
                + " Click one to see it on the map." * bool(section.wrong)
            )
            rows = [
                TableRow(
                    (*each.question[:3], " / ".join(each.question.expected), each.predicted), each
                )
                for each in section.wrong
            ]
            self.details.show_rows(_WRONG_COLUMNS, rows)

    def _show_similarity(self, name: str, result: SimilarityScore) -> None:
        self.title.setText(f"{name}: Spearman {number(result.spearman)}")
        self.summary.setText(
            "1 means that the cosines put the pairs in the same order as the ratings, 0 that they "
            f"are unrelated. {result.answered:,} of {result.total:,} pairs had vectors "
            f"({result.coverage:.0%})."
        )
        self.details_title.setText("Click a pair to see it on the map.")
        pairs = zip(result.ratings, result.cosines, strict=True)
        self.details.show_rows(
            _RATING_COLUMNS, [TableRow((*r, cosine), r[:2]) for r, cosine in pairs]
        )
        self._lower.show()

    def _put_on_map(self, key: WrongAnswer | tuple[str, str]) -> None:
        state = self.store.state
        if isinstance(key, WrongAnswer):
            a, b, c, expected = key.question
            others = [expected[0], *filter(None, [key.predicted])]
            state = relation_edits.show_analogy(state, (a, b), c, others)
            state = replace(state, analogy_method=state.scoring.method)
        else:
            state = edits.select(state, key)
            state = edits.fit_axes(state, Axes("pair", state.selection))
            state = replace(state, view="map", panel="words")
        self.store.edit("show on the map", lambda _: state)
