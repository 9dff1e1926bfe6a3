"""Arrays in files: read a part at a time, or mapped so that they pass for arrays in memory."""

import errno
import io
import json
import math
import mmap
import os
import secrets
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wvexplorer.model.errors import InputError
from wvexplorer.model.threads import blocks

Array: TypeAlias = NDArray[Any]

SCANNED = 2**20
# The system may map this much around a page that is read.
_LARGE_PAGE = 2**21
_ALIGNED = 64


@dataclass(frozen=True, slots=True)
class Stored:
    """Values in a file. Unlike a mapping it holds no file open, and can be sent to a worker."""

    path: str
    offset: int
    length: int
    dtype: str = "u1"
    """Of one value, which in a table is a row, as in "(16,)<f4"."""

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, part: slice) -> "Stored":
        start, stop, _ = part.indices(self.length)
        offset = self.offset + start * np.dtype(self.dtype).itemsize
        return Stored(self.path, offset, max(0, stop - start), self.dtype)

    def __bytes__(self) -> bytes:
        return read(self).tobytes()

    @property
    def nbytes(self) -> int:
        return self.length * np.dtype(self.dtype).itemsize


Held: TypeAlias = Array | Stored


def read(held: Held) -> Array:
    """In memory. Unlike using a mapped array, this leaves none of its pages resident."""
    place = held if isinstance(held, Stored) else by_place(held)
    if not isinstance(place, Stored):
        return place
    array = np.empty(place.length, place.dtype)
    with suppress(FileNotFoundError), open(place.path, "rb") as file:  # noqa: PTH123 (quicker)
        file.seek(place.offset)
        if file.readinto(_bytes_of(array)) == array.nbytes:
            return array
    raise InputError(f"The file {place.path} is gone or cut off: build again.")


def row_type(held: Held) -> np.dtype[Any]:
    return np.dtype(held.dtype if isinstance(held, Stored) else (held.dtype, held.shape[1:]))


def allot(path: Path | None, length: int, dtype: DTypeLike) -> Held:
    """Room for an array whose parts several tasks `fill`; in memory if there is no `path`."""
    if path is None:
        return np.empty(length, dtype)
    kind = np.dtype(dtype)
    with writing(path.parent):
        path.unlink(missing_ok=True)  # an interrupted build may still have it mapped
        with path.open("wb") as file:
            file.truncate(length * kind.itemsize)
    return Stored(str(path), 0, length, f"{kind.shape or ''}{kind.base.str}")


def fill(held: Held, start: int, values: Array) -> None:
    part = held[start : start + len(values)]
    if not isinstance(part, Stored):
        part[:] = values
        return
    with writing(Path(part.path).parent), Path(part.path).open("r+b") as file:
        file.seek(part.offset)
        file.write(_bytes_of(np.asarray(values, np.dtype(part.dtype).base)))


def kept(path: Path | None, make: Callable[[], Sequence[Array]]) -> Sequence[Held]:
    """What an interrupted build left at `path`, or else these arrays, now saved there."""
    if path is None:
        return make()
    return intact(path) or save(path, make())


def save(path: Path, arrays: Sequence[Array]) -> list[Stored]:
    """A line of JSON with a checksum and their types and lengths, then their bytes.

    Waiting for the disk would double a build's time, so a power cut is told by the checksum.
    """
    partial, checksum = path.with_name(f"{path.name}.{secrets.token_hex(4)}.part"), 0
    contents = list(map(_bytes_of, arrays))
    for data in contents:
        checksum = zlib.crc32(data, checksum)
    layouts = [(f"{each.shape[1:] or ''}{each.dtype.str}", len(each)) for each in arrays]
    with writing(path.parent):
        with partial.open("wb") as file:
            for data in (memoryview(f"{json.dumps([checksum, layouts])}\n".encode()), *contents):
                file.writelines([data, bytes(-len(data) % _ALIGNED)])
        partial.replace(path)
    return _saved(path)[1]


def intact(path: Path | None) -> list[Stored] | None:
    """What `save` wrote, if all of it is still there."""
    if path is None:
        return None
    with suppress(OSError, ValueError, InputError):
        (expected, arrays), checksum = _saved(path), 0
        for each in arrays:
            for part in blocks(len(each), SCANNED):
                checksum = zlib.crc32(_bytes_of(read(each[part])), checksum)
        if checksum == expected:
            return arrays
    return None


def _saved(path: Path) -> tuple[int, list[Stored]]:
    with path.open("rb") as file:
        (checksum, layouts), offset, found = json.loads(file.readline(2**20)), file.tell(), []
    for dtype, length in layouts:
        offset += -offset % _ALIGNED
        found.append(Stored(str(path), offset, length, dtype))
        offset += found[-1].nbytes
    return checksum, found


def _bytes_of(array: Array) -> memoryview:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cause = "the disk is full" if is_full else error.strerror or error
        raise InputError(
            f"Cannot write the build's working files in {folder}: {cause}. Make room, or set "
            "WVEXPLORER_HOME to a folder on another disk."
        ) from error


class _Mapping(mmap.mmap):
    folder: Path
    path: Path | None
    owner: object
    """Removes the folder once nothing refers to it."""

    def __del__(self) -> None:
        self.close()  # before the owner goes: Windows removes no file that is mapped


def _mapped(
    file: IO[bytes], dtype: DTypeLike, folder: Path, path: Path | None, owner: object
) -> Array:
    if not os.fstat(file.fileno()).st_size:
        return np.empty(0, dtype)
    mapping = _Mapping(file.fileno(), 0)
    mapping.folder, mapping.path, mapping.owner = folder, path, owner
    return np.frombuffer(mapping, dtype)


def mapped(held: Held, owner: object = None) -> Array:
    """An array of one dimension, without reading it. Its `owner` stays for as long as it does."""
    if not isinstance(held, Stored):
        return held
    with (path := Path(held.path)).open("r+b") as file:
        whole = _mapped(file, held.dtype, path.parent, path, owner)
    return whole[held.offset // whole.itemsize :][: held.length]


def _mapping_of(array: Array) -> _Mapping | None:
    base: Any = array
    while isinstance(base, np.ndarray | memoryview):
        base = base.obj if isinstance(base, memoryview) else base.base
    return base if isinstance(base, _Mapping) else None


def _offset(array: Array, mapping: _Mapping) -> int:
    return array.ctypes.data - np.frombuffer(mapping, np.uint8).ctypes.data


def folder_of(array: Array) -> Path | None:
    """None for an array in memory."""
    return None if (mapping := _mapping_of(array)) is None else mapping.folder


def by_place(array: Array) -> Held:
    """Where a mapped array lies, if another process could read it there; else the array."""
    mapping = _mapping_of(array)
    if mapping is None or not mapping.path or array.strides != (array.itemsize,):
        return array
    return Stored(str(mapping.path), _offset(array, mapping), len(array), array.dtype.str)


def release(*arrays: Array) -> None:
    """Stop holding these mapped pages. Their values stay, and are fetched again when used."""
    for array in arrays:
        if sys.platform != "win32" and array.size and (mapping := _mapping_of(array)) is not None:
            low, high = np.lib.array_utils.byte_bounds(array)
            offset = _offset(array, mapping)
            start = max(0, offset // _LARGE_PAGE - 1) * _LARGE_PAGE
            mapping.madvise(mmap.MADV_DONTNEED, start, offset - start + high - low)


def scan(*arrays: Array, size: int = 0) -> Iterator[slice]:
    """Consecutive parts of equally long arrays; each is released when the next is asked for."""
    for part in blocks(len(arrays[0]), size or SCANNED):
        yield part
        release(*(array[part] for array in arrays))


def spans(starts: Array, sizes: Array) -> Array:
    """The places in these stretches, end to end."""
    places: Array = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    places += np.arange(len(places))
    return places


class ArrayWriter:
    """An array that is made part by part: in memory, or mapped from a file in `folder`.

    Without a `name` the file has none either, and goes with the array however the process ends.
    """

    def __init__(
        self, dtype: DTypeLike, folder: Path | None = None, name: str = "", owner: object = None
    ) -> None:
        self._dtype, self._folder, self._owner = dtype, folder, owner
        self._path = folder / name if folder and name else None
        self._file: IO[bytes] = io.BytesIO()
        self.length = 0
        if folder:
            with writing(folder):
                if self._path:  # an interrupted build may still have it mapped
                    self._path.unlink(missing_ok=True)
                self._file = (
                    self._path.open("w+b") if self._path else tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
                )

    def __del__(self) -> None:
        self.close()

    def close(self) -> None:
        with suppress(OSError):  # after a failed write, closing tries it again
            self._file.close()

    def add(self, part: Array) -> None:
        with writing(self._folder or Path()):
            self._file.write(_bytes_of(np.asarray(part, self._dtype)))
        self.length += len(part)

    def last(self, length: int) -> Stored:
        """The values added last to a named file, which can be read back at once."""
        with writing(self._folder or Path()):
            self._file.flush()
        whole = Stored(str(self._path), 0, self.length, np.dtype(self._dtype).str)
        return whole[self.length - length :]

    def done(self) -> Array:
        file, self._file = self._file, io.BytesIO()
        if isinstance(file, io.BytesIO) or not self._folder:
            return np.frombuffer(file.getbuffer(), self._dtype)  # type: ignore[attr-defined]
        with writing(self._folder), file:
            file.flush()
            return _mapped(file, self._dtype, self._folder, self._path, self._owner)


def empty(shape: tuple[int, ...], dtype: DTypeLike, folder: Path | None) -> Array:
    if folder is None:
        return np.empty(shape, dtype)
    # Written out now: on a full disk, a later write through the mapping would end the process.
    made, zeros = ArrayWriter(dtype, folder), np.zeros(SCANNED, dtype)
    for part in blocks(math.prod(shape), SCANNED):
        made.add(zeros[: part.stop - part.start])
    return made.done().reshape(shape)
