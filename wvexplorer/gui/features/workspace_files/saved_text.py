"""Finding the text behind a saved workspace's vectors, and its other files."""

from functools import cache, partial

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.workspace_files.workspace_file import TOPIC, WorkspaceFile, ask_where
from wvexplorer.model.progress import Progress
from wvexplorer.spaces.gate import wanted
from wvexplorer.spaces.key import (
    MEMORY,
    Paths,
    Relocation,
    Source,
    Step,
    is_missing,
    paths_in,
    relocated,
)
from wvexplorer.spaces.resolver import resolve
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.storage.saved_text import as_reread, with_text

_READING = "read the text"


class SavedText:
    def __init__(self, context: Context, file: WorkspaceFile) -> None:
        self._context, self._store, self._file = context, context.store, file
        self._tried: Space | None = None
        file.opened.connect(self._ask_for_missing)
        self._store.changed.connect(self._read_if_at_hand)
        self._store.load_failed.connect(self._ask_if_moved)

    def find(self) -> None:
        self._tried = None
        self._read_if_at_hand()
        if not (self._ask_for_missing() or self._tried):
            self._context.banner.note("Every file that this work uses is in its place.", (), TOPIC)

    def lacking(self) -> Space | None:
        """The space that is showing, if it lacks its text and is not about to be replaced."""
        store = self._store
        if not store.scene or store.is_loading or store.set_aside:
            return None
        space = store.scene.space.origin
        has_text = space.reading.is_corpus and space.source.named(MEMORY) is None
        return space if has_text and space.tokens is None else None

    def _read_if_at_hand(self) -> None:
        if (saved := self.lacking()) is not self._tried:
            self._tried = saved
            self._store.jobs.cancel(_READING)
            if saved and not is_missing(saved.source.locations):
                work = partial(_reread, saved, self._store.state.steps, self._store.cache.spaces())
                self._store.run(_READING, work, partial(self._take, saved))

    def _take(self, saved: Space, space: Space | None) -> None:
        if space:
            change = partial(as_reread, saved, space)
            self._file.saved = self._file.saved and change(self._file.saved)
            self._store.history = self._store.history.mapped(change)
            self._store.go_to(_READING, self._store.state, space)
            return
        source = saved.source
        rebuild = partial(self._store.switch, "rebuild", self._store.state.key, fresh=True)
        offers = [("Rebuild from it", rebuild)]
        if source.paths:
            offers.append(("Choose another…", partial(self._ask, source.locations, "")))
        self._context.banner.problem(
            f"{source.title} has changed since this workspace was saved, or is now read "
            "differently, so its counts do not match the saved vectors.",
            offers,
            "load",
        )

    def _ask_for_missing(self) -> bool:
        if gone := next(filter(_is_lost, paths_in(self._store.state)), None):
            self._ask(gone, "It is not where it was. The vectors that were saved work without it.")
        return bool(gone)

    def _ask_if_moved(self, source: Source, _: Exception) -> None:
        if source.locations in paths_in(self._store.state) and _is_lost(source.locations):
            self._ask(source.locations, "It is needed for this, and is not where it was.")

    def _ask(self, paths: Paths, why: str) -> None:
        ask_where(self._context, paths, why, self._relocate)

    def _relocate(self, move: Relocation) -> None:
        move = cache(move)  # each step of undo names the same few files
        if self._file.saved:
            self._file.saved = relocated(self._file.saved, move)
        self._store.relocate(move)
        self._ask_for_missing()


def _reread(
    saved: Space, steps: tuple[Step, ...], others: list[Space], progress: Progress
) -> Space | None:
    """Its steps are taken here too, or the window would wait for them."""
    if space := with_text(saved, progress):
        resolve(space.key.then(*steps), {each.key: each for each in (*others, space)}, progress)
    return space


def _is_lost(paths: Paths) -> bool:
    """Unlike files that the user chose not to allow."""
    return is_missing(paths) and not wanted(paths)
