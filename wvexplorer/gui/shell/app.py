"""Starting the application, or saying what it lacks: left alone, Qt aborts with a core dump."""

import ctypes
import gc
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from wvexplorer.model.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from wvexplorer.gui.opener import Opener
    from wvexplorer.gui.shell.window import Window

_COLLECT_EVERY_MS = 500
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


def application(headless: bool = False) -> "QApplication":
    """The running application, or a new one; a `headless` one draws without a display."""
    if headless:
        require_qt()
    else:
        require_display()
    from PySide6.QtCore import qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    if isinstance(running := QApplication.instance(), QApplication):
        if headless or not running.property("headless"):
            return running
        # A script has saved a figure and now wants a window, which that platform would not show.
        from wvexplorer.gui.plotting import axes, labels

        axes.ruler.cache_clear()
        labels.typeface.cache_clear()
        running.shutdown()
    # Elsewhere the native platform always works, and the offscreen one finds no fonts.
    platform = ["-platform", "offscreen"] if headless and sys.platform == "linux" else []
    qInstallMessageHandler(exit_if_fatal)
    created = QApplication(["wvexplorer", *platform])
    qInstallMessageHandler(None)
    created.setApplicationName("wvexplorer")
    created.setProperty("headless", bool(platform))
    return created


def open_window(start: Callable[["Opener"], None]) -> "Window":
    """Show a window, and let `start` give it something to open."""
    # Once PySide is loaded, it reads the source of every module that is imported after it.
    import wvexplorer.workspace.store  # noqa: F401

    application()
    from wvexplorer.gui.shell.window import Window

    window = Window()
    start(window.opener)
    window.show()
    return window


def run(start: Callable[["Opener"], None]) -> None:
    """Show a window until it is closed."""
    # Any thread may trigger Python's collector, and a Qt object freed on another thread crashes.
    collecting = gc.isenabled()
    gc.disable()
    try:
        window = open_window(start)
        gc.freeze()  # what the imports made is never garbage, and scanning it stalls the window
        _run_loop(window)
    finally:
        gc.unfreeze()
        if collecting:
            gc.enable()


def _run_loop(window: "Window") -> None:
    from PySide6.QtCore import QTimer

    # The timer also lets Python see Ctrl+C, which it cannot while Qt's loop is idle.
    timer = QTimer(window, interval=_COLLECT_EVERY_MS)
    timer.timeout.connect(_collect_garbage)
    timer.start()
    previous_hook, sys.excepthook = (
        sys.excepthook,
        lambda _kind, error, _trace: window.report(error),
    )
    # A handler runs in the middle of any code, so it only asks the loop to close the window.
    previous_handler = signal.signal(
        signal.SIGINT, lambda *_: QTimer.singleShot(0, window, window.close)
    )
    try:
        run_with_whole_errors(application().exec)
    finally:
        timer.stop()
        signal.signal(signal.SIGINT, previous_handler)
        sys.excepthook = previous_hook


def run_with_whole_errors(work: Callable[[], object]) -> None:
    """Python 3.11 puts off making an error's object, unless another error is being handled.

    PySide crashes on one that is not yet made, if it leaves a method that Qt has called.
    """
    if sys.version_info >= (3, 12):
        work()
        return
    try:
        raise RuntimeWarning("This is no fault; the one below is.")
    except RuntimeWarning:
        work()


def _collect_garbage() -> None:
    counts, limits = gc.get_count(), gc.get_threshold()
    if counts[0] > limits[0]:
        gc.collect(2 if counts[2] > limits[2] else 1 if counts[1] > limits[1] else 0)
