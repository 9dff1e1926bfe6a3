"""Keeping output apart from input: it replaces none, and is never read as part of a corpus."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from wvexplorer.model.errors import InputError

OUTPUT_LIST = ".wvexplorer-output"
"""In a corpus's folder, the names of the files that were written there, one to a line."""

in_use: dict[int, tuple[str, ...]] = {}
"""The files and folders that each window or command reads, by its `id`."""


def outputs_in(folder: Path) -> set[str]:
    with suppress(OSError):
        return set((folder / OUTPUT_LIST).read_text("utf-8", "surrogateescape").split("\n"))
    return set()


def is_workspace_name(path: Path) -> bool:
    return path.suffix.lower() == ".wvx"


def refuse_input(path: Path) -> None:
    """Call this before replacing a file."""
    if path.exists():
        is_text = not is_workspace_name(path) and path.name not in outputs_in(path.parent)
        if _is_read([path]) or (is_text and _is_read(path.resolve().parents)):
            raise InputError(f"{path} is one of the inputs; write to another file.")


def mark_output(path: Path) -> None:
    """The list travels with the folder, so that the corpus is the same on every computer."""
    is_unmarked = not is_workspace_name(path) and path.name not in outputs_in(path.parent)
    if is_unmarked and _is_read(path.parents):
        with (path.parent / OUTPUT_LIST).open("ab") as listing:
            listing.write(f"{path.name}\n".encode(errors="surrogateescape"))


def _is_read(places: Iterable[Path]) -> bool:
    inputs = [name for names in list(in_use.values()) for name in names]
    return not _identities(inputs).isdisjoint(_identities(places))


def _identities(paths: Iterable[str | Path]) -> set[tuple[int, int]]:
    """These are the same for every name of a file: a link, or another letter case."""
    found = set()
    for path in paths:
        with suppress(OSError, ValueError):
            facts = os.stat(path)  # noqa: PTH116
            if facts.st_ino:  # some network drives have none
                found.add((facts.st_dev, facts.st_ino))
    return found
