"""Numbering a text's chunks, the runs between white space: shard by shard, then all together."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.document import DOCUMENT_END, Document, EncodedText, pieces_of
from wvexplorer.model.text.tokens import BLANK_LINE_CHUNK
from wvexplorer.model.work.scratch import Scratch, array_writer
from wvexplorer.model.work.stored import read
from wvexplorer.model.work.work import COMPILER_BYTES, Work

if TYPE_CHECKING:
    from wvexplorer.model.compiled.chunk_table import ChunkTable

Text: TypeAlias = str | EncodedText
Shard: TypeAlias = list[tuple[Text, bool, bool]]
"""Parts of texts, each with whether it is of joined rows, and whether its text ends there."""

STAGE = "Finding words"
LESS_TEXT = "use less text"
LINE_CHUNK, _DOCUMENT_CHUNK, _ = MARK_CHUNKS = (0, 1, BLANK_LINE_CHUNK)

_PIECE_CHARACTERS = 300_000
_COMPILED_CHARACTERS = 15_000_000
_SHARDS_IN_MEMORY = 8
_LOOK_AHEAD = 4096
_SAMPLE_PIECES, _SAMPLE_PIECE = 1_000, 1_000
# Stand-ins that carry a line's and a document's end through `str.split`.
_LINE_END, _DOCUMENT_END, _BLANK_LINE_END = "\0", DOCUMENT_END, "\0\0"
_WORD_END = re.compile(r"(?<=\S)\s")


def tokenizing_bytes(chunks: float, characters: float, length: int) -> float:
    """For a text of this `length`, whose distinct `chunks` have so many `characters` in all."""
    compiler = COMPILER_BYTES if length >= _COMPILED_CHARACTERS else 0
    return compiler + min(60e6, 30 * length) + 220 * chunks + 12 * characters


def number_chunks(
    documents: Sequence[Document], work: Work, scratch: Scratch | None, progress: Progress
) -> tuple[list[str], Ints]:
    """The distinct chunks in order of appearance, and the text as their numbers."""
    total = sum(len(each.text) for each in documents)
    compiled = total >= _COMPILED_CHARACTERS
    work.check(tokenizing_bytes(0, 0, total), remedy=LESS_TEXT)
    table = _new_table(compiled, progress)
    size = work.text_bytes // _SHARDS_IN_MEMORY
    shards = {
        f"chunks-{size}-{n}": (each, compiled) for n, each in enumerate(_shards(documents, size))
    }
    stream = array_writer(scratch, "stream", np.int32)
    after_line_end = False

    def add(numbers: Ints) -> None:
        nonlocal after_line_end
        line_ends = np.append(after_line_end, numbers == LINE_CHUNK)
        numbers[line_ends[1:] & line_ends[:-1]] = BLANK_LINE_CHUNK
        after_line_end = bool(line_ends[-1])
        stream.add(numbers)
        work.check(tokenizing_bytes(len(table), 0, total), remedy=LESS_TEXT)

    def report(done: float) -> None:
        progress(STAGE, 0.4 * done)

    if len(shards) == 1 and not scratch:  # its own numbers are the corpus's
        done = 0
        for piece in _marked(next(iter(shards.values()))[0]):
            report(min(1, done / (total + 1)))
            add(table.number(piece))
            done += len(piece)
    else:
        for distinct, numbers in work.shards(STAGE, _number_shard, shards, scratch, report):
            pieces = _cut_at_word_ends(str(read(distinct).data, "utf-8", "surrogatepass"))
            add(np.concatenate(list(map(table.number, pieces)))[read(numbers)])
    chunks = table.distinct()
    work.check(tokenizing_bytes(len(chunks), sum(map(len, chunks)), total), remedy=LESS_TEXT)
    chunks[: len(MARK_CHUNKS)] = [""] * len(MARK_CHUNKS)
    return chunks, stream.done()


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


def _number_shard(shard: Shard, compiled: bool) -> tuple[Ints, Ints]:
    """Its distinct chunks as UTF-8 with spaces between, and its text as their numbers."""
    table = _new_table(compiled, silent)
    numbers = np.concatenate(list(map(table.number, _marked(shard))))
    return np.frombuffer(table.joined(), np.uint8), numbers


def _shards(documents: Iterable[Document], size: int) -> Iterator[Shard]:
    shard: Shard = []
    room = size
    for document in documents:
        text, of_rows, start = document.text, bool(document.rows), 0
        while (stop := _word_end(text, start + max(room, 0))) < len(text):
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


def _word_end(text: Text, start: int) -> int:
    """The first place after `start` where a word ends and the text can be cut; else its end."""
    if isinstance(text, str):
        return found.start() if (found := _WORD_END.search(text, start)) else len(text)
    while text.encoding == "utf-8" and start < len(text):
        # A character that the window cuts in two is kept as escapes, so the bytes still add up.
        window = bytes(text.data[start : start + _LOOK_AHEAD]).decode(errors="surrogateescape")
        if found := _WORD_END.search(window, 4):
            return start + len(window[: found.start()].encode(errors="surrogateescape"))
        start += _LOOK_AHEAD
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


class _ChunkDict:
    """Numbers the runs between white space in order of appearance."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)

    def number(self, text: str) -> Ints:
        chunks = text.split()
        return np.fromiter(map(self._numbers.__getitem__, chunks), np.int32, len(chunks))

    def __len__(self) -> int:
        return len(self._numbers)

    def distinct(self) -> list[str]:
        return list(self._numbers)

    def joined(self) -> bytes:
        return " ".join(self._numbers).encode("utf-8", "surrogatepass")


def _new_table(compiled: bool, progress: Progress) -> "_ChunkDict | ChunkTable":
    table: _ChunkDict | ChunkTable = _ChunkDict()
    if compiled:
        from wvexplorer.model.compiled import chunk_table

        table = chunk_table.ChunkTable(progress)
    table.number(f"{_LINE_END} {_DOCUMENT_END} {_BLANK_LINE_END}")
    return table
