"""Large files kept in a form that is memory-mapped instead of parsed.

An entry is one file: a fixed-size head, the float32 matrix, then the words and notes as JSON. It
is renamed into place whole and checksummed, so two apps need no lock, and a damaged entry is
merely a miss. No fault of the cache's is ever the user's problem.
"""

import hashlib
import os
import shutil
import struct
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np

from wvexplorer.formats.files.atomic import atomic_write
from wvexplorer.formats.files.columns import FileColumn
from wvexplorer.formats.files.folders import cache_folder
from wvexplorer.formats.vectors.rows import VectorFile
from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.threads import blocks
from wvexplorer.model.vectors.embedding import Embedding

SMALLEST_BYTES = 8 * 2**20
CAPACITY_BYTES = 8 * 2**30
_VERSION = 5
"""Raise it when the layout changes, or when a reader would give another result."""
_HEAD = struct.Struct("<QQII40x")


class _Description(msgspec.Struct):
    words: list[str]
    format: str
    notes: tuple[str, ...]
    metadata: dict[str, list[str]]
    columns: tuple[FileColumn, ...]
    content: list[int]


def entry_for(files: Sequence[Path], options: object) -> Path | None:
    """Where what is read from `files`, as they are now, belongs. None if one of them is gone."""
    try:
        states = [
            (file.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
            for file in files
            for status in [file.stat()]
        ]
    except OSError:
        return None
    source = _digest((os.path.realpath(files[0]), options))
    return cache_folder() / "vectors" / f"{source}-{_digest((_VERSION, states))}"


def content_of(files: Sequence[Path]) -> list[int]:
    """Checksums of the files whose times cannot vouch for them: an edit may keep size and date."""
    sums = []
    for path in files:
        with suppress(OSError), path.open("rb") as file:
            if not _records_changes(os.fstat(file.fileno())):
                sums.append(0)
                while part := file.read(2**20):
                    sums[-1] = zlib.crc32(part, sums[-1])
    return sums


def _records_changes(status: os.stat_result) -> bool:
    """No program can put back a POSIX ctime. Windows gives the time of creation in its place, and
    file systems without one, such as FAT, give a time in hundredths of a second."""
    return os.name == "posix" and status.st_ctime_ns % 10**7 != 0


def load(entry: Path, content: list[int]) -> VectorFile | None:
    try:
        with entry.open("rb") as file:
            count, dim, matrix_sum, text_sum = _HEAD.unpack(file.read(_HEAD.size))
            file.seek(_HEAD.size + 4 * count * dim)
            text = file.read()
            if not text or zlib.crc32(text) != text_sum:
                raise ValueError("damaged description")
            # Copy on write, so that the array behaves as a freshly parsed one does.
            vectors = np.asarray(np.memmap(file, np.float32, "c", _HEAD.size, (count, dim)))
        if _checksum(vectors) != matrix_sum:
            raise ValueError("damaged matrix")
        about = msgspec.json.decode(text, type=_Description)
        if about.content != content:
            raise ValueError("the source has been edited")
        embedding = Embedding(about.words, vectors)
    except (OSError, ValueError, OverflowError, struct.error):
        with suppress(OSError):
            entry.unlink()
        return None
    with suppress(OSError):
        os.utime(entry)
    return VectorFile(embedding, about.format, about.notes, about.metadata, about.columns)


def store(entry: Path, content: list[int], result: VectorFile, progress: Progress) -> None:
    vectors = result.embedding.vectors
    facts = result.format, result.notes, result.metadata, result.columns
    text = msgspec.json.encode(_Description(list(result.embedding.words), *facts, content))
    size = _HEAD.size + vectors.nbytes + len(text)
    with suppress(OSError, InputError):
        if size > CAPACITY_BYTES:
            return
        entry.parent.mkdir(parents=True, exist_ok=True)
        _make_room(entry, size)
        if size > shutil.disk_usage(entry.parent).free / 2:
            return
        with atomic_write(entry, sync=False) as file:
            file.write(_HEAD.pack(*vectors.shape, _checksum(vectors), zlib.crc32(text)))
            for part in blocks(len(vectors), 2**22 // vectors.shape[1]):
                progress("Keeping a copy for next time", part.start / len(vectors))
                file.write(vectors[part].data)
            file.write(text)


def _make_room(entry: Path, needed: int) -> None:
    """Drop older versions of this source, then whatever has gone unused for longest."""
    source = entry.name.partition("-")[0]
    others = []
    for other in entry.parent.iterdir():
        with suppress(OSError):
            if other.name.startswith(source):
                other.unlink()
            else:
                status = other.stat()
                others.append((status.st_mtime_ns, status.st_size, other))
    for _, size, other in sorted(others, reverse=True):
        needed += size
        if needed > CAPACITY_BYTES:
            with suppress(OSError):
                other.unlink()


def _checksum(vectors: Floats) -> int:
    # A plain sum runs at the speed of memory, where a CRC would double the time to reopen.
    return int(vectors.view(np.uint32).sum(dtype=np.uint32))


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:20]
