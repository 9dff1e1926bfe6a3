"""The page of analogy questions and similarity ratings, and how the vectors score on them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from wvexplorer.analyses.evaluate import read_test, score, shipped_test
from wvexplorer.formats.files.columns import IGNORED, FileColumn
from wvexplorer.formats.lists.question_columns import ANALOGY_ROLES, RATING_ROLES
from wvexplorer.formats.lists.questions import QuestionFile, columns_of
from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.notices import SmallCorpusNote
from wvexplorer.gui.plotting.painting import LEFT, RIGHT, write
from wvexplorer.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    Fold,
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
from wvexplorer.gui.widgets.column_roles import ColumnRoles
from wvexplorer.gui.widgets.dialogs import FormDialog
from wvexplorer.gui.widgets.table import ShareBars, TableColumn, TableRow, TableView
from wvexplorer.model.analysis.evaluation import AnalogyScore, SimilarityScore, WrongAnswer
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_WORDS
from wvexplorer.model.progress import Progress
from wvexplorer.model.vectors.analogy import METHOD_TIP, METHOD_TITLES
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.spelling import replaced_note
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits, relation_edits
from wvexplorer.workspace.state.state import Axes
from wvexplorer.workspace.state.tab_settings import ScoreSettings

_STOPPED = "Scoring was stopped. It is quicker with a limit on the words."
_WRONG_COLUMNS = tuple(map(TableColumn, ("A", "is to B", "as C is to", "Expected", "Answered")))
_RATING_COLUMNS = (
    TableColumn("Word"),
    TableColumn("Other word"),
    TableColumn("Rating", "As given in the file.", 2),
    TableColumn("Cosine", decimals=3),
)
_ROLES = tuple(dict.fromkeys(ANALOGY_ROLES + RATING_ROLES))
_COLUMNS = (
    TableColumn("Section"),
    *(
        TableColumn(title, tip, 0, percent=True, wide=True)
        for title, tip in (
            ("Accuracy", "The share of the answered questions that came out right."),
            ("Coverage", "The share of the questions whose words all have vectors."),
        )
    ),
    TableColumn("Questions", decimals=0),
)
_FIGURE_WIDTHS = 0.28, 0.34, 0.24, 0.14


def _outcome(
    embedding: Embedding, scoring: ScoreSettings, progress: Progress
) -> tuple[AnalogyScore | SimilarityScore | str | None, QuestionFile]:
    """The score, or the sentence that says why there is none; and how the file was read."""
    progress("Reading questions", 0)
    try:
        test = read_test(scoring.path, scoring.columns) if scoring.path else shipped_test()
    except InputError as error:
        return str(error), QuestionFile(columns=columns_of(scoring.path))
    found = score(embedding, test, scoring.top, scoring.method, scoring.match_case, progress)
    return found.similarity or found.analogies, test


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
            "Use only this many words, both in the questions and as answers.",
            lambda top: change(top=top),
            (1, MAX_WORDS),
            empty="all",
        )
        self.top.setMaximumWidth(80)
        self.top_title, self.case_note = label(wrap=False), label(kind="warning")
        tip = "Never read a word in another case, such as paris as Paris."
        self.match_case = check_box("Match case", tip, lambda on: change(match_case=on))
        self.title, self.summary = label(kind="title"), label()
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
        limit = row(self.top_title, self.top, self.match_case, None)
        options = boxed(column(row(self.method, self.again, None), limit, self.missing))
        self.options = Fold(
            "Options", "How the questions are asked, and the words that lack a vector.", options
        )
        top = stretched(row(self.title, self.shipped, choose), 1)
        notes = self.summary, self._reading_row, self.case_note, SmallCorpusNote(context)
        layout = column(top, *notes, self.options, boxed(results), margin=theme.MARGIN)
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
        found = self.results.get("scores", asked, partial(_outcome, *asked), quiet=False)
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
        say(self.case_note, replaced_note(scene.embedding, outcome.replaced))
        self.missing.setText(relation_edits.missing_note(outcome.missing))
        self.missing.setVisible(bool(outcome.missing))
        if isinstance(outcome, AnalogyScore):
            self._show_analogies(name, outcome, scoring.section)
        else:
            self._show_similarity(name, outcome)

    def _notice_stopping(self) -> None:
        if self.results.stopped():
            self.summary.setText(_STOPPED)
            self.options.set_open(True)

    def _again(self) -> None:
        self.results.clear()
        self.refresh(force=True)

    def _open_section(self, name: str) -> None:
        self.store.look_in("scoring", section=name)

    def _show_analogies(self, name: str, result: AnalogyScore, opened: str) -> None:
        right = "nothing answered" if result.accuracy is None else f"{result.accuracy:.1%} right"
        self.title.setText(title := f"{name}: {right}")
        self.summary.setText(
            f"{result.answered:,} of {result.total:,} questions ({result.coverage:.0%}) could be "
            "asked, as all their words have vectors. Click a section for its wrong answers."
        )
        if self._listed is not result:
            self._listed = result
            self.sections.show_score(title, result)
        self.sections.select_keys([opened])
        section = next((each for each in result.sections if each.name == opened), None)
        self._lower.setVisible(section is not None)
        if section:
            title = f"{opened}: {len(section.wrong):,} wrong of {section.answered:,}."
            hint = " Click one to see it on the map." if section.wrong else ""
            self.details_title.setText(title + hint)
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


def choose_columns(context: Context, columns: Sequence[FileColumn]) -> None:
    form = ColumnRoles(columns, (*_ROLES, IGNORED), _ROLES, IGNORED)

    def apply() -> None:
        names = {each.role: each.name for each in form.columns if each.role != IGNORED}
        roles = next((r for r in (RATING_ROLES, ANALOGY_ROLES) if set(r) == set(names)), None)
        if roles is None:
            raise InputError("Choose two words and a rating, or three words and an answer.")
        chosen = tuple(names[role] for role in roles)
        context.store.set_in("scoring", "choose columns", columns=chosen, section="")

    dialog = FormDialog(context.parent, "Columns", form, apply, "Use these")
    dialog.resize(720, 360)
    dialog.open()


class SectionBars(TableView):
    figure_name = "scores"

    def __init__(self) -> None:
        super().__init__("scores", "Click a section to list its wrong answers.")
        self._title = ""
        self._bars = {
            1: ShareBars(self, lambda look: look.accent),
            2: ShareBars(self, lambda look: look.crowd),
        }
        for place, bars in self._bars.items():
            self.setItemDelegateForColumn(place, bars)

    def show_score(self, title: str, score: AnalogyScore) -> None:
        self._title = title
        rows = [TableRow((s.name, s.accuracy, s.coverage, s.total), s.name) for s in score.sections]
        self.show_rows(_COLUMNS, rows)

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        """Every section, in the order shown, however many are scrolled out of view."""
        look = theme.current()
        area = area.adjusted(theme.MARGIN, theme.GAP, -theme.MARGIN, -theme.GAP)
        step = min(area.height() / (len(self.rows) + 2.5), 32 * look.scale)
        size = min(13, max(1, 0.7 * step / look.scale))
        painter.setFont(look.font(size + 1, bold=True))
        write(painter, QRectF(area.left(), area.top(), area.width(), step), self._title, look.text)
        painter.setFont(look.font(size))
        left = area.left()
        for place, (heading, share) in enumerate(zip(_COLUMNS, _FIGURE_WIDTHS, strict=True)):
            box = QRectF(left, area.top() + 1.5 * step, share * area.width(), step)
            side = RIGHT if place else LEFT
            write(painter, box, heading.title, look.muted, side)
            for line in self.rows:
                box.translate(0, step)
                write(painter, box, heading.show(line.cells[place]), look.text, side)
                if place in self._bars:
                    self._bars[place].paint_bar(painter, box, line.cells[place])
            left = box.right()
