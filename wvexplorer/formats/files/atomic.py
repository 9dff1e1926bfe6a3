"""Writing a file so that a kill or a full disk half way leaves the old one whole."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path
from typing import BinaryIO

import psutil

from wvexplorer.formats.files import inputs
from wvexplorer.model.errors import InputError
from wvexplorer.model.interrupts import check_interrupt


@contextmanager
def atomic_write(path: str | os.PathLike[str], sync: bool = True) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces `path` once the block has ended without an error.

    Without `sync` it is quicker, but a power cut may leave the file damaged.
    """
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        require_replaceable(target)
        _remove_abandoned(target)
        with partial.open("wb") as file:
            yield file
            if sync:
                file.flush()
                os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, partial)
        check_interrupt()
        inputs.mark_output(target, partial)
        partial.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def require_replaceable(path: Path) -> None:
    inputs.refuse_input(path)
    # Renaming over a file needs only the folder's permission, so the file's own is checked here.
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise InputError(f"{path.name} is read-only, so it was not replaced.")


def _remove_abandoned(target: Path) -> None:
    """A killed writer cannot tidy up after itself, so the next one does."""
    for partial in target.parent.glob(f".{escape(target.name)}.*.part"):
        writer = partial.suffixes[-2][1:]
        if writer.isdecimal() and not psutil.pid_exists(int(writer)):
            partial.unlink(missing_ok=True)
