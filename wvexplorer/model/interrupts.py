"""Ctrl-C that cannot be lost. Python drops a KeyboardInterrupt that lands in a `__del__`."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_pressed = threading.Event()


def check_interrupt(*_: object) -> None:
    """Call this before anything that cannot be taken back. It also serves as a `Progress`."""
    if _pressed.is_set():
        raise KeyboardInterrupt


@contextmanager
def remembering_interrupts() -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    def interrupt(*_: object) -> None:
        _pressed.set()
        raise KeyboardInterrupt

    report = sys.unraisablehook
    sys.unraisablehook = lambda lost: None if _pressed.is_set() else report(lost)
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.unraisablehook = report
        if _pressed.is_set():  # whatever a library has made of it, such as an ImportError
            _pressed.clear()
            raise KeyboardInterrupt
