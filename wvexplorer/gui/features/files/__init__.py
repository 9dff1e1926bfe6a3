"""Saved workspaces, bookmarks, exports and the preview of a corpus."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from wvexplorer.gui.feature import Action, Feature
from wvexplorer.gui.features.files import bookmarks, saved_text
from wvexplorer.gui.features.files.autosave import Autosave
from wvexplorer.gui.features.files.workspace_file import WorkspaceFile, workspace_file_of
from wvexplorer.workspace.state.source import Source
from wvexplorer.workspace.storage.wvx import can_link, is_workspace

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


def _later(module: str, function: str) -> Callable[..., object]:
    """A function whose module is imported when it is first used, to keep the start quick."""
    return lambda *given: getattr(import_module(f"{__name__}.{module}"), function)(*given)


def _install(window: "Window") -> None:
    Autosave(window, WorkspaceFile(window))
    bookmarks.install(window)
    saved_text.install(window)
    window.figure_requested.connect(partial(_later("exports", "answer_request"), window))


def _takes_over(window: "Window", source: Source) -> bool:
    keeper, paths, state = workspace_file_of(window), source.paths, window.store.state
    if paths and source.kind == "auto" and is_workspace(paths[0]):
        keeper.open(paths[0])
        return True
    # Relations, groups and bookmarks come along to another source; typed text and points do not.
    again = partial(window.opener.open, source)
    if (state.source.text or state.points) and not keeper.may_discard(again):
        return True
    if paths:
        _later("preview", "offer_preview")(window, source)
    return False


def _has_corpus(window: "Window") -> bool:
    scene = window.store.scene
    return window.store.is_loading or bool(scene and scene.dataset.reading.is_corpus)


ACTIONS = (
    Action(
        "preview",
        "File",
        "Preview the &tokens…",
        "See how the text is read and cut into words, and change that",
        _later("preview", "show_preview"),
        section=11,
        enabled=_has_corpus,
    ),
    Action(
        "find-text",
        "File",
        "Read the workspace's text…",
        "Read the text that this workspace was built from, asking where it is if need be",
        saved_text.find_text,
        section=11,
        enabled=saved_text.lacks_text,
    ),
    Action(
        "save",
        "File",
        "&Save workspace",
        "Save the vectors and all that you have set up, in one file",
        lambda w: workspace_file_of(w).save(),
        "Save",
        20,
    ),
    Action(
        "save-as",
        "File",
        "Save workspace &as…",
        "Save the workspace under another name",
        lambda w: workspace_file_of(w).save_as(),
        "Ctrl+Shift+S",
        20,
    ),
    Action(
        "save-linked",
        "File",
        "Save with a &link to the vectors…",
        "Save a small workspace that names the file of vectors and does not copy it",
        lambda w: workspace_file_of(w).save_as(link=True),
        section=20,
        enabled=lambda w: w.store.scene and can_link(w.store.scene.dataset),
    ),
    Action(
        "export-figure",
        "File",
        "&Export figure…",
        "Save the map or chart in view as PNG, SVG or PDF",
        _later("exports", "export_current"),
        "Ctrl+E",
        30,
    ),
    Action(
        "export-words",
        "File",
        "Export visible &words…",
        "Save the words in view on the map, with their coordinates, as CSV",
        _later("data_exports", "export_words"),
        section=30,
    ),
    Action(
        "export-vectors",
        "File",
        "Export &vectors…",
        "Save the vectors in a format that other tools read",
        _later("data_exports", "export_vectors"),
        section=30,
    ),
    Action(
        "copy-figure",
        "Edit",
        "Copy fi&gure",
        "Copy the map or chart in view, to paste into a slide",
        _later("exports", "copy_current"),
        "Ctrl+Shift+C",
        30,
    ),
    Action(
        "copy-python",
        "Edit",
        "Copy as &Python",
        "Copy a short script that works out the figures now shown",
        _later("data_exports", "copy_python"),
        section=30,
    ),
    Action(
        "add-bookmark",
        bookmarks.MENU,
        "&Add bookmark…",
        "Name what you see now, to come back to it",
        bookmarks.add,
        "Ctrl+B",
        60,
    ),
)
FEATURE = Feature(
    ACTIONS,
    install=_install,
    takes_over=_takes_over,
    may_close=lambda window: workspace_file_of(window).may_close(),
)
