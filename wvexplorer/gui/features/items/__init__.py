"""Rows with their metadata: the table under the map, filters, and a selected item's text."""

from PySide6.QtWidgets import QBoxLayout

from wvexplorer.gui.features.items.details import Details
from wvexplorer.gui.features.items.table_bar import TableBar
from wvexplorer.gui.map.view import MapView


def install(main_map: MapView, map_column: QBoxLayout, under_word: QBoxLayout) -> None:
    context, store = main_map.context, main_map.store
    bar = TableBar(main_map, map_column)
    map_column.insertWidget(map_column.indexOf(main_map) + 1, bar)
    under_word.insertWidget(0, Details(context))

    def follow() -> None:
        space = store.scene.drawn.space if store.scene else None
        has_more = space and (space.metadata or space.noun != "word")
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
