"""The Documents tab: whole texts as counts, as arrows and on the map."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.panels.pages import Pages

# Each page's name in the state, its title and its tooltip.
DOCUMENT_PAGES = (
    ("matrix", "Words by documents", "How often each word occurs in each document"),
    ("plot", "On two words", "Documents as arrows on the counts of two words"),
    (
        "map",
        "Among words",
        "Documents and sentences among the words, and the nearest documents",
    ),
)


def install(context: Context, views: Pages) -> None:
    def create() -> QWidget:
        from wvexplorer.gui.features.documents import map_page, matrix_page, plot_page, unit_choice

        source = unit_choice.DocumentSource(context)
        tabs = Pages(context, "geometry.documents_page")
        kinds = matrix_page.DocumentMatrixPage, plot_page.DocumentPlotPage, map_page.DocumentMapPage
        for heading, kind in zip(DOCUMENT_PAGES, kinds, strict=True):
            tabs.add(*heading, partial(kind, context, source))
        tabs.setCornerWidget(source, Qt.Corner.TopRightCorner)
        return tabs

    def go(page: Any) -> None:
        geometry = replace(context.store.state.geometry, documents_page=page)
        context.store.look(view="documents", geometry=geometry)

    def map_documents() -> None:
        from wvexplorer.workspace.reports.documents import show_documents

        if scene := context.store.scene:
            context.store.edit("map the documents", lambda _: show_documents(scene))

    views.add("documents", "Documents", "Whole texts as vectors", create)
    menu = context.menus.section("Analyse/Documents", 50)
    for name, title, tip in DOCUMENT_PAGES:
        menu.add(f"documents-{name}", title, tip, partial(go, name))
    tip = "Give the documents a map of their own, to colour and filter by their metadata"
    menu.add("map-documents", "Map the documents", tip, map_documents)
