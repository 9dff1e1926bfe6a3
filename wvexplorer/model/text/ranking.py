"""Which of a table's words are the commonest, whatever order its file had them in."""

import gzip
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import repeat
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.cached import cached_property
from wvexplorer.model.recipe import CODES
from wvexplorer.model.text.stopwords import common_words

_FEWEST_WORDS = 100
_JUDGED, _SAMPLE = 60_000, 2_000
_ENOUGH_KNOWN = 5_000
# Of the hundred words that the list has commonest, sorted files have 60 to 80 in their first
# hundred, and 30 to 45 if stop words were removed. Files in order of appearance or of length have
# under 50, GPT-2's token table 35, and alphabetical files under 20.
_SORTED, _SORTED_WITHOUT_STOP_WORDS = 0.5, 0.25
_LIST_CODES = {"no": "nb", "hr": "sh", "tl": "fil"}


@dataclass(frozen=True, eq=False)
class Ranking:
    """A table's rows, commonest first."""

    rows: Ints
    by: Literal["counts", "file", "list", "nothing"]
    """The words' own counts; the file's order, which looks sorted; a language's frequency list;
    or nothing, in which case `rows` is the file's order and says nothing of frequency."""

    @cached_property
    def places(self) -> Ints:
        """For each row, its place in `rows`."""
        places = np.empty_like(self.rows)
        places[self.rows] = np.arange(len(self.rows))
        return places

    @cached_property
    def is_row_order(self) -> bool:
        return bool((np.diff(self.rows) > 0).all())

    def among(self, wanted: Mask) -> Ints:
        """The rows that `wanted` marks, commonest first."""
        return np.flatnonzero(wanted) if self.is_row_order else self.rows[wanted[self.rows]]


def rank_by_counts(counts: Ints) -> Ranking:
    return Ranking(np.argsort(-counts, kind="stable"), "counts")


def rank_words(words: Sequence[str]) -> Ranking:
    """Without counts. A file that looks sorted knows its own text better than any list does."""
    as_given = np.arange(len(words))
    if len(words) < _FEWEST_WORDS:
        return Ranking(as_given, "nothing")
    if _looks_sorted(words, "en"):
        return Ranking(as_given, "file")
    language = _language_of_table(words)
    if language != "en" and _looks_sorted(words, language):
        return Ranking(as_given, "file")
    shares = _shares(words, _frequency_list(language, "large" if len(words) > _JUDGED else "small"))
    if np.count_nonzero(shares) < min(len(words) / 2, _ENOUGH_KNOWN):  # genes, products, numbers
        return Ranking(as_given, "nothing")
    # Ties go by the alphabet, so that the file's order has no say at all.
    alphabetical = np.array(sorted(as_given.tolist(), key=words.__getitem__))
    _demote_other_spellings(words, shares)
    return Ranking(alphabetical[np.argsort(-shares[alphabetical], kind="stable")], "list")


def _list_files(size: Literal["small", "large"]) -> dict[str, Path]:
    """wordfreq's, by language. Importing it would delay the first picture by 0.1 s."""
    package = find_spec("wordfreq")
    assert package and package.submodule_search_locations
    files = Path(package.submodule_search_locations[0], "data").glob(f"{size}_*.msgpack.gz")
    return {file.name.split(".")[0].removeprefix(f"{size}_"): file for file in files}


def _frequency_list(language: str, size: Literal["small", "large"]) -> Mapping[str, float]:
    """Each word's share of running text. A small list ends at one in a million."""
    file = _list_files(size).get(language) or _list_files("small")[language]
    # After a header, its nth list holds the words whose share is 10 ** (-n / 100).
    _, *lists = msgspec.msgpack.decode(gzip.decompress(file.read_bytes()))
    shares: dict[str, float] = {}
    for number, words in enumerate(lists):
        shares.update(dict.fromkeys(words, 10 ** (-number / 100)))
    return shares


def _shares(words: Sequence[str], listed: Mapping[str, float]) -> Floats:
    folded = map(str.casefold, map(partial(unicodedata.normalize, "NFC"), words))
    return np.fromiter(map(listed.get, folded, repeat(0)), float, len(words))


def _looks_sorted(words: Sequence[str], language: str) -> bool:
    """Whether the words that the list has commonest are also the first of those that it knows."""
    listed = _frequency_list(language, "small")
    shares = _shares(words[:_JUDGED], listed)
    known = shares[shares > 0]
    if len(known) < min(len(words), _ENOUGH_KNOWN) / 5:
        return False
    count = min(100, len(known) // 5)
    early = (np.argsort(-known, kind="stable")[:count] < count).mean()
    # Only of a whole table can it be said that it lacks them.
    lacks_stop_words = len(words) <= _JUDGED and np.count_nonzero(known > 0.005) < 5
    enough = _SORTED_WITHOUT_STOP_WORDS if lacks_stop_words else _SORTED
    # In a small table, any order has a fifth of them early.
    return bool(early >= max(enough, 2.5 * count / len(known)))


def _language_of_table(words: Sequence[str]) -> str:
    """Stop words suggest three, since all the lists would take a second to read. Of those and
    English, it is the one whose list knows most of a sample."""
    sample = words[:: len(words) // _SAMPLE + 1]

    def known(language: str) -> float:
        return float((_shares(sample, _frequency_list(language, "small")) > 0).mean())

    if known("en") > (0.5 if len(words) < _JUDGED else 0.3):  # the list has 29,000 words
        return "en"
    present, has_list = set(words), _list_files("small")
    found = {
        _LIST_CODES.get(code, code): len(common_words(name) & present) / len(common_words(name))
        for name, code in CODES.items()
    }
    suggested = sorted(found.keys() & has_list.keys(), key=lambda code: (-found[code], code))
    return max(["en", *suggested[:3]], key=known)


def _demote_other_spellings(words: Sequence[str], shares: Floats) -> None:
    """The lists ignore case. Beside `the` or `London`, `The` and `LONDON` are far rarer."""
    present = set(words)
    for row in np.flatnonzero(shares).tolist():
        word = words[row]
        if word.islower():
            continue
        if word.lower() != word and word.lower() in present:
            shares[row] /= 30
        if word.title() != word and word.title() in present:
            shares[row] /= 30
