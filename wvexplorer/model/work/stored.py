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
from collections.abc import Iterator, Sequence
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


@dataclass(frozen=True, slots=True)
class Stored:
    """Values in a file. Unlike a mapping it holds no file open, and can be sent to a worker."""

    path: str
    offset: int
    length: int
    dtype: str = "u1"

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
    if not isinstance(held, Stored):
        return held
    array = np.empty(held.length, held.dtype)
    with suppress(FileNotFoundError), open(held.path, "rb") as file:  # noqa: PTH123 (quicker)
        file.seek(held.offset)
        if file.readinto(array.view(np.uint8).data) == array.nbytes:
            return array
    raise InputError(f"The working file {held.path} is gone or cut off: build again.")


def save(path: Path, arrays: Sequence[Array]) -> None:
    """A line of JSON with their types and lengths, then their bytes. It is whole or absent."""
    partial = path.with_name(f"{path.name}.{secrets.token_hex(4)}.part")
    with writing(path.parent):
        with partial.open("wb") as file:
            file.write(json.dumps([(each.dtype.str, len(each)) for each in arrays]).encode())
            file.write(b"\n")
            file.writelines(np.ascontiguousarray(each).view(np.uint8).data for each in arrays)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)


def saved(path: Path) -> list[Stored]:
    with path.open("rb") as file:
        layouts, offset, found = json.loads(file.readline()), file.tell(), []
    for dtype, length in layouts:
        found.append(Stored(str(path), offset, length, dtype))
        offset += found[-1].nbytes
    return found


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


def mapped(path: Path, dtype: DTypeLike, owner: object) -> Array:
    with path.open("r+b") as file:
        return _mapped(file, dtype, path.parent, path, owner)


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
            self._file.write(np.ascontiguousarray(part, self._dtype).view(np.uint8).data)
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
            if self._path:
                os.fsync(file.fileno())
            return _mapped(file, self._dtype, self._folder, self._path, self._owner)


def empty(shape: tuple[int, ...], dtype: DTypeLike, folder: Path | None) -> Array:
    if folder is None:
        return np.empty(shape, dtype)
    # Written out now: on a full disk, a later write through the mapping would end the process.
    made, zeros = ArrayWriter(dtype, folder), np.zeros(SCANNED, dtype)
    for part in blocks(math.prod(shape), SCANNED):
        made.add(zeros[: part.stop - part.start])
    return made.done().reshape(shape)
