"""Joining words that belong together, such as new_york, into one token."""

from dataclasses import replace

import numpy as np

from wvexplorer.model.progress import Progress
from wvexplorer.model.text.stopwords import stop_words
from wvexplorer.model.text.tokens import Tokens, by_falling_frequency

_STAGE = "Joining phrases"
MIN_OCCURRENCES = 5
MIN_NPMI = 0.5


def join_phrases(tokens: Tokens, progress: Progress) -> Tokens:
    """Join neighbours whose normalised PMI is high; of two that overlap, the stronger wins."""
    progress(_STAGE, 0)
    size, ids = len(tokens.types), tokens.ids
    stopped = stop_words(tokens.rules.language)
    joinable = (tokens.frequencies >= MIN_OCCURRENCES) & np.array(
        [word[0].isalpha() and word.lower() not in stopped for word in tokens.types], bool
    )
    apart = tokens.begins(tokens.natural_boundary)[1:] | (ids[:-1] == ids[1:])
    places = np.flatnonzero(joinable[ids[:-1]] & joinable[ids[1:]] & ~apart)
    pairs, pair_at, together = np.unique(
        ids[places].astype(np.int64) * size + ids[places + 1],
        return_inverse=True,
        return_counts=True,
    )
    progress(_STAGE, 0.6)
    firsts, seconds = np.divmod(pairs, max(size, 1))
    chance = tokens.frequencies[firsts] / len(ids) * tokens.frequencies[seconds]
    npmi = np.log(together / chance) / np.log(len(ids) / together)
    strength = np.zeros(len(ids) + 1, np.float32)
    strength[places] = np.where(together >= MIN_OCCURRENCES, npmi, 0)[pair_at]
    here = strength[places]
    wins = (here >= MIN_NPMI) & (here > strength[places - 1]) & (here >= strength[places + 1])
    places, pair_at = places[wins], pair_at[wins]

    numbers = {word: number for number, word in enumerate(tokens.types)}
    phrase_numbers = np.zeros(len(pairs), np.int32)
    for pair in np.unique(pair_at):
        phrase = f"{tokens.types[firsts[pair]]}_{tokens.types[seconds[pair]]}"
        phrase_numbers[pair] = numbers.setdefault(phrase, len(numbers))
    ids = ids.copy()
    ids[places] = phrase_numbers[pair_at]
    ids = np.delete(ids, places + 1)
    frequencies = np.bincount(ids, minlength=len(numbers))
    order, renumbered = by_falling_frequency(frequencies)
    types = list(numbers)
    return replace(
        tokens,
        types=[types[number] for number in order.tolist()],
        frequencies=frequencies[order],
        ids=renumbered[ids],
        breaks=np.delete(tokens.breaks, places + 1),
        document_starts=tokens.document_starts - np.searchsorted(places, tokens.document_starts),
        written=replace(tokens.written, joined=places - np.arange(len(places))),
    )
