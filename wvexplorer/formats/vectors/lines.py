"""Lines, cells and numbers of a text file, kept as bytes so that no odd space splits a word."""

import codecs
import csv
import re
import struct
from collections.abc import Iterator, Sequence

import msgspec
import numpy as np

from wvexplorer.formats.files.decoding import WIDE_MARKS
from wvexplorer.formats.files.packing import CHUNK, FileError, Stream
from wvexplorer.model.arrays import Floats

LONGEST_LINE = 2**22
_LINES_IN_A_CELL = 200
NUMBER = re.compile(
    rb"[-+]?(?:(?:\d++(?:[.,]\d*+)?|[.,]\d++)(?:e[-+]?\d++)?|nan|inf(?:inity)?)", re.I
)
INTEGER = re.compile(rb"[-+]?\d+")
_JSON_NUMBERS = msgspec.json.Decoder(list[float])
_QUOTED = re.compile(rb'"((?:[^"]|"")++)"')


def line_blocks(
    stream: Stream, size: int = CHUNK, encoding: str | None = None
) -> Iterator[list[bytes]]:
    """Lines in UTF-8, without their line feeds. The last is empty if the file ends in one."""
    chunk = stream.read(size)
    encoding = encoding or ("utf-16" if chunk.startswith(WIDE_MARKS) else "utf-8")
    if encoding in ("utf-16", "utf-32") and not chunk.startswith(WIDE_MARKS):
        encoding += "-le"
    wide = None if encoding == "utf-8" else codecs.getincrementaldecoder(encoding)("replace")
    chunk, rest, end = chunk.removeprefix(codecs.BOM_UTF8), b"", b""
    while chunk:
        text = rest + (wide.decode(chunk).encode(errors="replace") if wide else chunk)
        end = end or (b"\n" if b"\n" in text else b"\r" if b"\r" in text[:-1] else b"")
        *lines, rest = text.split(end or b"\n")
        if len(rest) > LONGEST_LINE:
            raise FileError(stream.name, "has a line too long to be one word's vector")
        if lines:
            yield lines
        chunk = stream.read(size)
    yield [rest]


def row_blocks(stream: Stream, size: int, encoding: str | None) -> Iterator[list[bytes]]:
    """As `line_blocks`, but a quoted cell's further lines join its first, and become blank."""
    held: list[bytes] = []
    for block in line_blocks(stream, size, encoding):
        if not held and b'"' not in b"".join(block):
            yield block
            continue
        rows: list[bytes] = []
        for line in block:
            is_odd = b'"' in line and line.count(b'"') % 2
            if not held:
                (held if is_odd and _opens_cell(line) else rows).append(line)
                continue
            held.append(line)
            if is_odd:
                rows += [b"\n".join(held), *[b""] * (len(held) - 1)]
            elif len(held) > _LINES_IN_A_CELL:
                rows += held
            else:
                continue
            held = []
        if rows:
            yield rows
    if held:
        yield held


def _opens_cell(line: bytes) -> bool:
    """Not so if the quotation mark is a word, or a part of one that has its numbers."""
    end = line[-40:].rstrip(b" \t\r,;")
    is_whole = re.search(rb"(?:[,;\t ]-?\d*\.\d+(?:e[-+]?\d+)?|[,;\t]-?\d+|nan|inf)\Z", end)
    return not is_whole and bool(re.search(rb'(?:\A|[,;\t])"[^,;\t]', line))


def is_blank(line: bytes) -> bool:
    return not line.strip(b" \t\r,;")


def cells(line: bytes, delimiter: bytes | None) -> list[bytes]:
    if delimiter is None:
        return line.split()
    line = line.strip() if delimiter == b" " else line.rstrip(b"\r")
    if b'"' in line and delimiter != b"\t":
        try:
            text, gap = [line.decode("latin-1")], delimiter.decode()
            row = next(csv.reader(text, delimiter=gap, skipinitialspace=gap == " ", strict=True))
            return [cell.encode("latin-1") for cell in row]
        except csv.Error:
            pass  # Written without quoting, so the quotation mark is a word.
    parts = line.split(None if delimiter == b" " else delimiter)
    return [unquoted(part) for part in parts] if b'"' in line else parts


def unquoted(cell: bytes) -> bytes:
    match = _QUOTED.fullmatch(cell)
    return match[1].replace(b'""', b'"') if match else cell


def is_number(cell: bytes) -> bool:
    return bool(NUMBER.fullmatch(cell.strip()))


def trailing_numbers(fields: Sequence[bytes]) -> int:
    return next((i for i, cell in enumerate(reversed(fields)) if not is_number(cell)), len(fields))


def decimals(number: bytes) -> int:
    return len(number.partition(b".")[2])


def parse_numbers(rows: list[bytes], delimiter: bytes | None, dim: int) -> Floats | None:
    """None unless every row is exactly `dim` numbers."""
    if not rows or not rows[0].strip():
        return None
    if (quick := _parse_as_json(rows, delimiter or b" ", dim)) is not None:
        return quick
    try:
        with np.errstate(over="ignore"):
            matrix = np.loadtxt(
                rows,
                np.float32,
                comments=None,
                delimiter=delimiter.decode() if delimiter else None,
                ndmin=2,
                encoding="ascii",
            )
    except ValueError:
        return None
    return matrix if matrix.shape == (len(rows), dim) else None


def _parse_as_json(rows: list[bytes], delimiter: bytes, dim: int) -> Floats | None:
    """Three times as fast as loadtxt, but JSON has no `nan`, `.5` or `+1`."""
    if delimiter != b"," and any(b"," in row for row in rows):
        return None
    pack, decode = struct.Struct(f"<{dim}f").pack, _JSON_NUMBERS.decode
    try:
        packed = [pack(*decode(b"[%s]" % row.rstrip().replace(delimiter, b","))) for row in rows]
    except (msgspec.DecodeError, struct.error, OverflowError, UnicodeError):
        return None
    return np.frombuffer(b"".join(packed), "<f4").reshape(len(rows), dim)
