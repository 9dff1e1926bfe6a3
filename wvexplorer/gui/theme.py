"""Every colour and spacing, light and dark. The first 8 categories suit colour-blind readers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from wvexplorer.formats.files.folders import RESOURCES

GAP = 6
MARGIN = 10


@dataclass(frozen=True)
class Theme:
    name: str
    window: str
    canvas: str
    line: str
    grid: str
    text: str
    muted: str
    accent: str
    """Controls, and whatever is selected."""
    tint: str
    near: str
    """The neighbours of the selected word."""
    crowd: str
    warning: str
    warning_tint: str
    categories: tuple[str, ...]
    regions: tuple[str, ...]
    """Soft, since each region is named on the map and needs no key."""
    ramp: tuple[str, ...]
    """From low to high."""
    diverging: tuple[str, str, str]
    """Negative, zero, positive."""
    scale: float = 1.0
    """How much larger than usual type and markers are."""
    is_presenting: bool = False
    """An audience is looking, so hints and diagnostics are left out."""

    def category(self, number: int) -> str:
        return self.categories[number % len(self.categories)]

    def font(self, size: float = 13, bold: bool = False) -> QFont:
        font = QFont(QApplication.font().family())
        font.setPixelSize(round(size * self.scale))
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font


LIGHT = Theme(
    name="light",
    window="#f4f5f7",
    canvas="#ffffff",
    line="#d5d9e0",
    grid="#eef0f4",
    text="#1b2028",
    muted="#5d6675",
    accent="#0b63ce",
    tint="#e1edfc",
    near="#00805e",
    crowd="#7489a6",
    warning="#a8400b",
    warning_tint="#fdeee2",
    categories=(
        *("#d55e00", "#0072b2", "#009e73", "#b8539a"),
        *("#c99400", "#3fa9e0", "#5b3fa8", "#6b5b3e"),
        *("#c1121f", "#8ab800", "#f58fc2", "#12305c"),
        *("#00c9c0", "#b28cff", "#ffa45c", "#1f5c1f"),
        *("#7a0f45", "#e620e6", "#2b3cf0", "#c2b280"),
    ),
    regions=(
        *("#6ea8e6", "#f2a65e", "#6cc287", "#ec8583", "#ae94e3", "#4fc4cb"),
        *("#d9bd45", "#e78fcb", "#a5c654", "#c4977a", "#8792e8", "#93a8b8"),
    ),
    ramp=("#e6d97a", "#5ec08a", "#21918c", "#3b528b", "#440154"),
    diverging=("#2166ac", "#f7f7f7", "#c4461b"),
)
DARK = Theme(
    name="dark",
    window="#1e222a",
    canvas="#14171d",
    line="#39404d",
    grid="#1e232b",
    text="#e8ebf0",
    muted="#9aa4b4",
    accent="#6cb2ff",
    tint="#1f3652",
    near="#4fd6a8",
    crowd="#7f93b0",
    warning="#ffb17a",
    warning_tint="#452c1a",
    categories=(
        *("#ff8f45", "#4f9df0", "#2fc79b", "#e58cc4"),
        *("#f0d24a", "#9be0fa", "#a78bfa", "#c2ad8b"),
        *("#f0434f", "#a6e22e", "#ffd1e8", "#5c6cff"),
        *("#1ff0e0", "#b03fd9", "#a8661f", "#2e9638"),
        *("#c23a74", "#ff5cf0", "#1f8a99", "#8f8f1f"),
    ),
    regions=(
        *("#5f9fe3", "#e69a50", "#5bb878", "#e07674", "#a487e0", "#3fb9c1"),
        *("#cfb23c", "#dc80bf", "#98bb47", "#ba8c6e", "#7d88e3", "#879dae"),
    ),
    ramp=("#4b3a78", "#3b6aa0", "#21a09a", "#6ece58", "#fde725"),
    diverging=("#5aa5f0", "#20242c", "#ff8f45"),
)

_current = LIGHT


def current() -> Theme:
    return _current


@contextmanager
def painting_in(theme: Theme) -> Iterator[None]:
    """For an export: what is painted meanwhile takes this theme, but no widget is restyled."""
    global _current
    before, _current = _current, theme
    try:
        yield
    finally:
        _current = before


def translucent(colour: str, alpha: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(alpha)
    return faded


def gradient(stops: tuple[str, ...], steps: int) -> np.ndarray:
    """`steps` x 3 bytes of red, green and blue, running evenly through `stops`."""
    colours = np.array([list(bytes.fromhex(stop[1:])) for stop in stops])
    places, wanted = np.linspace(0, 1, len(stops)), np.linspace(0, 1, steps)
    channels = [np.interp(wanted, places, channel) for channel in colours.T]
    return np.rint(np.stack(channels, axis=1)).astype(np.uint8)


def apply(theme: Theme) -> None:
    global _current
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if theme == _current and application.styleSheet():
        return
    _current = theme
    if not application.styleSheet():
        application.setStyle("Fusion")
    application.setPalette(_palette(theme))
    application.setStyleSheet(_style_sheet(theme))


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.window), QColor(theme.window))
    role = QPalette.ColorRole
    for colour, roles in (
        (theme.canvas, (role.Base, role.ToolTipBase, role.HighlightedText)),
        (theme.window, (role.AlternateBase,)),
        (theme.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, translucent(theme.muted, 0.6))
    return palette


def _style_sheet(t: Theme) -> str:
    return f"""
    QWidget {{ font-size: {13 * t.scale:.0f}px; }}
    QFrame[kind="toolbar"] {{ border-bottom: 1px solid {t.line}; }}
    QFrame[kind="group"] {{ border: 1px solid {t.line}; border-radius: 6px; }}
    QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 4px 8px; }}
    QToolButton::menu-indicator {{ image: none; }}
    QPushButton {{ border: 1px solid {t.line}; border-radius: 5px; padding: 4px 10px;
        background: {t.canvas}; }}
    QToolButton:hover, QPushButton:hover {{ background: {t.tint}; }}
    QToolButton:checked, QPushButton:checked {{ background: {t.tint}; color: {t.accent}; }}
    QToolButton:focus, QPushButton:focus, QPushButton:default {{ border-color: {t.accent}; }}
    QToolButton[kind="fold"] {{ background: none; color: {t.accent}; padding: 3px 0; }}
    QLineEdit, QPlainTextEdit {{ border: 1px solid {t.line}; background: {t.canvas}; }}
    QLineEdit {{ border-radius: 3px; padding: 2px; }}
    QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {t.accent}; }}
    QLineEdit[kind="search"] {{ border-radius: 6px; padding: 4px 8px; }}
    QAbstractSpinBox QLineEdit {{ border: none; padding: 0; }}
    QTabWidget::pane {{ border: none; border-top: 1px solid {t.line}; }}
    QTabBar {{ qproperty-drawBase: 0; qproperty-usesScrollButtons: 0; qproperty-elideMode: 1; }}
    QTabBar::tab {{ padding: 6px 10px; color: {t.muted}; border-bottom: 2px solid transparent; }}
    QTabBar::tab:selected {{ color: {t.text}; border-bottom-color: {t.accent}; }}
    QTabBar::tab:hover, QTabBar::tab:focus {{ color: {t.accent}; }}
    QSplitter::handle {{ background: {t.line}; width: 1px; height: 1px; }}
    QCheckBox::indicator, QListView::indicator {{ width: 12px; height: 12px;
        border: 1px solid {t.muted}; border-radius: 2px; background: {t.canvas}; }}
    QCheckBox::indicator:checked, QListView::indicator:checked {{ border-color: {LIGHT.accent};
        background: {LIGHT.accent}; image: url("{(RESOURCES / "tick.svg").as_posix()}"); }}
    QSlider::groove:horizontal {{ height: 4px; margin: 7px 0; border-radius: 2px;
        background: {t.line}; }}
    QSlider::sub-page:horizontal:enabled {{ margin: 7px 0; border-radius: 2px;
        background: {t.accent}; }}
    QSlider::handle:horizontal {{ width: 12px; margin: -5px 0; border-radius: 7px;
        border: 1px solid {t.muted}; background: {t.canvas}; }}
    QSlider::handle:horizontal:focus {{ border-color: {t.accent}; background: {t.accent}; }}
    QMenu {{ background: {t.window}; border: 1px solid {t.line}; padding: 3px; }}
    QMenu::item:selected {{ background: {t.accent}; color: {t.canvas}; }}
    QScrollArea {{ border: none; }}
    QTableView {{ border: 1px solid {t.line}; gridline-color: {t.grid};
        selection-background-color: {t.tint}; selection-color: {t.text}; }}
    QTableView:focus {{ border-color: {t.accent}; }}
    QHeaderView::section, QTableCornerButton::section {{ background: {t.canvas}; color: {t.muted};
        border: none; padding: 3px 4px; }}
    QHeaderView {{ background: {t.canvas}; }}
    QHeaderView::section:horizontal {{ border-bottom: 1px solid {t.line}; }}
    QStatusBar {{ border-top: 1px solid {t.line}; }}
    QStatusBar::item {{ border: none; }}
    QProgressBar {{ border: none; border-radius: 3px; background: {t.line}; max-height: 6px; }}
    QProgressBar::chunk {{ border-radius: 3px; background: {t.accent}; }}
    QToolTip {{ color: {t.text}; background: {t.canvas}; border: 1px solid {t.line}; }}
    QLabel[kind="heading"] {{ color: {t.muted}; font-weight: 600; qproperty-indent: 0; }}
    QLabel[kind="title"] {{ font-size: {16 * t.scale:.0f}px; font-weight: 600; }}
    QLabel[kind="figure"] {{ font-weight: 600; }}
    QLabel[kind="hint"] {{ color: {t.muted}; }}
    QLabel[kind="aside"] {{ color: {t.muted}; {"max-height: 0;" if t.is_presenting else ""} }}
    QLabel[kind="warning"] {{ color: {t.warning}; }}
    QFrame[kind="note"] {{ background: {t.tint}; }}
    StageCard {{ background: {t.tint}; border: 1px solid {t.line}; border-radius: 6px; }}
    Banner[kind="note"] {{ border: 1px solid {t.accent}; border-radius: 6px; }}
    Banner[kind="problem"] {{ border: 1px solid {t.warning}; border-radius: 6px;
        background: {t.warning_tint}; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QFileDialog QToolButton {{ padding: 0; }}
    QFileDialog #backButton {{ qproperty-text: "◀"; qproperty-toolButtonStyle: 1; }}
    QFileDialog #forwardButton {{ qproperty-text: "▶"; qproperty-toolButtonStyle: 1; }}
    QFileDialog #toParentButton {{ qproperty-text: "▲"; qproperty-toolButtonStyle: 1; }}
    """
