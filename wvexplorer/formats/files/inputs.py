"""Keeping output apart from input: it replaces none, and is never read as part of a corpus."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from wvexplorer.model.errors import InputError

Location: TypeAlias = str | os.PathLike[str]

OUTPUT_LIST = ".wvexplorer-output"
"""In a corpus's folder, the files that were written there: a name, a tab and its `_mark`."""
_ENDS = 2**16

in_use: dict[int, tuple[str, ...]] = {}
"""The files and folders that each window or command reads, by its `id`."""


def local_path(location: Location) -> Path:
    """The file that a caller names."""
    name = os.fspath(location) if isinstance(location, os.PathLike) else location
    if not isinstance(name, str) or not name or "\0" in name:
        raise InputError(f"{location!r} is not the name of a file.")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises on "~draft.txt")


def outputs_in(folder: Path) -> set[str]:
    """The names of the files that we wrote there, and that still hold what we wrote."""
    return {name for name, mark in _listed(folder).items() if mark in ("", _mark(folder / name))}


def _listed(folder: Path) -> dict[str, str]:
    try:
        lines = (folder / OUTPUT_LIST).read_text("utf-8", "surrogateescape").split("\n")
    except OSError:
        return {}
    entries = (line.partition("\t") for line in lines)
    return {name: mark for name, _, mark in entries if name and Path(name).name == name}


def _mark(path: Path) -> str:
    """From the size and both ends, since dates change on copying and a file may be huge."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                start, size = file.read(_ENDS), path.stat().st_size
                file.seek(max(0, size - _ENDS))
                return f"{size} {zlib.crc32(start + file.read()):08x}"
    return "gone"


def is_workspace_name(path: Path) -> bool:
    return path.suffix.lower() == ".wvx"


def refuse_input(path: Path) -> None:
    """Call this before replacing a file."""
    if path.exists():
        is_text = not is_workspace_name(path) and path.name not in outputs_in(path.parent)
        if _is_read([path]) or (is_text and _is_read(path.resolve().parents)):
            raise InputError(f"{path} is one of the inputs; write to another file.")


def mark_output(path: Path, written: Path) -> None:
    """`written` is about to become `path`. The list travels with the folder, so that the corpus is
    the same on every computer."""
    if path.name in _listed(path.parent) or (
        not is_workspace_name(path) and _is_read(path.parents)
    ):
        with (path.parent / OUTPUT_LIST).open("ab") as listing:
            listing.write(f"{path.name}\t{_mark(written)}\n".encode(errors="surrogateescape"))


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
