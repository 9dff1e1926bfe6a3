"""Scoring vectors on analogy questions and on ratings of word similarity.

With `top`, only that many of the commonest words are known, or can be an answer. With
`match_case`, case is never folded.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import blocks
from wvexplorer.model.vectors.analogy import COSMUL_EPSILON, check_method
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.spelling import Spelling, look_up

QUESTIONS_PER_RELATION = 10_000
_TERMS_AT_ONCE = 2_000_000
_SUMS_AT_ONCE = 64_000


class Analogy(NamedTuple):
    """A is to B as C is to any of `expected`."""

    a: str
    b: str
    c: str
    expected: tuple[str, ...]


class Rating(NamedTuple):
    a: str
    b: str
    similarity: float


Sections: TypeAlias = Mapping[str, Sequence[Analogy]]


@dataclass(frozen=True)
class WrongAnswer:
    question: Analogy
    """Spelled as in the vocabulary, with only the expected words that are in it."""
    predicted: str | None
    """None if there is no word besides the inputs."""


@dataclass(frozen=True)
class _Tally:
    total: int
    answered: int
    """Questions whose words all have vectors; the others are skipped."""
    correct: int

    @property
    def accuracy(self) -> float | None:
        return self.correct / self.answered if self.answered else None

    @property
    def coverage(self) -> float:
        return self.answered / max(self.total, 1)


@dataclass(frozen=True)
class SectionScore(_Tally):
    name: str
    wrong: list[WrongAnswer] = field(repr=False)


@dataclass(frozen=True)
class AnalogyScore(_Tally):
    sections: list[SectionScore] = field(repr=False)
    missing: list[str] = field(repr=False)
    """The words for whose lack questions were skipped."""
    replaced: dict[str, str] = field(repr=False)
    """For each word that the table spells otherwise, the one that stood for it."""


@dataclass(frozen=True)
class SimilarityScore:
    spearman: float | None
    """None for fewer than two answers, or if the ratings or the cosines are all the same."""
    total: int
    answered: int
    ratings: list[Rating] = field(repr=False)
    """The answered ones, spelled as in the vocabulary."""
    cosines: list[float] = field(repr=False)
    missing: list[str] = field(repr=False)
    replaced: dict[str, str] = field(repr=False)

    @property
    def coverage(self) -> float:
        return self.answered / max(self.total, 1)


def questions_from_pairs(
    pairs: Iterable[tuple[str, str]], alternatives: Mapping[str, Sequence[str]] | None = None
) -> list[Analogy]:
    """Each pair against each other one, or against the next few if that would be too many.

    `alternatives` gives further right targets for a source.
    """
    distinct = list(dict.fromkeys((a, b) for a, b in pairs))
    targets: dict[str, tuple[str, ...]] = {}
    for source, target in distinct:
        more = (alternatives or {}).get(source, ())
        targets[source] = tuple(dict.fromkeys((*targets.get(source, ()), target, *more)))
    count = len(distinct)
    partners = min(count - 1, max(1, QUESTIONS_PER_RELATION // max(count, 1)))
    return [
        Analogy(a, b, c, targets[c])
        for i, (a, b) in enumerate(distinct)
        for j in sorted((i + step) % count for step in range(1, partners + 1))
        if (c := distinct[j][0]) != a
    ]


def questions_from_relations(
    relations: Mapping[str, Iterable[tuple[str, str]]],
) -> dict[str, list[Analogy]]:
    return {name: questions_from_pairs(pairs) for name, pairs in relations.items()}


def score_analogies(
    embedding: Embedding,
    sections: Sections,
    top: int | None = None,
    method: str = "3cosadd",
    progress: Progress = silent,
    match_case: bool = False,
) -> AnalogyScore:
    """Each section is a list of its own, since one may be of names and the next of verbs."""
    method, known = check_method(method), _known(embedding, top)
    spelling, missing, asked = Spelling(), list[str](), dict[str, list[Analogy]]()
    for name, questions in sections.items():
        words = (word for each in questions for word in (*each[:3], *each.expected))
        found = look_up(embedding, words, False if match_case else None, known)
        spelled = {word: embedding.words[row] for word, row in found.rows.items()}
        spelling, asked[name] = spelling | found, []
        for a, b, c, expected in questions:
            right = tuple(spelled[word] for word in expected if word in spelled)
            lacking = [word for word in (a, b, c) if word not in spelled]
            if right and not lacking:
                asked[name].append(Analogy(spelled[a], spelled[b], spelled[c], right))
            missing += lacking if right else [*lacking, *expected]

    inputs = [embedding.index(w) for questions in asked.values() for q in questions for w in q[:3]]
    best = _best_rows(embedding, known, np.array(inputs, np.intp), method, progress)
    answers = (embedding.words[row] if row >= 0 else None for row in best.tolist())
    scores = []
    for name, questions in asked.items():
        wrong = [
            WrongAnswer(question, answer)
            for question, answer in zip(questions, answers, strict=False)
            if answer not in question.expected
        ]
        answered = len(questions)
        scores.append(
            SectionScore(len(sections[name]), answered, answered - len(wrong), name, wrong)
        )
    return AnalogyScore(
        total=sum(score.total for score in scores),
        answered=sum(score.answered for score in scores),
        correct=sum(score.correct for score in scores),
        sections=scores,
        missing=list(dict.fromkeys(missing)),
        replaced=spelling.replaced,
    )


def score_similarity(
    embedding: Embedding,
    ratings: Sequence[Rating],
    top: int | None = None,
    progress: Progress = silent,
    match_case: bool = False,
) -> SimilarityScore:
    """Spearman's rank correlation between the ratings and the cosines."""
    words = (word for rating in ratings for word in rating[:2])
    found = look_up(embedding, words, False if match_case else None, _known(embedding, top))
    answered, cosines = [], []
    for number, (a, b, similarity) in enumerate(ratings):
        if number % 1_000 == 0:
            progress("Comparing ratings", number / len(ratings))
        if a in found.rows and b in found.rows:
            pair = embedding.words[found.rows[a]], embedding.words[found.rows[b]]
            # One fixed order, so that (a, b) and (b, a) tie exactly.
            cosines.append(embedding.distance(*sorted(pair)).cosine or 0.0)
            answered.append(Rating(*pair, similarity))
    given = [rating.similarity for rating in answered]
    spearman = None
    if len(set(given)) > 1 and len(set(cosines)) > 1:
        from scipy.stats import spearmanr

        spearman = float(spearmanr(given, cosines).statistic)
    return SimilarityScore(
        spearman, len(ratings), len(answered), answered, cosines, found.missing, found.replaced
    )


def _known(embedding: Embedding, top: int | None) -> Mask:
    if top is None:
        return embedding.usable
    return embedding.usable & (embedding.ranking.places < positive("top", top))


def _best_rows(
    embedding: Embedding, known: Mask, inputs: Ints, method: str, progress: Progress
) -> Ints:
    """The best known row, or -1, for each question. `inputs` has its rows a, b and c in turn.

    Every method ranks x by f(x, b) + f(x, c) - f(x, a). Many questions share few words, so f is
    computed once for each word, and a question costs two additions per x, not a dot product.
    """
    asked, numbers = np.unique(inputs, return_inverse=True)
    triples, candidates = numbers.reshape(-1, 3), np.flatnonzero(known)
    winners, best = np.full(len(triples), -1), np.full(len(triples), -np.inf, np.float32)
    if not len(triples):
        return winners
    width = min(1_024, max(16, _TERMS_AT_ONCE // len(asked)))
    chunks = [(part, *triples[part].T) for part in blocks(len(triples), _SUMS_AT_ONCE // width)]
    points = embedding.vectors[asked] if method == "euclidean" else embedding.unit_rows(asked)
    for part in blocks(len(candidates), width):
        progress("Answering analogies", part.start / len(candidates))
        rows = candidates[part]
        added, taken = _terms(embedding, points, rows, method)
        _, word, itself = np.intersect1d(asked, rows, assume_unique=True, return_indices=True)
        added[word, itself] = taken[word, itself] = -np.inf
        columns, highest = np.empty_like(winners), np.empty_like(best)
        for chunk, a, b, c in chunks:
            sums = taken[a]
            sums += added[b]
            sums += added[c]
            columns[chunk] = sums.argmax(axis=1)
            highest[chunk] = sums[np.arange(len(sums)), columns[chunk]]
        better = highest > best
        winners[better], best[better] = rows[columns[better]], highest[better]
    return winners


def _terms(embedding: Embedding, inputs: Floats, rows: Ints, method: str) -> tuple[Floats, Floats]:
    """Inputs x rows: what an input adds to a row's score as b or c, and as a."""
    with np.errstate(all="ignore"):
        terms = inputs @ embedding.vectors[rows].T
        if method == "euclidean":
            terms -= embedding.norms[rows] ** 2 / 2
        else:
            terms /= embedding.norms[rows]
        if method == "3cosmul":
            shifted = np.maximum((1 + terms) / 2, 1e-30)
            return np.log(shifted), -np.log(shifted + COSMUL_EPSILON)
    return terms, -terms
