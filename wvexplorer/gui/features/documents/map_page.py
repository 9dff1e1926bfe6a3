"""Documents and sentences among the words, and the documents nearest to what is selected."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from wvexplorer.gui.context import Context
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    button,
    column,
    label,
    line_edit,
    number,
    row,
    stretched,
)
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.limits import MAX_EXPRESSION_LENGTH
from wvexplorer.model.progress import Progress
from wvexplorer.spaces.space import Making
from wvexplorer.spaces.steps.documents import Documents
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.reports import documents
from wvexplorer.workspace.scene.asking import document_unit
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.scene.terms import point_term, units_of
from wvexplorer.workspace.state import edits, trail
from wvexplorer.workspace.state.state import Point, State

_LISTED = 30
_COLUMNS = TableColumn("Document"), TableColumn("Cosine", decimals=3)
_ABOUT = "Each document is the sum of its words' vectors, weighted by tf-idf and centred."


class _Nearest(NamedTuple):
    rows: list[TableRow]
    mean_cosine: float | None


class DocumentMapPage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        tip = "It is drawn and measured like a word."
        self.sentence = line_edit("Sentence", tip, "Type a sentence and press Enter")
        self.sentence.setMaxLength(MAX_EXPRESSION_LENGTH)
        self.sentence.returnPressed.connect(self._place_sentence)
        self.pooling = Choice(
            "A sentence's vector is the mean or the sum of its words' vectors. Both point the same "
            "way, so cosines and a map of unit vectors stay as they are.",
            self._pool,
            [("Mean", "mean"), ("Sum", "sum")],
        )
        self.remove = button(
            "Remove all",
            "Take every document and sentence off the map.",
            lambda: self.store.edit(
                "remove documents",
                lambda state: documents.remove_points(state, "document", "sentence"),
            ),
        )
        self.map = MapView(context)
        self.title, self.note = ElidedLabel("heading"), label(kind="hint")
        self.nearest = TableView(
            "nearest documents", "Double-click a document to select it on the map."
        )
        self.nearest.chosen_row.connect(self._add_one)
        self.nearest.setMinimumWidth(230)
        top = stretched(row(self.sentence, self.pooling, self.remove), 1)
        side = stretched(column(self.title, self.nearest, self.note), 0, 1)
        layout = column(top, stretched(row(self.map, side), 2, 1), margin=MARGIN)
        self.setLayout(stretched(layout, 0, 1))

    def depends_on(self, scene: Scene) -> object:
        state = scene.state
        return self._find(scene), scene.selected, state.points, state.geometry.pooling

    def redraw(self, scene: Scene) -> None:
        found, focus = self._find(scene), scene.focus
        self.pooling.show_value(scene.state.geometry.pooling)
        self.remove.setVisible(any(point.kind != "expression" for point in scene.state.points))
        self.title.setText(f"Documents nearest to {focus.name}" if focus else "Nearest documents")
        self.nearest.show_rows(_COLUMNS, [] if isinstance(found, str) else found.rows)
        if isinstance(found, str):
            self.note.setText(found)
        else:
            mean = number(found.mean_cosine, 2)
            self.note.setText(f"Two random documents have a cosine of {mean}. {_ABOUT}")

    def _find(self, scene: Scene) -> _Nearest | str:
        """The nearest documents, each with the point that would place it; or why there are none."""
        space, focus, unit = scene.space, scene.focus, document_unit(scene)
        if unit is None:
            return "There is no text behind these vectors, so there are no documents."
        if focus is None or not focus.vector.any():
            return "Select a word or a document, or type a sentence."
        placed = (p for p in scene.state.points if p.kind == "document" and p.unit == unit)
        itself = next((point.text for point in placed if point.name == focus.name), None)

        def work(progress: Progress) -> _Nearest:
            table, rows = space.after(Documents(unit), Making(progress)).embedding, []
            for near in table.nearest(focus.vector, _LISTED + 1):
                name = units_of(space, unit).names[table.index(near.word)]
                point = documents.document_point(near.word, name, unit)
                if name != itself:
                    rows.append(TableRow((near.word, near.cosine), point, tip=name))
            return _Nearest(rows[:_LISTED], table.mean_cosine)

        inputs = space, unit, focus.vector.tobytes(), itself
        found = self.results.get("nearest documents", inputs, or_reason(work))
        return "Measuring the documents…" if found is None else found

    def _place_sentence(self) -> None:
        scene, text = self.store.scene, self.sentence.text()
        if scene and text.strip():
            point = documents.sentence_point(scene.state, text)
            with self.context.banner.reporting():
                point_term(point, scene.space, scene.embedding, scene.state.unit)
                self.context.banner.dismiss("sentence")
                if skipped := documents.skipped_words(scene, text):
                    message = f"These words have no vector and were left out: {', '.join(skipped)}."
                    self.context.banner.note(message, topic="sentence")
                self._place("place a sentence", lambda state: edits.add_point(state, point))
                self.sentence.clear()

    def _add_one(self, point: Point) -> None:
        self._place("add a document", lambda state: edits.add_point(state, point))

    def _pool(self, pooling: Literal["mean", "sum"]) -> None:
        self._place("change pooling", lambda state: documents.set_pooling(state, pooling))

    def _place(self, what: str, edit: Callable[[State], State]) -> None:
        """Long documents take a while to add up, so that is done before the state changes."""
        store = self.store
        assert store.scene

        def among_words(state: State) -> State:
            return edit(trail.back(state, 0) if state.other_rows else state)

        coming = Scene(among_words(store.state), store.scene.space)

        def finish(_: object) -> None:
            if store.state.source == coming.state.source:
                store.edit(what, among_words)

        store.run(what, lambda _: coming.points, finish, quiet=True)
