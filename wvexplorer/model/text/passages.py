"""From positions among the tokens back to the text as it was written."""

from dataclasses import dataclass

import numpy as np

from wvexplorer.model.items import Marked
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.text.units import origin

_WORDS_AROUND = 14
_LONGEST_CHUNK = 200


@dataclass(frozen=True)
class Passage:
    pieces: tuple[tuple[str, str], ...]
    """Runs of the text as written, each with its role: "word", "context" or ""."""
    note: str = ""
    origin: str = ""
    """The document and chapter that it is from."""

    @property
    def text(self) -> str:
        return "".join(run for run, _ in self.pieces).strip()

    @property
    def marked(self) -> Marked:
        """Its word, or all of it if the word is not written in one piece."""
        runs, roles = zip(*self.pieces, strict=True)
        places = [n for n, role in enumerate(roles) if role == "word"] or [0, len(runs) - 1]
        start, end = (len("".join(runs[:place])) for place in (places[0], places[-1] + 1))
        return Marked("".join(runs).rstrip(), start, end)


def passage(
    tokens: Tokens,
    word: int,
    context: int | None = None,
    note: str = "",
    reach: int = _WORDS_AROUND,
) -> Passage:
    """The sentence around one or two positions, shortened to `reach` words on each side."""
    roles = {word if context is None else context: "context"} | {word: "word"}
    first, last, boundary = min(roles), max(roles), tokens.natural_boundary
    low, high = max(0, first - reach), min(len(tokens), last + reach + 1)
    before = np.flatnonzero(tokens.begins(boundary, slice(low, first + 1)))
    after = np.flatnonzero(tokens.begins(boundary, slice(last + 1, high + 1)))
    start = low + int(before[-1]) if len(before) else low
    stop = last + 1 + int(after[0]) if len(after) else high
    written = tokens.written
    marks: dict[int, dict[str, str]] = {}
    for position, role in roles.items():
        token = tokens.types[tokens.ids[position]]
        for place in written.chunks_of(position):
            marks.setdefault(place, {}).update(dict.fromkeys((token, *token.split("_")), role))
    pieces = [] if len(before) else [("… ", "")]
    for place in range(written.chunks_of(start).start, written.chunks_of(stop - 1).stop):
        chunk, done = written.chunk(place), 0
        for begin, end in tokens.rules.spans(chunk) if place in marks else ():
            if mark := marks[place].get(tokens.rules.normalise(chunk[begin:end])):
                pieces += [(chunk[done:begin][-_LONGEST_CHUNK:], ""), (chunk[begin:end], mark)]
                done = end
        if chunk:
            pieces.append((chunk[done : done + _LONGEST_CHUNK] + " ", ""))
    if not len(after) and stop < len(tokens):
        pieces.append(("…", ""))
    return Passage(tuple(pieces), note, origin(tokens, word))


def written_text(tokens: Tokens) -> str:
    """The whole of a short text, with its lines, and single spaces between its words."""
    chunks = map(tokens.written.chunk, range(len(tokens.written.stream)))
    text = "".join(f"{chunk} " if chunk else "\n" for chunk in chunks)
    return text.replace(" \n", "\n").strip()


def position_spans(text: str, tokens: Tokens) -> list[tuple[int, int]]:
    """Where each of `tokens` stands in the text it was made from; a phrase spans two words."""
    spans, joined = tokens.rules.spans(text), tokens.written.joined
    spans = _rejoined(text, spans, tokens) if tokens.rejoined else spans
    if len(spans) != len(tokens) + len(joined):
        return []
    positions = np.arange(len(tokens) + 1)
    firsts = positions + np.searchsorted(joined, positions)
    return [(spans[firsts[n]][0], spans[firsts[n + 1] - 1][1]) for n in range(len(tokens))]


def _rejoined(text: str, spans: list[tuple[int, int]], tokens: Tokens) -> list[tuple[int, int]]:
    """One span for both halves of a word that was split at a line end."""
    words = {word for token in tokens.types for word in token.split("_")}
    merged = spans[:1]
    for start, end in spans[1:]:
        first, last = merged[-1]
        is_split = "\n" in text[last:start] and len(text[last:start].strip()) == 1
        if is_split and tokens.rules.normalise(text[first:last] + text[start:end]) in words:
            merged[-1] = first, end
        else:
            merged.append((start, end))
    return merged
