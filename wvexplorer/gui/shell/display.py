"""Saying what is missing when a window cannot open. Left alone, Qt aborts with a core dump."""

import ctypes
import os
import sys
from pathlib import Path

from wvexplorer.model.errors import InputError

_INSTALL = (
    "On Debian or Ubuntu: sudo apt install libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 "
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)


def require_qt() -> None:
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        raise _missing_library(error) from error


def require_display() -> None:
    """Raise InputError if no window could be shown. Call it before making the application."""
    chosen = os.environ.get("QT_QPA_PLATFORM")
    on_linux = sys.platform == "linux"
    wayland = os.environ.get("WAYLAND_DISPLAY")
    if on_linux and not (chosen or wayland or os.environ.get("DISPLAY")):
        raise InputError(
            "There is no display to open a window on (DISPLAY is not set): start it from a "
            "desktop or with ssh -X, or use the commands in wvexplorer --help, which need none."
        )
    require_qt()
    if on_linux and (chosen == "xcb" or not (chosen or wayland)):
        from PySide6.QtCore import QLibraryInfo

        plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
        try:
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        except OSError as error:
            raise _missing_library(error) from error


def exit_if_fatal(kind: object, _context: object, _message: str) -> None:
    """A Qt message handler for the moment of connecting, whose failure cannot be caught."""
    from PySide6.QtCore import QtMsgType

    if kind == QtMsgType.QtFatalMsg:
        names = ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY")
        tried = ", ".join(f"{name}={os.environ[name]}" for name in names if os.environ.get(name))
        print(f"wvexplorer: Cannot connect to the display ({tried}).", file=sys.stderr, flush=True)
        os._exit(1)


def _missing_library(error: Exception) -> InputError:
    return InputError(f"Qt needs a system library that is missing ({error}). {_INSTALL}")
