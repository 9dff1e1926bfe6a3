"""From a text's distinct chunks to its types: the pattern runs once for each chunk, not each use.

A chunk spells out as events: a type's number, or minus the break bits of a boundary.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from wvexplorer.model.progress import Report
from wvexplorer.model.text.patterns import Rules, closes_sentence
from wvexplorer.model.text.tokens import MARK_CHUNKS, by_falling_frequency
from wvexplorer.model.text.words import Tally, Way, Words, new_table, numbers_by, pooled
from wvexplorer.model.threads import blocks
from wvexplorer.model.work.scratch import Scratch
from wvexplorer.model.work.stored import Array, Held, read
from wvexplorer.model.work.work import Work

SENTENCE, LINE, BLANK_LINE, DOCUMENT = -1, -2, -3, -7
_CHUNKS_AT_ONCE, _CHUNKS_IN_TASK = 30_000, 360_000
_END = "\0"
"""Stands after each chunk's matches."""


class Spelling(NamedTuple):
    data: Held
    offsets: Held
    """The types, as in `Words`: commonest first, and equally common ones in order of appearance."""
    frequencies: Held
    events: Held
    first_events: Held
    """Chunk c is `events[first_events[c] : first_events[c + 1]]`."""
    token_counts: Held
    """How many of each chunk's events are tokens."""
    closing_marks: Held
    """One number: how many the text has."""


def spell_out(
    chunks: Words,
    uses: Held,
    rules: Rules,
    compiled: bool,
    work: Work,
    scratch: Scratch | None,
    name: str,
    report: Report,
) -> Spelling:
    tasks = {f"{name}-{part.start}": part for part in blocks(len(chunks), _CHUNKS_IN_TASK)}
    spell = partial(_spell, chunks, uses, rules, compiled, work.within_task(lambda: report(0)))
    parts = work.shards(spell, tasks, scratch, lambda _: report(0))
    tallies, last = [Tally(*part[:2]) for part in parts], lambda _: report(1)
    types, ways = pooled(tallies, compiled, work, scratch, f"{name}-types", last)
    (ranked,) = work.shards(
        partial(_ranked, parts, ways), {name: types}, scratch, last, is_final=True
    )
    return Spelling(*ranked)


def _spell(
    chunks: Words,
    uses: Held,
    rules: Rules,
    compiled: bool,
    keep_in_touch: Callable[[], None],
    part: slice,
) -> list[Array]:
    """Some chunks' types and their frequencies, the events, and what `Spelling` has by chunk."""
    table, found = new_table(compiled), []
    table.number_text(_END)
    for start in range(max(part.start, len(MARK_CHUNKS)), part.stop, _CHUNKS_AT_ONCE):
        keep_in_touch()
        data = chunks.data_of(slice(start, min(start + _CHUNKS_AT_ONCE, part.stop)))
        text = " ".join(rules.matches(str(data.data, "utf-8", "surrogatepass")))
        found.append(table.number_text(text.replace("\n", _END)))
    matches = np.concatenate([np.zeros(0 if part.start else len(MARK_CHUNKS), np.int32), *found])

    types = Words.in_data(table.data()[len(_END) + 1 :])
    closes = np.array([False, *map(closes_sentence, types)])[matches]
    if rules.tokenizer == "spaces":  # where a full stop is a token as well
        matches = np.insert(matches, np.flatnonzero(closes) + 1, SENTENCE)
    else:
        matches[closes] = SENTENCE
    event_counts = np.diff(np.flatnonzero(matches == 0), prepend=-1).astype(np.int32) - 1
    events = matches[matches != 0]
    events -= events > 0  # the end is no type
    if not part.start:
        event_counts[: len(MARK_CHUNKS)] = 1
        events = np.concatenate([np.array([LINE, DOCUMENT, BLANK_LINE], np.int32), events])

    owners, is_token = np.repeat(np.arange(len(event_counts)), event_counts), events >= 0
    times = read(uses[part])[owners]
    frequencies = np.bincount(events[is_token], times[is_token], len(types)).astype(np.int64)
    token_counts = np.bincount(owners[is_token], minlength=len(event_counts)).astype(np.int32)
    closing_marks = times[events == SENTENCE].sum(keepdims=True)
    return [types.data, frequencies, events, event_counts, token_counts, closing_marks]


def _ranked(parts: Sequence[Sequence[Held]], ways: Sequence[Way], types: Tally) -> list[Array]:
    frequencies = read(types.counts)
    order, places = by_falling_frequency(frequencies)
    words = Words.in_data(read(types.data)).take(order)
    events = []
    for part, way in zip(parts, ways, strict=True):
        events.append(own := read(part[2]).copy())
        own[own >= 0] = places[numbers_by(way, len(part[1]))][own[own >= 0]]
    event_counts, token_counts, closing_marks = (
        np.concatenate([read(part[column]) for part in parts]) for column in (3, 4, 5)
    )
    return [
        words.data,
        words.offsets,
        frequencies[order],
        np.concatenate(events),
        np.append(0, np.cumsum(event_counts)),
        token_counts,
        closing_marks.sum(keepdims=True),
    ]
