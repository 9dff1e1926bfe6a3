"""The window's own actions: opening, editing the selection, and steering the map."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from PySide6.QtWidgets import QInputDialog, QMessageBox

from wvexplorer import __version__
from wvexplorer.formats.downloads import DOWNLOADS
from wvexplorer.formats.examples import EXAMPLES
from wvexplorer.gui import dialogs, theme
from wvexplorer.gui.feature import Action
from wvexplorer.gui.panels import appearance
from wvexplorer.workspace import edits
from wvexplorer.workspace.source import EXAMPLE
from wvexplorer.workspace.state import Axes, Colouring

if TYPE_CHECKING:
    from wvexplorer.gui.window import Window


def always(_: "Window") -> bool:
    return True


def _open_folder(window: "Window") -> None:
    if folder := dialogs.open_folder(window, "Open a folder of texts, or a model's folder"):
        window.opener.open_locations([folder])


def _open_location(location: str, window: "Window") -> None:
    window.opener.open_locations([location])


def _reload(window: "Window") -> None:
    window.store.switch("read again", window.store.wanted, fresh=True)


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


def _isolate_selection(window: "Window") -> None:
    words = window.store.state.selection
    window.store.edit("isolate", lambda state: edits.isolate(edits.select(state, ()), words))


def _isolate_neighbours(window: "Window") -> None:
    scene = window.store.scene
    assert scene and scene.focus
    most = max(1, len(scene.embedding) - 1)
    count, accepted = QInputDialog.getInt(
        window, "Isolate", "How many neighbours?", min(100, most), 1, most
    )
    if accepted:
        words = [scene.focus.name, *scene.nearest_words(count)]
        window.store.edit("isolate", lambda state: edits.isolate(state, words))


def _about(window: "Window") -> None:
    text = f"wvexplorer {__version__}\n\nSee word vectors, from a corpus to a map.\n\nMIT licence."
    QMessageBox.about(window, "About wvexplorer", text)


def _mouse_help(window: "Window") -> None:
    window.banner.note(
        "Click words to select them, and empty space to clear. Drag to pan, and turn the wheel to "
        "zoom. Shift-drag is a lasso. With the Arrow tool, drag or click from word to word; click "
        "an arrow and then a word for an analogy. Right-click a figure or a table to export it."
    )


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


def _fit(kind: Literal["all", "words", "arrows"], window: "Window") -> None:
    terms = window.store.state.selection if kind == "words" else ()
    window.store.set("fit axes", axes=Axes(kind, terms), camera=None)


def _colouring(title: str, colouring: Colouring) -> Action:
    return Action(
        f"colour-{colouring.by}",
        "View/Colour by",
        title,
        f"Colour the words by {title.lower()}",
        lambda w: appearance.colour_by(w, colouring),
        section=20,
        checked=lambda w: w.store.state.colouring == colouring,
    )


def _selected(window: "Window") -> int:
    return len(window.store.scene.selected) if window.store.scene else 0


FILE_ACTIONS = (
    Action(
        "open",
        "File",
        "&Open…",
        "Open texts, a file of vectors or a saved workspace",
        lambda w: w.opener.open_locations(dialogs.open_paths(w, "Open")),
        "Open",
        0,
        always,
    ),
    Action(
        "open-folder",
        "File",
        "Open &folder…",
        "Open all the texts in a folder",
        _open_folder,
        "Ctrl+Shift+O",
        0,
        always,
    ),
    Action(
        "paste",
        "File",
        "&Paste text…",
        "Make a map of text that you type or paste",
        lambda w: w.opener.ask_for_text(),
        "Paste",
        0,
        always,
    ),
    *(
        Action(
            f"example-{name}",
            "File/Examples",
            example.title,
            example.description,
            partial(_open_location, EXAMPLE + name),
            "",
            1,
            always,
        )
        for name, example in EXAMPLES.items()
    ),
    *(
        Action(
            f"download-{each.title}",
            "File/Get vectors",
            f"{each.title}  ({each.size}, {each.licence})",
            each.description,
            partial(_open_location, each.location),
            "",
            1,
            always,
        )
        for each in DOWNLOADS
    ),
    Action(
        "download-other",
        "File/Get vectors",
        "Another model…",
        "Download the token table of any model on Hugging Face",
        lambda w: w.opener.ask_for_model(),
        "",
        1,
        always,
    ),
    Action(
        "reload",
        "File",
        "Read a&gain",
        "Read the source again and rebuild, keeping your arrows",
        _reload,
        "F5",
        10,
    ),
    Action(
        "cancel",
        "File",
        "Cancel work",
        "Stop the work that is running",
        lambda w: w.store.cancel(),
        "Ctrl+.",
        10,
        lambda w: w.store.jobs.shown(),
    ),
    Action("quit", "File", "&Quit", "Close the window", lambda w: w.close(), "Quit", 90, always),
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
        "Delete",
        20,
        lambda w: w.store.state.selected_pairs,
    ),
    _tool("select", "Click words to measure them; drag to pan", "Ctrl+1"),
    _tool("arrow", "Drag or click from one word to another to draw an arrow", "Ctrl+2"),
    _tool("lasso", "Draw round words to select them all", "Ctrl+3"),
)
VIEW_ACTIONS = (
    Action(
        "fit",
        "View",
        "&Fit to view",
        "Show everything that the axes were fitted to",
        lambda w: w.store.look(camera=None),
        "Ctrl+0",
    ),
    Action("zoom-in", "View", "Zoom &in", "Come closer", lambda w: w.map.zoom(1.4), "ZoomIn"),
    Action("zoom-out", "View", "Zoom &out", "Step back", lambda w: w.map.zoom(1 / 1.4), "ZoomOut"),
    Action(
        "axes-all",
        "View/Axes",
        "PCA of all words",
        "Fit the axes to all the words shown",
        partial(_fit, "all"),
        "Ctrl+4",
        10,
        checked=lambda w: w.store.state.axes.kind == "all",
    ),
    Action(
        "axes-words",
        "View/Axes",
        "PCA of the selection",
        "Fit the axes to the selected words, of which there must be two or more",
        partial(_fit, "words"),
        "Ctrl+5",
        10,
        lambda w: _selected(w) > 1,
        lambda w: w.store.state.axes.kind == "words",
    ),
    Action(
        "axes-arrows",
        "View/Axes",
        "PCA of the arrows",
        "Fit the axes to the words that the arrows join",
        partial(_fit, "arrows"),
        "Ctrl+6",
        10,
        lambda w: w.store.state.visible_pairs,
        lambda w: w.store.state.axes.kind == "arrows",
    ),
    Action(
        "unit",
        "View",
        "&Unit-length vectors",
        appearance.UNIT_TIP,
        lambda w: w.store.set("scaling", unit=not w.store.state.unit),
        "",
        19,
        checked=lambda w: w.store.state.unit,
    ),
    *(_colouring(title, colouring) for title, colouring in appearance.COLOURINGS.items()),
    Action(
        "type-groups",
        "View/Colour by",
        "Edit groups…",
        "Name groups of words to colour; the selection is offered as one",
        appearance.type_groups,
        "Ctrl+G",
        30,
    ),
    Action(
        "import-groups",
        "View/Colour by",
        "Groups from a file…",
        "Colour by a file of word,group rows",
        appearance.import_groups,
        "",
        30,
    ),
    Action(
        "parts-of-speech",
        "View/Colour by",
        "Parts of speech",
        "Colour some 300 English words by model-labelled parts of speech",
        partial(appearance.import_groups, shipped=True),
        "",
        30,
    ),
    Action(
        "isolate",
        "View",
        "Isolate &selection",
        "Show only the selected words, with the axes fitted to them",
        _isolate_selection,
        "Ctrl+I",
        40,
        lambda w: _selected(w) > 1,
    ),
    Action(
        "isolate-neighbours",
        "View",
        "Isolate &neighbours…",
        "Show only the selected word and its neighbours",
        _isolate_neighbours,
        "Ctrl+Shift+I",
        40,
        _selected,
    ),
    Action(
        "step-out",
        "View",
        "Step &back out",
        "Show the words that were there before",
        lambda w: w.store.edit("step out", edits.step_out),
        "Ctrl+U",
        40,
        lambda w: w.store.state.isolated,
    ),
    Action(
        "left-panel",
        "View",
        "Source and recipe",
        "Show or hide the left panel",
        lambda w: w.left.setVisible(w.left.isHidden()),
        "Ctrl+[",
        70,
        always,
        lambda w: not w.left.isHidden(),
    ),
    Action(
        "right-panel",
        "View",
        "Words and relations",
        "Show or hide the right panel",
        lambda w: w.right.setVisible(w.right.isHidden()),
        "Ctrl+]",
        70,
        always,
        lambda w: not w.right.isHidden(),
    ),
    Action(
        "dark",
        "View",
        "&Dark theme",
        "Switch between light and dark",
        lambda w: w.use_theme(
            replace(theme.LIGHT if _is_dark() else theme.DARK, scale=theme.current().scale)
        ),
        "Ctrl+D",
        80,
        always,
        lambda _: _is_dark(),
    ),
)
HELP_ACTIONS = (
    Action(
        "mouse",
        "Help",
        "&Using the map",
        "What the mouse does",
        _mouse_help,
        "HelpContents",
        0,
        always,
    ),
    Action("about", "Help", "&About wvexplorer", "Version and licence", _about, "", 0, always),
)
ACTIONS = FILE_ACTIONS + EDIT_ACTIONS + VIEW_ACTIONS + HELP_ACTIONS


def _is_dark() -> bool:
    return theme.current().name == "dark"
