"""Scoring vectors on analogy questions and on ratings of word similarity.

By default case is ignored, as is usual for these benchmarks: a word stands for its first spelling
in the table, any spelling of the right answer counts, and no spelling of an input is an answer.
That supposes that the commonest comes first. With `match_case`, words count only as written.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.linalg.measures import measure
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.lexicon import loose_form
from wvexplorer.model.threads import blocks
from wvexplorer.model.vectors.analogy import COSMUL_EPSILON, check_method
from wvexplorer.model.vectors.embedding import Embedding

QUESTIONS_PER_RELATION = 10_000
_TERMS_AT_ONCE = 2_000_000
_SUMS_AT_ONCE = 64_000


class Question(NamedTuple):
    """A is to B as C is to any of `expected`."""

    a: str
    b: str
    c: str
    expected: tuple[str, ...]


class Rating(NamedTuple):
    a: str
    b: str
    similarity: float


Sections: TypeAlias = Mapping[str, Sequence[Question]]


@dataclass(frozen=True)
class WrongAnswer:
    question: Question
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
    respelled: dict[str, str] = field(repr=False)
    """Words that have a vector as written, with the earlier spelling that stood for each."""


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
    respelled: dict[str, str] = field(repr=False)

    @property
    def coverage(self) -> float:
        return self.answered / max(self.total, 1)


def questions_from_pairs(
    pairs: Iterable[tuple[str, str]], alternatives: Mapping[str, Sequence[str]] | None = None
) -> list[Question]:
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
        Question(a, b, c, targets[c])
        for i, (a, b) in enumerate(distinct)
        for j in sorted((i + step) % count for step in range(1, partners + 1))
        if (c := distinct[j][0]) != a
    ]


def questions_from_relations(
    relations: Mapping[str, Iterable[tuple[str, str]]],
) -> dict[str, list[Question]]:
    return {name: questions_from_pairs(pairs) for name, pairs in relations.items()}


def score_analogies(
    embedding: Embedding,
    sections: Sections,
    top: int | None = None,
    method: str = "3cosadd",
    progress: Progress = silent,
    match_case: bool = False,
) -> AnalogyScore:
    """With `top`, only that many of the first words are known, or can be an answer."""
    method = check_method(method)
    words = dict.fromkeys(w for qs in sections.values() for q in qs for w in (*q[:3], *q.expected))
    rows = _spellings(embedding, words, top, match_case, progress)
    spelled = {word: embedding.words[found[0]] for word, found in rows.items() if found}
    missing: dict[str, None] = {}
    asked: dict[str, list[Question]] = {name: [] for name in sections}
    for name, questions in sections.items():
        for question in questions:
            lacking = [word for word in question[:3] if word not in spelled]
            if spelled.keys().isdisjoint(question.expected):
                lacking += question.expected or ("",)
            if lacking:
                missing.update(dict.fromkeys(lacking))
            else:
                asked[name].append(question)

    inputs = [word for questions in asked.values() for q in questions for word in q[:3]]
    numbers = {word: number for number, word in enumerate(dict.fromkeys(inputs))}
    triples = np.array([numbers[word] for word in inputs], np.intp).reshape(-1, 3)
    size = min(top or len(embedding), len(embedding))
    best = _best_rows(embedding, size, [rows[w] for w in numbers], triples, method, progress)

    answers = iter(best.tolist())
    scores = []
    for name, questions in asked.items():
        wrong = [
            WrongAnswer(
                Question(
                    spelled[a],
                    spelled[b],
                    spelled[c],
                    tuple(spelled[word] for word in expected if word in spelled),
                ),
                embedding.words[row] if row >= 0 else None,
            )
            for (a, b, c, expected), row in zip(questions, answers, strict=False)
            if not any(row in rows[word] for word in expected)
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
        missing=list(missing),
        respelled=_respelled(embedding, rows),
    )


def score_similarity(
    embedding: Embedding,
    ratings: Sequence[Rating],
    top: int | None = None,
    progress: Progress = silent,
    match_case: bool = False,
) -> SimilarityScore:
    """Spearman's rank correlation between the ratings and the cosines."""
    words = dict.fromkeys(word for rating in ratings for word in rating[:2])
    rows = _spellings(embedding, words, top, match_case, progress)
    answered, cosines = [], []
    for number, (a, b, similarity) in enumerate(ratings):
        if number % 1_000 == 0:
            progress("Comparing ratings", number / len(ratings))
        if rows[a] and rows[b]:
            # One fixed order, so that (a, b) and (b, a) tie exactly.
            cosine = measure(*embedding.vectors[sorted((rows[a][0], rows[b][0]))]).cosine
            cosines.append(cosine or 0.0)
            answered.append(
                Rating(embedding.words[rows[a][0]], embedding.words[rows[b][0]], similarity)
            )
    given = [rating.similarity for rating in answered]
    spearman = None
    if len(set(given)) > 1 and len(set(cosines)) > 1:
        from scipy.stats import spearmanr

        spearman = float(spearmanr(given, cosines).statistic)
    missing = [word for word, found in rows.items() if not found]
    respelled = _respelled(embedding, rows)
    return SimilarityScore(
        spearman, len(ratings), len(answered), answered, cosines, missing, respelled
    )


def _spellings(
    embedding: Embedding,
    words: Mapping[str, None],
    top: int | None,
    match_case: bool,
    progress: Progress,
) -> dict[str, list[int]]:
    """For each word, the usable rows among the first `top` that spell it, in order."""
    if top is not None:
        positive("top", top)
    form: Callable[[str], str] = str if match_case else loose_form
    rows: dict[str, list[int]] = {form(word): [] for word in words}
    size = min(top or len(embedding), len(embedding))
    for part in blocks(size, 50_000):
        progress("Looking up words", part.start / size)
        for row, loose in enumerate(map(form, embedding.words[part]), part.start):
            if loose in rows and embedding.usable[row]:
                rows[loose].append(row)
    return {word: rows[form(word)] for word in words}


def _respelled(embedding: Embedding, rows: Mapping[str, list[int]]) -> dict[str, str]:
    return {
        word: embedding.words[found[0]]
        for word, found in rows.items()
        if embedding.lexicon.exact(word) in found[1:]
    }


def case_note(respelled: Mapping[str, str]) -> str:
    """Says so if ignoring case changed which vectors were asked about."""
    if not respelled:
        return ""
    (written, used), count = next(iter(respelled.items())), len(respelled)
    more = f", and likewise for {count - 1:,} more" if count > 1 else ""
    return (
        f"Case matters here: '{used}' comes first in the table, so it stood for '{written}'{more}."
    )


def _best_rows(
    embedding: Embedding,
    size: int,
    spellings: list[list[int]],
    triples: Ints,
    method: str,
    progress: Progress,
) -> Ints:
    """The best of the first `size` rows for each (a, b, c) of indices into `spellings`, or -1.

    Every method ranks x by f(x, b) + f(x, c) - f(x, a). Many questions share few words, so f is
    computed once for each word, and a question costs two additions per x, not a dot product.
    """
    winners, best = np.full(len(triples), -1), np.full(len(triples), -np.inf, np.float32)
    if not len(triples):
        return winners
    asked = [rows[0] for rows in spellings]
    owners, own_rows = np.array([(i, row) for i, rows in enumerate(spellings) for row in rows]).T
    width = min(1_024, max(16, _TERMS_AT_ONCE // len(asked)))
    chunks = [(part, *triples[part].T) for part in blocks(len(triples), _SUMS_AT_ONCE // width)]
    inputs = embedding.vectors[asked] if method == "euclidean" else embedding.unit_rows(asked)
    for part in blocks(size, width):
        progress("Answering analogies", part.start / size)
        added, taken = _terms(embedding, inputs, part, method)
        inside = (own_rows >= part.start) & (own_rows < part.stop)
        for terms in (added, taken):
            terms[owners[inside], own_rows[inside] - part.start] = -np.inf
            terms[:, ~embedding.usable[part]] = -np.inf
        columns, highest = np.empty_like(winners), np.empty_like(best)
        for chunk, a, b, c in chunks:
            sums = taken[a]
            sums += added[b]
            sums += added[c]
            columns[chunk] = sums.argmax(axis=1)
            highest[chunk] = sums[np.arange(len(sums)), columns[chunk]]
        better = highest > best
        winners[better], best[better] = part.start + columns[better], highest[better]
    return winners


def _terms(embedding: Embedding, inputs: Floats, part: slice, method: str) -> tuple[Floats, Floats]:
    """Inputs x rows of `part`: what an input adds to a row's score as b or c, and as a."""
    with np.errstate(all="ignore"):
        terms = inputs @ embedding.vectors[part].T
        if method == "euclidean":
            terms -= embedding.norms[part] ** 2 / 2
        else:
            terms /= embedding.norms[part]
        if method == "3cosmul":
            shifted = np.maximum((1 + terms) / 2, 1e-30)
            return np.log(shifted), -np.log(shifted + COSMUL_EPSILON)
    return terms, -terms
