"""Answers from a probe, for callers that do not hold one."""

from collections.abc import Sequence
from pathlib import Path

from wvexplorer.formats.corpus.reader import without_figures as without_figures
from wvexplorer.formats.probe import probe


def recognise(path: Path) -> str:
    return "corpus" if probe([path]).kind == "corpus" else "vectors"


def vector_paths(paths: Sequence[Path]) -> list[Path]:
    found = probe(paths)
    return [] if found.kind == "corpus" else [Path(found.paths[0])]


def unpacked_size(paths: Sequence[Path]) -> int:
    return probe(paths, "corpus").size
