"""The lessons that come with the app, listed without the cost of setting up their steps."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from wvexplorer.formats.files.folders import RESOURCES


class Listed(NamedTuple):
    path: Path
    title: str
    summary: str


def shipped_lessons() -> list[Listed]:
    """In the order of teaching, which is that of the numbers that their names begin with."""
    files = (RESOURCES / "lessons").glob("*.toml")
    paths = sorted(files, key=lambda path: int(path.name.partition("-")[0]))
    tables = {path: tomllib.loads(path.read_text("utf-8")) for path in paths}
    return [Listed(path, table["title"], table["summary"]) for path, table in tables.items()]
