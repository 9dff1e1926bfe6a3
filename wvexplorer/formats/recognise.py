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
    stored_size,
    unpack,
    unpacked_name,
)
from wvexplorer.formats.hub.token_table import is_model_folder
from wvexplorer.formats.vectors.reader import lists_beside, matrix_for
from wvexplorer.formats.vectors.readers import identify
from wvexplorer.model.errors import InputError

_MEMBERS_SEEN = 12
_FILES_OPENED = 4
_PACKED = (".gz", ".bz2", ".xz", ".zip", ".tgz")
_USUAL_PACKING_RATIO = 4


def recognise(path: Path) -> Literal["corpus", "vectors"]:
    """Never fails: what cannot be read goes to the reader that can best say why."""
    try:
        is_vectors = is_model_folder(path) or _holds_vectors(matrix_for(path))
    except (InputError, OSError):
        is_vectors = unpacked_name(path.name).lower().endswith((".vec", ".bin", ".npy", ".npz"))
    return "vectors" if is_vectors else "corpus"


def _holds_vectors(path: Path) -> bool:
    """An archive goes by most of its bytes, since vectors come with a README and a licence."""
    if path.is_dir():
        return False
    whole = file_member(path)
    vector_bytes = other_bytes = 0
    with unpack(whole) as members:
        shown = (m for m in members if not (m.archived and is_hidden(m.name)))
        for member in islice(shown, _MEMBERS_SEEN):
            match = identify(member, not member.archived and bool(lists_beside(path)))
            if not member.archived or match.bare:
                return match.convincing or match.bare
            if match.convincing:
                vector_bytes += member.stored_size
            elif not member.name.rpartition("/")[2].lower().startswith(("readme", "licen", "meta")):
                other_bytes += member.stored_size
            # Reaching the next member of a tar file means unpacking all of this one.
            if member.stored_size > 16 * CHUNK and not whole.is_zip:
                break
    return vector_bytes > other_bytes


def unpacked_size(paths: Sequence[Path]) -> int:
    """An estimate in bytes, from the sizes on disk and the start of a few compressed files."""
    files = sorted(corpus_files(paths, []).values(), key=stored_size, reverse=True)
    return sum(map(_measured_size, files[:_FILES_OPENED])) + sum(
        stored_size(path) * (_USUAL_PACKING_RATIO if path.suffix.lower() in _PACKED else 1)
        for path in files[_FILES_OPENED:]
    )


def _measured_size(path: Path) -> int:
    with suppress(InputError):
        if (whole := file_member(path)).is_zip:
            with unpack(whole) as members:
                return sum(member.stored_size for member in members)
        with whole.open() as stream:
            stream.read(2 * CHUNK)
            return stream.size
    return stored_size(path)
