"""Tabs whose pages are made when first shown, and whose current one is part of the state."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets.basic import column, plain_tip, squeezed
from wvexplorer.gui.widgets.menus import Condition


class Pages(QTabWidget):
    def __init__(self, context: Context, field: str) -> None:
        """`field` is the state's, such as "view", or that of a part, such as "geometry.page"."""
        super().__init__()
        self._store, self.field = context.store, field
        self.headings: list[tuple[str, str, str]] = []
        self._unmade: dict[str, tuple[Callable[[], QWidget], QVBoxLayout]] = {}
        self._made: dict[str, QWidget] = {}
        self._conditions: dict[int, Condition] = {}
        self.currentChanged.connect(self._look_at)
        context.changed.connect(self._follow_state)

    def add(
        self,
        name: str,
        title: str,
        tip: str,
        create: Callable[[], QWidget],
        when: Condition | None = None,
    ) -> None:
        """`create` is the place for slow imports. The tab is offered only `when` this holds."""
        if when:
            self._conditions[self.count()] = when
        holder = column()
        self._unmade[name] = create, holder
        self.setTabToolTip(self.addTab(squeezed(holder), title), plain_tip(tip))
        self.headings.append((name, title, tip))
        self._follow_state()

    def page(self, name: str) -> QWidget:
        if name in self._unmade:
            create, holder = self._unmade[name]
            made = self._made[name] = create()
            del self._unmade[name]
            holder.addWidget(made)
            made.show()
        return self._made[name]

    def current_page(self) -> QWidget:
        return self.page(self.headings[self.currentIndex()][0])

    def _look_at(self, index: int) -> None:
        if self.headings:  # Qt also chooses the first tab as it is added
            (part, _, field), name = self.field.rpartition("."), self.headings[index][0]
            look = partial(self._store.look_in, part) if part else self._store.look
            look(**{field: name})

    def _follow_state(self) -> None:
        wanted = attrgetter(self.field)(self._store.state)
        for index, (name, _, _) in enumerate(self.headings):
            if name == wanted and self._store.scene:
                self.page(name)
                self.setCurrentIndex(index)
        for index, when in self._conditions.items():
            self.setTabVisible(index, index == self.currentIndex() or bool(when()))
