"""What the menu items and buttons for comparing do."""

from dataclasses import replace
from typing import Any

from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets import dialogs
from wvexplorer.spaces.key import Key, Source, source_at

MENU = "Analyse/Compare with"


def has_text(context: Context) -> bool:
    return bool(context.store.scene and context.store.scene.space.build)


def is_comparing(context: Context) -> bool:
    comparing = context.store.state.comparing
    return bool(context.store.scene and (comparing.other or comparing.all_methods))


def _edit(context: Context, label: str, **fields: Any) -> None:
    comparing = replace(context.store.state.comparing, **fields)
    context.store.set(label, comparing=comparing, view="compare")


def compare_with(context: Context, key: Key) -> None:
    _edit(context, "compare", others=(key,), all_methods=False)


def compare_with_source(context: Context, source: Source) -> None:
    compare_with(context, _key_for(context, source))


def _key_for(context: Context, source: Source) -> Key:
    """Another text is built by the current recipe, so that only the text differs."""
    own = bool(source.files) and has_text(context)
    return Key(source, context.store.state.recipe if own else source.usual_recipe())


def compare_with_file(context: Context) -> None:
    if paths := dialogs.open_paths(context.parent, "Compare with a text or vectors"):
        compare_with_source(context, source_at(paths))


def compare_methods(context: Context) -> None:
    _edit(context, "compare all methods", all_methods=True, page="table")


def score_files(context: Context) -> None:
    if paths := dialogs.open_paths(context.parent, "Analogy questions or similarity ratings"):
        files = dict.fromkeys((*context.store.state.comparing.questions, *map(str, paths)))
        _edit(context, "score files", questions=tuple(files), page="table")


def drop_files(context: Context) -> None:
    _edit(context, "remove scored files", questions=())


def show_change(context: Context) -> None:
    comparing = replace(context.store.state.comparing, page="change")
    context.store.look(comparing=comparing, view="compare")


def compare_with_files(context: Context) -> None:
    """Each is a slice of its own, in the order of their names, after the open one."""
    if paths := dialogs.open_paths(
        context.parent, "Compare with several files, one for each slice"
    ):
        state = context.store.state
        sources = (source_at([path]) for path in sorted(paths))
        others = tuple(_key_for(context, each) for each in sources if each != state.source)
        _edit(context, "compare", others=others, all_methods=False, page="change", by="")
