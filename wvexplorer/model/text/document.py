"""Texts on their way to the tokeniser, and the cells that stand beside them."""

import codecs
import io
import math
import secrets
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, chain
from pathlib import Path
from typing import TypeAlias

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.cached import cached_property
from wvexplorer.model.work.scratch import Scratch
from wvexplorer.model.work.stored import ArrayWriter, Stored, release, scan
from wvexplorer.model.work.work import IN_MEMORY, Work

DOCUMENT_END = "\1"
CELL_END = "\0"
_STRIDE = 256


@dataclass(frozen=True, slots=True)
class Joined:
    """Bytes that lie in several places."""

    parts: Sequence["Data"]
    starts: Sequence[int]
    """Of each part, and at last their end."""

    @classmethod
    def of(cls, parts: Sequence["Data"]) -> "Joined":
        return cls(parts, [0, *accumulate(map(len, parts))])

    def __len__(self) -> int:
        return self.starts[-1]

    def __getitem__(self, span: slice) -> "Joined":
        start, stop, _ = span.indices(len(self))
        met = range(bisect_right(self.starts, start) - 1, bisect_left(self.starts, stop))
        return Joined.of(
            [self.parts[n][max(0, start - self.starts[n]) : stop - self.starts[n]] for n in met]
        )

    def __bytes__(self) -> bytes:
        return b"".join(map(bytes, self.parts))


Data: TypeAlias = bytes | memoryview | Stored | Joined


@dataclass(frozen=True, slots=True)
class EncodedText:
    """Text left as bytes, perhaps in a file: with one emoji in it, a str takes four a character.

    Bytes that do not fit the encoding are read as U+FFFD, and a byte-order mark is dropped.
    """

    data: Data
    encoding: str

    def __len__(self) -> int:
        return len(self.data)

    def decoded(self) -> str:
        return bytes(self.data).decode(self.encoding, "replace").removeprefix("\ufeff")

    def part(self, start: int, stop: int) -> "EncodedText":
        data = memoryview(self.data) if isinstance(self.data, bytes) else self.data
        return EncodedText(data[start:stop], self.encoding)

    def pieces(self, size: int) -> Iterator[str]:
        """The text in order, about `size` bytes of it at a time."""
        parts = (bytes(self.data[start : start + size]) for start in range(0, len(self), size))
        pieces = codecs.iterdecode(parts, self.encoding, "replace")
        return filter(None, chain([next(pieces, "").removeprefix("\ufeff")], pieces))


@dataclass(frozen=True, slots=True)
class RowCells:
    """What stands beside the texts of some rows of a table. Each column is `joined_cells`."""

    count: int
    numbers: EncodedText
    labels: EncodedText | None
    columns: Mapping[str, EncodedText]
    before: int = 0
    """The rows in earlier shares of the file, which `numbers` do not count."""


@dataclass(frozen=True, slots=True)
class Document:
    """A text file, or a run of a table's rows, each of which counts as a document."""

    name: str
    text: str | EncodedText
    file: str = ""
    """The file it came from, as shown to the user."""
    category: str = ""
    """Its subfolder, or its label in a table beside the files. It overrules a row's label."""
    encoding: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)
    """Its row in a table beside the files."""
    rows: RowCells | None = None
    """If there are any, `text` is their `joined_rows`."""


def pieces_of(text: str | EncodedText, size: int) -> Iterator[str]:
    if isinstance(text, EncodedText):
        return text.pieces(size)
    return (text[start : start + size] for start in range(0, len(text), size))


def joined_rows(texts: Iterable[str]) -> str:
    return f" {DOCUMENT_END} ".join([text.replace(DOCUMENT_END, " ") for text in texts])


def joined_cells(values: Iterable[str]) -> str:
    return "".join([value.replace(CELL_END, " ") + CELL_END for value in values])


@dataclass(frozen=True, eq=False)
class Cells:
    """A string for each document. Millions of rows would fill the memory with Python's strings."""

    data: Ints
    """`joined_cells` in UTF-8. In a long text it is mapped from a file."""
    count: int

    @classmethod
    def of(cls, values: list[str]) -> "Cells":
        data = joined_cells(values).encode(errors="replace")
        return cls(np.frombuffer(data, np.uint8), len(values))

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(self._block, range(len(self._edges) - 1)))

    def __getitem__(self, number: int) -> str:
        return self._block(number // _STRIDE)[number % _STRIDE]

    @property
    def is_blank(self) -> bool:
        return len(self.data) == self.count

    def take(self, numbers: Ints) -> list[str]:
        """It is quickest for rising numbers."""
        values, block, held = [], [""], -1
        for number in numbers.tolist():
            if number // _STRIDE != held:
                block = self._block(held := number // _STRIDE)
            values.append(block[number % _STRIDE])
        return values

    @cached_property
    def _edges(self) -> list[int]:
        edges, seen = [0], 0
        for part in scan(self.data):
            ends = part.start + 1 + np.flatnonzero(self.data[part] == 0)
            edges += ends[(-seen - 1) % _STRIDE :: _STRIDE].tolist()
            seen += len(ends)
        return [*edges, len(self.data)]

    def _block(self, number: int) -> list[str]:
        data = self.data[self._edges[number] : self._edges[number + 1]]
        text = str(data.data, "utf-8")
        release(data)
        return text.split(CELL_END)[:-1]


class Spool:
    """Keeps one task's texts until they are tokenised: `room` bytes in memory, then in a file."""

    def __init__(
        self, room: float = math.inf, folder: Callable[[], Path] = Path, must_copy: bool = False
    ) -> None:
        self._room, self._folder = room, folder
        self.must_copy = must_copy
        """Whether those who tokenise the text cannot read it where it lies."""
        self._file: ArrayWriter | None = None

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, *_: object) -> None:
        if self._file:
            self._file.close()

    def keep(self, text: str | EncodedText) -> str | EncodedText:
        if isinstance(text, EncodedText):
            return text
        if len(text) > self._room:
            return self.joined([text])
        self._room -= len(text)
        return text

    def joined(self, pieces: Iterable[str]) -> EncodedText:
        held, length, file = io.BytesIO(), 0, None
        for piece in pieces:
            size = held.write(piece.encode(errors="replace"))
            length, self._room = length + size, self._room - size
            if self._room < 0:
                file = self._file or ArrayWriter(np.uint8, self._folder(), secrets.token_hex(8))
                self._file = file
                file.add(np.frombuffer(held.getvalue(), np.uint8))
                held = io.BytesIO()
        return EncodedText(file.last(length) if file else held.getvalue(), "utf-8")


class Spools:
    """Those of all the tasks. Their files go at the end of the `with`."""

    def __init__(self, work: Work = IN_MEMORY) -> None:
        self.work, self._lock = work, threading.Lock()
        self._scratch: Scratch | None = None

    def __enter__(self) -> "Spools":
        return self

    def __exit__(self, *_: object) -> None:
        if self._scratch:
            self._scratch.remove()

    def new(self, share: float, must_copy: bool = False) -> Spool:
        """For this share of the corpus."""
        if self.work.scheduler:
            return Spool(0, partial(Path, self._folder()), must_copy)
        return Spool(
            share * self.work.text_bytes if self.work.budget.root else math.inf, self._folder
        )

    def _folder(self) -> Path:
        with self._lock:
            self._scratch = self._scratch or self.work.scratch("text", resumes=False)
        return self._scratch.folder
