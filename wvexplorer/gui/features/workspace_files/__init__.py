"""Saving and opening workspaces, finding their text again, and autosave."""

from collections.abc import Callable
from pathlib import Path

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.workspace_files.autosave import Autosave
from wvexplorer.gui.features.workspace_files.saved_text import SavedText
from wvexplorer.gui.features.workspace_files.workspace_file import WorkspaceFile
from wvexplorer.gui.opener import Opener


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
    menu.add(
        "find-text",
        "Find &missing files…",
        tip,
        text.find,
        when=lambda: file.saved or text.lacking(),
    )
    tip = "Bring back the work of a window that did not close properly"
    menu.add(
        "restore", "Restore &unsaved work…", tip, autosave.offer, when=lambda: autosave.waiting
    )
    menu = context.menus.section("File", 20)
    tip = "Save the vectors and all that you have set up in one file, or the lesson being written"
    menu.add("save", "&Save", tip, save, "Save")
    tip = "Save the workspace under another name"
    menu.add("save-as", "Save &as…", tip, file.save_as, "Ctrl+Shift+S")

    def list_save_as() -> None:
        """Until there is a file, Save asks for one too. The key works all the same."""
        save, save_as = context.menus.actions["save"], context.menus.actions["save-as"]
        menu.menu.removeAction(save_as)
        if file.path or store.set_aside:
            lines = menu.menu.actions()
            menu.menu.insertAction(lines[lines.index(save) + 1], save_as)

    menu.menu.aboutToShow.connect(list_save_as)
