"""Starting the application and its window."""

import gc
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from wvexplorer.gui.shell.display import exit_if_fatal, require_display, require_qt

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from wvexplorer.gui.opener import Opener
    from wvexplorer.gui.shell.window import Window

_COLLECT_EVERY_MS = 500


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
