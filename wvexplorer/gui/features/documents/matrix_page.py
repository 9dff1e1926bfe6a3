"""What counts as a document, which all three pages share, and the term-document matrix."""

from functools import partial
from typing import get_args

from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.notices import ExplainingPage
from wvexplorer.gui.plotting.heat_map import HeatMap, export_grid
from wvexplorer.gui.theme import GAP, MARGIN
from wvexplorer.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    button,
    column,
    label,
    optional,
    row,
    stretched,
)
from wvexplorer.model.analysis.documents import DocumentTable, document_table
from wvexplorer.model.text.units import DocumentUnit
from wvexplorer.model.wording import isolated
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.scene.asking import document_unit
from wvexplorer.workspace.scene.scene import Scene

COUNTING = "Counting the words of each document…"
_LIGHT_CELLS = 50_000


class DocumentSource(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        change = partial(self.store.set_in, "geometry", "change documents")
        self.unit = Choice(
            "What counts as one document. A category is a subfolder, or a value of a table's "
            "label column.",
            lambda unit: change(document_unit=unit, compared=()),
            [("table row" if unit == "row" else unit, unit) for unit in get_args(DocumentUnit)],
        )
        self.unit.setMinimumContentsLength(9)
        own_map = button(
            "Map the documents",
            "Give the documents a map of their own, to colour and filter by their metadata.",
            lambda: context.menus.trigger("map-documents"),
        )
        layout = row(optional(label("A document is one", wrap=False), self.unit, None, own_map))
        layout.setContentsMargins(MARGIN, GAP, MARGIN, 0)
        self.setLayout(layout)

    def depends_on(self, scene: Scene) -> object:
        return document_unit(scene)

    def redraw(self, scene: Scene) -> None:
        self.unit.show_value(document_unit(scene))
        self.setEnabled(document_unit(scene) is not None)

    def table(self, scene: Scene) -> DocumentTable | str | None:
        built, unit = scene.space.build, document_unit(scene)
        assert built and unit
        work = partial(document_table, built.tokens, built.counts.settings, unit)
        return self.results.get("documents", (built.counts, unit), or_reason(work))

    def table_for(self, page: ExplainingPage, scene: Scene) -> DocumentTable | None:
        """The table, with `page` showing its content; or None, with `page` saying why."""
        table = self.table(scene)
        if isinstance(table, DocumentTable):
            page.show_content()
            return table
        page.show_reason(table or COUNTING, "library" if table else "")
        return None


class DocumentMatrixPage(ExplainingPage):
    needs = "build"

    def __init__(self, context: Context, source: DocumentSource) -> None:
        super().__init__(context, "documents to count")
        self._source = source
        self._table: DocumentTable | None = None
        self._first: list[int] = []
        self.caption = ElidedLabel("hint")
        self.heat = HeatMap(
            context,
            "words by documents",
            "Each cell counts a word in a document. Selected words come first.",
        )
        self.heat.cell_chosen.connect(self._choose)
        self.heat.grid_shown.connect(self._show_first)
        self.build = button(
            "Make vectors from it",
            "Change the settings so that a word is described by the documents it occurs in.",
            self._build,
        )
        export = button("Export…", "Save the whole matrix as CSV.", self._export)
        top = optional(self.build, None, *self.heat.zoom_buttons(), export)
        self.set_content(stretched(column(top, self.heat, self.caption, margin=MARGIN), 0, 1))

    def depends_on(self, scene: Scene) -> object:
        return self._source.table(scene), scene.selected, scene.space, scene.state.counts.cell

    def redraw(self, scene: Scene) -> None:
        table, built = self._source.table_for(self, scene), scene.space.build
        if not (table and built):
            return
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
        cell, (words, documents) = scene.state.counts.cell, table.by_word.shape
        text = f"Words: {words:,}. Documents: {documents:,}. Each column is a document's vector."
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
