"""Documents and sentences among the words, and the documents nearest to what is selected."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.documents.matrix_page import COUNTING, DocumentSource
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
    row,
    stretched,
)
from wvexplorer.gui.widgets.table import TableColumn, TableRow, TableView
from wvexplorer.model.analysis.documents import (
    DocumentSpace,
    DocumentTable,
    NearDocument,
    document_space,
)
from wvexplorer.model.limits import MAX_EXPRESSION_LENGTH
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.reports import documents
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.scene.terms import point_term
from wvexplorer.workspace.state import edits, trail
from wvexplorer.workspace.state.state import State

_LISTED = 30
_COLUMNS = (
    TableColumn("Document"),
    TableColumn("Cosine", decimals=3),
    TableColumn("Euclid.", "Euclidean distance", 2),
)


class DocumentMapPage(Panel):
    def __init__(self, context: Context, source: DocumentSource) -> None:
        super().__init__(context)
        self._source = source
        tip = "It is drawn and measured like a word."
        self.sentence = line_edit("Sentence", tip, "Type a sentence and press Enter")
        self.sentence.setMaxLength(MAX_EXPRESSION_LENGTH)
        self.sentence.returnPressed.connect(self._place_sentence)
        self.pooling = Choice(
            "A text's vector is the mean or the sum of its words' vectors. Both point the same "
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
        found = self._source.table(scene), self._find(scene)
        return found, scene.selected, state.points, state.geometry.pooling

    def redraw(self, scene: Scene) -> None:
        table, found, focus = self._source.table(scene), self._find(scene), scene.focus
        self.pooling.show_value(scene.state.geometry.pooling)
        self.remove.setVisible(any(point.kind != "expression" for point in scene.state.points))
        self.title.setText(f"Documents nearest to {focus.name}" if focus else "Nearest documents")
        near = found if isinstance(found, list) else []
        short = documents.short_names(each.name for each in near)
        lines = [TableRow((short[n.name], n.cosine, n.euclidean), n.name, tip=n.name) for n in near]
        self.nearest.show_rows(_COLUMNS, lines)
        if not isinstance(table, DocumentTable):
            self.note.setText(table or COUNTING)
        elif focus is None:
            self.note.setText("Select a word or a document, or type a sentence.")
        elif found is None:
            self.note.setText("Measuring the documents…")
        else:
            self.note.setText(
                f"Each of the {len(table.names):,} documents is the {scene.state.geometry.pooling} "
                "of its words' vectors."
            )

    def _find(self, scene: Scene) -> list[NearDocument] | str | None:
        table, focus, state = self._source.table(scene), scene.focus, scene.state
        if not (isinstance(table, DocumentTable) and focus):
            return None
        embedding, metric, pooling = scene.embedding, state.metric, state.geometry.pooling
        work = or_reason(partial(document_space, table, embedding))
        vectors = self.results.get("document vectors", (table, embedding), work)
        if not isinstance(vectors, DocumentSpace):
            return vectors
        placed = (p for p in state.points if p.kind == "document" and p.unit == table.unit)
        itself = next((point.text for point in placed if point.name == focus.name), None)

        def others(_: object) -> list[NearDocument]:
            found = vectors.nearest(focus.vector, _LISTED + 1, metric, pooling)
            return [near for near in found if near.name != itself][:_LISTED]

        inputs = vectors, focus.vector.tobytes(), itself, metric, pooling
        return self.results.get("nearest documents", inputs, or_reason(others))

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

    def _add_one(self, name: str) -> None:
        if table := self._table():
            (point,) = documents.document_points(self.store.state, table, [name])
            self._place("add a document", lambda state: edits.add_point(state, point))

    def _pool(self, pooling: Literal["mean", "sum"]) -> None:
        self._place("change pooling", lambda state: documents.set_pooling(state, pooling))

    def _table(self) -> DocumentTable | None:
        table = self._source.table(self.store.scene) if self.store.scene else None
        return table if isinstance(table, DocumentTable) else None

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
