"""Writing vectors in the formats that other tools read. Every float32 comes back exactly."""

import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import msgspec
import numpy as np

from wvexplorer.formats.files.atomic import atomic_write
from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_NPZ_WORD_LENGTH
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import blocks
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.wording import counted

_AS_SPACES = str.maketrans("\t\n\r", "   ")


@dataclass(frozen=True)
class Writer:
    title: str
    suffix: str
    separators: str
    """A pattern for the characters that a word cannot hold in this format."""
    write: Callable[[BinaryIO, Sequence[str], Floats, Progress], None]


def write_vectors(
    embedding: Embedding,
    path: Path,
    format: str | None = None,
    progress: Progress = silent,
    columns: Mapping[str, Sequence[object]] | None = None,
) -> tuple[str, ...]:
    """Write in `format`, a key of `WRITERS`, or else as the suffix says. Returns notes.

    `columns` of metadata have a value for each word; only Projector TSV can hold them.
    """
    format = format or format_for(path)
    if format not in WRITERS:
        raise InputError(f"The format must be one of {', '.join(WRITERS)}, not '{format}'.")
    writer = WRITERS[format]
    words, notes = _writable_words(embedding.words, writer)
    if format == "npz":
        notes += _shorten(words)
    with atomic_write(path) as file:
        writer.write(file, words, embedding.vectors, progress)
        if format == "projector":
            file.flush()  # A full disk must show before either old file is replaced.
            beside = metadata_path(path)
            with atomic_write(beside) as metadata:
                metadata.writelines(_metadata_lines(words, columns or {}))
            notes.append(f"The words are in {beside.name}.")
    if columns and list(columns) != ["count"] and format != "projector":
        notes.append(f"{writer.title} cannot hold the columns {', '.join(columns)}; .tsv can.")
    return tuple(notes)


def _metadata_lines(
    words: Sequence[str], columns: Mapping[str, Sequence[object]]
) -> Iterator[bytes]:
    """The Projector expects a header if, and only if, there are several columns."""
    title = "word"
    while title in map(str.lower, columns):
        title += "_"
    for cells in chain(
        [(title, *columns)] if columns else [], zip(words, *columns.values(), strict=True)
    ):
        line = "\t".join(str(cell).translate(_AS_SPACES) for cell in cells)
        yield f"{line}\n".encode(errors="replace")


def metadata_path(path: Path) -> Path:
    """Where the words of a Projector TSV go."""
    return path.with_name(f"{path.stem}_metadata.tsv")


def format_for(path: Path) -> str:
    """The key in `WRITERS` that a file's name asks for."""
    for suffix, format in _SUFFIXES.items():
        if path.name.lower().endswith(suffix):
            return format
    raise InputError(
        f"Cannot tell a vector format from the name {path.name}: "
        f"end it in one of {', '.join(_SUFFIXES)}."
    )


def _writable_words(words: Sequence[str], writer: Writer) -> tuple[list[str], list[str]]:
    unfit = re.compile(rf"{writer.separators}|[\0\ud800-\udfff]|\A\Z")
    written = list(words)
    rows = [row for row, word in enumerate(words) if unfit.search(word)]
    if not rows:
        return written, []
    taken = set(words)
    for row in rows:
        word = unfit.sub("_", words[row])
        while word in taken:
            word += "_"
        taken.add(word)
        written[row] = word
    return written, [
        f"Changed {counted(len(rows), 'word')} with a space or another character that "
        f"{writer.title} cannot hold: {words[rows[0]]!r} became {written[rows[0]]!r}."
    ]


def _shorten(words: list[str]) -> list[str]:
    """NumPy pads every word to the longest. Returns notes."""
    rows = [row for row, word in enumerate(words) if len(word) > MAX_NPZ_WORD_LENGTH]
    for row in rows:
        ending = f"…{row}"  # keeps them distinct
        words[row] = words[row][: MAX_NPZ_WORD_LENGTH - len(ending)] + ending
    limit = f"the {MAX_NPZ_WORD_LENGTH:,} characters that a word can have in an .npz file"
    return [f"Cut {counted(len(rows), 'word')} to {limit}."] if rows else []


def _parts(vectors: Floats, progress: Progress) -> Iterator[slice]:
    for part in blocks(len(vectors), 2**16 // vectors.shape[1]):
        progress("Writing vectors", part.start / len(vectors))
        yield part


def _number_lines(vectors: Floats, separator: bytes) -> list[bytes]:
    """Rows as text, in as few digits as read back to the same float32."""
    if not np.isfinite(vectors).all():
        return [separator.join(str(value).encode() for value in row) for row in vectors]
    # str() of each float32 gives the same digits, but takes several times as long.
    exact = vectors.astype(np.float64)
    shortest = exact.copy()
    with np.errstate(all="ignore"):
        scale = 10 ** (8 - np.floor(np.log10(np.abs(exact))))
        for fewer_digits in (1, 10, 100, 1000):
            rounded = np.rint(exact * (scale / fewer_digits)) / (scale / fewer_digits)
            np.copyto(shortest, rounded, where=rounded.astype(np.float32) == vectors)
    rows = msgspec.json.encode(shortest.tolist())[2:-2]
    return rows.replace(b",", separator).split(b"]" + separator + b"[")


def _glove(file: BinaryIO, words: Sequence[str], vectors: Floats, progress: Progress) -> None:
    for part in _parts(vectors, progress):
        rows = zip(words[part], _number_lines(vectors[part], b" "), strict=True)
        file.writelines(b"%s %s\n" % (word.encode(), numbers) for word, numbers in rows)


def _word2vec(file: BinaryIO, words: Sequence[str], vectors: Floats, progress: Progress) -> None:
    file.write(b"%d %d\n" % vectors.shape)
    _glove(file, words, vectors, progress)


def _binary(file: BinaryIO, words: Sequence[str], vectors: Floats, progress: Progress) -> None:
    file.write(b"%d %d\n" % vectors.shape)
    for part in _parts(vectors, progress):
        rows = zip(words[part], vectors[part].astype("<f4"), strict=True)
        file.writelines(b"%s %s\n" % (word.encode(), row.tobytes()) for word, row in rows)


def _projector(file: BinaryIO, words: Sequence[str], vectors: Floats, progress: Progress) -> None:
    for part in _parts(vectors, progress):
        file.write(b"\n".join(_number_lines(vectors[part], b"\t")) + b"\n")


def _npz(file: BinaryIO, words: Sequence[str], vectors: Floats, progress: Progress) -> None:
    # numpy.savez reports no progress, and would pad every word to the longest in memory.
    arrays = (
        ("words", words, f"<U{max(map(len, words))}", vectors.shape[:1], zipfile.ZIP_DEFLATED),
        ("vectors", vectors, "<f4", vectors.shape, zipfile.ZIP_STORED),
    )
    with zipfile.ZipFile(file, "w") as archive:
        for name, values, dtype, shape, compression in arrays:
            entry = zipfile.ZipInfo(f"{name}.npy")
            entry.compress_type = compression
            with archive.open(entry, "w", force_zip64=True) as member:
                header = {"descr": dtype, "fortran_order": False, "shape": shape}
                np.lib.format.write_array_header_1_0(member, header)
                for part in _parts(vectors, progress):
                    member.write(np.asarray(values[part], dtype).tobytes())


# TensorBoard skips a line that JavaScript's trim() empties, which shifts every later label.
_BLANK = r"\A[\s\ufeff]+\Z"
_SPACES = r"[ \t\n\r\v\f]"
WRITERS = {
    "word2vec": Writer("word2vec text", ".txt", _SPACES, _word2vec),
    "word2vec-binary": Writer("word2vec binary", ".bin", r"[\x01-\x20]", _binary),
    "glove": Writer("GloVe text", ".glove.txt", _SPACES, _glove),
    "projector": Writer("Projector TSV", ".tsv", rf"[\t\n\r]|{_BLANK}", _projector),
    "npz": Writer("NumPy .npz", ".npz", r"\0", _npz),
}
_SUFFIXES = {".glove.txt": "glove", ".glove": "glove", ".vec": "word2vec"}
_SUFFIXES |= {writer.suffix: format for format, writer in WRITERS.items()}
