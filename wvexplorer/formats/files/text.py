"""From a file's bytes to its text, a piece at a time."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from wvexplorer.formats.files.packing import HEAD, FileError, Member
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import require_memory

PIECE_BYTES = 2**20
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# Left to choose among all that it knows, the library misreads Western text with few accents.
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "iso8859-2", "mac-roman", "cp874"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("koi8-r", "koi8-u", "cp866", "cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
]
# The library rules out UTF-8 for one invalid byte among those that it sees, so it sees few.
_BYTES_SEEN = 400
_LONG_ASCII = re.compile(rb"([\0-\x7f]{20})[\0-\x7f]+([\0-\x7f]{20})")
_OFFICE = "an office document: save it as DOCX, XLSX, PDF or plain text first"
_NOT_TEXT = {
    rb"%PDF-": "a PDF, which opens only as a corpus",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": "an image, not text",
    rb"\xd0\xcf\x11\xe0|\{\\rtf": _OFFICE,
    rb'File type = "ooTextFile': "a Praat TextGrid: save its tier from Praat as a table",
    rb"WARC/\d": "a web archive: extract its pages first, for example with warcio",
    rb"PAR1\x15": "a Parquet table: save it as CSV or JSON Lines first",
    rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "an archive that must be unpacked first",
}
_CONTROL_CODES = re.compile(rb"[\x00-\x08\x0e-\x19]")


def detect(name: str, data: bytes) -> str:
    import chardet

    if not data.startswith(WIDE_MARKS):
        # The space keeps the library from taking a text that starts with "BMW" for a bitmap.
        data = b" " + _LONG_ASCII.sub(rb"\1 \2", data, count=20)
    found = chardet.detect(
        data, max_bytes=_BYTES_SEEN, include_encodings=_ENCODINGS, compat_names=False
    )["encoding"]
    if found is None:
        raise FileError(name, "is not text in any usual encoding")
    return "utf-8" if found in ("ascii", "utf-8-sig") else found


def standard_name(encoding: str) -> str:
    try:
        b"text".decode(encoding, "replace")
        return codecs.lookup(encoding).name
    except (LookupError, ValueError) as error:
        raise InputError(
            f"'{encoding}' is not a known encoding: try utf-8, utf-16, cp1252 or cp1251."
        ) from error


def known_binary(member: Member) -> str | None:
    """What this file is, if it is of a kind that people open by mistake."""
    kinds = (kind for mark, kind in _NOT_TEXT.items() if re.match(mark, member.head, re.S))
    return _OFFICE if member.parts else next(kinds, None)


def is_html(start: str) -> bool:
    prologue = r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*"
    return bool(re.match(prologue + r"<(!doctype\s+html|html|head|body)[\s>]", start, re.I))


def too_large(name: str, limit: int, kind: str) -> FileError:
    return FileError(name, f"is past the limit of {limit >> 20:,} MB for {kind}: split it")


class Share(NamedTuple):
    number: int
    of: int

    def among(self, length: int) -> slice:
        return slice(length * self.number // self.of, length * (self.number + 1) // self.of)


@dataclass
class TextFile:
    """A file, how the user wants it read, and what there is to tell them afterwards."""

    member: Member
    at_most: int | None = None
    """The bytes to take for a sample."""
    report: Callable[[float], None] = lambda _: None
    encoding: str | None = None
    """The user's, and once the text is read, the one that was used."""
    wanted: Sequence[str] = ()
    """The columns that the user has named."""
    keep_markup: bool = False
    errors: str = "replace"
    """What becomes of invalid bytes, as in `bytes.decode`."""
    notes: list[str] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    """Characters, by their kind."""
    size: int = 0
    characters: int = 0
    """The bytes that have been read, and the text that they gave."""
    done: float = 0
    """The share of the file that has been read."""
    is_ascii: bool = False
    span: range | None = None
    """The bytes to read, if not all."""

    @property
    def name(self) -> str:
        return self.member.name

    @property
    def is_cut(self) -> bool:
        """Whether this is a sample, which may end in the middle of a row."""
        return self.size == self.at_most

    @cached_property
    def start(self) -> str:
        """The first piece, by which formats are told apart."""
        with closing(self.decoded()) as pieces:
            start = next(pieces, "")
        return _with_line_feeds(start)

    def keep_to(self, share: Share, ends: bytes) -> None:
        """From now on, read only this share. Shares meet just after one of the bytes in `ends`."""
        end, size = re.compile(b"[%s]" % ends), self.member.stored_size

        def after_next_end(place: int) -> int:
            with self.member.open() as stream:
                stream.skip_to(place)
                while place and (data := stream.read(HEAD)):
                    if found := end.search(data):
                        return place + found.end()
                    place += len(data)
            return place

        nominal = share.among(size)
        self.span = range(after_next_end(nominal.start), after_next_end(nominal.stop))

    def decoded(self) -> Generator[str, None, None]:
        """The text in pieces that may end anywhere. Line ends are as they were saved."""
        self._require_text()
        self.characters = 0
        with closing(self._parts()) as parts:
            for text in self._decode(parts):
                self.characters += len(text)
                if self.errors == "replace" and "\ufffd" in text:
                    self.note(f"{self.name} has characters that are not valid {self.encoding}.")
                yield text

    def pieces(self) -> Iterator[str]:
        """The text in pieces of whole lines, which end in line feeds."""
        held: list[str] = []
        for piece in self.decoded():
            if cut := piece.rfind("\n") + 1 or piece.rfind("\r", 0, -1) + 1:
                yield _with_line_feeds("".join([*held, piece[:cut]]))
                held = []
            held.append(piece[cut:])
            if len(held) % 16 == 0:
                require_memory(4 * PIECE_BYTES * len(held), f"Reading {self.name}", "split it")
        if rest := "".join(held):
            yield _with_line_feeds(rest)

    def lines(self) -> Iterator[str]:
        """Without their ends. Unlike `str.splitlines`, this does not split at U+0085."""
        return chain.from_iterable(piece.removesuffix("\n").split("\n") for piece in self.pieces())

    def text(self, limit: int | None = None, kind: str = "") -> str:
        """All of it, for a `kind` of file that has this limit in bytes."""
        pieces = []
        for piece in self.pieces():
            size = self.size if self.at_most else max(self.size, self.member.stored_size)
            if limit and size > limit:
                raise too_large(self.name, limit, kind)
            pieces.append(piece)
            if len(pieces) % 16 == 0:  # The pieces and their join, at up to two bytes a character.
                require_memory(3 * self.size / self.done, f"Reading {self.name}", "split it")
        return "".join(pieces)

    def whole(self, limit: int, kind: str) -> bytes:
        """For a binary format, which even a sample needs all of."""
        if self.member.stored_size > limit or len(data := self.member.read(limit + 1)) > limit:
            raise too_large(self.name, limit, kind)
        return data

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def keep_in_touch(self) -> None:
        """Call this during long parsing, so that Cancel is noticed."""
        self.report(self.done)

    def _require_text(self) -> None:
        head = self.member.head[:4096]
        if kind := known_binary(self.member):
            raise FileError(self.name, f"is {kind}")
        is_wide = head.startswith(WIDE_MARKS) or (self.encoding or "").startswith(
            ("utf-16", "utf-32")
        )
        if not is_wide and len(_CONTROL_CODES.findall(head)) > 2 + len(head) / 200:
            raise FileError(
                self.name,
                "is not text (or it is UTF-16 without a byte-order mark: set the encoding)",
            )

    def _decode(self, parts: Iterator[bytes]) -> Iterator[str]:
        """The encoding is told from the stretch in which the text stops being ASCII."""
        start = b""
        while not self.encoding and (start := next(parts, b"")) and start.isascii():
            yield start.decode()
        start += next(parts, b"")
        if not self.encoding:
            self.is_ascii = not start
            self.encoding = detect(self.name, start) if start else "utf-8"
            if not self.encoding.startswith("utf"):
                self.note(
                    f"{self.name} is not valid UTF-8 and was read as {self.encoding}; if letters "
                    "look wrong, set the encoding (--encoding, or File > Preview the tokens)."
                )
        # Python reads these without a byte-order mark only all at once, not piece by piece.
        is_unmarked = self.encoding in ("utf-16", "utf-32") and not start.startswith(WIDE_MARKS)
        codec = f"{self.encoding}-le" if is_unmarked else self.encoding
        decoder = codecs.getincrementaldecoder(codec)(self.errors)
        yield decoder.decode(start).removeprefix("\ufeff")
        yield from map(decoder.decode, parts)

    def _parts(self) -> Generator[bytes, None, None]:
        head = self.member.head
        if len(head) < HEAD or (self.at_most and self.at_most <= HEAD):
            self.size, self.done = len(head[: self.at_most]), 1
            yield head[: self.at_most]
            return
        span = range(self.at_most or 2**62) if self.span is None else self.span
        with self.member.open() as stream:
            if span.start:
                stream.skip_to(span.start)
            while part := stream.read(min(PIECE_BYTES, span.stop - stream.position)):
                self.size = stream.position - span.start
                self.done = self.size / len(span) if self.span else stream.done
                self.report(self.done)
                yield part


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
