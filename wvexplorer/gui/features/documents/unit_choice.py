"""The choice of what a document is, and the counts that all three pages draw on."""

from functools import partial
from typing import get_args

from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.panels.explaining_page import ExplainingPage
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import Choice, button, label, row
from wvexplorer.model.analysis.documents import DocumentTable, document_table
from wvexplorer.model.text.units import DocumentUnit
from wvexplorer.workspace.background_results import or_reason
from wvexplorer.workspace.reports.documents import document_unit
from wvexplorer.workspace.scene.scene import Scene

COUNTING = "Counting the words of each document…"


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
        own_map = button(
            "Map them",
            "Give the documents a map of their own, to colour and filter by their metadata.",
            lambda: context.menus.trigger("map-documents"),
        )
        layout = row(label("Each is a", "hint", wrap=False), self.unit, own_map)
        layout.setContentsMargins(0, 2, MARGIN, 2)
        self.setLayout(layout)

    def depends_on(self, scene: Scene) -> object:
        return document_unit(scene)

    def redraw(self, scene: Scene) -> None:
        self.unit.show_value(document_unit(scene))
        self.setEnabled(document_unit(scene) is not None)

    def table(self, scene: Scene) -> DocumentTable | str | None:
        built, unit = scene.space.build, document_unit(scene)
        if not (built and unit):
            return "There is no text behind these vectors, so there are no documents."
        work = partial(document_table, built.tokens, built.counts.settings, unit)
        return self.results.get("documents", (built.counts, unit), or_reason(work))

    def table_for(self, page: ExplainingPage, scene: Scene) -> DocumentTable | None:
        """The table, with `page` showing its content; or None, with `page` saying why."""
        table = self.table(scene)
        if isinstance(table, DocumentTable):
            page.show_content()
            return table
        if scene.space.build is None:
            page.show_no_text()
        else:
            page.show_reason(table or COUNTING, "library" if table else "")
        return None
