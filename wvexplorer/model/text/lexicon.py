"""Finding the row of a word as people type it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from wvexplorer.model.arrays import Mask
from wvexplorer.model.cached import cached_property
from wvexplorer.model.text.ranking import Ranking, rank_words
from wvexplorer.model.threads import blocks

# Filling a dict holds the GIL, so a large vocabulary goes in by parts and the window keeps moving.
_PART = 20_000
_SPELLING_CANDIDATES = 100_000
# As in /c/en/king, en:king and ENTITY/King; and in king_NOUN, king|NOUN, king-n and king.n.01.
_PREFIX = r"(?:/?(?:\w+/)+|\w+[:#]|▁)?"
_TAG = r"(?:[_|/#.-](?:[A-Z]{1,6}\$?|[nvarj]|noun|verb|adj|adv)(?:[./#]\d+)?|[#%][\d:]+|</w>)?"


def plain_form(word: str) -> str:
    """What is left of a word once accent encoding, apostrophe style and spacing are ignored."""
    if not word.isascii():
        word = unicodedata.normalize("NFC", word).replace("’", "'")
        word = word.replace("׳", "'").replace("״", '"')
    return word.replace(" ", "_")


def loose_form(word: str) -> str:
    """The plain form, without case."""
    return plain_form(word).replace("İ", "i").lower()


class Lexicon:
    """Words in row order."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self._rows: dict[str, int] = {}
        for part in reversed(blocks(len(words), _PART)):
            rows = range(part.stop - 1, part.start - 1, -1)
            self._rows.update(zip(reversed(words[part]), rows, strict=True))

    @cached_property
    def ranking(self) -> Ranking:
        """Judged from the words, unless whoever knows their counts has set it."""
        return rank_words(self.words)

    @property
    def repeats(self) -> int:
        """How many rows hold a word that an earlier row has."""
        return len(self.words) - len(self._rows)

    @cached_property
    def _respelled_rows(self) -> dict[str, int]:
        """Only the words that differ from their loose form, which in most tables are few."""
        rows: dict[str, int] = {}
        for part in blocks(len(self.words), _PART):
            together = "\n".join(self.words[part])
            if loose_form(together) != together:
                for row, word in enumerate(self.words[part], part.start):
                    loose = loose_form(word)
                    # `Paris` sorts after `PARIS`, and so wins in whatever order the rows are.
                    if loose != word and word >= self.words[rows.get(loose, row)]:
                        rows[loose] = row
        return rows

    @cached_property
    def has_one_case(self) -> bool:
        """A few tokens such as <UNK> do not count."""
        few = len(self.words) // 100
        with_capitals = sum(word != word.lower() for word in self.words)
        return with_capitals <= few or sum(word != word.upper() for word in self.words) <= few

    def exact(self, word: str) -> int | None:
        return self._rows.get(word)

    def find(self, word: str) -> int | None:
        """The row of one typed word: as written, or else in the spelling with fewest capitals.

        So `paris` finds `Paris`, and `new york` finds `new_york`. For lists, see `look_up`.
        """
        if word in self._rows:
            return self._rows[word]
        plain, loose = plain_form(word.strip()), loose_form(word.strip())
        row = self._rows.get(plain, self._rows.get(loose))
        return self._respelled_rows.get(loose) if row is None else row

    def mask_of(self, words: Iterable[str]) -> Mask:
        """By row, whether `find` leads there from one of these words."""
        mask = np.zeros(len(self.words), bool)
        mask[[row for row in map(self.find, words) if row is not None]] = True
        return mask

    @cached_property
    def _search_texts(self) -> list[str]:
        """Loose forms as lines of a few long strings, which `str.find` scans at C speed."""
        return [
            "\n" + loose_form("\0".join(self.words[part]).replace("\n", " ")).replace("\0", "\n")
            for part in blocks(len(self.words), _PART)
        ]

    def prepare_search(self) -> None:
        """Do the slow part of the first search now, while off the GUI thread."""
        _ = self._search_texts, self._respelled_rows, self.ranking.places

    def _rows_starting_with(self, prefix: str) -> Iterator[int]:
        needle = "\n" + loose_form(prefix)
        for number, text in enumerate(self._search_texts):
            row, seen = number * _PART, 0
            found = text.find(needle)
            while found >= 0:
                row += text.count("\n", seen, found)
                yield min(row, len(self.words) - 1)
                seen = found
                found = text.find(needle, found + 1)

    def completions(self, prefix: str, limit: int = 12) -> list[str]:
        """Words that begin with `prefix`: the word itself first, then the commonest."""
        itself = self.find(prefix)
        rows = [] if itself is None else [itself]
        starting = self._rows_starting_with(prefix)
        if self.ranking.is_row_order:
            rows += islice(starting, limit)
        else:
            rows += sorted(starting, key=self.ranking.places.__getitem__)[:limit]
        return [self.words[row] for row in dict.fromkeys(rows)][:limit] or self.decorated(
            prefix, limit
        )

    def decorated(self, word: str, limit: int) -> list[str]:
        """Spellings of `word` with a namespace or a tag, English ones first."""
        if not (loose := re.escape(loose_form(word.strip()))):
            return []
        # A pattern that starts with plain text is searched for quickly.
        inside = re.compile(rf"{loose}(?<=[\n/:#▁]{loose})(?![^\W_])")
        whole = re.compile(rf"{_PREFIX}(?i:{loose}){_TAG}")
        found: list[str] = []
        for number, text in enumerate(self._search_texts):
            row, seen = number * _PART - 1, 0
            for match in islice(inside.finditer(text), 1_000):
                row, seen = row + text.count("\n", seen, match.start()), match.start()
                known = self.words[min(row, len(self.words) - 1)]
                if len(known) < 200 and whole.fullmatch(known):
                    found.append(known)
        return sorted(dict.fromkeys(found), key=lambda known: "/en/" not in known)[:limit]

    def near_spellings(self, word: str, limit: int = 3) -> list[str]:
        if decorated := self.decorated(word, limit):
            return decorated
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        # Two swapped letters are one slip. Of equally near words, the commoner comes first.
        found = process.extract(
            loose_form(word),
            [self.words[row] for row in self.ranking.rows[:_SPELLING_CANDIDATES].tolist()],
            scorer=OSA.normalized_similarity,
            processor=str.lower,
            score_cutoff=0.6,
            limit=limit,
        )
        return [known for known, _, _ in found]
