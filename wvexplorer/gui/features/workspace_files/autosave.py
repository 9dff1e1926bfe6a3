"""Keeping a copy of unsaved work, and offering it after a crash."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.workspace_files.workspace_file import OPENING, WorkspaceFile
from wvexplorer.workspace.loading.dataset import Dataset
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage import autosave

KEEP_AFTER_MS = 2_000
_KEEPING = "keep unsaved work"


class Autosave(QObject):
    def __init__(self, context: Context, file: WorkspaceFile) -> None:
        super().__init__(context.parent)
        self._context, self._store, self._file = context, context.store, file
        self._recovery = autosave.AutosaveFolder()
        self._restoring: tuple[Path, State] | None = None
        self._has_offered = False
        self._keeping = QTimer(self, singleShot=True, interval=KEEP_AFTER_MS)
        self._keeping.timeout.connect(self._keep)
        file.work_changed.connect(self._follow_work)
        file.closing.connect(self._forget)

    def _follow_work(self) -> None:
        if not self._file.is_modified:
            self._forget()
        elif not self._keeping.isActive():
            self._keeping.start()
        if self._store.scene and not (self._has_offered or self._store.is_loading):
            self._has_offered = True
            QTimer.singleShot(0, self, self._offer_abandoned)  # after the source's own notes

    def _forget(self) -> None:
        self._keeping.stop()
        self._store.jobs.cancel(_KEEPING)
        self._recovery.clear()

    def _keep(self) -> None:
        if scene := self._store.set_aside or self._store.scene:
            work = partial(self._recovery.keep, scene.state, scene.dataset)
            self._store.run(_KEEPING, work, partial(self._kept, scene.state), quiet=True)

    def _kept(self, state: State, _: None) -> None:
        """Restored work stays in its old folder until it is safe in this window's."""
        if self._restoring and self._restoring[1].source == state.source:
            autosave.discard(self._restoring[0])
            self._restoring = None

    def _offer_abandoned(self) -> None:
        if folder := next(iter(self._recovery.abandoned()), None):
            offers = [("Restore", self._restore), ("Discard", self._discard)]
            self._context.banner.note(
                "wvexplorer did not close properly, and there is unsaved work from then.",
                [(title, partial(run, folder)) for title, run in offers],
                "recovery",
            )

    def _discard(self, folder: Path) -> None:
        autosave.discard(folder)
        self._offer_abandoned()

    def _restore(self, folder: Path) -> None:
        def show(claimed: Path, recovered: tuple[State, Dataset | None]) -> None:
            state, dataset = recovered
            self._restoring = claimed, state
            self._file.forget_file()
            self._store.go_to("restore unsaved work", replace(state, epoch=None), dataset)
            if dataset:
                self._file.opened.emit(dataset)
            self._keep()

        if self._file.may_discard(partial(self._restore, folder)):
            with self._context.banner.reporting():
                claimed = self._recovery.claim(folder)
                self._store.run(OPENING, partial(autosave.recover, claimed), partial(show, claimed))
