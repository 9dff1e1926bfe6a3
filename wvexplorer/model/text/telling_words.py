"""Naming groups of sentences by the words that set each apart from the rest."""

from collections.abc import Iterable, Sequence
from itertools import filterfalse

import numpy as np
from scipy.sparse import csr_array

from wvexplorer.model.arrays import Ints
from wvexplorer.model.text.content_words import content_words, is_unsuitable
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.stopwords import stop_words
from wvexplorer.model.text.tokenize import tokenize

_LONGEST_NAME = 32
_MOST_WORDS = 10
_STEM = 4
_TEXTS_A_GROUP, _CHARACTERS_A_TEXT = 150, 500


def one_of_each_stem(words: Iterable[str]) -> list[str]:
    """`whale` and `whales` would say the same twice. Unsuitable words name nothing."""
    by_stem: dict[str, str] = {}
    for word in filterfalse(is_unsuitable, words):
        by_stem.setdefault(word.lower().removesuffix("s")[:_STEM], word)
    return list(by_stem.values())


def telling_words(
    weights: csr_array, words: Sequence[str], groups: Sequence[Ints], language: str
) -> list[list[str]]:
    """For each group of rows of `weights` (texts x words), the words of content that weigh most
    above their mean over all the texts, in standard errors."""
    stopped, overall = stop_words(language), weights.mean(axis=0)
    is_content = content_words(words) & np.array(
        [not (word in stopped or is_unsuitable(word)) for word in words], bool
    )
    found = []
    for members in groups:
        own = weights[members]
        excess = own.mean(axis=0) - overall * (len(groups) > 1)
        recurs = (own > 0).sum(axis=0) >= min(2, len(members) // 4)
        scores = excess / np.sqrt(overall + overall.mean()) * (is_content & recurs)
        best = np.argsort(-scores, kind="stable")[: 3 * _MOST_WORDS].tolist()
        found.append(one_of_each_stem(words[n] for n in best if scores[n] > 0)[:_MOST_WORDS])
    return found


def name_of(words: list[str], count: int = 3) -> str:
    """With fewer words if it would not fit a label."""
    name = ", ".join(words[:count])
    return name if len(name) <= _LONGEST_NAME or count == 1 else name_of(words, count - 1)


def name_texts(texts: Sequence[str], groups: Sequence[Ints], count: int) -> list[str]:
    """A name of `count` words for each group of `texts`, from its first members."""
    groups = [members[:_TEXTS_A_GROUP] for members in groups]
    rows = np.concatenate(groups).tolist()
    tokens = tokenize([Document("", texts[row][:_CHARACTERS_A_TEXT]) for row in rows])
    if not len(tokens):
        return [""] * len(groups)
    cells = tokens.document_at(np.arange(len(tokens))), tokens.ids
    counts = csr_array((np.ones(len(tokens)), cells), (len(rows), len(tokens.types)))
    places = np.split(np.arange(len(rows)), np.cumsum([len(members) for members in groups])[:-1])
    found = telling_words(counts.sign(), tokens.types, places, tokens.rules.language)
    return [name_of(words, count) for words in found]
