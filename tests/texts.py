"""Made-up prose with topics, for tests that need more text than can be written out."""

from functools import cache

import numpy as np


@cache
def prose(sentences, words=900, seed=0):
    random, lines = np.random.default_rng(seed), []
    chances = 1 / np.arange(3, words + 3)
    for topic in random.integers(12, size=sentences):
        own = chances * np.where(np.arange(words) % 12 == topic, 12 + topic, 1)
        drawn = random.choice(words, random.integers(4, 16), p=own / own.sum())
        lines.append(" ".join(f"wörd{number}" for number in drawn).capitalize() + ".")
    return "\n".join(lines)
