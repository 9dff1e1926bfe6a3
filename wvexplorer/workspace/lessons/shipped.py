"""The lessons that come with the app, listed without the cost of setting up their steps."""

import tomllib
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.model.limits import MAX_LESSON_BYTES


class Listed(NamedTuple):
    path: Path
    title: str
    summary: str
    minutes: int


def shipped_lessons() -> list[Listed]:
    """In the order of teaching, which is that of the numbers that their names begin with."""
    files = (RESOURCES / "lessons").glob("*.toml")
    paths = sorted(files, key=lambda path: int(path.name.partition("-")[0]))
    tables = {path: tomllib.loads(path.read_text("utf-8")) for path in paths}
    return [Listed(path, t["title"], t["summary"], t["minutes"]) for path, t in tables.items()]


def lesson_after(path: Path | None) -> Listed | None:
    """The next in the course, if this one is in it."""
    following = {first.path: second for first, second in pairwise(shipped_lessons())}
    return following.get(path) if path else None


def title_of(path: Path) -> str:
    """Of any lesson; its file's name if it cannot be read."""
    with suppress(OSError, ValueError, KeyError, RecursionError):
        if path.stat().st_size <= MAX_LESSON_BYTES:
            return " ".join(str(tomllib.loads(path.read_text("utf-8-sig"))["title"]).split())[:80]
    return path.name
