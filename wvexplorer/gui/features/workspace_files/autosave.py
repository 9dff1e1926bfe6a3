"""Keeping a copy of unsaved work, and offering it after a crash."""

import time
import weakref
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.workspace_files.workspace_file import WorkspaceFile
from wvexplorer.gui.opener import Opener
from wvexplorer.model.errors import InputError
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.unsaved import all_work
from wvexplorer.workspace.storage import autosave
from wvexplorer.workspace.storage.contents import Contents

KEEP_AFTER_MS = 2_000
KEEP_EPOCHS_AFTER_SECONDS = 10
_KEEPING = "keep unsaved work"
_CRASHED = "wvexplorer did not close properly, and there is unsaved work{}."


class Autosave(QObject):
    """Work is written as it is made; a mere selection or camera, and the typing of a lesson,
    follow within two seconds."""

    def __init__(self, context: Context, opener: Opener, file: WorkspaceFile) -> None:
        super().__init__(context.parent)
        self._context, self._store, self._file = context, context.store, file
        self._opener = opener
        self._folder = autosave.AutosaveFolder()
        self.waiting = autosave.abandoned()
        self._restored: list[Path] = []
        """These go once their work is whole in this window's folder, saved or discarded."""
        self._work: object = None
        self._spaces: object = None
        self._kept_at = 0.0
        self._has_offered = self._has_warned = False
        self._timer = QTimer(self, singleShot=True, interval=KEEP_AFTER_MS)
        self._timer.timeout.connect(self._keep_state)
        file.work_changed.connect(self._follow_work)
        file.closing.connect(self._forget)
        self._store.load_failed.connect(lambda *_: self._offer_soon())

    def offer(self, after: str = "") -> None:
        self.waiting = [each for each in autosave.abandoned() if each not in self._restored]
        if self.waiting:
            folder = self.waiting[0]
            offers = [("Restore", self._restore), ("Discard", self._discard)]
            self._context.banner.note(
                f"{after} {_CRASHED.format(autosave.described(folder))}".strip(),
                [(title, partial(run, folder)) for title, run in offers],
                "recovery",
            )

    @property
    def is_needed(self) -> bool:
        return self._file.is_modified or bool(self._opener.unsaved_lesson)

    @property
    def _scene(self) -> Scene | None:
        return self._store.set_aside or self._store.scene

    @property
    def _is_epoch_due(self) -> bool:
        is_due = time.monotonic() > self._kept_at + KEEP_EPOCHS_AFTER_SECONDS
        return is_due and self._store.is_training and not self._store.jobs.is_running(_KEEPING)

    def _follow_work(self) -> None:
        if self._store.scene and not self._store.is_loading:
            self._offer_soon()
        if not (self._scene and self.is_needed):
            self._forget()
            return
        if (work := (all_work(self._scene.state), bool(self._opener.unsaved_lesson))) != self._work:
            self._work = work
            self._keep_state()
        elif not self._timer.isActive():
            self._timer.start()
        if not self._store.is_loading or self._spaces is None or self._is_epoch_due:
            self._keep_spaces(self._scene)

    def _keep_state(self) -> None:
        if self._scene:
            lesson = self._opener.unsaved_lesson
            try:
                self._folder.keep_state(
                    self._scene.state, lesson and lesson(), self._file.is_modified
                )
            except InputError as error:
                self._warn(error)

    def _keep_spaces(self, scene: Scene) -> None:
        spaces = self._store.spaces_of(scene)
        held = [(weakref.ref(d.embedding), d.key, len(d.neighbour_maps)) for d in spaces]
        if held != self._spaces:
            self._spaces, self._kept_at = held, time.monotonic()
            work = partial(self._folder.keep_spaces, spaces)
            self._store.jobs.start(_KEEPING, work, self._kept, self._warn, quiet=True)

    def _kept(self, _: None) -> None:
        if not self._has_warned:
            self._drop_restored()

    def _warn(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        if not self._has_warned:
            self._has_warned = True
            self._context.banner.problem(
                f"No copy of your work can be kept against a crash, so save it often. {error}"
            )

    def _forget(self) -> None:
        self._timer.stop()
        if self._work is not None:
            self._work = self._spaces = None
            self._store.jobs.cancel(_KEEPING)
            autosave.discard(self._folder.path)
            self._drop_restored()

    def _drop_restored(self) -> None:
        while self._restored:
            autosave.discard(self._restored.pop())

    def _offer_soon(self) -> None:
        if not self._has_offered:
            self._has_offered = True
            QTimer.singleShot(0, self, self._offer_after_problem)  # after the source's own notes

    def _offer_after_problem(self) -> None:
        banner = self._context.banner
        self.offer("" if self._store.scene or banner.isHidden() else banner.message.text())

    def _discard(self, folder: Path) -> None:
        autosave.discard(folder)
        self.offer()

    def _restore(self, folder: Path) -> None:
        def show(contents: Contents) -> None:
            self._file.show(contents, None)
            if contents.lesson:
                self._opener.lesson_restored.emit(contents.lesson)
            self._restored.append(folder)
            self.waiting = [each for each in self.waiting if each != folder]
            self._work = self._spaces = None
            self._follow_work()

        self._file.take_on(partial(autosave.recover, folder), show, self.offer)
