"""A quick look at a source before it is opened: what it is, and how large."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal

from wvexplorer.formats.corpus.reader import corpus_files
from wvexplorer.formats.files.packing import (
    CHUNK,
    file_member,
    is_hidden,
    is_zip,
    open_members,
    unpacked_name,
)
from wvexplorer.formats.vectors.identify import identify, matrix_for, names_in
from wvexplorer.model.errors import InputError

_MEMBERS_SEEN = 12
_FILES_OPENED = 4
_USUAL_PACKING_RATIO = 4


def recognise(path: Path) -> Literal["corpus", "vectors"]:
    """Never fails: what cannot be read goes to the reader that can best say why."""
    try:
        path = matrix_for(path)
        if path.is_dir():
            is_model = any(name.endswith(".safetensors") for name in names_in(path))
            return "vectors" if is_model else "corpus"
        return "vectors" if _holds_vectors(path) else "corpus"
    except (InputError, OSError):
        is_meant = unpacked_name(path.name).lower().endswith((".vec", ".bin", ".npy", ".npz"))
        return "vectors" if is_meant else "corpus"


def _holds_vectors(path: Path) -> bool:
    """An archive goes by most of its bytes, since vectors come with a README and a licence."""
    vector_bytes = other_bytes = 0
    with open_members(path) as members:
        shown = (m for m in members if not (m.archived and is_hidden(m.name)))
        for member in islice(shown, _MEMBERS_SEEN):
            identity = identify(member, [] if member.archived else names_in(path.parent))
            if not member.archived or identity.is_bare or identity.kind == "array":
                return identity.convincing or identity.kind == "array"
            if identity.convincing:
                vector_bytes += member.stored_size
            elif not member.name.rpartition("/")[2].lower().startswith(("readme", "licen", "meta")):
                other_bytes += member.stored_size
            # Reaching the next member of a tar file means unpacking all of this one.
            if member.stored_size > 16 * CHUNK and not is_zip(path):
                break
    return vector_bytes > other_bytes


def unpacked_size(paths: Sequence[Path]) -> int:
    """An estimate in bytes, from the sizes on disk and the start of a few compressed files."""
    sizes = {}
    for path in corpus_files(paths, []).values() if paths else ():
        with suppress(InputError):
            sizes[path] = file_member(path).stored_size
    largest = sorted(sizes, key=lambda path: -sizes[path])[:_FILES_OPENED]
    for path in sizes:
        if path in largest:
            with suppress(InputError):
                sizes[path] = _measured_size(path)
        elif path.suffix.lower() in (".gz", ".bz2", ".xz", ".zip", ".tgz"):
            sizes[path] *= _USUAL_PACKING_RATIO
    return sum(sizes.values())


def _measured_size(path: Path) -> int:
    if is_zip(path):
        with open_members(path) as members:
            return sum(member.stored_size for member in members)
    with file_member(path).open() as stream:
        stream.read(2 * CHUNK)
        return stream.size
