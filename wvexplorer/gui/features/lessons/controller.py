"""Keeps the lesson, its file, its bar and the presentation in step."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QFileSystemWatcher, QObject, QSettings, QTimer
from PySide6.QtWidgets import QBoxLayout

from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.gui import theme
from wvexplorer.gui.features.lessons.controls import Controls
from wvexplorer.gui.features.lessons.presentation import PresentationStrip
from wvexplorer.gui.map.cameras import camera_for
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.panels.permission import ask_to_allow
from wvexplorer.gui.widgets.full_screen import FullScreen
from wvexplorer.model.errors import InputError
from wvexplorer.spaces.gate import remember, wanted
from wvexplorer.spaces.key import Source
from wvexplorer.workspace.event import Event

if TYPE_CHECKING:  # lessons are read and played by modules that would slow the start
    from wvexplorer.gui.features.lessons.bar import LessonBar
    from wvexplorer.workspace.lessons.lesson import Lesson, LessonStep
    from wvexplorer.workspace.lessons.player import Player

_ROOM_FOR_ALL = 1250
"""In a narrower window, the tabs with charts and tables need the right panel's room."""
_QUIET_MS = 150


class LessonController(QObject):
    def __init__(
        self,
        main_map: MapView,
        opener: Opener,
        settings: QSettings,
        around_views: QBoxLayout,
        full_screen: FullScreen,
        controls: Controls,
    ) -> None:
        context = main_map.context
        super().__init__(context.parent)
        self._context, self._store = context, context.store
        self._map, self._around_views, self._screen = main_map, around_views, full_screen
        self._opener, self._settings = opener, settings
        self._watcher = _Watcher(self, self._reload)
        self.reloaded: Event[[Lesson]] = Event()
        """With the lesson as it was before its file changed."""
        self.player: Player | None = None
        self.bookmark: int | None = None
        """The one that the presentation was last stepped to."""
        self._panel_was_shown = self._has_to_frame = False
        self._controls = controls
        self.shows_all = False
        """Whether the reader has asked for every control, whatever the step needs."""
        context.changed.connect(controls.follow_pages)
        context.changed.connect(self._frame_soon)
        context.store.loaded.connect(lambda _: self._drop_hint())

    @cached_property
    def bar(self) -> "LessonBar":
        from wvexplorer.gui.features.lessons.bar import LessonBar

        self._context.menus.actions["find"].triggered.connect(self._uncover_search)
        return LessonBar(self._context, self, self._around_views)

    @cached_property
    def strip(self) -> PresentationStrip:
        strip = PresentationStrip(self._context, self.step, self._place, lambda: bool(self.player))
        self._screen.window.statusBar().addPermanentWidget(strip)
        return strip

    @property
    def path(self) -> Path | None:
        return self._watcher.path

    @property
    def shows_panel(self) -> bool:
        return self._screen.panel.isVisible()

    def watch(self, path: Path | None) -> None:
        """The file, as it is now, is that of the lesson that plays."""
        self._watcher.watch(path)
        self._note_place()

    def carry_on(self) -> None:
        """With the last lesson, at the step where it was left."""
        step = str(self._settings.value("lesson-step", 0))
        self.open(Path(str(self._settings.value("lesson"))), int(step) if step.isdecimal() else 0)

    def open(self, path: Path, number: int = 0) -> None:
        lesson, path = self._read(path), path.absolute()
        first = lesson.steps[0].state
        if wanted([*first.source.locations, first.context.model]):
            self._offer_to_skip(lesson, path)  # else its text would stand over another's picture
            return
        self.start(lesson, number, path)
        assert self.player
        self.player.first_tries.clear()
        self._opener.opened.emit((str(path),))
        self.bar.next.setFocus()

    def start(self, lesson: "Lesson", number: int = 0, path: Path | None = None) -> None:
        from wvexplorer.workspace.lessons.player import Player

        _ = self.bar
        if path != self.path:
            self._watcher.watch(path)
        if self.player:
            self.player.lesson = lesson  # the work that it holds stays the user's
        else:
            self.player = Player(self._store, lesson)
            self._panel_was_shown = self._screen.usually_shows(self._screen.panel)
        self._go(min(number, len(lesson.steps) - 1))

    def leave(self) -> None:
        if player := self.player:
            self.player = None
            self._watcher.watch(None)
            self._context.banner.hide()
            player.leave()
            self.shows_all = False
            self._controls.show_only(None)
            self._screen.show_usually(self._screen.panel, self._panel_was_shown)
            self._context.changed.emit()

    def show_all(self, shows_all: bool) -> None:
        if self.player and shows_all != self.shows_all and not self._screen.is_on:
            self.shows_all = shows_all
            self._show_controls(self.player.step)
            self.bar.refresh()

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
        self.strip.set_on(not self._screen.is_on)
        if self._screen.is_on:
            self._screen.stop()
            if self.player:
                self._show_controls(self.player.step)
            self._context.menus.refresh()
        else:
            self.bookmark = None
            self._context.banner.dismiss("hint")
            self._screen.start(bool(self.player and self.player.step.needs_panel))
            self._rest_keyboard()

    def can_step(self, by: int) -> bool:
        if player := self.player:
            return player.can_go_on if by > 0 else player.is_at_ending or player.number + by >= 0
        return self._screen.is_on and self._bookmark_after(by) is not None

    def step(self, by: int) -> None:
        """Through the lesson, or else through the bookmarks."""
        if not self.can_step(by):
            return
        if self._screen.is_on:
            self._rest_keyboard()
        player = self.player
        if player and player.number + by == len(player.lesson.steps):
            player.is_at_ending = True
            self._context.changed.emit()
        elif player:
            self._go(player.number if player.is_at_ending else player.number + by)
        elif (number := self._bookmark_after(by)) is not None:
            self.bookmark = number
            self._store.visit(self._store.state.bookmarks[number])

    def _offer_to_skip(self, lesson: "Lesson", path: Path) -> None:
        from wvexplorer.workspace.lessons.shipped import lesson_after

        offers = [("Ask again", partial(self.open, path))]
        if following := lesson_after(path):
            offers.append(("Skip this lesson", partial(self.open, following.path)))
        text = f"“{lesson.title}” cannot start without what it asked for."
        self._context.banner.note(text, offers)

    def _uncover_search(self) -> None:
        """A step may have hidden the box, which then could not take the keyboard."""
        if self._controls.wanted is not None and not self._screen.is_on:
            self.show_all(True)
            self._context.menus.trigger("find")

    def _rest_keyboard(self) -> None:
        """Away from any box that is typed in, which would keep the arrow keys."""
        (self.bar if self.player else self.strip).setFocus()

    def _read(self, path: Path, allowed: tuple[str, ...] = ()) -> "Lesson":
        """What was `allowed` to the lesson before it was edited stays so."""
        from wvexplorer.workspace.lessons.lesson import read_lesson

        lesson = read_lesson(path, allowed)
        # Anyone else's title could pass for a lesson of the course.
        name = f"“{lesson.title}”" if path.parent == RESOURCES / "lessons" else path.name
        remember(lesson.digest, set(allowed) & set(lesson.locations))
        new = [each for each in lesson.locations if each not in allowed]
        # A workspace that has just been allowed may name more.
        while more := ask_to_allow(self._context.parent, name, lesson.digest, new):
            allowed += tuple(more)
            lesson = read_lesson(path, allowed)
            new = [each for each in lesson.locations if each not in allowed]
        return lesson

    def _reload(self, path: Path) -> None:
        """At its step. What the user has changed stays, unless the step's view is another now."""
        if not (player := self.player):
            return
        before, step = player.lesson, player.step
        try:
            player.lesson = self._read(path, before.locations)
        except InputError as error:
            self._context.banner.problem(str(error), topic="lesson file")
            return
        self._context.banner.dismiss("lesson file")
        player.number = min(player.number, len(player.lesson.steps) - 1)
        now = player.step
        if replace(step, title=now.title, text=now.text, question=now.question) != now:
            self._go(player.number)
        self.reloaded.emit(before)
        self._context.changed.emit()

    def _note_place(self) -> None:
        if self.player and self.path:
            self._settings.setValue("lesson", str(self.path))
            self._settings.setValue("lesson-step", self.player.number)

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
        self._note_place()
        self._show_controls(self.player.step)

    def _show_controls(self, step: "LessonStep") -> None:
        parts = None if self.shows_all else step.controls
        was_limited = self._controls.wanted is not None
        self._controls.show_only(parts)
        width = self._screen.window.width() / theme.current().scale
        if self._screen.is_on or step.needs_panel or parts is not None:
            self._screen.panel.setVisible(step.needs_panel)
        elif width < _ROOM_FOR_ALL:
            self._screen.panel.setVisible(self._panel_was_shown and step.state.view == "map")
        elif was_limited:
            self._screen.panel.setVisible(self._panel_was_shown)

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


class _Watcher(QObject):
    """Notices that a file has changed, however an editor saves it."""

    def __init__(self, parent: QObject, changed: Callable[[Path], None]) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self._changed, self._seen = changed, _stamp(None)
        self._system = QFileSystemWatcher(self)
        self._timer = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._timer.timeout.connect(self._look)
        for signal in (self._system.fileChanged, self._system.directoryChanged):
            signal.connect(lambda _: self._timer.start())

    def watch(self, path: Path | None) -> None:
        """As it is now. Its folder too, since many editors replace a file with a new one."""
        if watched := self._system.files() + self._system.directories():
            self._system.removePaths(watched)
        self.path, self._seen = path, _stamp(path)
        if path:
            self._system.addPaths([str(path), str(path.parent)])

    def _look(self) -> None:
        if (path := self.path) and _stamp(path) not in (None, self._seen):
            self.watch(path)
            self._changed(path)


def _stamp(path: Path | None) -> tuple[int, int] | None:
    try:
        return ((status := path.stat()).st_mtime_ns, status.st_size) if path else None
    except OSError:
        return None
