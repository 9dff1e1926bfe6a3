"""The word-by-document matrix."""

from functools import partial

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.documents.unit_choice import DocumentSource
from wvexplorer.gui.panels.explaining_page import ExplainingPage
from wvexplorer.gui.plotting.heat.export import export_grid
from wvexplorer.gui.plotting.heat.widget import HeatMap
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import ElidedLabel, button, column, label, row, stretched
from wvexplorer.model.analysis.documents import DocumentTable
from wvexplorer.model.explain.formulas import isolated
from wvexplorer.workspace.scene.scene import Scene

_LIGHT_CELLS = 50_000


class DocumentMatrixPage(ExplainingPage):
    def __init__(self, context: Context, source: DocumentSource) -> None:
        super().__init__(context, "documents to count")
        self._source = source
        self._table: DocumentTable | None = None
        self._first: list[int] = []
        self.summary, self.caption = label(), ElidedLabel("hint")
        self.heat = HeatMap(context, "words by documents", "Each cell counts a word in a document.")
        self.heat.cell_chosen.connect(self._choose)
        self.heat.grid_shown.connect(self._show_first)
        self.build = button(
            "Make vectors from it",
            "Change the recipe so that a word is described by the documents it occurs in.",
            self._build,
        )
        export = button("Export…", "Save the whole matrix as CSV.", self._export)
        top = stretched(row(self.summary, self.build, *self.heat.zoom_buttons(), export), 1)
        self.set_content(stretched(column(top, self.heat, self.caption, margin=MARGIN), 0, 1))

    def depends_on(self, scene: Scene) -> object:
        return self._source.table(scene), scene.selected, scene.space, scene.state.counts.cell

    def redraw(self, scene: Scene) -> None:
        table, built = self._source.table_for(self, scene), scene.space.build
        if not (table and built):
            return
        words, documents = table.by_word.shape
        self.summary.setText(
            f"{words:,} words by {documents:,} document{'s' * (documents != 1)}. "
            "Selected words come first."
        )
        counting = built.plan.counting
        self.build.setEnabled((counting.context, counting.document) != ("document", table.unit))
        first = [term.row for term in scene.selected if term.row is not None]
        if (table, first) != (self._table, self._first):
            self._table, self._first = table, first
            is_light = table.by_word.nnz < _LIGHT_CELLS
            self.heat.show_grid(partial(table.grid, first), is_light, logarithmic=True)
        self.heat.resize_cells()
        self._mark()

    def _show_first(self) -> None:
        self._mark()
        self.heat.reveal(0)

    def _mark(self) -> None:
        scene, table = self.store.scene, self._table
        if not (scene and table):
            return
        cell, text = scene.state.counts.cell, "A column is a document's vector, and a row a word's."
        self.heat.mark({term.name for term in scene.selected}, cell)
        if cell and (place := table.grid().place(*cell)):
            count, length = table.by_word[place], table.lengths[place[1]]
            word, name = map(isolated, cell)
            text = f"“{word}” is {count:,.0f} of the {length:,} counted words in {name}."
        self.caption.setText(text)

    def _choose(self, word: str, document: str) -> None:
        self.store.look_in("counts", cell=(word, document))

    def _build(self) -> None:
        if table := self._table:
            settings = {"method": "svd", "context": "document", "document": table.unit}
            self.store.change_recipe("use documents as contexts", False, **settings)

    def _export(self) -> None:
        if self._table:
            export_grid(self.context, "documents", self._table.grid)
