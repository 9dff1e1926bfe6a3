"""What the menus and the Relations panel do to relations."""

from collections.abc import Callable
from dataclasses import replace

from wvexplorer.formats.lists.pairs import shipped_relations, write_pairs
from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets import dialogs
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.state import edits, relation_edits
from wvexplorer.workspace.state.state import State

ADDING, EDITING = "Analyse/Add arrows", "Analyse/These arrows"


def embedding_in(context: Context) -> Embedding:
    assert context.store.scene
    return context.store.scene.embedding


def show_ready_made(context: Context, name: str) -> None:
    embedding = embedding_in(context)
    pairs = relation_edits.readable_start(embedding, shipped_relations()[name])
    context.store.edit(
        f"show {name}", lambda state: relation_edits.show(state, embedding, name, pairs)
    )
    context.banner.dismiss("hint")
    context.banner.dismiss("pairs")
    context.menus.trigger("panel-relations")


def export_pairs(context: Context) -> None:
    state = context.store.state
    suggestion = f"{state.active_relation}.csv"
    if path := dialogs.save_path(context.parent, "Export pairs", suggestion, "CSV (*.csv)"):
        write_pairs(path, state.active_pairs)


def new_relation(context: Context) -> None:
    def make(state: State, name: str) -> State:
        made = edits.add_pairs(state, (), relation_edits.checked_name(state, name))
        return replace(made, tool="arrow", view="map", panel="relations")

    _ask_name(
        context,
        "New relation",
        relation_edits.unused_name(context.store.state, "My relation"),
        make,
    )


def rename_relation(context: Context) -> None:
    old = context.store.state.active_relation
    _ask_name(
        context, "Rename relation", old, lambda state, new: relation_edits.rename(state, old, new)
    )


def _ask_name(context: Context, title: str, name: str, edit: Callable[[State, str], State]) -> None:
    def take(text: str) -> None:
        state = edit(context.store.state, text)
        context.store.edit(title.lower(), lambda _: state)

    dialogs.ask_line(context.parent, title, "The relation's name", take, "OK", name)


def recolour(context: Context, colour: int) -> None:
    context.store.edit(
        "recolour", lambda s: relation_edits.change(s, s.active_relation, colour=colour)
    )


def delete_relation(context: Context) -> None:
    context.store.edit("delete relation", lambda s: edits.remove_relation(s, s.active_relation))
