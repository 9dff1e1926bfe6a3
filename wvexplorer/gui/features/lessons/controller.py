"""Keeps the lesson, its bar and the presentation in step."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QBoxLayout

from wvexplorer.gui.features.lessons.presentation import PresentationStrip
from wvexplorer.gui.map.cameras import camera_for
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.widgets.full_screen import FullScreen
from wvexplorer.workspace.state.source import Source

if TYPE_CHECKING:  # lessons are read and played by modules that would slow the start
    from wvexplorer.gui.features.lessons.bar import LessonBar
    from wvexplorer.workspace.lessons.lesson import Lesson
    from wvexplorer.workspace.lessons.player import Player


class LessonController(QObject):
    def __init__(self, main_map: MapView, centre: QBoxLayout, full_screen: FullScreen) -> None:
        context = main_map.context
        super().__init__(context.parent)
        self._context, self._store = context, context.store
        self._map, self._centre, self._screen = main_map, centre, full_screen
        self.player: Player | None = None
        self.bookmark: int | None = None
        """The one that the presentation was last stepped to."""
        self._panel_was_shown = self._has_to_frame = False
        context.changed.connect(self._frame_soon)
        context.store.loaded.connect(lambda _: self._drop_hint())
        # Progress and Cancel must stay in reach.
        self._store.activity.connect(
            lambda: full_screen.show_status_bar(bool(self._store.jobs.shown()))
        )

    @cached_property
    def bar(self) -> "LessonBar":
        from wvexplorer.gui.features.lessons.bar import LessonBar

        self._centre.insertWidget(0, bar := LessonBar(self._context, lambda: self.player))
        return bar

    @cached_property
    def strip(self) -> PresentationStrip:
        self._centre.addWidget(
            strip := PresentationStrip(self._map.context, self.step, self._place)
        )
        return strip

    def open(self, path: Path) -> None:
        from wvexplorer.workspace.lessons.lesson import read_lesson

        self.start(read_lesson(path))

    def start(self, lesson: "Lesson") -> None:
        from wvexplorer.workspace.lessons.player import Player

        bar = self.bar
        if self.player:
            self.player.lesson = lesson  # the work that it holds stays the user's
        else:
            self.player = Player(self._store, lesson)
            self._panel_was_shown = self._screen.usually_shows_panel
        self._go(0)
        bar.next.setFocus()

    def leave(self) -> None:
        if player := self.player:
            player.leave()
            self.player = None
            self._context.banner.hide()
            self._screen.show_panel_usually(self._panel_was_shown)
            self._context.changed.emit()

    def takes_over(self, source: Source) -> bool:
        """Opening anything but a lesson is the user's own work again."""
        is_lesson = len(source.paths) == 1 and source.paths[0].suffix.lower() == ".toml"
        if is_lesson:
            self.open(source.paths[0])
        else:
            self.leave()
        return is_lesson

    def may_close(self) -> bool:
        """What is remembered, and offered for saving, is the user's own layout and work."""
        if self._screen.is_on:
            self.present()
        self.leave()
        return True

    def present(self) -> None:
        """Start the presentation, or end it."""
        needs_panel = bool(self.player and self.player.step.needs_panel)
        self.strip.set_on(not self._screen.is_on)
        if self._screen.is_on:
            self._screen.stop()
            if needs_panel:
                self._screen.panel.show()
            self._context.menus.refresh()
        else:
            self.bookmark = None
            self._context.banner.dismiss("hint")
            self._screen.start(needs_panel)
            self.strip.setFocus()

    def can_step(self, by: int) -> bool:
        if self.player:
            return 0 <= self.player.number + by < len(self.player.lesson.steps)
        return self._screen.is_on and self._bookmark_after(by) is not None

    def step(self, by: int) -> None:
        """Through the lesson, or else through the bookmarks."""
        if not self.can_step(by):
            return
        if self._screen.is_on:
            self.strip.setFocus()  # a box that is typed in keeps the arrow keys
        if self.player:
            self._go(self.player.number + by)
        elif (number := self._bookmark_after(by)) is not None:
            self.bookmark = number
            self._store.visit(self._store.state.bookmarks[number])

    def _place(self) -> str:
        marks, number = self._store.state.bookmarks, self.bookmark
        if self.player or not marks:
            return ""
        if number is None or number >= len(marks):
            return "The arrow keys step through your bookmarks"
        return f"{marks[number].name} ({number + 1} of {len(marks)})"

    def _bookmark_after(self, by: int) -> int | None:
        count = len(self._store.state.bookmarks)
        number = (-1 if self.bookmark is None else min(self.bookmark, count)) + by
        return number if 0 <= number < count else None

    def _go(self, number: int) -> None:
        assert self.player
        self._context.banner.hide()
        self._has_to_frame = self.player.lesson.steps[number].frames_selection
        self.player.go(number)
        if self._screen.is_on or self.player.step.needs_panel:
            self._screen.panel.setVisible(self.player.step.needs_panel)

    def _drop_hint(self) -> None:
        """The hint for a first start would talk over the lesson."""
        if self.player:
            self._context.banner.dismiss("hint")

    def _frame_soon(self) -> None:
        """Once the step's source is there, and the map has drawn it."""
        if self._has_to_frame and not self._store.is_loading:
            QTimer.singleShot(0, self, self._frame)

    def _frame(self) -> None:
        scene, player = self._store.scene, self.player
        if self._has_to_frame and scene and player and scene.state == player.step.state:
            self._has_to_frame = False
            if self._map.picture:
                self._store.look(camera=camera_for(scene, self._map.renderer.viewport))
