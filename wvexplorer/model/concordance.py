"""From counts back to the places in the text that made them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.counts import Counts, distance_weights, survivors
from wvexplorer.model.text.patterns import normalise, token_spans
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.text.units import Units, cut_into

_WORDS_AROUND = 14
_LONGEST_CHUNK = 200


@dataclass(frozen=True, eq=False)
class Hits:
    """The token at `words[n]` adds `weights[n]` to column `columns[n]` of its row."""

    words: Ints
    contexts: Ints
    """Where the context word stands; the word's own position if contexts are documents."""
    columns: Ints
    weights: Floats


@dataclass(frozen=True, eq=False)
class Concordance:
    tokens: Tokens
    counts: Counts

    @cached_property
    def _kept(self) -> Ints:
        """The positions that subsampling left."""
        lottery = survivors(self.tokens, self.counts.vocabulary, self.counts.settings)
        return np.concatenate([np.flatnonzero(k).astype(np.int32) + p.start for p, k in lottery])

    @cached_property
    def _starts(self) -> Ints:
        return self.tokens.starts(self.counts.settings.boundary)

    @cached_property
    def _units(self) -> Units:
        return cut_into(self.tokens, self.counts.settings.document)

    def rows_at(self, positions: Ints) -> Ints:
        """The row of each token, or -1 if its word was left out."""
        rows: Ints = self.counts.vocabulary.row_of_type[self.tokens.ids[positions]]
        return rows

    def occurrences(self, row: int) -> Ints:
        number = int(np.argmax(self.counts.vocabulary.row_of_type == row))
        return np.flatnonzero(self.tokens.ids == number)

    def cell(self, row: int, column: int) -> Hits:
        """Everything that adds to one cell, in the order of the text."""
        return self.added_by(self.occurrences(row), column)

    def added_by(self, positions: Ints, column: int | None = None) -> Hits:
        """What the tokens at `positions` add to their rows, or to just one column of them."""
        kept, settings = self._kept, self.counts.settings
        places = np.searchsorted(kept, positions.astype(kept.dtype))
        places = places[places < len(kept)]
        places = places[kept[places] == positions[: len(places)]]
        places = places[self.rows_at(kept[places]) >= 0]
        found = []

        def take(words: Ints, contexts: Ints, columns: Ints, weight: float) -> None:
            wanted = (columns >= 0) & (columns < len(self.counts.columns))
            if column is not None:
                wanted &= columns == column
            words, contexts, columns = words[wanted], contexts[wanted], columns[wanted]
            if settings.context == "word":
                segments = np.searchsorted(self._starts, [words, contexts], "right")
                wanted = segments[0] == segments[1]
                words, contexts, columns = words[wanted], contexts[wanted], columns[wanted]
            found.append((words, contexts, columns, np.full(len(words), weight)))

        if settings.context == "document":
            stretches = np.searchsorted(self._units.starts, kept[places], "right") - 1
            take(kept[places], kept[places], self._units.owners[stretches], 1.0)
        else:
            weights = distance_weights(settings.window, settings.decay).tolist()
            for side in {"left": (-1,), "right": (1,), "both": (-1, 1)}[settings.direction]:
                for distance, weight in enumerate(weights, 1):
                    others = places + side * distance
                    inside = (others >= 0) & (others < len(kept))
                    contexts = kept[others[inside]]
                    take(kept[places[inside]], contexts, self.rows_at(contexts), weight)
        parts = [np.concatenate(part) for part in zip(*found, strict=True)]
        order = np.lexsort((parts[1], parts[0]))
        return Hits(*(part[order] for part in parts))


@dataclass(frozen=True)
class Passage:
    pieces: tuple[tuple[str, str], ...]
    """Runs of the text as written, each with its role: "word", "context" or ""."""
    note: str = ""


def passage(tokens: Tokens, word: int, context: int | None = None, note: str = "") -> Passage:
    """The sentence around one or two positions, shortened if it is long."""
    roles = {word if context is None else context: "context"} | {word: "word"}
    first, last, boundary = min(roles), max(roles), tokens.natural_boundary
    low, high = max(0, first - _WORDS_AROUND), min(len(tokens), last + _WORDS_AROUND + 1)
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
        for begin, end in token_spans(chunk, tokens.options.tokenizer) if place in marks else ():
            if mark := marks[place].get(normalise(chunk[begin:end], tokens.options.keep_case)):
                pieces += [(chunk[done:begin][-_LONGEST_CHUNK:], ""), (chunk[begin:end], mark)]
                done = end
        if chunk:
            pieces.append((chunk[done : done + _LONGEST_CHUNK] + " ", ""))
    if not len(after) and stop < len(tokens):
        pieces.append(("…", ""))
    return Passage(tuple(pieces), note)


def written_text(tokens: Tokens) -> str:
    """The whole of a short text, with its lines, and single spaces between its words."""
    chunks = map(tokens.written.chunk, range(len(tokens.written.stream)))
    text = "".join(f"{chunk} " if chunk else "\n" for chunk in chunks)
    return text.replace(" \n", "\n").strip()


def position_spans(text: str, tokens: Tokens) -> list[tuple[int, int]]:
    """Where each of `tokens` stands in the text it was made from; a phrase spans two words."""
    spans, joined = token_spans(text, tokens.options.tokenizer), tokens.written.joined
    if len(spans) != len(tokens) + len(joined):
        return []
    positions = np.arange(len(tokens) + 1)
    firsts = positions + np.searchsorted(joined, positions)
    return [(spans[firsts[n]][0], spans[firsts[n + 1] - 1][1]) for n in range(len(tokens))]
