"""Tabs whose pages are made when first shown, and whose current one is part of the state."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QTabWidget, QWidget

from wvexplorer.gui.feature import Page
from wvexplorer.gui.widgets.basic import boxed, column, plain_tip

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


class Pages(QTabWidget):
    def __init__(self, window: "Window", pages: Sequence[Page], field: str) -> None:
        """`field` is the state's, such as "view", or that of a part, such as "geometry.page"."""
        super().__init__()
        self._window, self._field = window, field
        self._pages = {page.name: page for page in pages}
        self._holders = {page.name: column() for page in pages}
        self._made: dict[str, QWidget] = {}
        for page in pages:
            tab = self.addTab(boxed(self._holders[page.name]), page.title)
            self.setTabToolTip(tab, plain_tip(page.tip))
        self._follow_state()
        self.current_page()
        self.currentChanged.connect(lambda index: self._look_at(pages[index].name))
        window.changed.connect(self._follow_state)

    def page(self, name: str) -> QWidget:
        if name not in self._made:
            made = self._made[name] = self._pages[name].create(self._window)
            self._holders[name].addWidget(made)
            made.show()
        return self._made[name]

    def current_page(self) -> QWidget:
        return self.page(list(self._pages)[self.currentIndex()])

    def _look_at(self, name: str) -> None:
        store, (field, _, inner) = self._window.store, self._field.partition(".")
        value: Any = replace(getattr(store.state, field), **{inner: name}) if inner else name
        store.look(**{field: value})

    def _follow_state(self) -> None:
        name = attrgetter(self._field)(self._window.store.state)
        if name in self._pages and self._window.store.scene:
            self.page(name)
            self.setCurrentIndex(list(self._pages).index(name))
