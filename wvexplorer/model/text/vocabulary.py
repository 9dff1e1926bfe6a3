"""Which of a corpus's distinct tokens get a row."""

from dataclasses import dataclass, replace

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_WORDS
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: list[str]
    """Commonest first."""
    frequencies: Ints
    row_of_type: Ints
    """For each of `Tokens.types`, its row, or -1 if it was left out."""

    @cached_property
    def lexicon(self) -> Lexicon:
        """Shared by every embedding that is cut or trained from these counts."""
        return Lexicon(self.words)


def choose_vocabulary(
    tokens: Tokens, min_count: int, max_words: int | None, stopwords: tuple[str, ...]
) -> Vocabulary:
    if not len(tokens):
        raise InputError("The text has no words in it.")
    kept = np.flatnonzero(tokens.frequencies >= min_count)
    if not len(kept):
        raise InputError(
            f"No word occurs {min_count} times or more (the commonest occurs "
            f"{tokens.frequencies[0]}): lower min_count."
        )
    if stopwords:
        normalise = replace(tokens.rules, keep_case=False).normalise
        stopped = set(map(normalise, stopwords))
        if tokens.rules.elides:  # Lists have l where the token is l'.
            stopped |= {f"{word}'" for word in stopped}
        kept = kept[[normalise(word) not in stopped for word in tokens.types[: len(kept)]]]
        if not len(kept):
            raise InputError("Only stop words are left to count: turn the stop words off.")
    kept = kept[:max_words]
    if len(kept) > MAX_WORDS:
        raise InputError(f"The limit is {MAX_WORDS:,} words: set max_words or raise min_count.")
    row_of_type = np.full(len(tokens.types), -1, np.int32)
    row_of_type[kept] = np.arange(len(kept))
    words = [tokens.types[number] for number in kept.tolist()]
    return Vocabulary(words, tokens.frequencies[kept], row_of_type)
