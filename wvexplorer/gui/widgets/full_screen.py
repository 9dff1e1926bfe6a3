"""Filling the screen with the view alone, in large type, and putting all back afterwards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QMainWindow, QWidget

from wvexplorer.gui import theme

_LEAST_SCALE, _MOST_SCALE = 1.15, 2.0
_WIDTH_AT_SCALE_1, _HEIGHT_AT_SCALE_1 = 1000, 560


@dataclass(frozen=True)
class _Usual:
    geometry: QByteArray
    window_state: Qt.WindowState
    shown: dict[QWidget, bool]
    scale: float


class FullScreen:
    def __init__(
        self,
        window: QMainWindow,
        around: Sequence[QWidget],
        panel: QWidget,
        use_theme: Callable[[theme.Theme], None],
    ) -> None:
        """It hides what is `around` the view; `panel` may still be shown."""
        self.window, self._around, self.panel, self._use_theme = window, around, panel, use_theme
        self._usual: _Usual | None = None

    @property
    def is_on(self) -> bool:
        return self._usual is not None

    def usually_shows(self, part: QWidget) -> bool:
        return self._usual.shown[part] if self._usual else not part.isHidden()

    def show_usually(self, part: QWidget, shown: bool) -> None:
        """Show or hide it for the time after the full screen."""
        if self._usual:
            self._usual.shown[part] = shown
        part.setVisible(shown and not self._usual)

    def start(self, with_panel: bool) -> None:
        window, look = self.window, theme.current()
        shown = {widget: not widget.isHidden() for widget in (*self._around, self.panel)}
        self._usual = _Usual(window.saveGeometry(), window.windowState(), shown, look.scale)
        for widget in self._around:
            widget.hide()
        self.panel.setVisible(with_panel)
        screen = window.screen().size()
        fitting = min(screen.width() / _WIDTH_AT_SCALE_1, screen.height() / _HEIGHT_AT_SCALE_1)
        scale = min(max(fitting, _LEAST_SCALE, look.scale), _MOST_SCALE)
        self._use_theme(replace(look, scale=scale, is_presenting=True))
        window.setWindowState(window.windowState() | Qt.WindowState.WindowFullScreen)

    def stop(self) -> None:
        usual, self._usual = self._usual, None
        assert usual
        self.window.setWindowState(usual.window_state)
        self.window.restoreGeometry(usual.geometry)
        for widget, shown in usual.shown.items():
            widget.setVisible(shown)
        self._use_theme(replace(theme.current(), scale=usual.scale, is_presenting=False))
