"""The unit in which text reaches the tokeniser."""

import codecs
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain


@dataclass(frozen=True)
class EncodedText:
    """Text left as bytes: with one emoji in it, a str takes four for every character.

    Bytes that do not fit the encoding are read as U+FFFD, and a byte-order mark is dropped.
    """

    data: bytes
    encoding: str

    def __len__(self) -> int:
        return len(self.data)

    def decoded(self) -> str:
        return self.data.decode(self.encoding, "replace").removeprefix("\ufeff")

    def pieces(self, size: int) -> Iterator[str]:
        """The text in order, about `size` bytes of it at a time."""
        parts = (self.data[start : start + size] for start in range(0, len(self.data), size))
        pieces = codecs.iterdecode(parts, self.encoding, "replace")
        return filter(None, chain([next(pieces, "").removeprefix("\ufeff")], pieces))


@dataclass(frozen=True)
class Document:
    """A text file, or one row of a table."""

    name: str
    text: str | EncodedText
    file: str = ""
    """The file it came from, as shown to the user; the rows of a table share one."""
    category: str = ""
    """Its subfolder or its label column's value, if any."""
    encoding: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)
    """Its row's other cells, or its row in a table beside the files."""
