"""The files that a source consists of."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Literal

from wvexplorer.formats.files.inputs import OUTPUT_LIST, is_workspace_name, outputs_in
from wvexplorer.formats.files.packing import is_hidden


@dataclass(frozen=True)
class Probe:
    """What one look at a source found. It is plain data, so it can go to the worker process."""

    kind: Literal["corpus", "vectors", "model"]
    paths: tuple[str, ...]
    members: dict[str, str] = field(default_factory=dict)
    """Paths by short names: a corpus's files, or the files of vectors to choose among."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Reasons by name, such as "is hidden"."""
    size: int = 0
    """An estimate of the members' unpacked bytes."""
    is_quick: bool = False
    """Plain word2vec binary, which is read in less time than a copy of it takes to write."""


def files_among(paths: Sequence[Path]) -> tuple[dict[str, str], dict[str, str]]:
    """A probe's `members` and `skipped`, for every file among and under `paths`."""
    chosen = sorted({Path(os.path.abspath(path)) for path in paths})  # noqa: PTH100 (keeps links)
    folders = [path if os.path.isdir(path) else path.parent for path in chosen]  # noqa: PTH112
    levels = zip(*(folder.parts for folder in folders), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    skipped: dict[str, str] = {}

    def name_of(path: Path) -> str:
        name = PurePosixPath(*path.parts[shared:]).as_posix()
        return name.encode(errors="replace").decode()

    def walk(path: Path, visited: set[Path]) -> Iterator[Path]:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises without access)
            yield path
            return
        if path.resolve() in visited:
            return
        visited.add(path.resolve())
        try:
            entries = sorted(each for each in path.iterdir() if each.name != OUTPUT_LIST)
        except OSError as error:
            skipped[str(path)] = f"cannot be read: {error.strerror}"
            return
        outputs = outputs_in(path)
        for entry in entries:
            if entry.name in outputs or is_workspace_name(entry):
                skipped[name_of(entry)] = "is output of wvexplorer"
            elif is_hidden(entry.name):
                skipped[name_of(entry)] = "is hidden"
            else:
                yield from walk(entry, visited)

    found = sorted((name_of(file), str(file)) for path in chosen for file in walk(path, set()))
    return dict(found), skipped
