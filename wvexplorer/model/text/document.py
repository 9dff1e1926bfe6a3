"""The unit in which text reaches the tokeniser."""

import codecs
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain

from wvexplorer.model.work.stored import Stored

DOCUMENT_END = "\1"


@dataclass(frozen=True, slots=True)
class EncodedText:
    """Text left as bytes, perhaps in a file: with one emoji in it, a str takes four a character.

    Bytes that do not fit the encoding are read as U+FFFD, and a byte-order mark is dropped.
    """

    data: bytes | memoryview | Stored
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


def joined_rows(texts: Iterable[str]) -> str:
    return f" {DOCUMENT_END} ".join([text.replace(DOCUMENT_END, " ") for text in texts])
