"""Undo, the selection and the tools."""

from typing import TYPE_CHECKING, Literal

from wvexplorer.gui.feature import Action
from wvexplorer.workspace.state import edits

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


def _escape(window: "Window") -> None:
    state = window.store.state
    if window.search.hasFocus() and window.search.text():
        window.search.clear()
    elif state.selection or state.selected_pairs:
        window.store.edit("clear selection", edits.clear_selection)
    else:
        window.store.look(tool="select")


def _find(window: "Window") -> None:
    window.search.setFocus()
    window.search.selectAll()


def _tool(tool: Literal["select", "arrow", "lasso"], tip: str, key: str) -> Action:
    return Action(
        tool,
        "Edit",
        f"{tool.capitalize()} tool",
        tip,
        lambda w: w.store.look(tool=tool),
        key,
        40,
        checked=lambda w: w.store.state.tool == tool,
    )


EDIT_ACTIONS = (
    Action(
        "undo",
        "Edit",
        "Undo",
        "Take back the last edit",
        lambda w: w.store.undo(),
        "Undo",
        0,
        lambda w: w.store.history.past or w.store.is_loading,
    ),
    Action(
        "redo",
        "Edit",
        "Redo",
        "Make that edit again",
        lambda w: w.store.redo(),
        "Redo",
        0,
        lambda w: w.store.history.future,
    ),
    Action("find", "Edit", "&Find a word", "Go to the search box", _find, "Find", 10),
    Action("escape", "Edit", "&Clear selection", "Select nothing", _escape, "Esc", 10),
    Action(
        "delete",
        "Edit",
        "&Delete selected arrows",
        "Remove the arrows that are selected",
        lambda w: w.store.edit("delete arrows", lambda s: edits.remove_pairs(s, s.selected_pairs)),
        "Del",
        20,
        lambda w: w.store.state.selected_pairs,
    ),
    _tool("select", "Click words to measure them; drag to pan", "Ctrl+1"),
    _tool("arrow", "Drag or click from one word to another to draw an arrow", "Ctrl+2"),
    _tool("lasso", "Draw round words to select them all", "Ctrl+3"),
)
