"""A file and how to read it. Its text is decoded when it is first asked for, and only once."""

import codecs
import math
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from wvexplorer.formats.files import decoding
from wvexplorer.formats.files.packing import HEAD, FileError, Member
from wvexplorer.model.cached import cached_property
from wvexplorer.model.limits import require_memory
from wvexplorer.model.text.document import EncodedText
from wvexplorer.model.text.spool import Spool

LONG_BYTES = 2**25
PIECE_BYTES = 2**22
_PIECES_TO_TELL = 4


@dataclass
class TextFile:
    member: Member
    at_most: int | None = None
    """The bytes to take for a sample."""
    report: Callable[[float], None] = lambda _: None
    encoding: str | None = None
    """The user's, and once the text is read, the one that was used."""
    wanted: Sequence[str] = ()
    """The columns that the user has named."""
    notes: list[str] = field(default_factory=list)
    size: int = 0
    keep_markup: bool = False
    markup: Counter[str] = field(default_factory=Counter)
    """The characters that were left out, by their kind."""
    old_readers: bool = False
    """Whether to read it as it was read for a workspace of version 1."""
    spool: Spool = field(default_factory=Spool)
    _share_parsed: float = 0

    @property
    def cut(self) -> bool:
        """Whether this is a sample, which may end in the middle of a row."""
        return self.size == self.at_most

    @cached_property
    def content(self) -> str | EncodedText:
        """A long text goes to the spool, to be decoded a piece at a time."""
        name, given = self.member.name, self.encoding
        decoding.require_text(self.member, given)
        is_empty = is_valid = True

        def checked(piece: str) -> str:
            nonlocal is_empty, is_valid
            is_empty &= not piece or piece.isspace()
            is_valid &= "\ufffd" not in piece
            return piece

        content: str | EncodedText
        with closing(self._parts()) as parts:
            first = list(islice(parts, LONG_BYTES // PIECE_BYTES + 1))
            if self.at_most is None and self.size > LONG_BYTES:
                content = self.spool.joined(map(checked, self._long_pieces(chain(first, parts))))
            else:
                data = b"".join(chain(first, parts))
                data = decoding.whole_characters(data) if self.cut else data
                content = checked(EncodedText(data, self._settle_encoding(data)).decoded())
        encoding = self.encoding or ""
        if is_empty:
            raise FileError(name, "is empty")
        if not is_valid:
            self.notes.append(f"{name} has characters that are not valid {encoding}.")
        if not given and not encoding.startswith("utf"):
            self.notes.append(
                f"{name} is not UTF-8 and was read as {encoding}; if letters look wrong, "
                "set the encoding (--encoding, or File > Preview the tokens)."
            )
        return content

    def _settle_encoding(self, start: bytes) -> str:
        encoding = self.encoding or decoding.detect(self.member.name, start, self.old_readers)
        self.encoding = encoding
        # Python reads these without a byte-order mark only all at once, not piece by piece.
        unmarked = encoding in ("utf-16", "utf-32") and not start.startswith(decoding.WIDE_MARKS)
        return f"{encoding}-le" if unmarked else encoding

    def _parts(self) -> Generator[bytes, None, None]:
        self.size, most = 0, math.inf if self.at_most is None else self.at_most
        size = PIECE_BYTES if len(self.member.head) == HEAD else min(HEAD, PIECE_BYTES)
        with self.member.open() as stream:
            while part := stream.read(int(min(size, most - self.size))):
                self.size = stream.position
                self.report(stream.done / 2)
                yield part

    def _long_pieces(self, rest: Iterator[bytes]) -> Iterator[str]:
        """The encoding is told from the stretch in which the text stops being ASCII."""
        part = b""
        while not self.encoding and (part := next(rest, b"")) and part.isascii():
            yield part.decode()
        start = b"".join([part, *islice(rest, _PIECES_TO_TELL)])
        is_all = len(start) <= PIECE_BYTES * (_PIECES_TO_TELL - 1)
        if not (start or self.encoding):
            self.encoding = "utf-8"
        encoding = self._settle_encoding(start if is_all else decoding.whole_characters(start))
        pieces = codecs.iterdecode(chain([start], rest), encoding, "replace")
        yield next(pieces, "").removeprefix("\ufeff")
        yield from pieces

    def pieces(self) -> Iterator[str]:
        """The text in order, cut after line ends. Only a long one is cut at all."""
        if isinstance(content := self.content, str):
            yield content
            return
        held: list[str] = []
        for done, piece in enumerate(content.pieces(PIECE_BYTES)):
            self.parsing(done * PIECE_BYTES / len(content))
            if cut := piece.rfind("\n") + 1 or piece.rfind("\r", 0, -1) + 1:
                yield "".join([*held, piece[:cut]])
                held = []
            held.append(piece[cut:])
        yield "".join(held)

    @property
    def is_long(self) -> bool:
        return not isinstance(self.content, str)

    @cached_property
    def start(self) -> str:
        if self.at_most is None and self.member.stored_size > LONG_BYTES:  # It may be refused.
            return replace(self, at_most=2**20, notes=[]).start
        content = self.content
        return content[: 2**20] if isinstance(content, str) else next(content.pieces(2**20))

    def text(self) -> str:
        if not isinstance(self.content, str):
            # The bytes, and the text at up to two bytes a character.
            require_memory(3 * len(self.content), f"Reading {self.member.name}", "split it")
            self.content = self.content.decoded()
        return self.content

    def require_at_most(self, limit: int, kind: str) -> None:
        if self.member.stored_size > limit or len(self.content) > limit:
            raise too_large(self.member.name, limit, kind)

    def whole(self, limit: int, kind: str) -> bytes:
        """For a binary format, which even a sample needs all of."""
        member = self.member
        if member.stored_size > limit or len(data := member.read(limit + 1)) > limit:
            raise too_large(member.name, limit, kind)
        return data

    def parsing(self, done: float) -> None:
        self._share_parsed = done
        self.report(0.5 + done / 2)

    def report_again(self) -> None:
        """So that Cancel is noticed."""
        self.parsing(self._share_parsed)


def too_large(name: str, limit: int, kind: str) -> FileError:
    return FileError(name, f"is past the limit of {limit >> 20:,} MB for {kind}: split it")
