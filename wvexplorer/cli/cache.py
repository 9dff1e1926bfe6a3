"""Listing and clearing the cache folder."""

import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import psutil

from wvexplorer.formats.files.folders import cache_folder
from wvexplorer.model.work import scratch

_KINDS = {"builds/*/": "build", "vectors/*": "vectors", "encoded.sqlite*": "encoded"}


def contents(clear: bool) -> dict[str, Any]:
    """With `clear`, what is left."""
    folder, entries, freed = cache_folder().resolve(), [], 0
    opened = _open_files()
    for pattern, kind in _KINDS.items():
        for path in sorted(folder.glob(pattern)):
            size, age = _size_and_age(path)
            users = scratch.users(path) if kind == "build" else opened.get(str(path), set())
            if clear and not users:
                with suppress(OSError):
                    scratch.remove_unused(path) if kind == "build" else path.unlink()
                freed += size - _size_and_age(path)[0]
            if path.exists():
                state = "in use" if users else "resumable" if scratch.resumes(path) else "unused"
                entries.append(
                    {"name": path.relative_to(folder).as_posix(), "kind": kind, "bytes": size}
                    | {"age": age, "state": state, "users": sorted(users)}
                )
    return {"folder": str(folder), "freed": freed, "entries": entries}


def as_table(entries: list[dict[str, Any]]) -> list[dict[str, object]]:
    return [
        {"name": each["name"], "size": megabytes(each["bytes"])}
        | {"age": timedelta(seconds=each["age"]), "state": each["state"], "users": each["users"]}
        for each in entries
    ]


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


def _size_and_age(path: Path) -> tuple[int, int]:
    """In bytes, and in seconds since the last change."""
    size, changed = 0, 0.0
    for each in (path, *path.rglob("*")):
        with suppress(OSError):  # a running build drops files
            facts = each.lstat()
            size, changed = size + facts.st_size * each.is_file(), max(changed, facts.st_mtime)
    return size, max(0, round(time.time() - changed))


def _open_files() -> dict[str, set[str]]:
    """The users of each on this machine. A file that is mapped is open too."""
    opened: dict[str, set[str]] = {}
    for process in psutil.process_iter(["open_files"]):
        for file in process.info["open_files"] or ():
            opened.setdefault(file.path, set()).add(f"{process.pid}@{scratch.HOST}")
    return opened
