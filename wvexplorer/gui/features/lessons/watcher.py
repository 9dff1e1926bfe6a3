"""Noticing that a file has been changed, however an editor saves it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer

_QUIET_MS = 150


class Watcher(QObject):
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
