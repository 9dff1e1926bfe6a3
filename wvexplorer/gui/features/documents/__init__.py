"""The Documents tab: whole texts as counts, as arrows and on the map."""

from functools import partial

from PySide6.QtWidgets import QBoxLayout, QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import add_on_demand
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.widgets.basic import boxed, column, stretched
from wvexplorer.workspace.scene.asking import show_documents


def install(context: Context, views: Pages, under_word: QBoxLayout) -> None:
    def create() -> QWidget:
        from wvexplorer.gui.features.documents import map_page, matrix_page, plot_page

        source = matrix_page.DocumentSource(context)
        tabs = Pages(context, "geometry.documents_page")
        tip = "How often each word occurs in each document"
        matrix = partial(matrix_page.DocumentMatrixPage, context, source)
        tabs.add("matrix", "Term-document matrix", tip, matrix)
        tip = "Documents as arrows on the counts of two words"
        tabs.add("plot", "On two words", tip, partial(plot_page.DocumentPlotPage, context, source))
        tip = "Documents and sentences on the map of words, and the nearest documents"
        tabs.add("map", "Among words", tip, partial(map_page.DocumentMapPage, context))
        return boxed(stretched(column(source, tabs), 0, 1))

    def map_documents() -> None:
        if scene := context.store.scene:
            context.store.edit("map the documents", lambda _: show_documents(scene))

    def create_search() -> QWidget:
        from wvexplorer.gui.features.documents.search import SearchPanel

        return SearchPanel(context)

    add_on_demand(context, under_word, lambda state: state.mapped_unit, create_search)
    views.add("documents", "Documents", "Whole texts as vectors", create)
    menu = context.menus.section("Analyse", 50)
    tip = "Give the documents a map of their own, to colour and filter by their metadata"
    menu.add("map-documents", "Map the documents", tip, map_documents)
