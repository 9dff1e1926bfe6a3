"""A window's workspace file: opening, saving, not losing work, and asking where files have gone."""

import weakref
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox

from wvexplorer.gui.context import Context
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.panels.permission import ask_to_allow
from wvexplorer.gui.widgets import dialogs
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.wording import listed
from wvexplorer.spaces.gate import released, wanted
from wvexplorer.spaces.key import Key, Paths, Relocation, Source, is_missing, locations_in
from wvexplorer.spaces.resolver import resolve
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.event import Event
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.history import History
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.state.unsaved import all_work, has_unsaved_work
from wvexplorer.workspace.storage import wvx
from wvexplorer.workspace.storage.contents import Checksums, Contents
from wvexplorer.workspace.storage.paths import beside, file_name

LINKED = "Small workspace with a link to the vectors (*.wvx)"
OPENING = "open workspace"
_Answer = QMessageBox.StandardButton
Reader = Callable[[Progress], Contents]
TOPIC = "files"


class WorkspaceFile(QObject):
    def __init__(self, context: Context, opener: Opener) -> None:
        super().__init__(context.parent)
        self._context, self._store, self._opener = context, context.store, opener
        self.opened: Event[[]] = Event()
        self.work_changed: Event[[]] = Event()
        """It may have been edited or saved."""
        self.closing: Event[[]] = Event()
        self.saved: State | None = None
        self._path: Path | None = None
        self._is_linked = self._is_only_here = False
        self._saved_vectors: weakref.WeakSet[Embedding] = weakref.WeakSet()
        self._on_disk: dict[Path, Checksums] = {}
        """Each file as this window last read or wrote it. Queued saves update it in their turn."""
        self._store.changed.connect(self._follow_state)

    @property
    def path(self) -> Path | None:
        """Where Save writes. Once another source has been opened, it asks."""
        same = self.saved and self.saved.source.locations == self._store.state.source.locations
        return self._path if same and not self._store.set_aside else None

    @property
    def file_of_vectors(self) -> Path | None:
        """The workspace's file, if it holds the very vectors that are showing."""
        scene = self._store.scene
        return self.path if scene and scene.space.origin.embedding in self._saved_vectors else None

    @property
    def is_modified(self) -> bool:
        return (
            self._is_only_here
            or has_unsaved_work(self._own_state, self.saved)
            or bool(self._unsaved_training)
        )

    @property
    def _unsaved_training(self) -> list[Key]:
        """Training takes long and never repeats exactly, so its vectors are work."""
        scene = self._store.set_aside or self._store.scene
        spaces = self._store.spaces_of(scene) if scene else []
        return [s.key for s in spaces if s.epochs_done and s.embedding not in self._saved_vectors]

    @property
    def _work(self) -> object:
        return all_work(self._own_state), self._unsaved_training

    @property
    def _own_state(self) -> State:
        return (self._store.set_aside or self._store).state

    def takes_over(self, source: Source) -> bool:
        paths, state = source.paths, self._store.state
        if paths and source.kind == "auto" and wvx.is_workspace(paths[0]):
            read, show = partial(wvx.read_workspace, paths[0]), partial(self.show, path=paths[0])
            self.take_on(read, show, name=paths[0].name)
            return True
        self._store.jobs.cancel(OPENING)
        # Relations, groups and bookmarks come along to another source; the rest does not.
        again = partial(self._opener.open, source)
        typed = state.source.text or state.points or state.context.sentences
        stays_behind = typed or self._unsaved_training
        return bool(stays_behind) and not self.may_discard(again)

    def take_on(
        self,
        read: Reader,
        show: Callable[[Contents], None],
        stopped: Callable[[str], None] | None = None,
        name: str = "",
    ) -> None:
        """Read, and load what is not held. Nothing changes until all is there for `show`.

        `name` is that of a file which may want more than came with it.
        """
        again = partial(self.take_on, read, show, stopped, name)

        def located(contents: Contents, move: Relocation) -> None:
            self.take_on(lambda _: contents.relocated(move), show, stopped)

        def done(agreed: object, may_ask: bool, contents: Contents) -> None:
            locations = locations_in(contents.state) if may_ask else ()
            if allowed := ask_to_allow(self._context.parent, name, contents.digest, locations):
                whole = contents.relocated(partial(_allowing, allowed))
                start(lambda _: whole, agreed, may_ask=False)
            elif not contents.active and (withheld := wanted(contents.state.source.locations)):
                self._context.banner.problem(f"{name} cannot be opened without {withheld[0]}.")
            elif not contents.active:
                paths, why = contents.state.source.locations, "It is needed to open this work."
                ask_where(self._context, paths, why, partial(located, contents))
            elif agreed == self._work or self.may_discard(again):
                show(contents)

        def failed(error: Exception) -> None:
            self._store.problem.emit(error)
            if stopped and isinstance(error, InputError):
                stopped(str(error))

        def start(reader: Reader, agreed: object, may_ask: bool) -> None:
            work, arrived = partial(_prepared, reader), partial(done, agreed, may_ask)
            cancelled = partial(stopped, "") if stopped else None
            self._store.jobs.start(OPENING, work, arrived, failed, cancelled=cancelled)

        if self.may_discard(again):
            if self._store.is_loading:
                self._store.cancel_load()
            start(read, self._work, may_ask=bool(name))

    def show(self, contents: Contents, path: Path | None) -> None:
        """Without a `path` this is restored work, which no file holds and Undo must not take."""
        state, space, store = contents.state, contents.active, self._store
        assert space
        self._context.menus.trigger("leave-lesson")
        if path:
            self._on_disk[path.resolve()] = contents.checksums
            self._note_file(path, state, contents.spaces, bool(contents.link))
            self._notice_if_replaced(path)
        else:
            self._path, self.saved, self._is_only_here = None, None, contents.is_unsaved
            store.history = History(state)
        store.go_to(f"open {path.name}" if path else "", state, space, contents.spaces)
        if space.notes:
            self._context.banner.note(" ".join(space.notes), topic="load")
        self.opened.emit()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.path:
            self._write(self.path, self._is_linked, then, is_checked=True)
        else:
            self.save_as(then=then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        """Vectors that have a file of their own can be linked to, as another type of file."""
        assert self._store.scene
        name = Path(self.path or self._store.state.source.title).stem + wvx.SUFFIX
        ask = partial(dialogs.save_path, self._context.parent, "Save workspace", name)
        linkable = filter(wvx.can_link, self._store.spaces_of(self._store.scene))
        chosen: list[str] = []
        if size := sum(space.embedding.vectors.nbytes for space in linkable):
            copy = f"Workspace with a copy of the vectors, {size / 1e6:,.1f} MB (*.wvx)"
            path = ask(f"{copy};;{LINKED}", chosen.append)
        else:
            path = ask("Workspace (*.wvx)")
        if path:
            self._write(path, LINKED in chosen, then)

    def may_discard(self, after_saving: Callable[[], object]) -> bool:
        """If this is False because of a save, `after_saving` is called once that has been made."""
        if self._store.jobs.after_writes(after_saving):
            self._context.banner.note("Waiting for a file to be written…", topic="saved")
            return False
        if path := self.path:
            self._notice_if_replaced(path)
        if not (self.is_modified and self._store.scene):
            return True
        lost = "Trained vectors and changes" if self._unsaved_training else "Changes"
        detail = f"{lost} that are not saved in a workspace will be lost."
        answer = dialogs.ask_to_save(self._context.parent, "Save your work first?", detail)
        if answer == _Answer.Save:
            self._context.menus.trigger("leave-lesson")
            self._store.keep_interim()  # or each further epoch would be unsaved again
            self.save(after_saving)
        return answer == _Answer.Discard

    def may_close(self) -> bool:
        if may := self.may_discard(partial(self._context.menus.trigger, "quit")):
            self.closing.emit()
        return may

    def _write(
        self, path: Path, link: bool, then: Callable[[], object], is_checked: bool = False
    ) -> None:
        store, on_disk, real = self._store, self._on_disk, path.resolve()
        assert store.scene
        state, (space, *others) = store.state, store.spaces_of(store.scene)
        is_lesson = store.set_aside is not None

        def work(progress: Progress) -> None:
            known = on_disk[real] if is_checked else ()
            written = wvx.save_workspace(path, state, space, link, progress, others, known)
            if not is_lesson:  # a saved step is a copy, and the user's own file stays theirs
                on_disk[real] = written

        def done(_: None) -> None:
            if not is_lesson:
                self._note_file(path, state, [space, *others], link)
            self._follow_state()
            self._context.banner.saved(path)
            then()

        def failed(error: Exception) -> None:
            if not isinstance(error, InputError):
                raise error
            offers = [("Save as…", partial(self.save_as, then))]
            if isinstance(error, wvx.ChangedOnDiskError):
                self._is_only_here = True
                self._follow_state()
                offers.append(("Replace it", partial(self._write, path, link, then)))
            self._context.banner.problem(str(error), offers)

        store.write(work, done, failed)

    def _note_file(
        self, path: Path, state: State, spaces: Sequence[Space], is_linked: bool
    ) -> None:
        self._path, self.saved, self._is_linked, self._is_only_here = path, state, is_linked, False
        self._saved_vectors = weakref.WeakSet(space.embedding for space in spaces)
        self._opener.opened.emit((str(path),))

    def _notice_if_replaced(self, path: Path) -> None:
        """Once its file is replaced or deleted, the work is unsaved again."""
        if wvx.checksums_of(path) != self._on_disk[path.resolve()]:
            self._is_only_here = True

    def _follow_state(self) -> None:
        if self._store.is_loading:
            self._store.jobs.cancel(OPENING)  # the latest request wins
        if self.is_modified and not self._store.jobs.is_writing:
            self._context.banner.dismiss("saved")
        self.work_changed.emit()


def _prepared(read: Reader, progress: Progress) -> Contents:
    contents = read(progress)
    if not contents.needs_missing_files:
        contents = contents.with_active(progress)
        space = resolve(contents.state.key, {s.key: s for s in contents.spaces}, progress)
        space.embedding.lexicon.prepare_search()
        Scene(contents.state, space).prepare()
    return contents


def _allowing(allowed: list[str], paths: Paths) -> Paths:
    named = zip(paths, released(paths), strict=True)
    return tuple(whole if whole in allowed else path for path, whole in named)


def ask_where(context: Context, old: Paths, why: str, take: Callable[[Relocation], None]) -> None:
    """Other missing files that lie beside the chosen ones are found with them."""
    name = listed([file_name(path) for path in old], 1)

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
