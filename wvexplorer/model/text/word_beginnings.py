"""Telling the beginnings of words, such as `investig`, from words in a model's token table."""

from collections.abc import Sequence

import numpy as np

from wvexplorer.model.arrays import Mask

_CONSIDERED = 60_000
# At 1, words such as `he` and `so` would lose too much to the words that they begin.
_ZIPF_EXPONENT = 1.2
_MUCH = 0.3


def word_beginnings(words: Sequence[str]) -> Mask:
    """Which tokens seem to be used largely as the start of later, longer ones.

    BPE numbers a token by how often it occurred before longer ones were made from it. Zipf's law
    turns that place into a count, and each token takes its count from its longest earlier prefix.
    """
    counts = (np.arange(len(words)) + 10.0) ** -_ZIPF_EXPONENT
    taken, earlier = np.zeros(len(words)), dict[str, int]()
    for row, word in enumerate(words[:_CONSIDERED]):
        for length in range(len(word) - 1, 0, -1):
            if (prefix := earlier.get(word[:length])) is not None:
                taken[prefix] += counts[row]
                break
        earlier[word] = row
    return taken > _MUCH * counts
