"""Joining words that belong together, such as new_york, into one token."""

from dataclasses import replace

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask, Sparse
from wvexplorer.model.progress import Progress
from wvexplorer.model.text.stopwords import stop_words
from wvexplorer.model.text.tokens import Tokens, by_falling_frequency
from wvexplorer.model.text.words import Words
from wvexplorer.model.work.scratch import Scratch, array_writer
from wvexplorer.model.work.stored import scan

_STAGE = "Joining phrases"
MIN_OCCURRENCES = 5
MIN_NPMI = 0.5


def join_phrases(tokens: Tokens, scratch: Scratch | None, progress: Progress) -> Tokens:
    """Join neighbours whose normalised PMI is high; of two that overlap, the stronger wins."""
    size, stopped = len(tokens.types), stop_words(tokens.rules.language)
    joinable = (tokens.frequencies >= MIN_OCCURRENCES) & np.array(
        [word[0].isalpha() and word.lower() not in stopped for word in tokens.types], bool
    )
    pairs, npmi = _strong_pairs(tokens, joinable, progress)
    found, chosen = [np.empty(0, np.int64)], [np.empty(0, np.intp)]
    for part in scan(tokens.ids, tokens.breaks) if len(pairs) else ():
        progress(_STAGE, 0.5 + 0.5 * part.start / len(tokens))
        start = max(part.start - 1, 0)
        places, keys = _candidates(tokens, joinable, slice(start, part.stop + 1))
        pair_at = np.searchsorted(pairs[:-1], keys)
        here = np.where(pairs[pair_at] == keys, npmi[pair_at], 0)
        strength = np.zeros(part.stop - start + 3, np.float32)
        strength[places - start] = here
        wins = (here > strength[places - start - 1]) & (here >= strength[places - start + 1])
        wins &= (places >= part.start) & (places < part.stop)
        found.append(places[wins])
        chosen.append(pair_at[wins])
    places, pair_at = np.concatenate(found), np.concatenate(chosen)

    numbers = {word: number for number, word in enumerate(tokens.types)}
    phrase_numbers = np.zeros(len(pairs), np.int32)
    for pair in np.unique(pair_at):
        phrase = "_".join(tokens.types[half] for half in divmod(pairs[pair], size))
        phrase_numbers[pair] = numbers.setdefault(phrase, len(numbers))
    frequencies = np.bincount(phrase_numbers[pair_at], minlength=len(numbers))
    frequencies[:size] += tokens.frequencies
    for halves in np.divmod(pairs[pair_at], max(size, 1)):
        frequencies -= np.bincount(halves, minlength=len(numbers))
    order, renumbered = by_falling_frequency(frequencies)
    ids, breaks = (
        array_writer(scratch, "phrases", np.int32),
        array_writer(scratch, "phrase-breaks", np.uint8),
    )
    for part in scan(tokens.ids, tokens.breaks):
        block, edges = tokens.ids[part].copy(), np.array([part.start, part.stop])
        inside = slice(*np.searchsorted(places, edges))
        block[places[inside] - part.start] = phrase_numbers[pair_at[inside]]
        seconds = places[slice(*np.searchsorted(places, edges - 1))] + 1 - part.start
        ids.add(renumbered[np.delete(block, seconds)])
        breaks.add(np.delete(tokens.breaks[part], seconds))
    types = list(numbers)
    return replace(
        tokens,
        packed_types=Words.of(types[number] for number in order.tolist()),
        frequencies=frequencies[order],
        ids=ids.done(),
        breaks=breaks.done(),
        document_starts=tokens.document_starts - np.searchsorted(places, tokens.document_starts),
        written=replace(tokens.written, joined=places - np.arange(len(places))),
    )


def _candidates(tokens: Tokens, joinable: Mask, part: slice) -> tuple[Ints, Ints]:
    """The positions in `part` that could be joined to the next, and each pair as one number."""
    reaching = slice(part.start, part.stop + 1)
    ids = tokens.ids[reaching]
    apart = tokens.begins(tokens.natural_boundary, reaching)[1:] | (ids[:-1] == ids[1:])
    places = np.flatnonzero(joinable[ids[:-1]] & joinable[ids[1:]] & ~apart)
    return places + part.start, ids[places].astype(np.int64) * len(joinable) + ids[places + 1]


def _strong_pairs(tokens: Tokens, joinable: Mask, progress: Progress) -> tuple[Ints, Floats]:
    """In rising order, each with its normalised PMI."""
    size = max(len(joinable), 1)
    counts = Sparse((size, size), dtype=np.int64)
    for part in scan(tokens.ids, tokens.breaks):
        progress(_STAGE, 0.5 * part.start / len(tokens))
        keys = _candidates(tokens, joinable, part)[1]
        cells = tuple(half.astype(np.int32) for half in np.divmod(keys, size))
        counts = counts + Sparse(
            (np.ones(len(keys), np.int64), (cells[0], cells[1])), shape=counts.shape
        )
    common = np.flatnonzero(counts.data >= MIN_OCCURRENCES)
    firsts, seconds = np.searchsorted(counts.indptr, common, "right") - 1, counts.indices[common]
    together = counts.data[common]
    chance = tokens.frequencies[firsts] / len(tokens) * tokens.frequencies[seconds]
    npmi = (np.log(together / chance) / np.log(len(tokens) / together)).astype(np.float32)
    return (firsts * size + seconds)[npmi >= MIN_NPMI], npmi[npmi >= MIN_NPMI]
