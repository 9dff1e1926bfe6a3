"""The two views, each a row of pages."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from wvexplorer.gui.geometry import DIMENSION_PAGES, DOCUMENT_PAGES
from wvexplorer.gui.geometry.document_map import DocumentMapPage
from wvexplorer.gui.geometry.document_matrix import DocumentMatrixPage
from wvexplorer.gui.geometry.document_plot import DocumentPlotPage
from wvexplorer.gui.geometry.document_source import DocumentSource
from wvexplorer.gui.geometry.ends import EndsPage
from wvexplorer.gui.geometry.matrices import MatricesPage
from wvexplorer.gui.geometry.parts import look
from wvexplorer.gui.geometry.pca import PcaPage
from wvexplorer.gui.geometry.spectrum import SpectrumPage
from wvexplorer.gui.widgets.basic import plain_tip

if TYPE_CHECKING:
    from wvexplorer.gui.window import Window


class SubPages(QTabWidget):
    """Tabs whose current one is `field` of the state's `geometry`."""

    def __init__(
        self,
        window: "Window",
        field: str,
        headings: Sequence[tuple[str, str, str]],
        pages: Sequence[QWidget],
    ) -> None:
        super().__init__()
        self._store, self._field = window.store, field
        names = self._names = [name for name, _, _ in headings]
        for (_, title, tip), page in zip(headings, pages, strict=True):
            self.setTabToolTip(self.addTab(page, title), plain_tip(tip))
        self._follow_state()
        self.currentChanged.connect(lambda index: look(window.store, **{field: names[index]}))
        window.changed.connect(self._follow_state)

    def _follow_state(self) -> None:
        name = getattr(self._store.state.geometry, self._field)
        if name in self._names:
            self.setCurrentIndex(self._names.index(name))


def dimensions_view(window: "Window") -> QWidget:
    pages = SpectrumPage(window), EndsPage(window), MatricesPage(window), PcaPage(window)
    return SubPages(window, "page", DIMENSION_PAGES, pages)


def documents_view(window: "Window") -> QWidget:
    source = DocumentSource(window)
    kinds = DocumentMatrixPage, DocumentPlotPage, DocumentMapPage
    pages = [kind(window, source) for kind in kinds]
    view = SubPages(window, "documents_page", DOCUMENT_PAGES, pages)
    view.setCornerWidget(source, Qt.Corner.TopRightCorner)
    return view
