"""JSON and arrays as members of a zip, read within limits. Damage raises one of `DAMAGE`."""

import json
import tokenize
import zipfile
import zlib
from typing import TypeVar

import msgspec
import numpy as np
from numpy.lib import format as npy

from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_UNPACKED_BYTES, require_memory
from wvexplorer.model.progress import Progress

MAX_JSON_BYTES = 2**29
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError),  # from the zip
    *(ValueError, TypeError, SyntaxError, tokenize.TokenError, msgspec.MsgspecError),  # its parts
)
_BLOCK_BYTES = 2**23
_TOO_LARGE = f"is over the limit of {MAX_JSON_BYTES // 2**20} MB."

Part = TypeVar("Part")


def write_json(
    archive: zipfile.ZipFile, name: str, value: object, indent: int | None = None
) -> None:
    if len(text := json.dumps(value, indent=indent)) > MAX_JSON_BYTES:
        raise InputError(f"This is too large for a workspace: {name} {_TOO_LARGE}")
    archive.writestr(name, text, zipfile.ZIP_DEFLATED, 1)


def read_json(archive: zipfile.ZipFile, name: str, kind: type[Part]) -> Part:
    member = _member(archive, name)
    if member.file_size > MAX_JSON_BYTES:
        raise InputError(f"Its {name} {_TOO_LARGE}")
    require_memory(10 * member.file_size, f"Its {name}", "close other programs")
    with archive.open(member) as file:
        return msgspec.convert(json.loads(file.read(member.file_size + 1)), kind)


def write_array(archive: zipfile.ZipFile, name: str, array: Floats, progress: Progress) -> None:
    header = {"descr": "<f4", "fortran_order": False, "shape": array.shape}
    data = np.ascontiguousarray(array, "<f4").reshape(-1).view(np.uint8).data
    with archive.open(name, "w", force_zip64=True) as member:
        npy.write_array_header_1_0(member, header)
        for start in range(0, len(data), _BLOCK_BYTES):
            progress("Saving", start / len(data))
            member.write(data[start : start + _BLOCK_BYTES])


def read_array(
    archive: zipfile.ZipFile, name: str, most: tuple[int, int], progress: Progress
) -> Floats:
    member = _member(archive, name)
    with archive.open(member) as file:
        npy.read_magic(file)
        shape, by_columns, kind = npy.read_array_header_1_0(file)
        if len(shape) != 2 or min(shape) < 1 or by_columns or kind != np.dtype("<f4"):
            raise ValueError(f"{name} is not a table of 32-bit numbers")
        size = 4 * shape[0] * shape[1]
        if shape[0] > most[0] or shape[1] > most[1] or size > MAX_UNPACKED_BYTES:
            raise InputError(f"Its {shape[0]:,} x {shape[1]:,} numbers are past the size limit.")
        if size != member.file_size - file.tell():
            raise ValueError(f"{name} is not as long as it says")
        require_memory(size, "It", "close other programs")
        data = np.empty(size, np.uint8)
        for start in range(0, size, _BLOCK_BYTES):
            progress("Opening the workspace", start / size)
            block = data[start : start + _BLOCK_BYTES]
            block.data[:] = file.read(len(block))
    return data.view("<f4").reshape(shape)


def _member(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    if name not in archive.namelist():
        raise ValueError(f"{name} is missing")
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is packed in an unknown way")
    return member
