"""From slice to slice: how often a word occurs, how near two are, and where they stand."""

from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.change.control import deal
from wvexplorer.model.change.slices import Ranking, Slices
from wvexplorer.model.change.slicing import Slicing
from wvexplorer.model.change.space import SharedBasis
from wvexplorer.model.explain.concordance import Concordance
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.tokens import Tokens

PER = 10_000
"""Frequencies are per this many words."""
_DRAWS, _FEWEST_PARTS = 100, 3
_MOST_BARS = 120


@dataclass(frozen=True)
class PairCosine:
    slice: str
    cosine: float | None
    """None where either word is too rare."""
    low: float | None = None
    high: float | None = None
    """1.96 standard errors either way, from drawing the slice's documents with replacement."""
    chance: float | None = None
    """The mean cosine in as much text dealt at random."""


def positions_of(tokens: Tokens, word: str) -> Ints:
    number = tokens.lexicon.find(word)
    return np.flatnonzero(tokens.ids == (-1 if number is None else number))


def uses_by_document(tokens: Tokens, slicing: Slicing, word: str) -> Ints:
    documents = slicing.documents
    return np.bincount(documents.at(positions_of(tokens, word)), minlength=len(documents.sizes))


def along_column(slicing: Slicing, uses: Ints) -> tuple[Floats, Floats, Floats]:
    """Values of the column, or the means of narrow ranges of it, with their words and uses."""
    assert slicing.column
    known = slicing.documents.owners >= 0
    numbers, sizes = slicing.column.numbers[known], slicing.documents.sizes[known]
    values, bins = np.unique(numbers, return_inverse=True)
    if len(values) > _MOST_BARS:
        edges = np.union1d(np.linspace(values[0], values[-1], _MOST_BARS + 1)[1:-1], slicing.cuts)
        _, bins = np.unique(np.digitize(numbers, edges), return_inverse=True)
        values = np.bincount(bins, numbers) / np.bincount(bins)
    words, times = (np.bincount(bins, each).astype(float) for each in (sizes, uses[known]))
    return values, words, times


def in_slice(slicing: Slicing, positions: Ints, number: int) -> Ints:
    return positions.compress(slicing.documents.owners[slicing.documents.at(positions)] == number)


def together(tokens: Tokens, first: Ints, second: Ints, window: int) -> list[tuple[int, int]]:
    """Those of `first` with one of `second` in their window and sentence, and the nearest such."""
    if not len(second):
        return []
    after = np.searchsorted(second, first).clip(0, len(second) - 1)
    before, after = second[np.maximum(after - 1, 0)], second[after]
    nearest = np.where(abs(before - first) <= abs(after - first), before, after)
    sentences = np.searchsorted(tokens.starts(tokens.natural_boundary), [first, nearest], "right")
    is_near = (abs(nearest - first) <= window) & (sentences[0] == sentences[1])
    return list(zip(first[is_near].tolist(), nearest[is_near].tolist(), strict=True))


def plain_cosines(slices: Slices, a: int, b: int) -> list[PairCosine]:
    return [
        PairCosine(name, float(vectors[a] @ vectors[b]) if measured[[a, b]].all() else None)
        for name, vectors, measured in zip(
            slices.names, slices.vectors, slices.measured, strict=True
        )
    ]


def cosines_with_band(
    space: SharedBasis,
    slicing: Slicing,
    ranking: Ranking,
    a: int,
    b: int,
    progress: Progress = silent,
) -> list[PairCosine]:
    """Only the two words' rows are counted again; in a draw, the contexts keep their totals."""
    slices, dealt_totals = ranking.slices, ranking.dealt_totals
    if slices.context_totals is None or dealt_totals is None:
        return plain_cosines(slices, a, b)
    parts, concordance = slicing.dealt, Concordance(space.tokens, space.counts)
    rows = []
    for row in (a, b):
        hits = concordance.added_by(concordance.occurrences(row))
        cells = parts.at(hits.words), hits.columns
        rows.append(Sparse((hits.weights, cells), shape=(len(parts.sizes), len(space.basis))))
    having = np.flatnonzero(np.diff(rows[0].indptr) + np.diff(rows[1].indptr))
    rows = [each[having] for each in rows]
    deals = np.array([deal(slicing, space.seed, n).owners[having] for n in range(ranking.deals)])
    random, found = np.random.default_rng([space.seed, 3]), plain_cosines(slices, a, b)
    for number, (plain, totals) in enumerate(zip(found, slices.context_totals, strict=True)):
        progress("Drawing documents", number / len(found))
        if plain.cosine is None:
            continue
        inside, size = parts.owners[having] == number, np.count_nonzero(parts.owners == number)
        # The last share is that of the documents without either word.
        shares = np.append(inside, size - inside.sum()) / size
        draws = random.multinomial(size, shares, _DRAWS)[:, :-1]
        drawn = _cosines(space, rows, draws, np.broadcast_to(totals, (_DRAWS, len(totals))))
        dealt = _cosines(space, rows, deals == number, dealt_totals[:, number])
        low = high = None
        if size >= _FEWEST_PARTS and len(drawn) > 1:
            reach = 1.96 * float(drawn.std(ddof=1))
            low, high = max(-1.0, plain.cosine - reach), min(1.0, plain.cosine + reach)
        chance = float(dealt.mean()) if len(dealt) else None
        found[number] = PairCosine(plain.slice, plain.cosine, low, high, chance)
    return found


def _cosines(space: SharedBasis, rows: list[Sparse], times: np.ndarray, totals: Floats) -> Floats:
    """For each row of how many `times` each document counts, unless that leaves a word out."""
    chances = totals**space.factoring.smoothing
    chances /= np.maximum(chances.sum(axis=1, keepdims=True), 1e-9)
    vectors = []
    for by_document in rows:
        counts = (Sparse(times.astype(float)) @ by_document).tocsr()
        if space.factoring.weighting == "ppmi":
            lines = np.repeat(np.arange(len(times)), np.diff(counts.indptr))
            # A window can reach from one passage into the next, to a context that this one lacks.
            expected = counts.sum(axis=1)[lines] * np.maximum(chances[lines, counts.indices], 1e-9)
            counts.data = np.log(np.maximum(counts.data / expected, 1))
        elif space.factoring.weighting == "log":
            counts.data = np.log1p(counts.data)
        vectors.append(unit_length(counts @ space.basis * space.scales))
    both = vectors[0].any(axis=1) & vectors[1].any(axis=1)
    cosines: Floats = (vectors[0] * vectors[1]).sum(axis=1)[both]
    return cosines
