"""A window's workspace file: opening, saving, and not losing work."""

import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox

from wvexplorer.gui import dialogs
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace import archive
from wvexplorer.workspace.background import load_in_background
from wvexplorer.workspace.material import SAMPLE_NOTE, Material
from wvexplorer.workspace.scene import Scene
from wvexplorer.workspace.state import State
from wvexplorer.workspace.store import Event
from wvexplorer.workspace.unsaved import has_unsaved_work

if TYPE_CHECKING:
    from wvexplorer.gui.window import Window

LINK_FROM_BYTES = 100_000_000
OPENING = "open workspace"
_Answer = QMessageBox.StandardButton


class Keeper(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._store = window, window.store
        self.opened: Event[[Material]] = Event()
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

    def open(self, path: Path) -> None:
        def work(progress: Progress) -> tuple[State, Material]:
            state, material = archive.open_workspace(path, progress, load_in_background)
            material.embedding.lexicon.prepare_search()
            Scene(state, material).prepare()
            return state, material

        def show(opened: tuple[State, Material]) -> None:
            state, material = opened
            self._note_file(path, state, material, archive.is_linked(path))
            self._store.go_to(f"open {path.name}", state, material)
            if material.notes:
                self._window.banner.note(" ".join(material.notes), topic="load")
            self.opened.emit(material)

        if self.may_discard(partial(self.open, path)):
            self._store.run(OPENING, work, show)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        scene = self._store.scene
        if self.path and scene:
            self._write(self.path, self._is_linked and archive.can_link(scene.material), then)
        else:
            self.save_as(then=then)

    def save_as(self, link: bool = False, then: Callable[[], object] = lambda: None) -> None:
        assert self._store.scene
        material = self._store.scene.material
        size = material.embedding.vectors.nbytes
        if not link and size > LINK_FROM_BYTES and archive.can_link(material):
            answer = self._ask(
                f"These vectors take {size / 1e6:,.0f} MB. Save a link to them in place of a copy?",
                "A link keeps the file small, but needs the vectors to be there when it is opened.",
                _Answer.Yes | _Answer.No,
            )
            if answer not in (_Answer.Yes, _Answer.No):
                return
            link = answer == _Answer.Yes
        name = Path(self.path or material.source.title).stem + archive.SUFFIX
        if path := dialogs.save_path(self._window, "Save workspace", name, "Workspace (*.wvx)"):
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
            with self._window.reporting():
                self.save(after_saving)
        return answer == _Answer.Discard

    def may_close(self) -> bool:
        if may := self.may_discard(self._window.close):
            self.closing.emit()
        return may

    def forget_file(self) -> None:
        self._path = self.saved = None

    def _ask(self, question: str, detail: str, answers: QMessageBox.StandardButton) -> int:
        icon, buttons = QMessageBox.Icon.Question, answers | _Answer.Cancel
        box = QMessageBox(icon, "wvexplorer", question, buttons, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText(detail)
        answer = box.exec()
        box.deleteLater()
        return answer

    def _write(self, path: Path, link: bool, then: Callable[[], object]) -> None:
        assert self._store.scene
        state, material = self._store.state, self._store.scene.material
        if material.unfinished == SAMPLE_NOTE:
            raise InputError("This map is only a preview: save once the build has finished.")

        is_lesson = self._store.set_aside is not None

        def done(_: None) -> None:
            if not is_lesson:  # a saved step is a copy, and the user's own file stays theirs
                self._note_file(path, state, material, link)
            self._follow_state()
            self._window.banner.saved(path)
            then()

        self._store.run("save", partial(archive.save_workspace, path, state, material, link), done)

    def _note_file(self, path: Path, state: State, material: Material, is_linked: bool) -> None:
        self._path, self.saved, self._is_linked = path, state, is_linked
        self._saved_vectors = weakref.ref(material.embedding)
        self._window.opener.remember((str(path),))

    def _follow_state(self) -> None:
        store, modified = self._store, self.is_modified
        if store.is_loading:
            store.jobs.cancel(OPENING)  # the latest request wins
        self._window.setWindowModified(modified)
        if modified:
            self._window.banner.dismiss("saved")
        self.work_changed.emit()


def keeper_of(window: "Window") -> Keeper:
    keeper = window.findChild(Keeper)
    assert keeper
    return keeper
