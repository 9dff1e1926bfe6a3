"""The Help menu."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMessageBox

from wvexplorer.gui.feature import Action, always
from wvexplorer.version import __version__

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


def _about(window: "Window") -> None:
    text = f"wvexplorer {__version__}\n\nSee word vectors, from a corpus to a map.\n\nMIT licence."
    QMessageBox.about(window, "About wvexplorer", text)


def _mouse_help(window: "Window") -> None:
    window.banner.note(
        "Click words to select them, and empty space to clear. Drag to pan, and turn the wheel to "
        "zoom. Shift-drag is a lasso. With the Arrow tool, drag or click from word to word; click "
        "an arrow and then a word for an analogy. Right-click a figure or a table to export it."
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
