"""Filling the screen with the view alone, in large type, and putting all back afterwards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QToolBar, QWidget

from wvexplorer.gui import theme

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


class FullScreen:
    def __init__(
        self,
        window: QMainWindow,
        around: Sequence[QWidget],
        panel: QDockWidget,
        use_theme: Callable[[theme.Theme], None],
    ) -> None:
        """It hides the window's bars and what is `around` the view; `panel` may still be shown."""
        self._window, self._around, self.panel, self._use_theme = window, around, panel, use_theme
        self._usual: _Usual | None = None

    @property
    def is_on(self) -> bool:
        return self._usual is not None

    @property
    def usually_shows_panel(self) -> bool:
        return self._usual.shown[self.panel] if self._usual else not self.panel.isHidden()

    def show_panel_usually(self, shown: bool) -> None:
        """Show or hide it for the time after the full screen."""
        if self._usual:
            self._usual.shown[self.panel] = shown
        self.panel.setVisible(shown and not self._usual)

    def show_status_bar(self, shown: bool) -> None:
        if self._usual:
            self._window.statusBar().setVisible(shown)

    def start(self, with_panel: bool) -> None:
        window = self._window
        bars = window.menuBar(), *window.findChildren(QToolBar), window.statusBar()
        around: tuple[QWidget, ...] = (*bars, *self._around, self.panel)
        self._usual = _Usual(
            window.saveGeometry(),
            window.windowState(),
            window.saveState(),
            {widget: not widget.isHidden() for widget in around},
            self.panel.widget().minimumWidth(),
            theme.current().scale,
        )
        for widget in around:
            widget.hide()
        self.panel.setVisible(with_panel)
        height = window.screen().size().height()
        scale = min(max(height / _HEIGHT_AT_SCALE_1, _LEAST_SCALE), _MOST_SCALE)
        self._scale(scale, round(self._usual.panel_width * scale))
        window.setWindowState(window.windowState() | Qt.WindowState.WindowFullScreen)

    def stop(self) -> None:
        window, usual, self._usual = self._window, self._usual, None
        assert usual
        self._scale(usual.scale, usual.panel_width)
        window.setWindowState(usual.window_state)
        window.restoreGeometry(usual.geometry)
        window.restoreState(usual.layout)
        for widget, shown in usual.shown.items():
            widget.setVisible(shown)

    def _scale(self, scale: float, panel_width: int) -> None:
        self.panel.widget().setMinimumWidth(panel_width)
        self._use_theme(replace(theme.current(), scale=scale))
