"""Opening and reading again."""

from functools import partial
from typing import TYPE_CHECKING

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.formats.hub.catalogue import DOWNLOADS
from wvexplorer.gui import dialogs
from wvexplorer.gui.feature import Action, always
from wvexplorer.workspace.state.source import EXAMPLE

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


def _open_folder(window: "Window") -> None:
    if folder := dialogs.open_folder(window, "Open a folder of texts, or a model's folder"):
        window.opener.open_locations([folder])


def _open_location(location: str, window: "Window") -> None:
    window.opener.open_locations([location])


def _reload(window: "Window") -> None:
    window.store.switch("read again", window.store.wanted, fresh=True)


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
        lambda w: dialogs.ask_for_model(w, "Get a model's vectors", w.opener.open),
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
