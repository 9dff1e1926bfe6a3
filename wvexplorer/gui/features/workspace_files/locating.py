"""Asking where files have gone."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets import dialogs
from wvexplorer.spaces.key import Paths, Relocation, is_missing
from wvexplorer.workspace.storage.paths import beside, file_name

TOPIC = "files"


def ask_where(context: Context, old: Paths, why: str, take: Callable[[Relocation], None]) -> None:
    """Other missing files that lie beside the chosen ones are found with them."""
    name = file_name(old[0]) + f" and {len(old) - 1} more" * (len(old) > 1)

    def choose(is_folder: bool) -> None:
        if is_folder:
            chosen = list(filter(None, [dialogs.open_folder(context.parent, f"Find {name}")]))
        else:
            chosen = dialogs.open_paths(context.parent, f"Find {name}")
        if not chosen:
            ask_where(context, old, why, take)
            return
        new, near = tuple(map(str, chosen)), chosen[0].parent
        if is_folder and not is_missing(within := beside(chosen[0], old)):
            new, near = within, chosen[0]
        take(partial(_moved, old, new, near))

    offers = [
        ("Choose files…", partial(choose, False)),
        ("Choose a folder…", partial(choose, True)),
    ]
    context.banner.note(f"Where is {name}? {why}", offers, TOPIC)


def _moved(old: Paths, new: Paths, near: Path, paths: Paths) -> Paths:
    if paths == old:
        return new
    return (
        beside(near, paths) if is_missing(paths) and not is_missing(beside(near, paths)) else paths
    )
