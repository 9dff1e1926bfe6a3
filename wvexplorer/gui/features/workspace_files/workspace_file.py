"""A window's workspace file: opening, saving, and not losing work."""

import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox

from wvexplorer.gui.context import Context
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.widgets import dialogs
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.loading.background import load_in_background
from wvexplorer.workspace.loading.dataset import SAMPLE_NOTE, Dataset
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.source import Source
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.state.unsaved import has_unsaved_work
from wvexplorer.workspace.storage import wvx
from wvexplorer.workspace.store import Event

LINK_FROM_BYTES = 100_000_000
OPENING = "open workspace"
_Answer = QMessageBox.StandardButton


class WorkspaceFile(QObject):
    def __init__(self, context: Context, opener: Opener) -> None:
        super().__init__(context.parent)
        self._context, self._store, self._opener = context, context.store, opener
        self.opened: Event[[Dataset]] = Event()
        self.work_changed: Event[[]] = Event()
        """It may have been edited or saved."""
        self.closing: Event[[]] = Event()
        self.saved: State | None = None
        self._path: Path | None = None
        self._is_linked = False
        self._saved_vectors: weakref.ref[Embedding] | None = None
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
        saved = self._saved_vectors and self._saved_vectors()
        return self.path if scene and scene.embedding is saved else None

    @property
    def is_modified(self) -> bool:
        return has_unsaved_work((self._store.set_aside or self._store).state, self.saved)

    def takes_over(self, source: Source) -> bool:
        paths, state = source.paths, self._store.state
        if paths and source.kind == "auto" and wvx.is_workspace(paths[0]):
            self.open(paths[0])
            return True
        # Relations, groups and bookmarks come along to another source; typed text and points don't.
        again = partial(self._opener.open, source)
        return bool(state.source.text or state.points) and not self.may_discard(again)

    def open(self, path: Path) -> None:
        def work(progress: Progress) -> tuple[State, Dataset]:
            state, dataset = wvx.open_workspace(path, progress, load_in_background)
            dataset.embedding.lexicon.prepare_search()
            Scene(state, dataset).prepare()
            return state, dataset

        def show(opened: tuple[State, Dataset]) -> None:
            state, dataset = opened
            self._note_file(path, state, dataset, wvx.is_linked(path))
            self._store.go_to(f"open {path.name}", state, dataset)
            if dataset.notes:
                self._context.banner.note(" ".join(dataset.notes), topic="load")
            self.opened.emit(dataset)

        if self.may_discard(partial(self.open, path)):
            self._store.run(OPENING, work, show)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        scene = self._store.scene
        if self.path and scene:
            self._write(self.path, self._is_linked and wvx.can_link(scene.dataset), then)
        else:
            self.save_as(then=then)

    def save_as(self, link: bool = False, then: Callable[[], object] = lambda: None) -> None:
        assert self._store.scene
        dataset = self._store.scene.dataset
        size = dataset.embedding.vectors.nbytes
        if not link and size > LINK_FROM_BYTES and wvx.can_link(dataset):
            answer = self._ask(
                f"These vectors take {size / 1e6:,.0f} MB. Save a link to them in place of a copy?",
                "A link keeps the file small, but needs the vectors to be there when it is opened.",
                _Answer.Yes | _Answer.No,
            )
            if answer not in (_Answer.Yes, _Answer.No):
                return
            link = answer == _Answer.Yes
        name = Path(self.path or dataset.source.title).stem + wvx.SUFFIX
        if path := dialogs.save_path(
            self._context.parent, "Save workspace", name, "Workspace (*.wvx)"
        ):
            self._write(path, link, then)

    def may_discard(self, after_saving: Callable[[], object]) -> bool:
        """If the user saves first, this is False, and `after_saving` is called afterwards."""
        if not self.is_modified:
            return True
        answer = self._ask(
            "Save your work first?",
            "Changes that are not saved in a workspace will be lost.",
            _Answer.Save | _Answer.Discard,
        )
        if answer == _Answer.Save:
            with self._context.banner.reporting():
                self.save(after_saving)
        return answer == _Answer.Discard

    def may_close(self) -> bool:
        if may := self.may_discard(partial(self._context.menus.trigger, "quit")):
            self.closing.emit()
        return may

    def forget_file(self) -> None:
        self._path = self.saved = None

    def _ask(self, question: str, detail: str, answers: QMessageBox.StandardButton) -> int:
        icon, buttons = QMessageBox.Icon.Question, answers | _Answer.Cancel
        box = QMessageBox(icon, "wvexplorer", question, buttons, self._context.parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText(detail)
        answer = box.exec()
        box.deleteLater()
        return answer

    def _write(self, path: Path, link: bool, then: Callable[[], object]) -> None:
        assert self._store.scene
        state, dataset = self._store.state, self._store.scene.dataset
        if dataset.unfinished == SAMPLE_NOTE:
            raise InputError("This map is only a preview: save once the build has finished.")

        is_lesson = self._store.set_aside is not None

        def done(_: None) -> None:
            if not is_lesson:  # a saved step is a copy, and the user's own file stays theirs
                self._note_file(path, state, dataset, link)
            self._follow_state()
            self._context.banner.saved(path)
            then()

        self._store.run("save", partial(wvx.save_workspace, path, state, dataset, link), done)

    def _note_file(self, path: Path, state: State, dataset: Dataset, is_linked: bool) -> None:
        self._path, self.saved, self._is_linked = path, state, is_linked
        self._saved_vectors = weakref.ref(dataset.embedding)
        self._opener.opened.emit((str(path),))

    def _follow_state(self) -> None:
        if self._store.is_loading:
            self._store.jobs.cancel(OPENING)  # the latest request wins
        if self.is_modified:
            self._context.banner.dismiss("saved")
        self.work_changed.emit()
