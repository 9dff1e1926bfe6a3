"""The one look at a source before it is read: what it is, its files, and how large they are."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

from wvexplorer.formats.files.inputs import Probe as Probe
from wvexplorer.formats.files.inputs import files_among, is_hidden
from wvexplorer.formats.files.packing import (
    CHUNK,
    Member,
    file_member,
    stored_size,
    unpack,
    unpacked_name,
)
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


def probe(paths: Sequence[Path], kind: str = "auto") -> Probe:
    """Hand the result to `read_corpus` or `read_vectors`. `kind` may be "corpus" or "vectors".

    It never fails: what cannot be read goes to the reader that can best say why.
    """
    opened = cache(file_member)
    found = None if kind == "corpus" else _vectors(paths, kind == "vectors", opened)
    found = found or Probe("corpus", tuple(map(str, paths)), *files_among(paths))
    files = sorted(map(Path, found.members.values()), key=stored_size, reverse=True)
    size = sum(_measured_size(path, opened) for path in files[:_FILES_OPENED])
    for path in files[_FILES_OPENED:]:
        size += stored_size(path) * (_USUAL_PACKING_RATIO if path.suffix.lower() in _PACKED else 1)
    return replace(found, size=size)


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


def _measured_size(path: Path, opened: Callable[[Path], Member]) -> int:
    with suppress(InputError):
        whole = opened(path)
        if whole.is_zip:
            with unpack(whole) as members:
                return sum(member.stored_size for member in members)
        if whole.is_compressed:
            with whole.open() as stream:
                stream.read(2 * CHUNK)
                return stream.size
    return stored_size(path)
