"""The selected words: how they lie to each other, and their neighbours."""

import numpy as np
from PySide6.QtWidgets import QBoxLayout

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.words.neighbours import (
    BASELINE_TIP,
    COSINE_TIP,
    EUCLIDEAN_TIP,
    Neighbours,
)
from wvexplorer.gui.features.words.start import Start
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.plotting.matrices import Matrices, Matrix
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import (
    ElidedLabel,
    Fold,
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
from wvexplorer.model.linalg.measures import cosine_matrix, euclidean_matrix, measure, unit_length
from wvexplorer.model.wording import how_often
from wvexplorer.spaces.encoding import in_pieces
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.scene.terms import Term
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Point

MATRIX_WORDS = 60
_UNIT_TIP = "The same, once both vectors are scaled to length 1. It grows with the angle."


class WordsPanel(Panel):
    def __init__(self, context: Context, sections: QBoxLayout) -> None:
        super().__init__(context)
        self.start, self.about = Start(context), label(kind="hint")
        self.title = ElidedLabel("title")
        self.clear = button(
            "Clear",
            "Select nothing (Esc).",
            lambda: self.store.edit("clear selection", edits.clear_selection),
        )
        self.measures = TableView("measures", fit_rows=7)
        self.measures.horizontalHeader().hide()
        self.matrix = Matrices("matrix")
        self.matrix_title, self.neighbours = label(kind="heading"), Neighbours(context)
        heading = stretched(row(self.title, self.clear), 1)
        self._top = boxed(
            column(heading, self.about, self.measures, self.matrix_title, self.matrix)
        )
        tip = "Its own neighbours, without the arrow."
        self._near = Fold("Neighbours", tip, self.neighbours, is_open=True)
        self.setLayout(column(self.start, self._top, sections, self._near, None, margin=MARGIN))
        self._top.hide()
        self._near.hide()

    def depends_on(self, scene: Scene) -> object:
        return (
            scene.embedding,
            scene.space,
            scene.selected,
            scene.drawn.selected,
            len(scene.state.selection),
            scene.state.metric,
            scene.state.tool,
            scene.question,
            scene.state.other_rows,
            scene.drawn.space,
        )

    def redraw(self, scene: Scene) -> None:
        selected = scene.selected
        is_asked = selected or scene.drawn.selected or scene.state.uses_word or scene.solution
        self.start.setVisible(not (is_asked or scene.state.is_in_context))
        self._top.setVisible(bool(selected))
        # An analogy has its table of answers, which a sum's neighbours would only repeat.
        self._near.setVisible(bool(selected) and not (scene.solution and selected[-1].row is None))
        self._near.toggle.setVisible(bool(scene.solution))
        self._near.set_open(not scene.solution)
        if not selected:
            return
        count = len(selected if scene.selected_in_crowd is None else scene.state.selection)
        names = [term.name for term in selected[:3]]
        self.title.setText(" ↔ ".join(names) if len(names) < 3 else f"{count:,} selected")
        say(self.about, _about(scene))
        self.measures.setVisible(len(selected) == 2)
        if len(selected) == 2:
            self._show_measures(selected[0], selected[1], scene.embedding.mean_cosine)
        self.matrix.setVisible(len(selected) > 2)
        self.matrix_title.setVisible(len(selected) > 2)
        if len(selected) > 2:
            self._show_matrix(selected[-MATRIX_WORDS:], scene.state.metric)

    def _show_measures(self, a: Term, b: Term, baseline: float | None) -> None:
        distance = measure(a.vector, b.vector)
        on_sphere = None
        if distance.cosine is not None:
            on_sphere = measure(unit_length(a.vector), unit_length(b.vector)).euclidean
        rows = [
            TableRow(("Cosine similarity", distance.cosine), tip=COSINE_TIP),
            TableRow(("Of two random words", baseline), tip=BASELINE_TIP),
            TableRow(
                ("Cosine distance", distance.cosine_distance), tip="1 minus the cosine similarity."
            ),
            TableRow(
                ("Angle in degrees", distance.angle), tip="The angle between the two vectors."
            ),
            TableRow(("Euclidean, as stored", distance.euclidean), tip=EUCLIDEAN_TIP),
            TableRow(("Euclidean, at length 1", on_sphere), tip=_UNIT_TIP),
            TableRow(
                ("Dot product", distance.dot), tip="The sum of the products of their components."
            ),
        ]
        self.measures.show_rows((TableColumn("Measure"), TableColumn("Value", decimals=3)), rows)

    def _show_matrix(self, terms: list[Term], metric: str) -> None:
        vectors = np.array([term.vector for term in terms])
        by_cosine = metric == "cosine"
        values = cosine_matrix(vectors) if by_cosine else euclidean_matrix(vectors)
        closeness = values if by_cosine else 1 - values / (values.max() or 1)
        title = "Cosine similarity" if by_cosine else "Euclidean distance, as stored"
        self.matrix_title.setText(title)
        names = [term.name for term in terms]
        matrix = Matrix(title, values, names, names, shades=closeness, is_signed=False)
        self.matrix.show_matrices([matrix])


def _about(scene: Scene) -> str:
    selected, dim = scene.selected, scene.embedding.dim
    if zero := next((term for term in selected[-MATRIX_WORDS:] if not term.vector.any()), None):
        return (
            f"{zero.name} has a zero vector: it is not on the map, and its cosines are undefined."
        )
    if len(selected) > MATRIX_WORDS:
        return f"The matrix shows the last {MATRIX_WORDS} of them."
    term, counts = selected[-1], scene.space.frequencies
    occurs = ""
    if term.row is not None and counts is not None:
        occurs = how_often(counts[term.row])
    if len(selected) > 1:
        often = occurs and f" {term.name} occurs {occurs}."
        return f"In all {dim:,} dimensions, not on the map.{often}"
    facts = [f"Length {number(float(np.linalg.norm(term.vector)), 2)}."]
    if occurs:
        facts.insert(0, f"Occurs {occurs}.")
    elif Point(term.name, "pieces", term.name) in scene.state.points:
        pieces = in_pieces(scene.space, term.name).pieces[0]
        facts.insert(0, f"The mean of its pieces: {' + '.join(pieces)}.")
    elif term.row is None and term.parts and scene.state.unit:
        facts.insert(0, "Worked out on unit vectors, then scaled to its words' mean length.")
    if scene.state.tool == "arrow" and term.row is not None:
        facts.append("Click the word that the arrow should point to.")
    elif not scene.question:
        facts.append(f"Click another {scene.space.noun} to measure.")
    return " ".join(facts)
