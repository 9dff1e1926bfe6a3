"""What the menus and the Relations panel do to relations."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from wvexplorer.gui import dialogs
from wvexplorer.gui.widgets.basic import boxed, column, label, row
from wvexplorer.model.embedding import Embedding
from wvexplorer.model.errors import InputError
from wvexplorer.model.relation import respell
from wvexplorer.workspace import edits, relating
from wvexplorer.workspace.state import State

if TYPE_CHECKING:
    from wvexplorer.formats.pairs import PairFile
    from wvexplorer.gui.window import Window

_MISSING_NAMED = 40


def missing_note(words: list[str]) -> str:
    more = len(words) - _MISSING_NAMED
    named = ", ".join(words[:_MISSING_NAMED]) + (f" and {more:,} more" if more > 0 else "")
    return f"No vector for: {named}." if words else ""


def embedding_in(window: "Window") -> Embedding:
    assert window.store.scene
    return window.store.scene.embedding


def show_ready_made(name: str, window: "Window") -> None:
    from wvexplorer.formats.pairs import shipped_relations

    embedding = embedding_in(window)
    pairs = relating.readable_start(embedding, shipped_relations()[name])
    window.store.edit(f"show {name}", lambda state: relating.show(state, embedding, name, pairs))
    window.banner.dismiss("hint")
    window.banner.dismiss("pairs")
    window.right.show()


def type_pairs(window: "Window") -> None:
    from wvexplorer.formats.pairs import parse_pairs

    name = QLineEdit(window.store.state.active_relation or edits.DRAWN_RELATION)
    name.setToolTip("The relation that the pairs join. Type another name to start a new one.")
    editor = QPlainTextEdit()
    editor.setPlaceholderText("france, paris\nitaly -> rome")
    editor.setToolTip("Type or paste pairs of words, one on each line.")
    editor.setTabChangesFocus(True)
    hint = "Two words on each line, with a comma, semicolon, tab, space or -> between them."

    def take() -> None:
        title = name.text().strip() or edits.DRAWN_RELATION
        read = partial(parse_pairs, editor.toPlainText(), title)
        _take(window, read, read(None))

    content = column(label(hint, "hint"), editor, row(label("Add to", wrap=False), name))
    dialog = dialogs.FormDialog(window, "Type pairs", boxed(content), take, "Add")
    dialog.resize(440, 360)
    dialog.open()
    editor.setFocus()


def import_pairs(window: "Window", folder: bool = False) -> None:
    from wvexplorer.formats.pairs import read_pairs

    if path := (dialogs.open_folder if folder else dialogs.open_path)(window, "Import pairs"):
        _read_and_take(window, partial(read_pairs, path), None)


def _read_and_take(
    window: "Window",
    read: Callable[[bool | None], "PairFile"],
    header: bool | None,
    undo: Callable[[State], State] = lambda state: state,
) -> None:
    def done(found: "PairFile") -> None:
        with window.reporting():
            _take(window, read, found, undo)

    window.store.run("pairs", lambda _: read(header), done)


def _take(
    window: "Window",
    read: Callable[[bool | None], "PairFile"],
    found: "PairFile",
    undo: Callable[[State], State] = lambda state: state,
) -> None:
    """Add what was read, after `undo` has taken back another reading of the same text."""
    if not found.lists:
        raise InputError("There are no pairs there.")
    embedding, before = embedding_in(window), undo(window.store.state)
    state, first = before, found.lists[0]
    for each in found.lists:
        state = relating.add(state, embedding, each.name, each.pairs)
    if len(found.lists) > 1 or not before.relation(first.name):
        state = relating.show(state, embedding, first.name, ())
    window.store.edit("add pairs", lambda _: replace(state, panel="relations"))
    window.right.show()

    known = before.relation(first.name)
    lead = set(respell(embedding, first.pairs)[:1]) - set(known.pairs if known else ())

    def without_first_row(state: State) -> State:
        relation = state.relation(first.name)
        if found.header or relation is None:
            return state
        kept = tuple(pair for pair in relation.pairs if pair not in lead)
        return relating.change(state, first.name, pairs=kept)

    offers = []
    if found.first_row and (found.header or len(found.pairs) > 1):
        flip = partial(_read_and_take, window, read, not found.header, without_first_row)
        offers.append(("Read it as a pair" if found.header else "Read it as a header", flip))
    words = dict.fromkeys(word for pair in found.pairs for word in pair)
    count = len(found.pairs)
    sentences = [
        f"Read {count:,} pair{'s' * (count != 1)}"
        + (f" in {len(found.lists):,} relations." if len(found.lists) > 1 else "."),
        found.assumption if offers else "",
        *found.notes,
        missing_note([word for word in words if word not in embedding]),
    ]
    window.banner.note(" ".join(filter(None, sentences)), offers, "pairs")


def export_pairs(window: "Window") -> None:
    from wvexplorer.formats.pairs import write_pairs

    state = window.store.state
    suggestion = f"{state.active_relation}.csv"
    if path := dialogs.save_path(window, "Export pairs", suggestion, "CSV (*.csv)"):
        write_pairs(path, state.active_pairs)


def new_relation(window: "Window") -> None:
    def make(state: State, name: str) -> State:
        made = edits.add_pairs(state, (), relating.checked_name(state, name))
        return replace(made, tool="arrow", view="map", panel="relations")

    _ask_name(window, "New relation", relating.unused_name(window.store.state, "My relation"), make)


def rename_relation(window: "Window") -> None:
    old = window.store.state.active_relation
    _ask_name(window, "Rename relation", old, lambda state, new: relating.rename(state, old, new))


def _ask_name(window: "Window", title: str, name: str, edit: Callable[[State, str], State]) -> None:
    box = QLineEdit(name)
    box.setToolTip("The relation's name")

    def take() -> None:
        state = edit(window.store.state, box.text())
        window.store.edit(title.lower(), lambda _: state)

    dialogs.FormDialog(window, title, box, take, "OK").open()
    box.setFocus()
    box.selectAll()


def recolour(colour: int, window: "Window") -> None:
    window.store.edit("recolour", lambda s: relating.change(s, s.active_relation, colour=colour))


def delete_relation(window: "Window") -> None:
    window.store.edit("delete relation", lambda s: edits.remove_relation(s, s.active_relation))
