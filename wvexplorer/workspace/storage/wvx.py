"""The .wvx file: a zip of JSON and .npy members; see docs/reference/workspace-format.md."""

import hashlib
import json
import os
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from wvexplorer.formats.files.atomic import atomic_write
from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_DIMENSIONS, MAX_WORDS
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.transformer import Encoded
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.gate import Gate, gate_of, is_trusted, released, remember
from wvexplorer.spaces.key import HUB, Key, Relocation, is_missing, locations_in, relocated
from wvexplorer.spaces.resolver import resolve
from wvexplorer.spaces.space import SAMPLE_NOTE, Held, Reading, Space
from wvexplorer.workspace.state.state import State
from wvexplorer.workspace.storage import members, paths
from wvexplorer.workspace.storage.contents import Checksums, Contents, vectors_fingerprint
from wvexplorer.workspace.storage.state_json import VERSIONS, Json, state_from_json, state_to_json

SUFFIX = ".wvx"
FORMAT, VERSION = "wvexplorer workspace", len(VERSIONS)
_MANIFEST, _STATE = "workspace.json", "state.json"
_ENCODED = "encoded.json"
_WORDS, _VECTORS, _METADATA = "words.json", "vectors.npy", "metadata.json"

Location = str | os.PathLike[str]


class ChangedOnDiskError(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path.name} has been changed by another window or program, so it was not replaced."
        )


class _SavedSpace(msgspec.Struct):
    """About one space."""

    linked: bool = False
    fingerprint: str = ""
    from_text: bool = False
    source_format: str = ""
    unfinished: str = ""
    losses: tuple[float, ...] = ()
    neighbour_maps: tuple[str, ...] = ()
    stamp: str = ""


class _Other(_SavedSpace, kw_only=True):
    state: Json
    """Only its source and recipe."""


class _Encoded(msgspec.Struct):
    """About one thing that a model has encoded."""

    model: str
    subject: str
    digest: str
    revision: str
    stages: int
    """0 for whole texts."""
    has_outliers: bool
    pieces: tuple[tuple[str, ...], ...]


class _Manifest(_SavedSpace):
    folder: str = ""
    """Where version 2 was saved. This machine now remembers that, so that no file tells it."""
    others: tuple[_Other, ...] = ()


class _Held(NamedTuple):
    folder: str
    entry: _SavedSpace
    key: Key


def is_workspace(path: Location) -> bool:
    """By content, or by suffix so that a damaged one is refused with its reason."""
    if Path(path).suffix.lower() == SUFFIX:
        return not os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on an overlong name)
    return {_MANIFEST, _STATE} <= dict(checksums_of(path)).keys()


def checksums_of(path: Location) -> Checksums:
    """There are none if it is gone or is no zip."""
    if os.path.isfile(path):  # noqa: PTH113 (opening a pipe would wait, and use up its text)
        with suppress(OSError, *members.DAMAGE), zipfile.ZipFile(path) as archive:
            return _checksums(archive)
    return ()


def can_link(space: Space) -> bool:
    """Only ready-made vectors can be had again just as they were."""
    source = space.source
    return not space.reading.is_corpus and bool(source.paths or source.named(HUB))


def save_workspace(
    path: Location,
    state: State,
    space: Space,
    link: bool = False,
    progress: Progress = silent,
    others: Sequence[Space] = (),
    replaces: Checksums = (),
) -> Checksums:
    """With `link`, ready-made vectors that are in their place are named and not copied.

    With `replaces`, a file that has other checksums is left as it is.
    """
    folder, space = Path(os.path.abspath(path)).parent, space.origin  # noqa: PTH100 (keeps links)

    if state.recipe == space.recipe:
        state = replace(state, recipe=space.recipe)  # which knows what its settings came to

    def as_json(each: State) -> object:
        return state_to_json(relocated(each, partial(paths.portable, folder)))

    def is_held(each: Space) -> bool:
        is_linked = link and can_link(each) and not is_missing(each.source.locations)
        return not is_linked and each.unfinished != SAMPLE_NOTE

    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        members.write_json(archive, _STATE, as_json(state), 1)
        manifest: Json = {"format": FORMAT, "version": VERSION}
        manifest |= _write_space(archive, "", space, is_held(space), progress)
        manifest["others"] = [
            _write_space(archive, f"{number}/", other, True, progress)
            | {"state": as_json(State(*other.key))}
            for number, other in enumerate(filter(is_held, others), 1)
        ]
        _write_encoded(archive, [space, *others], state.encodings, folder, progress)
        members.write_json(archive, _MANIFEST, manifest, 1)
        if replaces and os.path.exists(path) and checksums_of(path) != replaces:  # noqa: PTH110
            raise ChangedOnDiskError(Path(path))
        checksums = _checksums(archive)
    named = state, *(each.key for each in others)
    remember(_digest(as_json(state), manifest), locations_in(named), str(folder))
    return checksums


def read_workspace(
    path: Location, progress: Progress = silent, others: bool = True, gate: Gate | None = None
) -> Contents:
    """Without a `gate`, such as that of a lesson which names it, the file has its own."""
    with _reading(path) as archive:
        state, held, manifest, gate = _read_index(Path(path), archive, gate)
        wanted = (each for each in held if others or not each.folder)
        spaces = tuple(_read_space(archive, *each, progress) for each in wanted)
        contents = Contents(state, spaces, checksums=_checksums(archive), digest=gate.digest)
        encoded = _read_encoded(archive, _mover(Path(path), manifest, gate), progress)
        for space in spaces:
            space.encoded.update(encoded)
        if not manifest.linked:
            return contents
        maps = tuple(_read_maps(archive, "", manifest).items())
        return replace(
            contents, link=manifest.fingerprint, linked_maps=maps, linked_encoded=encoded
        )


def read_state(path: Location, gate: Gate | None = None) -> tuple[State, tuple[Key, ...]]:
    """The state and the keys of the spaces held, without the cost of reading those."""
    with _reading(path) as archive:
        state, held, _, _ = _read_index(Path(path), archive, gate)
    return state, tuple(each.key for each in held)


def _read_index(
    path: Path, archive: zipfile.ZipFile, gate: Gate | None
) -> tuple[State, list[_Held], _Manifest, Gate]:
    saved_manifest = members.read_json(archive, _MANIFEST, Json)
    version, manifest = _check_version(saved_manifest), msgspec.convert(saved_manifest, _Manifest)
    saved_state = members.read_json(archive, _STATE, Json)
    folder = Path(os.path.abspath(path)).parent  # noqa: PTH100
    gate = gate or gate_of(folder, _digest(saved_state, saved_manifest), is_trusted(path))
    move = _mover(path, manifest, gate)
    state = relocated(state_from_json(saved_state, version), move)
    held = [] if manifest.linked else [_Held("", manifest, state.key.origin)]
    for number, other in enumerate(manifest.others, 1):
        key = state_from_json(other.state, version).key
        held.append(_Held(f"{number}/", other, relocated(key, move)))
    return state, held, manifest, gate


def _mover(path: Path, manifest: _Manifest, gate: Gate) -> Relocation:
    folder = Path(os.path.abspath(path)).parent  # noqa: PTH100
    return cache(partial(paths.found, folder, gate.saved_in or manifest.folder, gate))


def _digest(state: object, manifest: Json) -> str:
    return hashlib.sha256(json.dumps([state, manifest]).encode()).hexdigest()


@contextmanager
def _reading(path: Location) -> Iterator[zipfile.ZipFile]:
    name = Path(path).name
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except InputError as error:
        raise InputError(f"Cannot open {name}. {error}") from error
    except OSError as error:
        raise InputError(f"Cannot open {name}: {error.strerror or error}.") from error
    except members.DAMAGE as error:
        raise InputError(f"{name} is damaged, or is not a workspace ({error}).") from error


def open_workspace(path: Location, progress: Progress = silent) -> tuple[State, Space]:
    """The state, and the space that it has in use."""
    state, _ = read_state(path)
    contents = read_workspace(path, progress, others=bool(state.key.origins[1:]))
    contents = contents.with_active(progress)
    known = {space.key: space for space in contents.spaces}
    return contents.state, resolve(contents.state.key, known, progress)


def _checksums(archive: zipfile.ZipFile) -> Checksums:
    return tuple((member.filename, member.CRC) for member in archive.infolist())


def _write_space(
    archive: zipfile.ZipFile, folder: str, space: Space, is_held: bool, progress: Progress
) -> Json:
    embedding, reading, built = space.embedding, space.reading, space.build
    if space.unfinished == SAMPLE_NOTE:  # opening it builds the whole
        return {"linked": True, "from_text": True}
    progress("Saving", 0)
    if is_held:
        members.write_json(archive, folder + _WORDS, list(embedding.words))
        metadata = dict(space.metadata)
        if space.build:  # The text does not travel, but how often each word occurs should.
            metadata["count"] = list(map(str, space.build.counts.vocabulary.frequencies.tolist()))
        members.write_json(archive, folder + _METADATA, metadata)
        members.write_array(archive, folder + _VECTORS, embedding.vectors, progress)
    maps = dict(space.neighbour_maps)  # a job may add one meanwhile
    for number, points in enumerate(maps.values(), 1):
        members.write_array(archive, f"{folder}map-{number}.npy", points, progress)
    fingerprint = space.text_fingerprint if is_held else vectors_fingerprint(embedding)
    entry = _SavedSpace(
        not is_held, fingerprint, reading.is_corpus, reading.format, space.unfinished
    )
    entry.losses = tuple(
        map(float, built.training.losses if built and built.training else space.losses)
    )
    entry.neighbour_maps = tuple(maps)
    entry.stamp = space.stamp if reading.is_corpus else ""
    return msgspec.structs.asdict(entry)


def _check_version(data: Json) -> int:
    version = data.get("version")
    if data.get("format") != FORMAT or not isinstance(version, int) or version < 1:
        raise ValueError(f"{_MANIFEST} does not name the format and its version")
    if version > VERSION:
        raise InputError(
            f"It was saved by a newer wvexplorer (format {version}, where this one reads up to "
            f"{VERSION}): upgrade to open it."
        )
    return version


def _read_space(
    archive: zipfile.ZipFile, folder: str, entry: _SavedSpace, key: Key, progress: Progress
) -> Space:
    vectors = members.read_array(archive, folder + _VECTORS, (MAX_WORDS, MAX_DIMENSIONS), progress)
    embedding = Embedding(members.read_json(archive, folder + _WORDS, list[str]), vectors)
    metadata = members.read_json(archive, folder + _METADATA, dict[str, list[str]])
    if any(len(column) != len(embedding) for column in metadata.values()):
        raise ValueError(f"{_METADATA} does not match the words")
    if not embedding.usable.any():
        raise ValueError("every vector is zero or not a number")
    maps = _read_maps(archive, folder, entry)
    if any(points.shape != (2, len(embedding)) for points in maps.values()):
        raise ValueError("a neighbour map does not match the words")
    return Space(
        key.source,
        key.recipe,
        embedding,
        Reading(entry.source_format, entry.from_text),
        metadata=metadata,
        unfinished=entry.unfinished,
        fingerprint=entry.fingerprint,
        losses=entry.losses,
        stamp=entry.stamp,
        neighbour_maps=maps,
    )


def _read_maps(archive: zipfile.ZipFile, folder: str, entry: _SavedSpace) -> dict[str, Floats]:
    return {
        name: members.read_array(archive, f"{folder}map-{n}.npy", (2, MAX_WORDS), silent)
        for n, name in enumerate(entry.neighbour_maps, 1)
    }


def _write_encoded(
    archive: zipfile.ZipFile,
    spaces: list[Space],
    needed: set[tuple[str, str]],
    folder: Path,
    progress: Progress,
) -> None:
    held = {name: found for space in spaces for name, found in list(space.encoded.items())}
    entries = list[_Encoded]()
    for name, found in held.items():
        if (name.model, name.subject) in needed:
            vectors, (model,) = found.vectors, paths.portable(folder, (name.model,))
            stages = vectors.shape[1] if vectors.ndim == 3 else 0
            facts = found.revision, stages, found.has_outliers, found.pieces
            entries.append(_Encoded(model, name.subject, name.digest, *facts))
            rows = vectors.reshape(-1, vectors.shape[-1])
            members.write_array(archive, f"encoded-{len(entries)}.npy", rows, progress)
    if entries:
        members.write_json(archive, _ENCODED, msgspec.to_builtins(entries))


def _read_encoded(
    archive: zipfile.ZipFile, move: Relocation, progress: Progress
) -> dict[Held, Encoded]:
    held: dict[Held, Encoded] = {}
    if _ENCODED in archive.namelist():
        for number, each in enumerate(members.read_json(archive, _ENCODED, list[_Encoded]), 1):
            most = MAX_WORDS, MAX_DIMENSIONS
            vectors = members.read_array(archive, f"encoded-{number}.npy", most, progress)
            if each.stages:
                vectors = vectors.reshape(len(each.pieces), max(each.stages, 2), vectors.shape[1])
            if not (np.isfinite(vectors).all() and vectors.any()):
                raise ValueError("a model's vectors are zero or not numbers")
            name = Held(released(move((each.model,)))[0], each.subject, each.digest)
            held[name] = Encoded(vectors, each.revision, each.has_outliers, each.pieces)
    return held
