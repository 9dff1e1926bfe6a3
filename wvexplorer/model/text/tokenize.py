"""Tokenising. The pattern runs once per distinct chunk between white space, not over the text."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.document import Document, EncodedText
from wvexplorer.model.text.guessing import rules_for
from wvexplorer.model.text.hyphens import line_end_splits, rejoin
from wvexplorer.model.text.metadata import document_columns
from wvexplorer.model.text.patterns import Rules, closes_sentence
from wvexplorer.model.text.phrases import join_phrases
from wvexplorer.model.text.tokens import (
    BLANK_LINE_CHUNK,
    TokenOptions,
    Tokens,
    Written,
    by_falling_frequency,
)
from wvexplorer.model.threads import blocks, threaded_map

if TYPE_CHECKING:
    from wvexplorer.model.compiled.chunk_table import ChunkTable

_STAGE = "Finding words"
_SHARD_CHARACTERS = 300_000
_COMPILED_CHARACTERS = 15_000_000
_CHUNKS_AT_ONCE = 30_000
_STREAM_BLOCK = 1_000_000
_SAMPLE_CHUNKS = 2_000

# Stand-ins that carry a line's and a document's end through `str.split`.
_LINE_END, _DOCUMENT_END, _BLANK_LINE_END = "\0", "\1", "\0\0"
_LINE_CHUNK, _DOCUMENT_CHUNK, _ = _MARK_CHUNKS = (0, 1, BLANK_LINE_CHUNK)
# A chunk spells out as events: a token's number, or minus the break bits of a boundary.
_SENTENCE, _LINE, _BLANK_LINE, _DOCUMENT = -1, -2, -3, -7
_WORD_END = re.compile(r"(?<=\S)\s")


def tokenize(
    documents: Sequence[Document],
    options: TokenOptions | None = None,
    progress: Progress = silent,
    rules: Rules | None = None,
) -> Tokens:
    """`rules` are those of other tokens that these must match; else they are guessed."""
    options = options or TokenOptions()
    chunks, stream = _number_chunks(documents, progress)
    rules = rules or rules_for(options, _sample(chunks, stream))
    types, events, event_counts = _spell_out(chunks, rules, progress)
    owners, uses, frequencies = _tally(stream, events, event_counts, len(types))
    rejoined = 0
    if rules.refined and len(splits := line_end_splits(chunks, stream, _LINE_CHUNK)):
        known = dict(zip(types, frequencies.tolist(), strict=True))
        chunks, stream, rejoined = rejoin(chunks, stream, splits, known, rules)
    if rejoined:
        types, events, event_counts = _spell_out(chunks, rules, lambda *_: progress(_STAGE, 0.9))
        owners, uses, frequencies = _tally(stream, events, event_counts, len(types))
    first_events = np.cumsum(event_counts) - event_counts
    is_token = events >= 0
    token_counts = np.bincount(owners[is_token], minlength=len(chunks)).astype(np.int32)
    order, places = by_falling_frequency(frequencies)
    events[is_token] = places[events[is_token]]
    ids, breaks, document_starts = _expand(
        stream, events, first_events, event_counts, int(frequencies.sum()), progress
    )
    tokens = Tokens(
        options=options,
        types=[types[number] for number in order.tolist()],
        frequencies=frequencies[order],
        ids=ids,
        breaks=breaks,
        closing_marks=int(uses[owners[events == _SENTENCE]].sum()),
        rules=rules,
        rejoined=rejoined,
        document_starts=document_starts,
        document_names=[document.name for document in documents],
        document_files=[document.file or document.name for document in documents],
        document_categories=[document.category for document in documents],
        document_columns=document_columns(documents),
        written=Written(
            text="".join(chunks),
            offsets=np.cumsum([0, *map(len, chunks)]),
            token_counts=token_counts,
            stream=stream,
            joined=np.empty(0, np.int64),
        ),
    )
    return join_phrases(tokens, progress) if options.phrases else tokens


def _sample(chunks: list[str], stream: Ints) -> list[str]:
    """Chunks from all over the text. An odd step does not fall in with a word on every line."""
    numbers = stream[:: len(stream) // _SAMPLE_CHUNKS | 1].tolist()
    return [chunks[number][:100] for number in numbers if chunks[number]]


def _tally(stream: Ints, events: Ints, event_counts: Ints, types: int) -> tuple[Ints, Ints, Ints]:
    """Each event's chunk, how often each chunk is used, and how often each token is."""
    size, is_token = len(event_counts), events >= 0
    owners = np.repeat(np.arange(size), event_counts)
    uses = sum(
        (np.bincount(stream[part], minlength=size) for part in blocks(len(stream), 2**23)),
        np.zeros(size, np.int64),
    )
    frequencies = np.bincount(events[is_token], uses[owners[is_token]], types)
    return owners, uses, frequencies.astype(np.int64)


def _shards(documents: Sequence[Document]) -> Iterator[str]:
    """The text in pieces of a handy size, with line and document ends as chunks of their own."""
    pieces: list[str] = []
    size = 0
    for document in documents:
        for piece in _cut_at_word_ends(document.text):
            piece = piece.replace(_LINE_END, " ").replace(_DOCUMENT_END, " ")
            pieces.append(f" {_LINE_END} ".join(piece.splitlines()))
            size += len(piece)
            if size >= _SHARD_CHARACTERS:
                yield " ".join(pieces)
                pieces, size = [], 0
        pieces.append(_DOCUMENT_END)
    yield " ".join(pieces)


def _cut_at_word_ends(text: str | EncodedText) -> Iterator[str]:
    size, rest = _SHARD_CHARACTERS, ""
    parts = (
        (text[p] for p in blocks(len(text), size)) if isinstance(text, str) else text.pieces(size)
    )
    for part in parts:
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

    def distinct(self) -> list[str]:
        return list(self._numbers)


def _new_table(characters: int, progress: Progress) -> "_ChunkDict | ChunkTable":
    if characters < _COMPILED_CHARACTERS:
        return _ChunkDict()
    from wvexplorer.model.compiled.chunk_table import ChunkTable

    return ChunkTable(progress)


def _number_chunks(documents: Sequence[Document], progress: Progress) -> tuple[list[str], Ints]:
    total, done = sum(len(document.text) for document in documents) + 1, 0
    table = _new_table(total, progress)
    table.number(f"{_LINE_END} {_DOCUMENT_END} {_BLANK_LINE_END}")
    numbers = array("i")  # grows in place, where joining parts would need twice the memory
    for shard in _shards(documents):
        progress(_STAGE, 0.4 * min(1, done / total))
        numbers.frombytes(table.number(shard).tobytes())
        done += len(shard)
    stream = np.frombuffer(numbers, np.int32)
    line_ends = stream == _LINE_CHUNK
    stream[1:][line_ends[1:] & line_ends[:-1]] = BLANK_LINE_CHUNK
    distinct = table.distinct()
    distinct[: len(_MARK_CHUNKS)] = [""] * len(_MARK_CHUNKS)
    return distinct, stream


def _spell_out(chunks: list[str], rules: Rules, progress: Progress) -> tuple[list[str], Ints, Ints]:
    """The distinct tokens, every chunk's events end to end, and how many each chunk has."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    newline = numbers["\n"]
    parts = []
    for part in blocks(len(chunks), _CHUNKS_AT_ONCE):
        progress(_STAGE, 0.4 + 0.5 * part.start / len(chunks))
        found = rules.matches("\n".join(chunks[part]) + "\n")
        parts.append(np.fromiter(map(numbers.__getitem__, found), np.int32, len(found)))
    matches = np.concatenate(parts)
    types = list(numbers)

    closes = np.fromiter(map(closes_sentence, types), bool, len(types))[matches]
    if rules.tokenizer == "spaces":  # where a full stop is a token as well
        matches = np.insert(matches, np.flatnonzero(closes) + 1, _SENTENCE)
    else:
        matches[closes] = _SENTENCE
    ends = np.flatnonzero(matches == newline)
    event_counts = np.diff(ends, prepend=-1) - 1
    event_counts[: len(_MARK_CHUNKS)] = 1
    marks = np.array([_LINE, _DOCUMENT, _BLANK_LINE], np.int32)
    return types, np.concatenate([marks, matches[matches != newline]]), event_counts


def _expand(
    stream: Ints,
    events: Ints,
    first_events: Ints,
    event_counts: Ints,
    token_count: int,
    progress: Progress,
) -> tuple[Ints, Ints, Ints]:
    """Replace each chunk by its events: token ids, break bits, and where documents start."""

    def expand(part: slice) -> tuple[Ints, Ints, Ints]:
        sizes = event_counts[stream[part]]
        shifts = first_events[stream[part]] - (np.cumsum(sizes) - sizes)
        spelled = events[np.repeat(shifts, sizes) + np.arange(sizes.sum())]
        marks = np.flatnonzero(spelled < 0)
        return spelled[spelled >= 0], marks - np.arange(len(marks)), -spelled[marks]

    ids = np.empty(token_count, np.int32)
    breaks = np.zeros(token_count + 1, np.uint8)
    breaks[0] = -_DOCUMENT
    document_starts: list[Ints] = [np.zeros(1, np.int64)]
    done = 0
    for part_ids, positions, bits in threaded_map(expand, blocks(len(stream), _STREAM_BLOCK)):
        progress(_STAGE, 0.9 + 0.1 * done / (token_count + 1))
        ids[done : done + len(part_ids)] = part_ids
        np.bitwise_or.at(breaks, done + positions, bits.astype(np.uint8))
        document_starts.append(done + positions[bits == -_DOCUMENT])
        done += len(part_ids)
    return ids, breaks[:-1], np.concatenate(document_starts)[:-1]
