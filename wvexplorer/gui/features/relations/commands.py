"""What the menus and the Relations panel do to relations."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from wvexplorer.formats.lists.pairs import shipped_relations, write_pairs
from wvexplorer.gui import dialogs
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.state import edits, relation_edits
from wvexplorer.workspace.state.state import State

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


def embedding_in(window: "Window") -> Embedding:
    assert window.store.scene
    return window.store.scene.embedding


def show_ready_made(name: str, window: "Window") -> None:
    embedding = embedding_in(window)
    pairs = relation_edits.readable_start(embedding, shipped_relations()[name])
    window.store.edit(
        f"show {name}", lambda state: relation_edits.show(state, embedding, name, pairs)
    )
    window.banner.dismiss("hint")
    window.banner.dismiss("pairs")
    window.right.show()


def export_pairs(window: "Window") -> None:
    state = window.store.state
    suggestion = f"{state.active_relation}.csv"
    if path := dialogs.save_path(window, "Export pairs", suggestion, "CSV (*.csv)"):
        write_pairs(path, state.active_pairs)


def new_relation(window: "Window") -> None:
    def make(state: State, name: str) -> State:
        made = edits.add_pairs(state, (), relation_edits.checked_name(state, name))
        return replace(made, tool="arrow", view="map", panel="relations")

    _ask_name(
        window, "New relation", relation_edits.unused_name(window.store.state, "My relation"), make
    )


def rename_relation(window: "Window") -> None:
    old = window.store.state.active_relation
    _ask_name(
        window, "Rename relation", old, lambda state, new: relation_edits.rename(state, old, new)
    )


def _ask_name(window: "Window", title: str, name: str, edit: Callable[[State, str], State]) -> None:
    def take(text: str) -> None:
        state = edit(window.store.state, text)
        window.store.edit(title.lower(), lambda _: state)

    dialogs.ask_line(window, title, "The relation's name", take, "OK", name)


def recolour(colour: int, window: "Window") -> None:
    window.store.edit(
        "recolour", lambda s: relation_edits.change(s, s.active_relation, colour=colour)
    )


def delete_relation(window: "Window") -> None:
    window.store.edit("delete relation", lambda s: edits.remove_relation(s, s.active_relation))
