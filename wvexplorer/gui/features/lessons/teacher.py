"""Keeps the lesson, its bar and the presentation in step."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from wvexplorer.gui.features.files import bookmarks
from wvexplorer.gui.features.lessons.bar import LessonBar
from wvexplorer.gui.features.lessons.presentation import Presentation
from wvexplorer.gui.map.cameras import camera_for
from wvexplorer.workspace.lessons.lesson import Lesson
from wvexplorer.workspace.lessons.player import Player

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


class Teacher(QObject):
    def __init__(self, window: "Window", name: str) -> None:
        super().__init__(window)
        self.setObjectName(name)
        self._window, self._store = window, window.store
        self.player: Player | None = None
        self.bookmark: int | None = None
        """The one that the presentation was last stepped to."""
        self._panel_was_hidden = self._has_to_frame = False
        self.bar = LessonBar(window, self)
        window.centre_column.insertWidget(0, self.bar)
        self.presentation: Presentation = Presentation(window, self)
        window.changed.connect(self._frame_soon)
        window.store.loaded.connect(lambda _: self._drop_hint())

    def start(self, lesson: Lesson) -> None:
        if self.player:
            self.player.lesson = lesson  # the work that it holds stays the user's
        else:
            self.player = Player(self._store, lesson)
            self._panel_was_hidden = not self.presentation.usually_shows(self._window.right)
        self._go(0)
        self.bar.next.setFocus()

    def leave(self) -> None:
        if player := self.player:
            player.leave()
            self.player = None
            self._window.banner.hide()
            self.presentation.show_usually(self._window.right, not self._panel_was_hidden)
            self._window.changed.emit()

    def can_step(self, by: int) -> bool:
        if self.player:
            return 0 <= self.player.number + by < len(self.player.lesson.steps)
        return self.presentation.is_on and self._bookmark_after(by) is not None

    def step(self, by: int) -> None:
        """Through the lesson, or else through the bookmarks."""
        if not self.can_step(by):
            return
        if self.presentation.is_on:
            self.presentation.strip.give_up_focus()  # a box that is typed in keeps the arrow keys
        if self.player:
            self._go(self.player.number + by)
        elif (number := self._bookmark_after(by)) is not None:
            self.bookmark = number
            bookmarks.visit(self._window, self._store.state.bookmarks[number])

    def download(self) -> None:
        if self.player:
            self.player.agree_to_downloads()

    def _bookmark_after(self, by: int) -> int | None:
        count = len(self._store.state.bookmarks)
        number = (-1 if self.bookmark is None else min(self.bookmark, count)) + by
        return number if 0 <= number < count else None

    def _go(self, number: int) -> None:
        assert self.player
        self._window.banner.hide()
        self._has_to_frame = self.player.lesson.steps[number].frames_selection
        self.player.go(number)
        if self.presentation.is_on or self.player.step.needs_panel:
            self._window.right.setVisible(self.player.step.needs_panel)

    def _drop_hint(self) -> None:
        """The hint for a first start would talk over the lesson."""
        if self.player:
            self._window.banner.dismiss("hint")

    def _frame_soon(self) -> None:
        """Once the step's source is there, and the map has drawn it."""
        if self._has_to_frame and not self._store.is_loading:
            QTimer.singleShot(0, self, self._frame)

    def _frame(self) -> None:
        scene, player = self._store.scene, self.player
        if self._has_to_frame and scene and player and scene.state == player.step.state:
            self._has_to_frame = False
            if self._window.map.picture:
                self._store.look(camera=camera_for(scene, self._window.map.renderer.viewport))
