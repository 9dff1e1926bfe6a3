"""Writing a file so that a kill or a full disk half way leaves the old one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path
from typing import BinaryIO

import psutil

from wvexplorer.model.errors import InputError


@contextmanager
def atomic_write(path: str | os.PathLike[str], sync: bool = True) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces `path` once the block has ended without an error.

    Without `sync` it is quicker, but a power cut may leave the file damaged.
    """
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        _remove_abandoned(target)
        with partial.open("wb") as file:
            yield file
            if sync:
                file.flush()
                os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def _remove_abandoned(target: Path) -> None:
    """A killed writer cannot tidy up after itself, so the next one does."""
    for partial in target.parent.glob(f".{escape(target.name)}.*.part"):
        writer = partial.suffixes[-2][1:]
        if writer.isdecimal() and not psutil.pid_exists(int(writer)):
            partial.unlink(missing_ok=True)
