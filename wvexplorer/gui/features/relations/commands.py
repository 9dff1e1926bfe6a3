"""What the menus and the Arrows panel do: adding pairs, and editing relations."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit

from wvexplorer.formats.lists.pairs import (
    PairFile,
    parse_pairs,
    read_pairs,
    shipped_relations,
    write_pairs,
)
from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import boxed, column, label, row
from wvexplorer.gui.widgets.boxes import TextBox
from wvexplorer.model.errors import InputError
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import respell, spell_sides
from wvexplorer.model.vectors.spelling import replaced_note
from wvexplorer.model.wording import counted
from wvexplorer.workspace.state import edits, relation_edits
from wvexplorer.workspace.state.state import Axes, State

ADDING, EDITING = "Analyse/Add arrows", "Analyse/These arrows"
_NO_PAIRS = "There are no pairs there."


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

    offered = relation_edits.unused_name(context.store.state, "My relation")
    _ask_name(context, "New relation", offered, make)


def rename_relation(context: Context) -> None:
    old = context.store.state.active_relation
    _ask_name(context, "Rename relation", old, lambda s, new: relation_edits.rename(s, old, new))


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


def type_pairs(context: Context) -> None:
    name = QLineEdit(context.store.state.active_relation or edits.DRAWN_RELATION)
    name.setToolTip("The relation that the pairs join. Type another name to start a new one.")
    editor = TextBox()
    editor.setPlaceholderText("france, paris\nitaly -> rome")
    editor.setToolTip("Type or paste pairs of words, one on each line.")
    hint = "Two words on each line, with a comma, semicolon, tab, space or -> between them."

    def take() -> None:
        title = name.text().strip() or edits.DRAWN_RELATION
        read = partial(parse_pairs, editor.toPlainText(), title)
        if not read(None).lists:  # a mistake is shown in the dialog, which keeps the text
            raise InputError(_NO_PAIRS)
        _read_and_take(context, read, None)

    content = column(label(hint, "hint"), editor, row(label("Add to", wrap=False), name))
    dialog = dialogs.FormDialog(context.parent, "Type pairs", boxed(content), take, "Add")
    dialog.resize(440, 360)
    dialog.open()
    editor.setFocus()


def import_pairs(context: Context, folder: bool = False) -> None:
    ask = dialogs.open_folder if folder else dialogs.open_path
    if path := ask(context.parent, "Import pairs"):
        _read_and_take(context, partial(read_pairs, path), None)


def _read_and_take(
    context: Context,
    read: Callable[[bool | None], PairFile],
    header: bool | None,
    undo: Callable[[State], State] = lambda state: state,
) -> None:
    embedding = embedding_in(context)

    def work(_: object) -> tuple[PairFile, Axes]:
        if not (found := read(header)).lists:
            raise InputError(_NO_PAIRS)
        return found, relation_edits.telling_axes(embedding, found.lists[0].pairs)

    def done(result: tuple[PairFile, Axes]) -> None:
        with context.banner.reporting():
            _take(context, read, *result, undo)

    context.store.run("pairs", work, done)


def _take(
    context: Context,
    read: Callable[[bool | None], PairFile],
    found: PairFile,
    axes: Axes,
    undo: Callable[[State], State],
) -> None:
    """Add what was read, after `undo` has taken back another reading of the same text."""
    embedding, before = embedding_in(context), undo(context.store.state)
    state, first = before, found.lists[0]
    for each in found.lists:
        state = relation_edits.add(state, embedding, each.name, each.pairs)
    if len(found.lists) > 1 or not before.relation(first.name):
        state = relation_edits.show_alone(state, first.name, axes)
    context.store.edit("add pairs", lambda _: replace(state, panel="relations"))
    context.menus.trigger("panel-relations")

    known = before.relation(first.name)
    lead = set(respell(embedding, first.pairs)[:1]) - set(known.pairs if known else ())

    def without_first_row(state: State) -> State:
        relation = state.relation(first.name)
        if found.header or relation is None:
            return state
        kept = tuple(pair for pair in relation.pairs if pair not in lead)
        return relation_edits.change(state, first.name, pairs=kept)

    offers = []
    if found.first_row and (found.header or len(found.pairs) > 1):
        flip = partial(_read_and_take, context, read, not found.header, without_first_row)
        offers.append(("Read it as a pair" if found.header else "Read it as a header", flip))
    starts, ends = spell_sides(embedding, found.pairs)
    spelling = starts | ends
    spread = f" in {len(found.lists):,} relations" if len(found.lists) > 1 else ""
    sentences = [
        f"Read {counted(len(found.pairs), 'pair')}{spread}.",
        found.assumption if offers else "",
        *found.notes,
        relation_edits.missing_note(spelling.missing),
        replaced_note(embedding, spelling.replaced),
    ]
    context.banner.note(" ".join(filter(None, sentences)), offers, "pairs")
