"""The .wvx file: a zip of JSON and one .npy. docs/workspaces.md describes it."""

import hashlib
import json
import os
import tokenize
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np
from numpy.lib import format as npy

from wvexplorer.formats.files.atomic import atomic_write
from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_DIMENSIONS, MAX_UNPACKED_BYTES, MAX_WORDS, require_memory
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.loading.dataset import Dataset, Reading
from wvexplorer.workspace.loading.load import Request, load
from wvexplorer.workspace.state.source import HUB, Source
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage.state_json import VERSIONS, Json, state_from_json, state_to_json

SUFFIX = ".wvx"
FORMAT, VERSION = "wvexplorer workspace", len(VERSIONS)
MAX_JSON_BYTES = 2**29
_MANIFEST, _STATE = "workspace.json", "state.json"
_WORDS, _VECTORS, _METADATA = "words.json", "vectors.npy", "metadata.json"
_BLOCK_BYTES = 2**23
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError),  # from the zip
    *(ValueError, TypeError, SyntaxError, tokenize.TokenError, msgspec.MsgspecError),  # its parts
)
_TOO_LARGE = f"is over the limit of {MAX_JSON_BYTES // 2**20} MB."

Location = str | os.PathLike[str]
Loader = Callable[[Request, Progress], Dataset]
Part = TypeVar("Part")


class _Manifest(msgspec.Struct):
    format: str
    version: int
    linked: bool = False
    fingerprint: str = ""
    from_text: bool = False
    source_format: str = ""
    unfinished: str = ""


def is_workspace(path: Location) -> bool:
    """By content, or by suffix so that a damaged one is refused with its reason."""
    if Path(path).suffix.lower() == SUFFIX:
        return not os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on an overlong name)
    return {_MANIFEST, _STATE} <= _members(path)


def is_linked(path: Location) -> bool:
    """Whether a workspace names its vectors and does not hold them."""
    return _members(path) == {_MANIFEST, _STATE}


def _members(path: Location) -> set[str]:
    if os.path.isfile(path):  # noqa: PTH113 (opening a pipe would wait, and use up its text)
        with suppress(OSError, *_DAMAGE), zipfile.ZipFile(path) as archive:
            return set(archive.namelist())
    return set()


def can_link(dataset: Dataset) -> bool:
    """Only ready-made vectors can be had again just as they were."""
    source = dataset.source
    return not dataset.reading.is_corpus and bool(source.paths or source.named(HUB))


def text_fingerprint(dataset: Dataset) -> str:
    """Of the tokens and their breaks, so that moving or re-encoding the text changes nothing."""
    if dataset.build is None:
        return dataset.fingerprint
    tokens = dataset.build.tokens
    digest = hashlib.sha256(json.dumps(tokens.types).encode())
    digest.update(np.ascontiguousarray(tokens.ids, "<i4").data)
    digest.update(np.ascontiguousarray(tokens.breaks, "u1").data)
    return digest.hexdigest()


def save_workspace(
    path: Location,
    state: State,
    dataset: Dataset,
    link: bool = False,
    progress: Progress = silent,
) -> None:
    """With `link`, ready-made vectors are named and not copied."""
    if link and not can_link(dataset):
        raise InputError("Only vectors from a file or a download can be saved as a link.")
    embedding, reading = dataset.embedding, dataset.reading
    fingerprint = _vectors_fingerprint(embedding) if link else text_fingerprint(dataset)
    manifest = _Manifest(
        FORMAT, VERSION, link, fingerprint, reading.is_corpus, reading.format, dataset.unfinished
    )
    parts = {_MANIFEST: msgspec.to_builtins(manifest), _STATE: state_to_json(state)}
    if not link:
        parts |= {_WORDS: list(embedding.words), _METADATA: dataset.metadata}
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, value in parts.items():
            progress("Saving", 0)
            text = json.dumps(value, indent=1 if name in (_MANIFEST, _STATE) else None)
            if len(text) > MAX_JSON_BYTES:
                raise InputError(f"This is too large for a workspace: {name} {_TOO_LARGE}")
            archive.writestr(name, text, zipfile.ZIP_DEFLATED, 1)
        if not link:
            _write_vectors(archive, embedding.vectors, progress)


def open_workspace(
    path: Location, progress: Progress = silent, load_linked: Loader = load
) -> tuple[State, Dataset]:
    name = Path(path).name
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _read_manifest(archive)
            state = state_from_json(_read_json(archive, _STATE, Json), manifest.version)
            if not manifest.linked:
                return state, _read_dataset(archive, manifest, state, progress)
    except InputError as error:
        raise InputError(f"Cannot open {name}. {error}") from error
    except OSError as error:
        raise InputError(f"Cannot open {name}: {error.strerror or error}.") from error
    except _DAMAGE as error:
        raise InputError(f"{name} is damaged, or is not a workspace ({error}).") from error
    state = relocated(state, found_beside(state.source, Path(path)))
    if not (state.source.paths or state.source.named(HUB)):
        raise InputError(f"{name} is damaged: it holds neither vectors nor a link to any.")
    if gone := missing_paths(state.source):
        raise InputError(
            f"{name} links to {gone[0]}, which is not there: put that file beside the workspace."
        )
    dataset = load_linked(Request(state.source, state.recipe), progress)
    if _vectors_fingerprint(dataset.embedding) != manifest.fingerprint:
        note = f"{state.source.title} has changed since this workspace was saved."
        notes = (note, *dataset.reading.notes)
        dataset = replace(dataset, reading=replace(dataset.reading, notes=notes))
    return state, dataset


def missing_paths(source: Source) -> list[Path]:
    return [path for path in source.paths if not os.path.exists(path)]  # noqa: PTH110


def found_beside(source: Source, workspace: Path) -> Source:
    """The source in the workspace's own folder, if it has gone from its place and is there."""
    if not missing_paths(source):
        return source
    # The workspace may come from a system with the other kind of slash.
    names = (location.replace("\\", "/").rsplit("/", 1)[-1] for location in source.locations)
    folder = workspace.absolute().parent
    beside = replace(source, locations=tuple(str(folder / name) for name in names))
    return source if missing_paths(beside) else beside


def relocated(state: State, new: Source) -> State:
    """The state with its source in a new place, in its bookmarks and its comparison too."""
    old = state.source

    def moved(each: State) -> State:
        if (other := each.comparing.other) and other[0] == old:
            each = replace(each, comparing=replace(each.comparing, other=(new, other[1])))
        return replace(each, source=new) if each.source == old else each

    marks = tuple(replace(mark, state=moved(mark.state)) for mark in state.bookmarks)
    return replace(moved(state), bookmarks=marks)


def _vectors_fingerprint(embedding: Embedding) -> str:
    digest = hashlib.sha256(json.dumps(list(embedding.words)).encode())
    digest.update(np.ascontiguousarray(embedding.vectors, "<f4").data)
    return digest.hexdigest()


def _write_vectors(archive: zipfile.ZipFile, vectors: Floats, progress: Progress) -> None:
    header = {"descr": "<f4", "fortran_order": False, "shape": vectors.shape}
    data = np.ascontiguousarray(vectors, "<f4").reshape(-1).view(np.uint8).data
    with archive.open(_VECTORS, "w", force_zip64=True) as member:
        npy.write_array_header_1_0(member, header)
        for start in range(0, len(data), _BLOCK_BYTES):
            progress("Saving", start / len(data))
            member.write(data[start : start + _BLOCK_BYTES])


def _member(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    if name not in archive.namelist():
        raise ValueError(f"{name} is missing")
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is packed in an unknown way")
    return member


def _read_json(archive: zipfile.ZipFile, name: str, kind: type[Part]) -> Part:
    member = _member(archive, name)
    if member.file_size > MAX_JSON_BYTES:
        raise InputError(f"Its {name} {_TOO_LARGE}")
    require_memory(10 * member.file_size, f"Its {name}", "close other programs")
    with archive.open(member) as file:
        return msgspec.convert(json.loads(file.read(member.file_size + 1)), kind)


def _read_manifest(archive: zipfile.ZipFile) -> _Manifest:
    data = _read_json(archive, _MANIFEST, Json)
    version = data.get("version")
    if data.get("format") != FORMAT or not isinstance(version, int) or version < 1:
        raise ValueError(f"{_MANIFEST} does not name the format and its version")
    if version > VERSION:
        raise InputError(
            f"It was saved by a newer wvexplorer (format {version}, where this one reads up to "
            f"{VERSION}): upgrade to open it."
        )
    return msgspec.convert(data, _Manifest)


def _read_dataset(
    archive: zipfile.ZipFile, manifest: _Manifest, state: State, progress: Progress
) -> Dataset:
    embedding = Embedding(_read_json(archive, _WORDS, list[str]), _read_vectors(archive, progress))
    metadata = _read_json(archive, _METADATA, dict[str, list[str]])
    if any(len(column) != len(embedding) for column in metadata.values()):
        raise ValueError(f"{_METADATA} does not match the words")
    if not embedding.usable.any():
        raise ValueError("every vector is zero or not a number")
    reading = Reading(manifest.source_format, manifest.from_text)
    dataset = Dataset(state.source, state.recipe, embedding, reading, metadata=metadata)
    return replace(dataset, unfinished=manifest.unfinished, fingerprint=manifest.fingerprint)


def _read_vectors(archive: zipfile.ZipFile, progress: Progress) -> Floats:
    member = _member(archive, _VECTORS)
    with archive.open(member) as file:
        npy.read_magic(file)
        shape, by_columns, kind = npy.read_array_header_1_0(file)
        if len(shape) != 2 or min(shape) < 1 or by_columns or kind != np.dtype("<f4"):
            raise ValueError(f"{_VECTORS} is not a table of 32-bit numbers")
        size = 4 * shape[0] * shape[1]
        if shape[0] > MAX_WORDS or shape[1] > MAX_DIMENSIONS or size > MAX_UNPACKED_BYTES:
            raise InputError(f"Its {shape[0]:,} x {shape[1]:,} vectors are past the size limit.")
        if size != member.file_size - file.tell():
            raise ValueError(f"{_VECTORS} is not as long as it says")
        require_memory(size, "It", "close other programs")
        data = np.empty(size, np.uint8)
        for start in range(0, size, _BLOCK_BYTES):
            progress("Opening the workspace", start / size)
            block = data[start : start + _BLOCK_BYTES]
            block.data[:] = file.read(len(block))
    return data.view("<f4").reshape(shape)
