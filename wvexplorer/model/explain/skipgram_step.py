"""Skip-gram on a few sentences in two dimensions, one pair at a time, for checking by hand."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.tokens import BREAK_BITS, Tokens

NEGATIVES, RATE, MOST_PAIRS = 2, 0.2, 5_000
_MOST_TOKENS, _WIDEST = 40, 2


@dataclass(frozen=True, eq=False)
class Tables:
    targets: Floats
    contexts: Floats
    """Each is words x 2."""


@dataclass(frozen=True, eq=False)
class WorkedStep:
    words: list[str]
    sentence: list[int]
    """Rows of `words`."""
    window: int
    target_place: int
    context_place: int
    """In the sentence."""
    contexts: list[int]
    """The true one, and then the negative samples."""
    pairs_in_text: int
    before: Tables
    after: Tables

    @property
    def target(self) -> int:
        return self.sentence[self.target_place]

    def dots(self, tables: Tables) -> Floats:
        """Of the target with each of `contexts`."""
        return np.asarray(tables.contexts[self.contexts] @ tables.targets[self.target])

    def sigmoids(self, tables: Tables) -> Floats:
        return np.asarray(expit(self.dots(tables)))

    def losses(self, tables: Tables) -> Floats:
        """−ln σ(dot) for the true context, and −ln(1 − σ(dot)) for a negative."""
        return np.asarray(np.logaddexp(0, self.dots(tables) * [-1, *[1] * NEGATIVES]))


def worked_step(tokens: Tokens, window: int, number: int) -> WorkedStep:
    """The step for this pair, counted from 0, after all before it. The text is read in a loop."""
    from wvexplorer.model.compiled import jit  # numba is slow to import
    from wvexplorer.model.train.kernels import BOUNDARY, word2vec_steps
    from wvexplorer.model.train.word2vec import noise_words

    types, rows = np.unique(tokens.ids[:_MOST_TOKENS], return_inverse=True)
    starts = np.flatnonzero(tokens.breaks[: len(rows)] & BREAK_BITS["sentence"])
    window = min(window, _WIDEST)
    pairs = [
        (sentence.tolist(), at, near)
        for sentence in np.split(rows, starts)
        for at in range(len(sentence))
        for near in range(max(0, at - window), min(len(sentence), at + window + 1))
        if near != at
    ]
    if not pairs or len(types) < NEGATIVES + 2:
        raise InputError("This takes a text that begins with sentences, and four different words.")
    rng = np.random.default_rng(0)
    targets, contexts = (jit.zero_table(len(types), 2) for _ in range(2))
    for table in (targets, contexts):
        table[:, :2] = rng.uniform(-1, 1, (len(types), 2)).round(1)
    noise = noise_words(np.bincount(rows), 1_000, rng)

    def snapshot() -> Tables:
        return Tables(targets[:, :2].astype(float), contexts[:, :2].astype(float))

    one_pair = np.array([2], np.int64), np.array([1], np.int32), np.array([RATE], np.float32)
    for done in range(min(number, MOST_PAIRS) + 1):
        sentence, at, near = pairs[done % len(pairs)]
        drawn = [sentence[near]]
        while len(drawn) <= NEGATIVES:
            if (word := int(noise[rng.integers(len(noise))])) not in (sentence[at], *drawn):
                drawn.append(word)
        before = snapshot()
        # The trainer's own loop, on a text of just this pair.
        text = np.array([BOUNDARY, sentence[at], sentence[near], BOUNDARY], np.int32)
        negatives = np.array(drawn[1:], np.int32)
        word2vec_steps(targets, contexts, text, *one_pair, negatives, NEGATIVES, False, True, False)
    words = [tokens.types[each] for each in types.tolist()]
    return WorkedStep(words, sentence, window, at, near, drawn, len(pairs), before, snapshot())
