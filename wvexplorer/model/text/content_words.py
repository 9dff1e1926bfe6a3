"""Telling words that say what a text is about from function words, numbers and scraps."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from wvexplorer.model.arrays import Ints, Mask
from wvexplorer.model.text.stopwords import ENGLISH, language_of, stop_words

_CONSIDERED, _MOST_READ = 60_000, 2_000
_EMPTY = ENGLISH | frozenset(
    """
    almost already always anything aren aye came come comes couldn didn doesn don done
    dost doth hadn hasn isn shouldn wasn weren wouldn
    et etc get gets go
    goes going got hast hath indeed least less let like made make makes mr mrs nay never none
    nothing often oh one ones perhaps put said say says seem seemed seems shalt somehow something
    sometimes somewhat soon still thee thine thing things thou thy tis unto way well went wilt ye
    yes
    """.split()  # noqa: SIM905
)
# Sexual violence, obscenities and slurs, which nobody should find on a projector unasked.
_UNSUITABLE = re.compile(
    r"""[\W_Ġ]*(?:
    rap(?:e[ds]?|ing|ists?) | molest\w* | incest\w* | pa?edophil\w* | porn\w* | masturbat\w*
    | orgasms? | blowjobs? | dildos? | (?:mother)?fuck\w* | (?:bull)?shit(?:s|ty)? | cunts?
    | pussy | assholes? | bitch(?:es)? | whores? | sluts? | nigg(?:er|a)s? | fag(?:got)?s?
    | kikes? | spics? | chinks? | wetbacks? | trann(?:y|ies) | retard(?:s|ed)?
    )(?:'s)?\W*""",
    re.IGNORECASE | re.VERBOSE,
)


def is_unsuitable(word: str) -> bool:
    """Such a word is shown when it is asked for or is a neighbour, but is never picked."""
    return _UNSUITABLE.fullmatch(word) is not None


def content_words(words: Sequence[str], ranked: Ints | None = None, letters: int = 3) -> Mask:
    """Past the 60,000 commonest none is told apart, since those are seldom labelled anyway.

    `ranked` has the rows commonest first, if `words` does not. A word in ASCII needs `letters`
    letters: a map can do without `ai` and `tv`, but a list of changed words cannot.
    """
    content = np.ones(len(words), bool)
    rows = (np.arange(len(words)) if ranked is None else ranked)[:_CONSIDERED]
    words = [words[row] for row in rows.tolist()]
    # In Chinese one character is a word; in a table of English it is a scrap.
    shortest = 2 if 2 * sum(map(str.isascii, words[:200])) > len(words[:200]) else 1
    empty = _EMPTY | stop_words(language_of(map(str.lower, words[:100])))
    content[rows] = [
        word.lower() not in empty and _is_word(word, shortest, letters) for word in words
    ]
    return content


def most_telling(words: Sequence[str], rows: Ints, content: Mask, count: int) -> Ints:
    """The first `count` of `rows` that have content, and others only where those run out."""
    rows = rows[np.argsort(~content[rows], kind="stable")]
    if count > _MOST_READ:
        return rows[:count]
    suitable = (row for row in rows.tolist() if not is_unsuitable(words[row]))
    return np.array(list(islice(suitable, count)), np.intp)


def _is_word(word: str, shortest: int, letters: int) -> bool:
    if not word.isascii():
        return len(word) >= shortest and any(map(str.isalpha, word))
    return len(word) >= letters and word[0].isalpha()
