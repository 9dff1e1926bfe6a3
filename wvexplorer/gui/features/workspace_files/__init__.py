"""Saving and opening workspaces, finding their text again, and autosave."""

from collections.abc import Callable
from pathlib import Path

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.workspace_files.autosave import Autosave
from wvexplorer.gui.features.workspace_files.saved_text import SavedText
from wvexplorer.gui.features.workspace_files.workspace_file import WorkspaceFile
from wvexplorer.gui.opener import Opener
from wvexplorer.workspace.storage.wvx import can_link


def install(
    context: Context,
    opener: Opener,
    may_close: list[Callable[[], bool]],
    show_file: Callable[[Path | None, bool], None],
) -> None:
    store, file = context.store, WorkspaceFile(context, opener)
    autosave = Autosave(context, opener, file)
    text = SavedText(context, file)
    file.work_changed.connect(lambda: show_file(file.path, autosave.is_needed))
    opener.takers.append(file.takes_over)
    opener.file_of_vectors = lambda: file.file_of_vectors
    may_close.append(file.may_close)

    def save() -> None:
        if not any(saves() for saves in opener.savers):
            file.save()

    menu = context.menus.section("File", 11)
    tip = "Look for the text and other files that this work uses, asking where they are if need be"
    menu.add("find-text", "Find &missing files…", tip, text.find)
    tip = "Bring back the work of a window that did not close properly"
    menu.add(
        "restore", "Restore &unsaved work…", tip, autosave.offer, when=lambda: autosave.waiting
    )
    menu = context.menus.section("File", 20)
    tip = "Save the vectors and all that you have set up in one file, or the lesson being written"
    menu.add("save", "&Save", tip, save, "Save")
    tip = "Save the workspace under another name"
    menu.add("save-as", "Save workspace &as…", tip, file.save_as, "Ctrl+Shift+S")
    menu = context.menus.section("File", 20, lambda: store.scene and can_link(store.scene.space))
    tip = "Save a small workspace that names the file of vectors and does not copy it"
    menu.add("save-linked", "Save with a &link to the vectors…", tip, lambda: file.save_as(True))
