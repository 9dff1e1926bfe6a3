"""Cutting a text into shards, and numbering each one's chunks: the runs between white space."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.progress import Report
from wvexplorer.model.text.document import DOCUMENT_END, Document, EncodedText, pieces_of
from wvexplorer.model.text.tokens import BLANK_LINE_CHUNK, LINE_CHUNK
from wvexplorer.model.text.words import Tally, new_table
from wvexplorer.model.work.scratch import Scratch
from wvexplorer.model.work.stored import Array, Held, kept
from wvexplorer.model.work.work import COMPILER_BYTES, interim_in

Text: TypeAlias = str | EncodedText
Shard: TypeAlias = list[tuple[Text, bool, bool]]
"""Parts of texts, each with whether it is of joined rows, and whether its text ends there."""

SURE_HYPHENS = "\u00ad¬⸗"
"""These split nothing but words: the soft hyphen, and what OCR and Fraktur have for it."""
HYPHENS = "-\u2010" + SURE_HYPHENS
_PIECE_CHARACTERS = 300_000
_COMPILED_CHARACTERS = 15_000_000
_LOOK_AHEAD, _LONGEST_LOOK = 128, 2**20
_SAMPLE_PIECES, _SAMPLE_PIECE = 1_000, 1_000
# Stand-ins that carry a line's and a document's end through `str.split`.
_LINE_END, _DOCUMENT_END, _BLANK_LINE_END = "\0", DOCUMENT_END, "\0\0"
_WORD_END = re.compile(r"(?<=\S)\s")
# Two words without a hyphen at the end, so that no shard ends in or beside a split word.
_SHARD_END = re.compile(rf"[^{HYPHENS}\s\0\1]\s++\S++(?<![{HYPHENS}\0\1])(?=\s)")


class Numbered(NamedTuple):
    """A shard, in numbers of its own."""

    data: Held
    uses: Held
    stream: Held

    @property
    def tally(self) -> Tally:
        return Tally(self.data, self.uses)


def is_compiled(length: int) -> bool:
    """Whether a text is long enough for loading numba to pay."""
    return length >= _COMPILED_CHARACTERS


def tokenizing_bytes(chunks: float, characters: float, length: int) -> float:
    """For a text of this `length`, whose distinct `chunks` have so many `characters` in all."""
    compiler = COMPILER_BYTES if is_compiled(length) else 0
    return compiler + min(60e6, 30 * length) + 110 * chunks + 6 * characters


def number_shard(
    compiled: bool, scratch: Scratch | None, report: Report, shard: Shard
) -> tuple[str, Numbered]:
    """Also a hash of it, if there is a `scratch`: a file's size and date can outlast an edit."""
    digest = hashlib.sha256()
    if scratch:
        shard = [(_in_memory(text), *rest) for text, *rest in shard]  # type: ignore[misc]
        for text, *rest in shard:
            data = text.encode(errors="surrogatepass") if isinstance(text, str) else text.data
            digest.update(f"{len(text)} {rest}".encode())
            digest.update(bytes(data))
    name = digest.hexdigest()
    return name, Numbered(
        *kept(interim_in(scratch, name), lambda: _numbered(shard, compiled, report))
    )


def _in_memory(text: Text) -> Text:
    return text if isinstance(text, str) else EncodedText(bytes(text.data), text.encoding)


def _numbered(shard: Shard, compiled: bool, report: Report) -> list[Array]:
    table, length = new_table(compiled), sum(len(text) for text, *_ in shard)
    table.number_text(f"{_LINE_END} {_DOCUMENT_END} {_BLANK_LINE_END}")
    pieces: list[Ints] = []
    for piece in _marked(shard):
        report(min(1, len(pieces) * _PIECE_CHARACTERS / (length + 1)))
        pieces.append(table.number_text(piece))
    stream = np.concatenate(pieces)
    line_ends = stream == LINE_CHUNK
    stream[1:][line_ends[1:] & line_ends[:-1]] = BLANK_LINE_CHUNK
    return [table.data(), np.bincount(stream, minlength=len(table)), stream]


def sample_of(documents: Sequence[Document]) -> list[Document]:
    """Pieces from all over a text, of about 1 MB together."""
    step = sum(len(each.text) for each in documents) // _SAMPLE_PIECES + 1
    pieces, start = [], 0
    for document in documents:
        places = range(start, len(document.text), step)
        for place in places:
            stop = min(place + min(step, _SAMPLE_PIECE), len(document.text))
            pieces.append(Document("", _part(document.text, place // 4 * 4, stop)))  # UTF-16 too
        start += len(places) * step - len(document.text)
    return pieces


def shards_of(documents: Iterable[Document], size: int) -> Iterator[Shard]:
    shard: Shard = []
    room = size
    for document in documents:
        text, of_rows, start = document.text, bool(document.rows), 0
        while (stop := _shard_end(text, start + max(room, 0))) < len(text):
            yield [*shard, (_part(text, start, stop), of_rows, False)]
            shard, start, room = [], stop, size
        shard.append((_part(text, start, stop), of_rows, True))
        if (room := room - (stop - start) - 1) <= 0:
            yield shard
            shard, room = [], size
    yield shard


def _part(text: Text, start: int, stop: int) -> Text:
    if stop - start == len(text):
        return text
    return text[start:stop] if isinstance(text, str) else text.part(start, stop)


def _shard_end(text: Text, start: int) -> int:
    """A place soon after `start` where the text can be cut; else its end."""
    if isinstance(text, str):
        return found.end() if (found := _SHARD_END.search(text, start)) else len(text)
    look = _LOOK_AHEAD
    while text.encoding == "utf-8" and start < len(text):
        # A character that the window cuts in two is kept as escapes, so the bytes still add up.
        window = bytes(text.data[start : start + look]).decode(errors="surrogateescape")
        if found := _SHARD_END.search(window, 4):
            return start + len(window[: found.end()].encode(errors="surrogateescape"))
        start, look = start + look, min(2 * look, _LONGEST_LOOK)
    return len(text)


def _marked(shard: Shard) -> Iterator[str]:
    """The text in pieces of a handy size, with line and document ends as chunks of their own."""
    pieces: list[str] = []
    size = 0
    for text, of_rows, ends_document in shard:
        for piece in _cut_at_word_ends(text):
            piece = piece.replace(_LINE_END, " ")
            piece = piece if of_rows else piece.replace(_DOCUMENT_END, " ")
            pieces.append(f" {_LINE_END} ".join(piece.splitlines()))
            size += len(piece)
            if size >= _PIECE_CHARACTERS:
                yield " ".join(pieces)
                pieces, size = [], 0
        pieces += [_DOCUMENT_END] * ends_document
    yield " ".join(pieces)


def _cut_at_word_ends(text: Text) -> Iterator[str]:
    rest = ""
    for part in pieces_of(text, _PIECE_CHARACTERS):
        if rest and (cut := _WORD_END.search(part)):
            yield rest + part[: cut.start()]
            rest = part[cut.start() :]
        else:
            rest += part
    yield rest
