"""Tabs whose pages are made when first shown, and whose current one is part of the state."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabWidget, QWidget

from wvexplorer.gui.feature import Page
from wvexplorer.gui.widgets.basic import boxed, column, plain_tip

if TYPE_CHECKING:
    from wvexplorer.gui.window import Window


class Pages(QTabWidget):
    def __init__(self, window: "Window", pages: Sequence[Page], field: str) -> None:
        super().__init__()
        self._window, self._field = window, field
        self._pages = {page.name: page for page in pages}
        self._made: dict[str, QWidget] = {}
        for page in pages:
            self.setTabToolTip(self.addTab(boxed(column()), page.title), plain_tip(page.tip))
        self.currentChanged.connect(lambda index: window.store.look(**{field: pages[index].name}))
        window.changed.connect(self._follow_state)
        self.page(pages[0].name)

    def page(self, name: str) -> QWidget:
        if name not in self._made:
            made = self._made[name] = self._pages[name].create(self._window)
            holder = self.widget(list(self._pages).index(name))
            layout = holder.layout() if holder else None
            assert layout is not None
            layout.addWidget(made)
            made.show()
        return self._made[name]

    def current_page(self) -> QWidget:
        return self.page(list(self._pages)[self.currentIndex()])

    def _follow_state(self) -> None:
        name = getattr(self._window.store.state, self._field)
        if name in self._pages and self._window.store.scene:
            self.page(name)
            self.setCurrentIndex(list(self._pages).index(name))
