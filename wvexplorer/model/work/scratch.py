"""Folders of working files. One goes with the last array in it, unless its build is to resume."""

import hashlib
import os
import re
import secrets
import shutil
import socket
import threading
import time
import weakref
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import ClassVar

from numpy.typing import DTypeLike

from wvexplorer.model.work.stored import Array, ArrayWriter, Stored, mapped, writing
from wvexplorer.version import __version__

RESUMABLE_DAYS = 7
HOST = re.sub(r"[^\w.-]", "_", socket.gethostname()) or "_"
_NOBODY = "nobody.owner"
_choosing = threading.Lock()


class Scratch:
    """The file `PID@HOST.owner` in it says which process uses it."""

    hands_over: ClassVar[bool] = False
    """Set in the window's worker, whose folders the window takes over with the arrays."""
    _open: ClassVar["weakref.WeakValueDictionary[Path, Scratch]"] = weakref.WeakValueDictionary()

    def __init__(self, folder: Path) -> None:
        self.folder, self._open[folder] = folder, self
        self._removal = weakref.finalize(self, _remove_own, folder, os.getpid())

    @classmethod
    def named(cls, root: Path, key: object) -> "Scratch":
        """With whatever an interrupted build of the same `key` has left in it."""
        name = hashlib.sha256(ascii((__version__, key)).encode()).hexdigest()[:20]
        with writing(root), _choosing:
            root.mkdir(0o700, parents=True, exist_ok=True)
            folders = (root / f"{name}-{number}" for number in count())
            folder = next(each for each in folders if each not in cls._open and _claim(each))
            scratch = cls(folder)
        _sweep(root)
        return scratch

    @classmethod
    def owning(cls, path: Path) -> "Scratch | None":
        """The one in this process that has this file."""
        return cls._open.get(path.parent)

    @property
    def has_results(self) -> bool:
        return _has_results(self.folder)

    def drop(self, pattern: str) -> None:
        for path in self.folder.glob(pattern):
            with suppress(OSError):
                path.unlink()

    def remove(self) -> None:
        """What Windows keeps because it is still mapped goes with the last array."""
        if self._removal.alive:
            shutil.rmtree(self.folder, ignore_errors=True)
        if not self.folder.exists():
            self._forget()

    def leave(self) -> None:
        """Keep it for a later build to resume from."""
        if self._forget():
            with suppress(OSError):
                _own_claim(self.folder).replace(self.folder / _NOBODY)

    def _forget(self) -> bool:
        return bool(self._removal.detach() and self._open.pop(self.folder, None))


def array_writer(scratch: Scratch | None, name: str, dtype: DTypeLike) -> ArrayWriter:
    return ArrayWriter(dtype, scratch.folder if scratch else None, name, scratch)


def taken_over(place: Stored) -> Array:
    """An array that another process has sent by its place."""
    path = Path(place.path)
    scratch = Scratch.owning(path)
    if not (scratch or Scratch.hands_over):
        scratch = Scratch(path.parent)
        with suppress(OSError):
            _own_claim(path.parent).touch()
    return mapped(place, scratch)


def users(folder: Path) -> set[str]:
    """Each is `PID@HOST`. Only its own machine can tell that one has ended."""
    import psutil

    claims = {each.stem: each.stem.partition("@") for each in folder.glob("*.owner")}
    return {
        name
        for name, (pid, _, host) in claims.items()
        if pid.isdecimal() and (host not in ("", HOST) or psutil.pid_exists(int(pid)))
    }


def resumes(folder: Path) -> bool:
    """Whether it was left by a build, and not by a removal that stopped half way."""
    return any(folder.glob("*.owner")) and _has_results(folder)


def remove_unused(folder: Path) -> None:
    """It is claimed and moved aside first, so that no build takes it while it is half gone."""
    with _choosing:
        if users(folder) or not _claim(folder):
            return
        try:
            folder = folder.rename(folder.with_name(f"removed-{secrets.token_hex(8)}"))
        finally:
            _own_claim(folder).unlink(missing_ok=True)
    shutil.rmtree(folder)


def _has_results(folder: Path) -> bool:
    return any(each.suffix != ".owner" for each in folder.glob("*"))


def _own_claim(folder: Path) -> Path:
    return folder / f"{os.getpid()}@{HOST}.owner"


def _claim(folder: Path) -> bool:
    folder.mkdir(exist_ok=True)
    with suppress(FileNotFoundError):  # it is being removed
        _own_claim(folder).touch()
    if is_taken := users(folder) != {_own_claim(folder).stem}:
        _own_claim(folder).unlink(missing_ok=True)
    return not is_taken


def _remove_own(folder: Path, owner: int) -> None:
    if os.getpid() == owner and not Scratch.hands_over:  # not in a fork either
        shutil.rmtree(folder, ignore_errors=True)


def _sweep(root: Path) -> None:
    """What nobody came back for, and what Windows would not remove while it was mapped."""
    for folder in root.iterdir():
        with suppress(OSError):
            seconds = RESUMABLE_DAYS * 86_400 if any(folder.glob("*.owner")) else 60
            if time.time() - folder.stat().st_mtime > seconds:
                remove_unused(folder)
