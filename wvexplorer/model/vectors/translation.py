"""Rotating one language's space onto another's, and translating by the nearest words there."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import require_memory
from wvexplorer.model.linalg.csls import Search, mutual_best
from wvexplorer.model.linalg.procrustes import normalised, procrustes
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Cells, Result, Rows
from wvexplorer.model.text.ranking import Ranking
from wvexplorer.model.threads import blocks, single_threaded_blas
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import Pair, two_words
from wvexplorer.model.vectors.spelling import look_up

LEARNED_FROM, ROUNDS = 2_500, 12
_MOST_TESTED, _FEWEST_TESTED, _TESTED_AT_ONCE = 500, 5, 100
_MOST_IDENTICAL = 20_000
_POOR = 0.25
_FAR_NEARER = 0.3
"""In cosine. The two readings of a word that means the same in both differ by less."""
LANGUAGE = "language"
_SUFFIXES = re.compile(r"(?:\.[a-z0-9]{3,7})?(?:\.(?:gz|xz|bz2))?$")


@dataclass(frozen=True)
class Translation:
    word: str
    score: float
    """CSLS."""


class Aligned(Result):
    """`vectors` is the source, rotated into the space of `target`. Both are normalised."""

    precision_at_1: float | None = None
    precision_at_5: float | None = None
    """On words that the rotation was not fitted to. Any of a word's translations counts."""
    chance: float | None = None
    """The precision at 1 of guessing."""
    tested = 0

    def __init__(
        self,
        source: Embedding,
        target: Embedding,
        pairs: Iterable[Pair] | None = None,
        test: Iterable[Pair] | None = None,
        names: tuple[str, str] = ("source", "target"),
        progress: Progress = silent,
    ) -> None:
        """Without `pairs`, words that are spelled alike are taken for translations.

        Without `test`, precision comes from a first fit that leaves a fifth of the words out.
        """
        needed = 4 * (3 * len(source) + 2 * len(target)) * max(source.dim, target.dim)
        require_memory(needed, "Aligning", "load fewer words")
        self.source, self.target = (
            Embedding(each.lexicon, normalised(each.vectors)) for each in (source, target)
        )
        if not (self.source.usable.any() and self.target.usable.any()):
            raise InputError("Aligning takes two spaces whose words do not all point one way.")
        self.is_by_spelling = pairs is None
        first, second = (re.sub(r"\W+", "_", _SUFFIXES.sub("", name)) for name in names)
        self.names = (first, second) if first != second else ("source", "target")
        self.dictionary = self._identical() if pairs is None else self._located(pairs)
        """Pairs x 2: the rows of the source and the target that it was fitted to."""
        if test is not None:
            tested = self._located(test)
            if not len(tested):
                raise InputError("No pair to test on has a vector for both of its words.")
            self.dictionary = self.dictionary[~np.isin(self.dictionary[:, 0], tested[:, 0])]
        else:
            words = np.random.default_rng(0).permutation(np.unique(self.dictionary[:, 0]))
            count = min(len(words) // 5, _MOST_TESTED)
            if count >= _FEWEST_TESTED:
                held = np.isin(self.dictionary[:, 0], words[:count])
                self._fit(self.dictionary[~held], progress)
                self._score(self.dictionary[held], progress)
        self._fit(self.dictionary, progress)
        if test is not None:
            self._score(tested, progress)

    def translate(self, word: str, k: int = 10, back: bool = False) -> Rows[Translation]:
        """The `k` best translations of a word of the source or, with `back`, of the target."""
        own, other = (self.target, self.vectors) if back else (self.vectors, self.target)
        row = own.index(word)
        if not own.usable[row]:
            raise InputError(f"'{word}' has a zero vector, so it has no translation.")
        search = self._back if back else self._forth
        (found,) = search.best(np.array([row]), positive("k", k))
        return Rows(Translation(other.words[row], score) for row, score in found.items())

    @cached_property
    def both(self) -> Embedding:
        """The source's rows and then the target's, with the column `language`.

        A word of the target that the source has too is named as in `nation@fr`.
        """
        names, (first, second) = list(self.source.words), (n.split("_") for n in self.names)
        telling = next((part for part in second if part not in first), self.names[1])
        mark = telling[:2] if telling.isalpha() else telling
        for word in self.target.words:
            name = word
            while self.source.lexicon.exact(name) is not None or (
                name != word and self.target.lexicon.exact(name) is not None
            ):
                name += f"@{mark}"
            names.append(name)
        both = Embedding(names, np.vstack([self.vectors.vectors, self.target.vectors]))
        places = np.concatenate([self.source.ranking.places, self.target.ranking.places])
        both.lexicon.ranking = Ranking(np.argsort(places, kind="stable"), self.source.ranking.by)
        sizes = len(self.source), len(self.target)
        both.metadata[LANGUAGE] = [self.names[0]] * sizes[0] + [self.names[1]] * sizes[1]
        both.second_language = sizes[0]
        # The halves become views of the whole, so that each vector is held once.
        self.vectors.vectors, self.target.vectors = np.split(both.vectors, sizes[:1])
        if "_forth" in vars(self):
            self._forth.source, self._forth.target = self.vectors.vectors, self.target.vectors
        return both

    def translate_row(self, row: int, k: int) -> list[tuple[str, Translation]]:
        """For a row of `both`, in either language. Each answer comes with its name there."""
        back, count = row >= len(self.source), len(self.source)
        word = self.target.words[row - count] if back else self.source.words[row]
        other, start = (self.source, 0) if back else (self.target, count)
        found = self.translate(word, k, back)
        return [(self.both.words[start + other.index(each.word)], each) for each in found]

    def as_partner(self, word: str, of: str) -> str:
        """Its name in `both`. Beside `country`, `pays` is the French word, not the English one."""
        row, twin = self.source.lexicon.exact(of), self.target.lexicon.exact(word)
        own = self.source.lexicon.exact(word)
        if row is None or twin is None or own is None:
            return word
        turned = self.vectors.vectors
        gain = (self.target.vectors[twin] - turned[own]) @ turned[row]
        return self.both.words[len(self.source) + twin] if gain > _FAR_NEARER else word

    def across(self, pairs: Iterable[Pair]) -> list[Pair]:
        """Those pairs of `both` that join the two languages, either way, as a dictionary."""
        count, rows = len(self.source), (sorted(map(self.both.index, pair)) for pair in pairs)
        words = self.source.words, self.target.words
        return [(words[0][a], words[1][b - count]) for a, b in rows if a < count <= b]

    def links(self, among: Iterable[str]) -> list[Pair]:
        """The dictionary's pairs, as named in `both`, whose words are `among` these."""
        rows = self.dictionary + np.array([0, len(self.source)])
        rows = rows[np.isin(rows, list(map(self.both.index, among))).all(axis=1)]
        return [(self.both.words[a], self.both.words[b]) for a, b in rows.tolist()]

    @property
    def warning(self) -> str:
        """Says why it cannot be trusted, if it cannot."""
        count, dim = len(self.dictionary), min(self.source.dim, self.target.dim)
        if not count and self.is_by_spelling:
            return "No word is spelled alike in both, so this needs a dictionary."
        if not count:
            return "No pair has a vector for both of its words. The source's words come first."
        if self.precision_at_1 is not None and self.precision_at_1 >= _POOR:
            return ""
        if count < 2 * dim or self.precision_at_1 is None:
            return (
                f"The dictionary is too small: a rotation in {dim:,} dimensions takes about "
                f"{max(2 * dim, 5 * _FEWEST_TESTED):,} pairs, and there are {count:,}."
            )
        return (
            "Most translations are wrong: the texts are too small or too unlike, or the "
            "dictionary has many wrong pairs."
        )

    def _tables(self) -> list[Cells]:
        names = "precision_at_1", "precision_at_5", "chance", "tested"
        return [[names, [getattr(self, name) for name in names]]]

    @cached_property
    def _forth(self) -> Search:
        return Search(self.vectors.vectors, self.target.vectors)

    @cached_property
    def _back(self) -> Search:
        return Search(self.target.vectors, self.vectors.vectors)

    def _located(self, pairs: Iterable[Pair]) -> Ints:
        given = list(dict.fromkeys(map(two_words, pairs)))
        left = look_up(self.source, (word for word, _ in given)).rows
        right = look_up(self.target, (word for _, word in given)).rows
        rows = dict.fromkeys((left[a], right[b]) for a, b in given if a in left and b in right)
        return np.array(list(rows), np.intp).reshape(-1, 2)

    def _identical(self) -> Ints:
        words = (self.source.words[row] for row in self.source.commonest().tolist())
        shared = [word for word in words if self.target.lexicon.exact(word) is not None]
        return self._located((word, word) for word in shared[:_MOST_IDENTICAL])

    def _fit(self, pairs: Ints, progress: Progress) -> None:
        """Procrustes, and then self-learning: the commonest words that have become each other's
        best match join the pairs for the next round, each weighted by its score."""
        source, target = self.source.vectors, self.target.vectors
        given = source[pairs[:, 0]], target[pairs[:, 1]]
        left, right = (e.vectors[e.commonest(LEARNED_FROM)] for e in (self.source, self.target))
        rotation: Floats = np.eye(source.shape[1], target.shape[1], dtype=np.float32)
        learned, weights = pairs[:0], np.ones((0, 1), np.float32)
        with single_threaded_blas:
            for done in range(ROUNDS + 1 if len(pairs) else 0):
                progress("Fitting the rotation", done / ROUNDS)
                rotation = procrustes(
                    np.vstack([given[0], weights * left[learned[:, 0]]]),
                    np.vstack([given[1], right[learned[:, 1]]]),
                ).rotation.astype(np.float32)
                found, scores = mutual_best(left @ rotation, right)
                if np.array_equal(found, learned):
                    break
                learned, weights = found, np.maximum(scores, 0)[:, None]
                weights /= weights.mean() or 1
        turned = source @ rotation
        if source.shape[1] > target.shape[1]:  # it has been projected too, and so shortened
            turned /= np.maximum(np.linalg.norm(turned, axis=1, keepdims=True), 1e-30)
        self.vectors = Embedding(self.source.lexicon, turned)
        vars(self).pop("_forth", None)

    def _score(self, pairs: Ints, progress: Progress) -> None:
        rows = np.unique(pairs[:, 0])
        right = [pairs[pairs[:, 0] == row, 1] for row in rows]
        self._forth = Search(self.vectors.vectors, self.target.vectors, progress)
        first = in_five = 0
        for part in blocks(len(rows), _TESTED_AT_ONCE):
            progress("Testing on held-out pairs", part.start / len(rows))
            answers = self._forth.best(rows[part], 5, right[part])
            for found, wanted in zip(answers, right[part], strict=True):
                first += next(iter(found)) in wanted
                in_five += not found.keys().isdisjoint(wanted.tolist())
        self.tested = len(rows)
        self.precision_at_1, self.precision_at_5 = first / len(rows), in_five / len(rows)
        self.chance = len(pairs) / len(rows) / int(np.count_nonzero(self.target.usable))
