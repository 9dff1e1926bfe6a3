"""Rows with their metadata: the table under the map, filters, and a selected item's text."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QGridLayout

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.items.table_bar import TableBar, title_of
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.theme import GAP
from wvexplorer.gui.widgets.basic import boxed, column, label, optional, say
from wvexplorer.workspace.scene.scene import Scene

_MOST_SELECTED = 2


def install(main_map: MapView, map_column: QBoxLayout, under_word: QBoxLayout) -> None:
    context, store = main_map.context, main_map.store
    bar = TableBar(main_map, map_column)
    map_column.insertWidget(map_column.indexOf(main_map) + 1, optional(bar))
    under_word.insertWidget(0, Details(context))

    def follow() -> None:
        space = store.scene.drawn.space if store.scene else None
        has_more = space and (space.columns or space.noun != "word")
        bar.setVisible(bool(space and (has_more or store.state.table_is_open)))

    context.changed.connect(follow)
    bar.hide()
    context.menus.section("View", 70).add(
        "table",
        "&Table under the map",
        "List the rows that are in view or selected",
        bar.switch,
        "Ctrl+Shift+T",
        checked=lambda: store.state.table_is_open,
    )


class Details(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.text, self._grid = label(), QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(GAP // 3)
        self._grid.setColumnStretch(1, 1)
        self._facts = boxed(self._grid)
        self.setLayout(column(self.text, self._facts))
        self.text.hide()
        self._facts.hide()

    def depends_on(self, scene: Scene) -> object:
        return scene.drawn.space, scene.drawn.selected

    def redraw(self, scene: Scene) -> None:
        space, selected = scene.drawn.space, scene.drawn.selected
        row = selected[-1].row if 0 < len(selected) <= _MOST_SELECTED else None
        row = None if scene.state.is_in_context else row  # its own panel has the sentences
        facts = [] if row is None else space.facts(row)
        is_word = space.texts is space.embedding.words and space.noun == "word"
        say(self.text, "" if row is None or is_word else space.texts[row])
        while item := self._grid.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        for line, (name, value) in enumerate(facts):
            title = label(title_of(space, name), "hint")
            title.setMaximumWidth(round(0.4 * self.width()))
            title.setAlignment(Qt.AlignmentFlag.AlignTop)
            self._grid.addWidget(title, line, 0)
            self._grid.addWidget(label(value), line, 1)
        self._facts.setVisible(bool(facts))
