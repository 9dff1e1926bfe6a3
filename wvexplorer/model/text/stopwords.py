"""Function words, spelt as tokens are, and telling a text's language by them."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from wvexplorer.model.recipe import CODES

# Running text has 30 to 60% of function words; Turkish, which glues them on, has about 20%.
_SURELY_ENGLISH, _LEAST_SHARE = 0.3, 0.1

_DETERMINERS = """
a all an another any both each either every few many more most much neither no other own same
several some such that the these this those
"""
_PRONOUNS = """
he her hers herself him himself his i it its itself me mine my myself our ours ourselves she their
theirs them themselves they us we what whatever which who whoever whom whose you your yours
yourself yourselves
"""
_PREPOSITIONS = """
about above across after against along among around at before behind below beside between beyond
by down during for from in into of off on onto out over per since through throughout till to toward
towards under until up upon via with within without
"""
_CONJUNCTIONS = """
although and as because but if nor or so than though unless whereas whether while yet
"""
_AUXILIARIES = """
am are be been being can cannot could did do does doing had has have having is may might must
ought shall should was were will would
"""
_ADVERBS = """
again also else even ever here how however just not now once only quite rather then there
therefore thus too very when where why
"""
_CONTRACTIONS = """
aren't can't couldn't didn't doesn't don't hadn't hasn't haven't he'd he'll he's here's i'd i'll
i'm i've isn't it'll it's let's mustn't shan't she'd she'll she's shouldn't that's there's they'd
they'll they're they've wasn't we'd we'll we're we've weren't what's who's won't wouldn't you'd
you'll you're you've
"""

ENGLISH: frozenset[str] = frozenset(
    word
    for group in (
        _DETERMINERS,
        _PRONOUNS,
        _PREPOSITIONS,
        _CONJUNCTIONS,
        _AUXILIARIES,
        _ADVERBS,
        _CONTRACTIONS,
    )
    for word in group.split()
)


@cache
def stop_words(language: str) -> frozenset[str]:
    """English stands in for an unknown language. Its list is ours: the library's has 1,300
    words, with "world" and "home" among them."""
    return ENGLISH if CODES.get(language, "en") == "en" else common_words(language)


@cache
def common_words(language: str) -> frozenset[str]:
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(CODES[language]))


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
