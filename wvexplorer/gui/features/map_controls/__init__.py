"""Steering the map: layout, tools, zoom, axes, colours, and which words it shows."""

from dataclasses import replace
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QBoxLayout, QInputDialog

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.map_controls import appearance
from wvexplorer.gui.features.map_controls.map_bar import MapBar, words_that_fit
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.widgets.menus import Condition
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Axes, LayoutName, State
from wvexplorer.workspace.store import Store

_TOOLS = {
    "select": "Click words to measure them; drag to pan",
    "arrow": "Drag or click from one word to another to draw an arrow",
    "lasso": "Draw round words to select them all",
}
_UNIT_TIP = (
    "Scale every vector to length 1 before drawing, so that the map shows directions and not "
    "frequency"
)
_LAYOUTS: dict[LayoutName, tuple[str, str]] = {
    "pca": ("PCA", "A flat shadow of the full space, on which arrows mean something"),
    "tsne": ("t-SNE", "Keep each word near its nearest words: best for reading themes"),
    "3d": ("3D", "Three principal components; drag to turn them"),
}


def install(main_map: MapView, opener: Opener, left: QBoxLayout, centre: QBoxLayout) -> None:
    context = main_map.context
    opener.words_that_fit = lambda: words_that_fit(main_map)
    _add_layouts(context)
    centre.insertWidget(0, MapBar(context))
    left.addWidget(appearance.ColourChoice(context))
    menu, look = context.menus.section("View"), context.store.look
    tip = "Show everything that the axes were fitted to"
    menu.add("fit", "&Fit to view", tip, lambda: look(camera=None), "Ctrl+0")
    menu.add("zoom-in", "Zoom &in", "Come closer", lambda: main_map.zoom(1.4), "ZoomIn")
    menu.add("zoom-out", "Zoom &out", "Step back", lambda: main_map.zoom(1 / 1.4), "ZoomOut")
    _add_tools(context)
    _add_axes(context)
    _add_colours(context)
    _add_isolating(context)


def _add_layouts(context: Context) -> None:
    store, menu = context.store, context.menus.section("View/Layout", 10)

    def use(layout: LayoutName) -> None:
        store.edit("change layout", lambda s: replace(edits.set_layout(s, layout), view=view(s)))

    def view(state: State) -> str:
        return "compare" if state.view == "compare" else "map"

    def shows(layout: LayoutName) -> bool:
        """A question's picture is none of the three."""
        state = store.state
        return state.layout == layout and bool(state.other_rows or not state.trail)

    for layout, (title, tip) in _LAYOUTS.items():
        is_used = partial(shows, layout)
        menu.add(f"layout-{layout}", title, tip, partial(use, layout), checked=is_used)


def _add_tools(context: Context) -> None:
    store = context.store

    def delete() -> None:
        store.edit("delete arrows", lambda state: edits.remove_pairs(state, state.selected_pairs))

    menu = context.menus.section("Edit", 20, lambda: store.state.selected_pairs)
    tip = "Remove the arrows that are selected"
    menu.add("delete", "&Delete selected arrows", tip, delete, "Del")
    menu = context.menus.section("Edit/Tool", 40)
    for number, (tool, tip) in enumerate(_TOOLS.items(), 1):
        use, is_used = partial(store.look, tool=tool), partial(_has, store, "tool", tool)
        menu.add(tool, tool.capitalize(), tip, use, f"Ctrl+{number}", checked=is_used)


def _add_axes(context: Context) -> None:
    store, menu = context.store, context.menus.section("View/Axes", 10)

    def add(
        kind: Literal["all", "words", "arrows"], what: str, tip: str, key: str, when: Condition
    ) -> None:
        def fit() -> None:
            terms = store.state.selection if kind == "words" else ()
            store.edit("fit axes", lambda state: edits.fit_axes(state, Axes(kind, terms)))

        title, tip = f"PCA of {what}", f"Fit the axes to {tip}"
        menu.add(
            f"axes-{kind}", title, tip, fit, key, when, lambda: store.state.axes_in_view == kind
        )

    add(
        "all",
        "the commonest words",
        "as many words as the slider above the map says",
        "Ctrl+4",
        lambda: store.scene,
    )
    tip = "the selected words, of which there must be two or more"
    add("words", "the selection", tip, "Ctrl+5", lambda: _selected(store) > 1)
    tip = "the words that the arrows join"
    add("arrows", "the arrows", tip, "Ctrl+6", lambda: store.state.visible_pairs)

    def scale() -> None:
        store.set("scaling", unit=not store.state.unit)

    title, tip = "&Unit-length vectors", _UNIT_TIP
    context.menus.section("View", 19).add(
        "unit", title, tip, scale, checked=lambda: store.state.unit
    )


def _add_colours(context: Context) -> None:
    menu = context.menus.section("View/Colour by", 20)
    for title, colouring in appearance.COLOURINGS.items():
        tip, use = (
            f"Colour the words by {title.lower()}",
            partial(appearance.colour_by, context, colouring),
        )
        is_used = partial(_has, context.store, "colouring", colouring)
        menu.add(f"colour-{colouring.by}", title, tip, use, checked=is_used)
    menu, read = (
        context.menus.section("View/Colour by", 30),
        partial(appearance.import_groups, context),
    )
    tip = "Name groups of words to colour; the selection is offered as one"
    menu.add("type-groups", "Edit groups…", tip, lambda: appearance.type_groups(context), "Ctrl+G")
    menu.add("import-groups", "Groups from a file…", "Colour by a file of word,group rows", read)
    tip = "Colour some 300 English words by model-labelled parts of speech"
    menu.add("parts-of-speech", "Parts of speech", tip, partial(read, shipped=True))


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


def _has(store: Store, field: str, value: object) -> bool:
    return bool(getattr(store.state, field) == value)
