"""The vector files in a folder, such as GloVe's output or a TensorBoard log."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from wvexplorer.formats.files.inputs import is_hidden, outputs_in
from wvexplorer.formats.files.packing import (
    FileError,
    Member,
    file_member,
    names_in,
    stored_size,
)
from wvexplorer.formats.vectors import npy
from wvexplorer.formats.vectors.identify import identify, is_npz
from wvexplorer.formats.vectors.word_lists import (
    is_named_as_word_list,
    read_list,
    tables_beside,
    word_list_names,
)
from wvexplorer.model.progress import silent

PROJECTOR_CONFIG = "projector_config.pbtxt"
_MOST_FILES = 2_000
"""A folder with more is a corpus."""
_FILES_OPENED = 24
_LONGEST_NOTES, _LONGEST_TABLE = 20_000, 2**26
_WRAPPING = re.compile(r"readme|licen|copying|config|events\.|checkpoint|.*\.(?:pbtxt|log|sh|py)$")


def files_under(folder: Path) -> list[Path]:
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        outputs = {*filter(is_hidden, names), *outputs_in(Path(parent))}
        files += (Path(parent, name) for name in sorted(names) if name not in outputs)
        if len(files) > _MOST_FILES:
            return []
    return files


def holds_text(member: Member) -> bool:
    """Whether a file that holds no vectors speaks for a corpus. Vectors come with a README."""
    name = PurePosixPath(member.name).name.lower()
    if _WRAPPING.match(name) or is_named_as_word_list(name):
        return False
    return b"\0" not in member.head[:4096] or not name.endswith((".bin", ".png", ".pt", ".npy"))


def vector_files(files: Sequence[Path]) -> list[Path]:
    """Those that hold vectors, or none if these are a corpus."""
    readable, unreadable, texts, lists = (set[Path]() for _ in range(4))
    largest = sorted(files, key=stored_size, reverse=True)
    for path in largest[:_FILES_OPENED]:
        with suppress(FileError):
            member, beside = file_member(path), lists_beside(path)
            match = identify(member, bool(beside))
            if match.convincing:
                (readable if callable(match.read) or is_npz(member) else unreadable).add(path)
                # Metadata with columns of numbers can pass for vectors.
                lists.update(each for each in beside if match.bare and _belongs(each, member))
            elif holds_text(member):
                texts.add(path)
    texts -= lists
    found = readable - lists or (set() if texts else unreadable)
    # The files that were not opened are taken to be like those that were.
    rest = set(largest[_FILES_OPENED:]) - lists if texts else set()
    vector_bytes, text_bytes = (sum(map(stored_size, each)) for each in (found, texts | rest))
    # Vectors that were saved beside their corpus can be far larger than it is.
    if text_bytes >= min(vector_bytes, max(_LONGEST_NOTES, vector_bytes / 100)):
        return []
    if not texts and len(found) > _FILES_OPENED / 2:
        found |= {path for path in largest if path.suffix == min(found).suffix} - lists
    return [path for path in files if path in found]


def _belongs(path: Path, matrix: Member) -> bool:
    """A table that is not named as an array's list is one only if it has the same length."""
    if not matrix.head.startswith(npy.MAGIC) or word_list_names(matrix.name, [path.name]):
        return True
    with suppress(FileError):
        if stored_size(path) < _LONGEST_TABLE:
            count = npy.row_count(matrix)
            columns, _ = read_list(file_member(path), count, None, silent)
            return len(next(iter(columns.values()))) == count
    return False


def lists_beside(path: Path) -> list[Path]:
    """The files that may name the rows of this matrix, the likeliest first."""
    for folder in path.parents[:3]:
        config = folder / PROJECTOR_CONFIG
        if os.path.isfile(config) and (metadata := projector_pairs(config).get(path)):  # noqa: PTH113
            return [metadata]
    names = names_in(path.parent)
    found = word_list_names(path.name, names) or tables_beside(path.name, names)
    return [path.parent / name for name in found]


def projector_pairs(config: Path) -> dict[Path, Path | None]:
    """Each file of vectors that TensorBoard is told of, with its metadata."""

    def named(entry: str, key: str) -> Path | None:
        found = re.search(rf"""\b{key}\s*:\s*["']([^"'\n\0]{{1,1000}})["']""", entry)
        parts = re.split(r"[/\\]+", found[1]) if found else []
        # The folder may have been moved, and nothing outside it is read.
        ends = (parts[start:] for start in range(len(parts)))
        inside = (
            config.parent.joinpath(*end) for end in ends if ".." not in end and ":" not in end[0]
        )
        return next(filter(os.path.isfile, inside), None)

    text = file_member(config).read(2**20).decode(errors="replace")
    entries = re.split(r"\bembeddings\s*:?\s*\{", text)[1:]
    pairs = {named(entry, "tensor_path"): named(entry, "metadata_path") for entry in entries}
    return {tensor: metadata for tensor, metadata in pairs.items() if tensor}


def offered_in(folder: Path) -> list[Path]:
    """The vector files of a folder; none if it is a corpus."""
    files = files_under(folder)
    configs = [path for path in files if path.name == PROJECTOR_CONFIG]
    if not configs and (folder / PROJECTOR_CONFIG).is_file():
        configs = [folder / PROJECTOR_CONFIG]
    tensors = [tensor for config in configs for tensor in projector_pairs(config)]
    return tensors or vector_files(files) or configs
