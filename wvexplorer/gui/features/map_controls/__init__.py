"""Steering the map: layout, tools, zoom, axes, colours, and which words it shows."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QInputDialog

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.map_controls import axes, colouring
from wvexplorer.gui.features.map_controls.map_bar import MapBar, words_that_fit
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.opener import Opener
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import LayoutName
from wvexplorer.workspace.store import Store

_TOOLS = {
    "select": "Click words to measure them; drag to pan",
    "arrow": "Drag or click from one word to another to draw an arrow",
    "lasso": "Draw round words to select them all",
}
_LAYOUTS: dict[LayoutName, tuple[str, str]] = {
    "pca": ("PCA", "A flat shadow of the full space, on which arrows mean something"),
    "tsne": ("t-SNE", "Keep each word near its nearest words: best for reading themes"),
    "3d": ("3D", "Three principal components; drag to turn them"),
}


def install(main_map: MapView, opener: Opener, left: QBoxLayout, centre: QBoxLayout) -> None:
    context = main_map.context
    opener.words_that_fit = lambda: words_that_fit(main_map)
    _add_layouts(context, opener)
    centre.insertWidget(0, MapBar(context))
    left.addWidget(colouring.ColourChoice(context))
    menu, look = context.menus.section("View"), context.store.look
    tip = "Show everything that the axes were fitted to"
    menu.add("fit", "&Fit to view", tip, lambda: look(camera=None), "Ctrl+0")
    menu.add("zoom-in", "Zoom &in", "Come closer", lambda: main_map.zoom(1.4), "ZoomIn")
    menu.add("zoom-out", "Zoom &out", "Step back", lambda: main_map.zoom(1 / 1.4), "ZoomOut")
    _add_tools(context)
    axes.add_actions(context)
    colouring.add_actions(context)
    _add_isolating(context)


def _add_layouts(context: Context, opener: Opener) -> None:
    store, menu = context.store, context.menus.section("View/Layout", 10)

    def use(layout: LayoutName) -> None:
        view = "compare" if store.state.view == "compare" else "map"
        state = edits.set_layout(store.state, layout, opener.words_that_fit())
        store.edit("change layout", lambda _: replace(state, view=view))

    def shows(layout: LayoutName) -> bool:
        """A question's picture is none of the three."""
        state = store.state
        return state.layout == layout and bool(
            state.uses_word or state.mapped_unit or not state.trail
        )

    for layout, (title, tip) in _LAYOUTS.items():
        is_used = partial(shows, layout)
        menu.add(f"layout-{layout}", title, tip, partial(use, layout), checked=is_used)


def _add_tools(context: Context) -> None:
    store = context.store

    def is_tool(tool: str) -> bool:
        return store.state.tool == tool

    def delete() -> None:
        store.edit("delete arrows", lambda state: edits.remove_pairs(state, state.selected_pairs))

    menu = context.menus.section("Edit", 20, lambda: store.state.selected_pairs)
    tip = "Remove the arrows that are selected"
    menu.add("delete", "&Delete selected arrows", tip, delete, "Del")
    menu = context.menus.section("Edit/Tool", 40)
    for number, (tool, tip) in enumerate(_TOOLS.items(), 1):
        use, is_used = partial(store.look, tool=tool), partial(is_tool, tool)
        menu.add(tool, tool.capitalize(), tip, use, f"Ctrl+{number}", checked=is_used)


def _add_isolating(context: Context) -> None:
    store, menu = context.store, context.menus.section("View", 40, lambda: _selected(context.store))

    def selection() -> None:
        store.edit("isolate", lambda state: edits.isolate(edits.select(state, ()), state.selection))

    def neighbours() -> None:
        scene = store.scene
        assert scene and scene.focus
        most = max(1, len(scene.embedding) - 1)
        count, accepted = QInputDialog.getInt(
            context.parent, "Isolate", "How many neighbours?", min(100, most), 1, most
        )
        if accepted:
            words = [scene.focus.name, *scene.nearest_words(count)]
            store.edit("isolate", lambda state: edits.isolate(state, words))

    title, tip = "Isolate &selection", "Show only the selected words, with the axes fitted to them"
    menu.add("isolate", title, tip, selection, "Ctrl+I", lambda: _selected(store) > 1)
    tip = "Show only the selected word and its neighbours"
    menu.add("isolate-neighbours", "Isolate &neighbours…", tip, neighbours, "Ctrl+Shift+I")


def _selected(store: Store) -> int:
    return len(store.scene.selected) if store.scene else 0
