"""Two parts of the Words panel: an analogy's answers, and the selected vectors as colours."""

import numpy as np

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.plotting.matrices import Matrices, Matrix
from wvexplorer.gui.widgets.basic import (
    Choice,
    Fold,
    boxed,
    button,
    column,
    label,
    number,
    row,
    say,
)
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.vectors.analogy import METHOD_TIP, METHOD_TITLES, Answer
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import relation_edits

_STRIP_WORDS = 6
_INPUT_TIP = "A word of the question: it cannot be the answer, but this is where it ranks."


class Answers(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.title, self.note = label(kind="figure"), label(kind="warning")
        self.gap = label(kind="hint")
        self.method = Choice(
            f"How the answers are ranked. {METHOD_TIP} The mean offset uses all the arrows.",
            lambda method: self.store.set("change method", analogy_method=method),
        )
        self.table = TableView("answers", "Double-click an answer to draw its arrow.", 11)
        self.table.chosen_row.connect(self._draw)
        draw = button(
            "Draw this arrow",
            "Draw an arrow to the answer chosen in the list, or else to the best one.",
            lambda: self._draw(next(iter(self.table.selected_keys()), self._best())),
        )
        self.follow = button(
            "Follow the relation from here",
            "Add the mean offset of the current relation to this word, and list the answers.",
            lambda: self.store.set("follow relation", analogy_method="mean"),
        )
        controls = row(self.method, draw)
        controls.setStretch(0, 1)
        self.body = boxed(column(self.title, controls, self.table, self.note, self.gap))
        self.setLayout(column(self.body, self.follow))
        self.body.hide()
        self.follow.hide()

    def depends_on(self, scene: Scene) -> object:
        return scene.embedding, scene.question, scene.selected, self._can_follow(scene)

    def _can_follow(self, scene: Scene) -> bool:
        relation = scene.state.relation(scene.state.active_relation)
        is_word = len(scene.state.selection) == 1 and scene.focus and scene.focus.row is not None
        return bool(is_word and relation and relation.visible and relation.pairs)

    def redraw(self, scene: Scene) -> None:
        question, solution, can_follow = scene.question, scene.solution, self._can_follow(scene)
        self.body.setVisible(solution is not None)
        self.follow.setVisible(can_follow and question is None)
        if not (question and solution):
            return
        start, example = question.start, question.example
        self.title.setText(
            f"{example[0]} is to {example[1]} as {start} is to …"
            if example
            else f"{start} + the mean offset of {scene.state.active_relation}"
        )
        options = [(title, method) for method, title in METHOD_TITLES.items()]
        if can_follow or not example:
            options.append(("Mean offset", "mean"))
        self.method.set_options(options)
        self.method.show_value(question.method)
        score = {"3cosmul": "Score", "euclidean": "Distance"}.get(question.method, "Cosine")
        rank = TableColumn("Rank", "Among all words.", 0)
        columns = rank, TableColumn("Answer"), TableColumn(score, decimals=3)
        self.table.show_rows(columns, list(map(_answer_row, solution.ranking)))
        best, gap = self._best(), solution.gap
        note = f"{best} is the word nearest to {start} anyway, so the arrow added nothing."
        say(self.note, note if solution.is_nearest_neighbor else "")
        facts = []
        if gap and gap.angle is not None:
            facts.append(f"The predicted point is {number(gap.angle, 0)}° from {best}.")
        if score == "Cosine":
            mean = number(scene.embedding.mean_cosine, 2)
            facts.append(f"Two random {scene.space.noun}s have a cosine of {mean}.")
        say(self.gap, " ".join(facts))

    def _best(self) -> str | None:
        solution = self.store.scene.solution if self.store.scene else None
        return solution.answers[0].word if solution and solution.answers else None

    def _draw(self, word: str | None) -> None:
        scene = self.store.scene
        if word and scene and scene.question:
            start = scene.terms([scene.question.start])[0].name
            words, pair = scene.embedding, (start, word)
            self.store.edit("draw arrow", lambda s: relation_edits.add_arrow(s, words, pair))


def _answer_row(answer: Answer) -> TableRow:
    if answer.is_input:
        cells = answer.rank, f"{answer.word} (given)", answer.score
        return TableRow(cells, None, theme.current().crowd, _INPUT_TIP)
    return TableRow((answer.rank, answer.word, answer.score), answer.word)


class VectorColours(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        tip = "One stripe for each dimension: blue is negative, red positive, on one scale."
        self.strip = Matrices("components", tip)
        tip = f"The numbers in the last {_STRIP_WORDS} selected vectors, as colours."
        self.body = Fold("The vector as colours", tip, self.strip)
        self.setLayout(column(self.body))
        self.body.hide()

    def depends_on(self, scene: Scene) -> object:
        return scene.embedding, scene.selected

    def redraw(self, scene: Scene) -> None:
        terms = scene.selected[-_STRIP_WORDS:]
        self.body.setVisible(bool(terms))
        if not terms:
            return
        values = np.nan_to_num(np.array([term.vector for term in terms]))
        # A few huge components would leave all the others white.
        shades = values / (np.percentile(np.abs(values), 98) or np.abs(values).max() or 1)
        names, numbers = [t.name for t in terms], [str(n + 1) for n in range(values.shape[1])]
        matrix = Matrix("Component", values, names, numbers, names_columns=False, shades=shades)
        self.strip.show_matrices([matrix])
