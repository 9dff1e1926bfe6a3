"""Full screen, with large type, and nothing around the view but a strip to search from."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.search import SearchBox
from wvexplorer.gui.widgets.basic import button, label, row
from wvexplorer.workspace.scene.caption import describe_plane
from wvexplorer.workspace.scene.scene import Scene

if TYPE_CHECKING:
    from wvexplorer.gui.features.lessons.teacher import Teacher
    from wvexplorer.gui.shell.window import Window

# A clicker sends the Page keys. A box that is being typed in keeps its own cursor keys.
_STEP_KEYS = {"Right": 1, "Down": 1, "PgDown": 1, "Left": -1, "Up": -1, "PgUp": -1}
_LEAST_SCALE, _MOST_SCALE = 1.3, 2.0
_HEIGHT_AT_SCALE_1 = 600


@dataclass(frozen=True)
class _Usual:
    geometry: QByteArray
    window_state: Qt.WindowState
    layout: QByteArray
    shown: dict[QWidget, bool]
    panel_width: int
    scale: float
    escape_keys: list[QKeySequence]


class Presentation:
    def __init__(self, window: "Window", teacher: "Teacher") -> None:
        self._window, self._teacher = window, teacher
        self._usual: _Usual | None = None
        self.strip = Strip(window, teacher)
        window.centre_column.addWidget(self.strip)
        self.strip.hide()
        runs = {key: partial(teacher.step, by) for key, by in _STEP_KEYS.items()}
        self._keys = []
        for key, run in (*runs.items(), ("Esc", self._escape)):
            shortcut = QShortcut(QKeySequence(key), window)
            shortcut.activated.connect(run)
            shortcut.setEnabled(False)
            self._keys.append(shortcut)
        window.menus.actions["find"].triggered.connect(self.strip.take_focus)
        window.store.activity.connect(self._show_work)

    @property
    def is_on(self) -> bool:
        return self._usual is not None

    def usually_shows(self, widget: QWidget) -> bool:
        return self._usual.shown[widget] if self._usual else not widget.isHidden()

    def show_usually(self, widget: QWidget, shown: bool) -> None:
        """Show or hide a panel for the time after the presentation."""
        if self._usual:
            self._usual.shown[widget] = shown
        widget.setVisible(shown and not self._usual)

    def toggle(self) -> None:
        if self._usual:
            self.stop()
        else:
            self._start()

    def _start(self) -> None:
        window, escape = self._window, self._window.menus.actions["escape"]
        bars = window.menuBar(), window.toolbar, window.statusBar(), window.views.tabBar()
        around: tuple[QWidget, ...] = (*bars, window.status.caption, window.left, window.right)
        self._usual = _Usual(
            window.saveGeometry(),
            window.windowState(),
            window.saveState(),
            {widget: not widget.isHidden() for widget in around},
            window.panels.minimumWidth(),
            theme.current().scale,
            escape.shortcuts(),
        )
        escape.setShortcuts([])  # of two shortcuts on one key, neither would work
        for widget in around:
            widget.hide()
        window.banner.dismiss("hint")
        player, self._teacher.bookmark = self._teacher.player, None
        window.right.setVisible(bool(player and player.step.needs_panel))
        height = window.screen().size().height()
        scale = min(max(height / _HEIGHT_AT_SCALE_1, _LEAST_SCALE), _MOST_SCALE)
        self._set_up(True, scale, round(self._usual.panel_width * scale))
        window.setWindowState(window.windowState() | Qt.WindowState.WindowFullScreen)
        self.strip.give_up_focus()

    def stop(self) -> None:
        window, usual, self._usual = self._window, self._usual, None
        if usual is None:
            return
        window.menus.actions["escape"].setShortcuts(usual.escape_keys)
        self._set_up(False, usual.scale, usual.panel_width)
        window.setWindowState(usual.window_state)
        window.restoreGeometry(usual.geometry)
        window.restoreState(usual.layout)
        for widget, shown in usual.shown.items():
            widget.setVisible(shown)
        if (player := self._teacher.player) and player.step.needs_panel:
            window.right.show()
        window.menus.refresh()

    def _set_up(self, is_on: bool, scale: float, panel_width: int) -> None:
        for shortcut in self._keys:
            shortcut.setEnabled(is_on)
        self.strip.setVisible(is_on)
        self._window.panels.setMinimumWidth(panel_width)
        self._window.use_theme(replace(theme.current(), scale=scale), remember=False)

    def _escape(self) -> None:
        if self.strip.search.hasFocus():
            self.strip.search.clear()
            self.strip.give_up_focus()
        else:
            self.stop()

    def _show_work(self) -> None:
        """Progress and Cancel must stay in reach."""
        if self._usual:
            self._window.statusBar().setVisible(bool(self._window.store.jobs.shown()))


class Strip(Panel):
    """It takes over from the status bar the saying of what the axes were fitted to."""

    def __init__(self, window: "Window", teacher: "Teacher") -> None:
        super().__init__(window)
        self._teacher = teacher
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.search, self.caption = SearchBox(window), label(kind="hint")
        self.search.setPlaceholderText("Find a word")
        self.search.returnPressed.connect(self._after_search)
        self.search.suggester.activated.connect(self._after_search)
        actions = window.menus.actions
        panel = button("Panel", "Show or hide the panel (Ctrl+])", actions["right-panel"].trigger)
        end = button("Exit", "Leave the full screen (Esc)", actions["present"].trigger)
        layout = row(self.search, self.caption, panel, end, margin=theme.GAP)
        layout.setSpacing(theme.MARGIN)
        layout.setStretch(0, 1)
        layout.setStretch(1, 6)
        self.setLayout(layout)

    def depends_on(self, scene: Scene) -> object:
        state = scene.state
        return scene.layout, state.visible_pairs, state.view, self._place(scene)

    def redraw(self, scene: Scene) -> None:
        plane = describe_plane(scene) if scene.state.view == "map" else ""
        self.caption.setText("  ·  ".join(filter(None, (self._place(scene), plane))))

    def take_focus(self) -> None:
        if self.isVisible():
            self.search.setFocus()
            self.search.selectAll()

    def give_up_focus(self) -> None:
        self.setFocus()

    def _after_search(self) -> None:
        """A search that succeeds empties the box, and the arrow keys then step again."""
        if not self.search.text():
            self.give_up_focus()

    def _place(self, scene: Scene) -> str:
        marks, number = scene.state.bookmarks, self._teacher.bookmark
        if self._teacher.player or not marks:
            return ""
        if number is None or number >= len(marks):
            return "The arrow keys step through your bookmarks"
        return f"{marks[number].name} ({number + 1} of {len(marks)})"
