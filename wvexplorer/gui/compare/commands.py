"""What the menu items and buttons for comparing and training do."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from wvexplorer.gui import dialogs
from wvexplorer.workspace.shelf import Key
from wvexplorer.workspace.source import Source, source_at

if TYPE_CHECKING:
    from wvexplorer.gui.window import Window


def has_text(window: "Window") -> bool:
    return bool(window.store.scene and window.store.scene.material.build)


def is_trained(window: "Window") -> bool:
    scene = window.store.scene
    return bool(scene and scene.material.build and scene.material.build.training)


def can_keep(window: "Window") -> bool:
    store = window.store
    material = store.scene.material if store.scene else None
    return bool(store.is_loading and material and material.epochs and material.key == store.wanted)


def set_comparing(window: "Window", **fields: Any) -> None:
    window.store.look(comparing=replace(window.store.state.comparing, **fields))


def _edit(window: "Window", label: str, **fields: Any) -> None:
    comparing = replace(window.store.state.comparing, **fields)
    window.store.set(label, comparing=comparing, view="compare")


def compare_with(window: "Window", key: Key) -> None:
    _edit(window, "compare", other=key, all_methods=False)


def compare_with_source(window: "Window", source: Source) -> None:
    """Another text is built by the current recipe, so that only the text differs."""
    own = bool(source.paths) and has_text(window)
    compare_with(window, (source, window.store.state.recipe if own else source.usual_recipe()))


def compare_with_file(window: "Window") -> None:
    if paths := dialogs.open_paths(window, "Compare with a text or vectors"):
        compare_with_source(window, source_at(paths))


def compare_methods(window: "Window") -> None:
    _edit(window, "compare all methods", all_methods=True, page="table")


def score_files(window: "Window") -> None:
    if paths := dialogs.open_paths(window, "Analogy questions or similarity ratings"):
        _edit(window, "score files", questions=tuple(map(str, paths)), page="table")


def drop_files(window: "Window") -> None:
    _edit(window, "remove scored files", questions=())
