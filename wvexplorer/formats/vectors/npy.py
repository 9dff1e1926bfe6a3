"""NumPy arrays, read in parts so that progress shows and nothing is ever unpickled."""

import warnings
from tokenize import TokenError
from typing import Any, NamedTuple

import numpy as np

from wvexplorer.formats.files.columns import DIMENSION
from wvexplorer.formats.files.packing import CHUNK, FileError, Member, Stream
from wvexplorer.formats.vectors.roles import SAMPLE_ROWS, find_roles
from wvexplorer.formats.vectors.rows import (
    STAGE,
    Match,
    Options,
    RawVectors,
    check_memory,
    check_shape,
)
from wvexplorer.model import limits
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.threads import blocks

MAGIC = b"\x93NUMPY"
_PICKLED = (
    "holds pickled Python objects, which are never opened because they can run code: "
    "save the vectors as numbers and the words as numpy.array(words, dtype=str)"
)


class ArrayHeader(NamedTuple):
    shape: tuple[int, ...]
    by_column: bool
    dtype: np.dtype[Any]


def match(member: Member, _: bool) -> Match | None:
    if not member.head.startswith(MAGIC):
        return None
    with member.open() as stream:
        shape, _, dtype = _header(stream)
    if len(shape) == 2 and dtype.kind in "fiu" and min(shape) > 0:
        return Match(_read, bare=True)
    reason = (
        f"is a NumPy array of {dtype.name} with the shape {shape}, "
        "but vectors need one row of numbers for each word"
    )
    is_word_list = len(shape) <= 1
    return Match(_PICKLED if dtype.hasobject else reason, not is_word_list, bare=True)


def _read(member: Member, options: Options, progress: Progress) -> RawVectors:
    with member.open() as stream:
        header = _header(stream)
        count, dim = header.shape
        wanted = min(count, options.limit or count)
        check_shape(member.name, wanted, dim)
        check_memory(member.name, wanted, dim)
        matrix = np.empty((wanted, dim), np.float32)
        target, length = (matrix.T, count) if header.by_column else (matrix, dim)
        for lines in blocks(len(target), 4 * CHUNK // (length * header.dtype.itemsize)):
            part = target[lines]
            values = _values(stream, header, len(part) * length).reshape(len(part), length)
            with np.errstate(over="ignore", invalid="ignore"):
                part[:] = values[:, : part.shape[1]]
            progress(STAGE, lines.start / len(target))
    return _without_other_columns(
        member.name, RawVectors("NumPy .npy", matrix, total=count), options
    )


def _without_other_columns(name: str, rows: RawVectors, options: Options) -> RawVectors:
    """An array made from a whole data frame has its index or its counts among the dimensions."""
    matrix = rows.vectors
    sample = [list(map(str, row)) for row in matrix[: 2**13 // matrix.shape[1] + 8].tolist()]
    roles = find_roles([], sample[:SAMPLE_ROWS], has_word_list=True, plain=True)
    roles = roles.overruled(name, options.columns)
    if len(dimensions := roles.having(DIMENSION)) < matrix.shape[1]:
        rows.vectors = matrix.take(dimensions, axis=1)
        for title, place in roles.metadata.items():
            rows.metadata[title] = [f"{value:.9g}" for value in matrix[:, place].tolist()]
        if roles.label is not None:
            rows.words = [f"{value:.9g}" for value in matrix[:, roles.label].tolist()]
    rows.notes, rows.columns = roles.notes, roles.columns
    return rows


def row_count(member: Member) -> int:
    with member.open() as stream:
        return next(iter(_header(stream).shape), 0)


def read_words(member: Member, progress: Progress) -> list[str]:
    with member.open() as stream:
        header = _header(stream)
        if header.dtype.hasobject:
            raise FileError(member.name, _PICKLED)
        if len(header.shape) != 1 or header.dtype.kind not in "USiuf" or not header.dtype.itemsize:
            raise FileError(member.name, "is not an array of words")
        words: list[str] = []
        step = max(1, 4 * CHUNK // header.dtype.itemsize)
        for start in range(0, header.shape[0], step):
            part = _values(stream, header, min(step, header.shape[0] - start))
            if header.dtype.kind == "S":
                words += [word.decode(errors="replace") for word in part.tolist()]
            elif header.dtype.kind != "U":
                words += map(str, part)
            else:
                codes = part.view(header.dtype.str[0] + "u4")
                if np.any((codes > 0x10FFFF) | (codes >> 11 == 0xD800 >> 11)):
                    raise FileError(member.name, "is damaged, for its words are not Unicode")
                words += part.tolist()
            progress("Reading words", start / header.shape[0])
    return words


def _header(stream: Stream) -> ArrayHeader:
    source: Any = stream
    try:
        with warnings.catch_warnings(action="ignore"):
            if np.lib.format.read_magic(source) == (1, 0):
                return ArrayHeader(*np.lib.format.read_array_header_1_0(source))
            return ArrayHeader(*np.lib.format.read_array_header_2_0(source))
    except InputError:
        raise
    except (ValueError, TypeError, SyntaxError, TokenError, IndexError, RecursionError) as error:
        raise FileError(
            stream.name, "is a NumPy array with a damaged header: download or save it again"
        ) from error


def _values(stream: Stream, header: ArrayHeader, count: int) -> np.ndarray[Any, Any]:
    size = count * header.dtype.itemsize
    data = stream.read(size) if size <= 16 * limits.MAX_WORDS else b""
    if len(data) < size:
        raise FileError(
            stream.name,
            f"is a NumPy array whose header promises the shape {header.shape}, but it is cut off "
            f"after {stream.position:,} bytes: download or save it again",
        )
    return np.frombuffer(data, header.dtype)
