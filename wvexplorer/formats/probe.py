"""The one look at a source before it is read: what it is, its files, and how large they are."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

from wvexplorer.formats.files.inputs import Probe as Probe
from wvexplorer.formats.files.inputs import files_among, files_at, is_hidden
from wvexplorer.formats.files.packing import (
    CHUNK,
    Member,
    file_member,
    stored_size,
    unpack,
    unpacked_name,
)
from wvexplorer.formats.files.remote import is_address
from wvexplorer.formats.hub.token_table import is_model_folder
from wvexplorer.formats.vectors.folder import (
    PROJECTOR_CONFIG,
    holds_text,
    lists_beside,
    vector_files,
)
from wvexplorer.formats.vectors.identify import identify
from wvexplorer.formats.vectors.reader import probe_vectors
from wvexplorer.model.errors import InputError

_MEMBERS_SEEN = 12
_FILES_OPENED = 4
_PACKED = (".gz", ".bz2", ".xz", ".zip", ".tgz")
_USUAL_PACKING_RATIO = 4


def probe(locations: Sequence[str | Path], kind: str = "auto") -> Probe:
    """Hand the result to `read_corpus` or `read_vectors`. `kind` may be "corpus" or "vectors".

    Only an address makes it fail. A path that cannot be read goes to the reader that can say why.
    """
    opened = cache(file_member)
    is_remote = any(map(is_address, locations))
    paths = [] if is_remote else list(map(Path, locations))
    found = _remote(list(map(str, locations)), kind) if is_remote else _local(paths, kind, opened)
    size, largest_first = 0, sorted(found.sizes.items(), key=lambda each: -each[1])
    for name, stored in largest_first[:_FILES_OPENED]:
        location = found.members[name]
        try:
            whole = file_member(location, stored) if is_remote else opened(Path(location))
            size += _measured_size(whole)
        except InputError:
            size += stored
    for name, stored in largest_first[_FILES_OPENED:]:
        size += stored * (_USUAL_PACKING_RATIO if name.lower().endswith(_PACKED) else 1)
    return replace(found, size=size)


def _local(paths: Sequence[Path], kind: str, opened: Callable[[Path], Member]) -> Probe:
    found = None if kind == "corpus" else _vectors(paths, kind == "vectors", opened)
    found = found or Probe("corpus", tuple(map(str, paths)), *files_among(paths))
    sizes = {name: stored_size(Path(path)) for name, path in found.members.items()}
    return replace(found, sizes=sizes)


def _remote(addresses: Sequence[str], kind: str) -> Probe:
    if not all(map(is_address, addresses)):
        raise InputError("Addresses cannot be combined with files on this machine.")
    if kind != "vectors":
        found = files_at(addresses)
        is_alone = kind == "auto" and list(found.members.values()) == addresses[:1]
        if not (is_alone and identify(file_member(addresses[0]), False).convincing):
            return found
    raise InputError(f"Only a corpus can be read from {addresses[0]}: download vectors first.")


def _vectors(
    paths: Sequence[Path], is_sure: bool, opened: Callable[[Path], Member]
) -> Probe | None:
    """Of files that were given together, only the first that holds vectors is read."""
    path = paths[0]
    try:
        if is_model_folder(path):
            return Probe("model", (str(path),))
        found = probe_vectors(path, opened)
        if path.is_dir() or path.name == PROJECTOR_CONFIG:
            return found if found.members or is_sure or path.is_file() else None
        (file,) = map(Path, found.members.values())
        if (is_sure and len(paths) == 1) or _holds_vectors(file, opened(file)):
            return found
        if len(paths) > 1 and not any(map(Path.is_dir, paths)) and (files := vector_files(paths)):
            return probe_vectors(files[0], opened)
    except (InputError, OSError):
        is_sure |= unpacked_name(path.name).lower().endswith((".vec", ".bin", ".npy", ".npz"))
    return Probe("vectors", (str(path),), {path.name: str(path)}) if is_sure else None


def _holds_vectors(path: Path, whole: Member) -> bool:
    """An archive goes by most of its bytes, since vectors come with a README and a licence."""
    vector_bytes = other_bytes = 0
    with unpack(whole) as members:
        shown = (m for m in members if not (m.archived and is_hidden(m.name)))
        for member in islice(shown, _MEMBERS_SEEN):
            match = identify(member, not member.archived and bool(lists_beside(path)))
            if not member.archived or match.bare:
                return match.convincing or match.bare
            if match.convincing:
                vector_bytes += member.stored_size
            elif holds_text(member):
                other_bytes += member.stored_size
            # Reaching the next member of a tar file means unpacking all of this one.
            if member.stored_size > 16 * CHUNK and not whole.is_zip:
                break
    return vector_bytes > other_bytes


def _measured_size(whole: Member) -> int:
    if whole.is_zip:
        with unpack(whole) as members:
            return sum(member.stored_size for member in members)
    if whole.is_compressed:
        with whole.open() as stream:
            stream.read(2 * CHUNK)
            return stream.size
    return whole.stored_size
