"""Following words from slice to slice: their neighbours and path, uses, and cosines."""

from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.change.ranking import ChangeRanking, SharedBasis, SliceVectors
from wvexplorer.model.change.split import Split
from wvexplorer.model.explain.concordance import Concordance
from wvexplorer.model.linalg.measures import NEAREST, nearest_rows, unit_length
from wvexplorer.model.linalg.pca import principal_components
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.tokens import Tokens

_ON_THE_PATH = 24
_FEW_WORDS = 50
"""In a slice with fewer that are measured, any word that occurs twice can be a neighbour."""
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
    """1.96 standard errors either way, from drawing the slice's units with replacement."""
    chance: float | None = None
    """The mean cosine in as much shuffled text."""


@dataclass(frozen=True)
class Near:
    word: str
    cosine: float


@dataclass(frozen=True, eq=False)
class WordPath:
    """As in Hamilton, Leskovec and Jurafsky 2016: the word moves; its neighbours stand still."""

    steps: dict[int, Floats]
    """Its place in each slice where it is measured."""
    words: list[str]
    places: Floats
    slices: list[int | None]
    """The slice in which each word is a neighbour; None if it is one in several."""
    kept: float
    """The plane's share of the spread."""


def neighbours_in_slices(slices: SliceVectors, row: int, k: int = NEAREST) -> list[list[Near]]:
    """By cosine within each slice, without function words; none where it is not measured."""
    lists = []
    for number, (vectors, measured) in enumerate(zip(slices.vectors, slices.measured, strict=True)):
        eligible = measured & slices.content_words
        if np.count_nonzero(eligible) < _FEW_WORDS and slices.uses is not None:
            eligible = (slices.uses[number] > 1) & vectors.any(axis=1) & slices.content_words
        eligible = eligible if np.count_nonzero(eligible) > 1 else measured
        (found,) = nearest_rows(vectors, np.array([row]), k if measured[row] else 0, eligible)
        words, found = slices.lexicon.words, found[found >= 0]
        lists.append([Near(words[each], float(vectors[each] @ vectors[row])) for each in found])
    return lists


def path_of(slices: SliceVectors, row: int, lists: list[list[Near]]) -> WordPath | None:
    """On the PCA of its vectors and its neighbours', which count equally as two groups."""
    steps = [number for number, found in enumerate(lists) if found]
    if not steps:
        return None
    each = -(-_ON_THE_PATH // len(steps))
    ranked = (lists[n][rank].word for rank in range(each) for n in steps if rank < len(lists[n]))
    words = list(dict.fromkeys(ranked))
    homes = [[n for n in steps if any(near.word == w for near in lists[n])] for w in words]
    own = slices.vectors[steps, row]
    others = slices.whole[[slices.lexicon.exact(word) or 0 for word in words]]
    points = np.concatenate([np.repeat(own, -(-len(others) // len(own)), axis=0), others])
    found = principal_components(points, 2)
    plane = np.pad(found.directions, ((0, 2 - len(found.directions)), (0, 0))).T
    own, others = (own - found.mean) @ plane, (others - found.mean) @ plane
    if own[-1, 0] < own[0, 0]:  # time runs to the right
        own, others = own * (-1, 1), others * (-1, 1)
    kept = float(found.variances.sum() / (found.total_variance or 1))
    homes_or_none = [home[0] if len(home) == 1 else None for home in homes]
    return WordPath(dict(zip(steps, own, strict=True)), words, others, homes_or_none, kept)


def positions_of(tokens: Tokens, word: str) -> Ints:
    number = tokens.lexicon.find(word)
    return np.flatnonzero(tokens.ids == (-1 if number is None else number))


def uses_by_document(tokens: Tokens, split: Split, word: str) -> Ints:
    documents = split.documents
    return np.bincount(documents.at(positions_of(tokens, word)), minlength=len(documents.sizes))


def along_column(split: Split, uses: Ints) -> tuple[Floats, Floats, Floats]:
    """Values of the column, or the means of narrow ranges of it, with their words and uses."""
    assert split.column
    known = split.documents.owners >= 0
    numbers, sizes = split.column.numbers[known], split.documents.sizes[known]
    values, bins = np.unique(numbers, return_inverse=True)
    if len(values) > _MOST_BARS:
        edges = np.union1d(np.linspace(values[0], values[-1], _MOST_BARS + 1)[1:-1], split.cuts)
        _, bins = np.unique(np.digitize(numbers, edges), return_inverse=True)
        values = np.bincount(bins, numbers) / np.bincount(bins)
    words, times = (np.bincount(bins, each).astype(float) for each in (sizes, uses[known]))
    return values, words, times


def in_slice(split: Split, positions: Ints, number: int) -> Ints:
    return positions.compress(split.documents.owners[split.documents.at(positions)] == number)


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


def plain_cosines(slices: SliceVectors, a: int, b: int) -> list[PairCosine]:
    return [
        PairCosine(name, float(vectors[a] @ vectors[b]) if measured[[a, b]].all() else None)
        for name, vectors, measured in zip(
            slices.names, slices.vectors, slices.measured, strict=True
        )
    ]


def cosines_with_band(
    ranking: ChangeRanking, a: int, b: int, progress: Progress = silent
) -> list[PairCosine]:
    """Only the two words' rows are counted again; in a draw, the contexts keep their totals."""
    slices, space, split = ranking.slices, ranking.basis, ranking.split
    if not (space and split and ranking.is_final) or slices.context_totals is None:
        return plain_cosines(slices, a, b)
    parts, concordance = split.units, Concordance(space.tokens, space.counts)
    owners, rows = parts.group_owners, []
    for row in (a, b):
        hits = concordance.added_by(concordance.occurrences(row))
        cells = parts.groups[parts.at(hits.words)], hits.columns
        rows.append(Sparse((hits.weights, cells), shape=(len(owners), len(space.basis))))
    having = np.flatnonzero(np.diff(rows[0].indptr) + np.diff(rows[1].indptr))
    rows = [each[having] for each in rows]
    shuffles = (split.shuffle(space.seed, n) for n in range(ranking.shuffles))
    shuffled_owners = np.array([each.group_owners[having] for each in shuffles])
    random, found = np.random.default_rng([space.seed, 3]), plain_cosines(slices, a, b)
    for number, (plain, totals) in enumerate(zip(found, slices.context_totals, strict=True)):
        progress("Drawing documents", number / len(found))
        if plain.cosine is None:
            continue
        inside, size = owners[having] == number, np.count_nonzero(owners == number)
        # The last share is that of the documents without either word.
        shares = np.append(inside, size - inside.sum()) / size
        draws = random.multinomial(size, shares, _DRAWS)[:, :-1]
        drawn = _cosines(space, rows, draws, np.broadcast_to(totals, (_DRAWS, len(totals))))
        their_totals = np.array([each[number] for each in ranking.shuffled_totals])
        shuffled = _cosines(space, rows, shuffled_owners == number, their_totals)
        low = high = None
        if size >= _FEWEST_PARTS and len(drawn) > 1:
            reach = 1.96 * float(drawn.std(ddof=1))
            low, high = max(-1.0, plain.cosine - reach), min(1.0, plain.cosine + reach)
        chance = float(shuffled.mean()) if len(shuffled) else None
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
