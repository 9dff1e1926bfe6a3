"""The two views, each a row of pages."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from wvexplorer.gui.feature import Page
from wvexplorer.gui.features.dimensions import DIMENSION_PAGES, DOCUMENT_PAGES
from wvexplorer.gui.features.dimensions.ends import EndsPage
from wvexplorer.gui.features.dimensions.matrices import MatricesPage
from wvexplorer.gui.features.dimensions.pca import PcaPage
from wvexplorer.gui.features.dimensions.spectrum import SpectrumPage
from wvexplorer.gui.features.documents.map_page import DocumentMapPage
from wvexplorer.gui.features.documents.matrix_page import DocumentMatrixPage
from wvexplorer.gui.features.documents.plot_page import DocumentPlotPage
from wvexplorer.gui.features.documents.unit_choice import DocumentSource
from wvexplorer.gui.widgets.pages import Pages

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


def dimensions_view(window: "Window") -> QWidget:
    kinds = SpectrumPage, EndsPage, MatricesPage, PcaPage
    pages = [Page(*heading, kind) for heading, kind in zip(DIMENSION_PAGES, kinds, strict=True)]
    return Pages(window, pages, "geometry.page")


def documents_view(window: "Window") -> QWidget:
    source = DocumentSource(window)
    kinds = DocumentMatrixPage, DocumentPlotPage, DocumentMapPage
    pages = [
        Page(*heading, partial(kind, source=source))
        for heading, kind in zip(DOCUMENT_PAGES, kinds, strict=True)
    ]
    view = Pages(window, pages, "geometry.documents_page")
    view.setCornerWidget(source, Qt.Corner.TopRightCorner)
    return view
