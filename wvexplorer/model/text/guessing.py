"""Settling a text's language, and whether its words have still to be cut apart."""

from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from wvexplorer.model.languages import CODES
from wvexplorer.model.text.patterns import UNSPACED, Rules
from wvexplorer.model.text.stopwords import ENGLISH, common_words
from wvexplorer.model.text.tokens import TokenOptions

_SEGMENTED = ("chinese", "japanese", "thai")
# Running text has 30 to 60% of function words; Turkish, which glues them on, has about 20%.
_SURELY_ENGLISH, _LEAST_SHARE = 0.3, 0.1


def rules_for(options: TokenOptions, sample: Sequence[str]) -> Rules:
    """`sample` is runs between white space, as often as the text has them."""
    language, text = options.language, " ".join(sample)
    segment = (
        options.tokenizer == "words"
        and language != "none"
        and (language in _SEGMENTED or (not text.isascii() and lacks_spaces(sample)))
    )
    if language == "auto":
        language = language_of(Rules(language="unknown", segment=segment).matches(text))
        # Without its own letters, a text is not spelt so that I stands for ı. Tokens that the
        # user has made stay as they are.
        if language == "turkish" and (options.tokenizer == "spaces" or "ı" not in text):
            language = "unknown"
    return Rules(options.tokenizer, options.keep_case, language, segment)


def lacks_spaces(sample: Sequence[str]) -> bool:
    """Whether Chinese, Thai and the like come in runs that are longer than their words."""
    letters = regex.compile(f"[{UNSPACED}]")
    runs = [found for chunk in sample if (found := letters.findall(chunk))]
    # A word is about two characters of Chinese or Japanese, and five letters of the others.
    words = sum(0.5 if letter >= "\u2e80" else 0.2 for run in runs for letter in run)
    return words > 1.75 * len(runs)


def language_of(tokens: Iterable[str]) -> str:
    """The one whose stop words cover most of the text."""
    words = Counter(word for word in tokens if word[:1].isalpha())
    total = words.total()
    if sum(words[word] for word in ENGLISH) >= _SURELY_ENGLISH * total:
        return "english"
    for word, times in list(words.items()):
        elided, apostrophe, rest = word.partition("'")
        if apostrophe and len(elided) <= 4 and len(rest) > 2:
            words.update({elided: times, rest: times})
    covered = {
        name: sum(words[word] for word in words.keys() & common_words(name))
        for name in ("english", *CODES)
    }
    best = max(covered, key=covered.__getitem__)
    return best if covered[best] >= _LEAST_SHARE * total else "unknown"
