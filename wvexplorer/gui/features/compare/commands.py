"""What the menu items and buttons for comparing do."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from wvexplorer.gui import dialogs
from wvexplorer.workspace.loading.cache import Key
from wvexplorer.workspace.state.source import Source, source_at

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


def has_text(window: "Window") -> bool:
    return bool(window.store.scene and window.store.scene.dataset.build)


def is_comparing(window: "Window") -> bool:
    comparing = window.store.state.comparing
    return bool(window.store.scene and (comparing.other or comparing.all_methods))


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
        files = dict.fromkeys((*window.store.state.comparing.questions, *map(str, paths)))
        _edit(window, "score files", questions=tuple(files), page="table")


def drop_files(window: "Window") -> None:
    _edit(window, "remove scored files", questions=())
