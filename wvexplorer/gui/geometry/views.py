"""The two views, each a row of pages."""

from collections.abc import Callable, Sequence
from functools import partial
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
from wvexplorer.gui.widgets.basic import boxed, column, plain_tip

if TYPE_CHECKING:
    from wvexplorer.gui.window import Window


class SubPages(QTabWidget):
    """Tabs whose current one is `field` of the state's `geometry`, each made when first shown."""

    def __init__(
        self,
        window: "Window",
        field: str,
        headings: Sequence[tuple[str, str, str]],
        makers: Sequence[Callable[[], QWidget]],
    ) -> None:
        super().__init__()
        self._store, self._field = window.store, field
        names = self._names = [name for name, _, _ in headings]
        self._makers, self._holders = makers, [column() for _ in headings]
        self._made: dict[int, QWidget] = {}
        for (_, title, tip), holder in zip(headings, self._holders, strict=True):
            self.setTabToolTip(self.addTab(boxed(holder), title), plain_tip(tip))
        self._follow_state()
        self.currentChanged.connect(lambda index: look(window.store, **{field: names[index]}))
        window.changed.connect(self._follow_state)

    def current_page(self) -> QWidget:
        index = self.currentIndex()
        if index not in self._made:
            page = self._made[index] = self._makers[index]()
            self._holders[index].addWidget(page)
            page.show()
        return self._made[index]

    def _follow_state(self) -> None:
        name = getattr(self._store.state.geometry, self._field)
        if name in self._names:
            self.setCurrentIndex(self._names.index(name))
        self.current_page()


def dimensions_view(window: "Window") -> QWidget:
    pages = [partial(kind, window) for kind in (SpectrumPage, EndsPage, MatricesPage, PcaPage)]
    return SubPages(window, "page", DIMENSION_PAGES, pages)


def documents_view(window: "Window") -> QWidget:
    source = DocumentSource(window)
    kinds = DocumentMatrixPage, DocumentPlotPage, DocumentMapPage
    pages = [partial(kind, window, source) for kind in kinds]
    view = SubPages(window, "documents_page", DOCUMENT_PAGES, pages)
    view.setCornerWidget(source, Qt.Corner.TopRightCorner)
    return view
