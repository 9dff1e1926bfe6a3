"""Whether the arrows of a set of pairs are really parallel, measured in the full space."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_PAIRS
from wvexplorer.model.measures import top_rows, unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import blocks

if TYPE_CHECKING:
    from wvexplorer.model.embedding import Embedding

Pair: TypeAlias = tuple[str, str]

SHUFFLES = 50
_PAIRS_PER_SHUFFLE = 300
# Parallel vectors of different lengths differ by rounding once they are scaled to length 1.
_NO_LENGTH = 1e-6
_SEARCHED_WORDS = 100_000
_CANDIDATES = 2_500

EXPLANATIONS = {
    "consistency": "How parallel the arrows are: 1 if all point the same way, 0 if unrelated.",
    "pairing": "How often two true arrows are more parallel than two arrows with shuffled "
    "partners: 0.5 is chance and 1 is always.",
    "accuracy": "How often the average of the other arrows leads from a word to its own partner.",
}


@dataclass(frozen=True)
class PairReport:
    source: str
    target: str
    length: float
    """Of the offset between the unit vectors."""
    cosine: float | None
    """To the mean offset."""
    rank: int | None
    """Of the target, from 1, by nearness to source + the mean offset of the other pairs."""
    predicted: str | None
    """The word at rank 1."""
    is_odd: bool
    given: Pair
    """The pair as it was spelled in the relation."""


@dataclass(frozen=True, eq=False)
class RelationReport:
    """A measure is None where it is undefined, as all three are for a single pair."""

    consistency: float | None
    pairing: float | None
    accuracy: float | None
    pairs: list[PairReport] = field(repr=False)
    """Each pair that has vectors, once, spelled as in the vocabulary."""
    missing: list[str]
    """Words without a usable vector, as they were given."""
    offsets: Floats = field(repr=False)
    """One row for each of `pairs`."""
    mean_offset: Floats = field(repr=False)
    offset_cosines: Floats = field(repr=False)
    """Pairs x pairs, with zeros for a pair whose `length` is 0."""
    true_cosines: Floats = field(repr=False)
    shuffled_cosines: Floats = field(repr=False)
    """Of all the shuffles together, so compare shares rather than counts."""


@dataclass(frozen=True)
class Candidate:
    source: str
    target: str
    cosine: float
    """Of its offset to the relation's mean offset."""


@dataclass(frozen=True, eq=False)
class LocatedPairs:
    sources: Ints
    targets: Ints
    offsets: Floats
    moving: Mask
    """False where an offset has no length, as for a word paired with itself."""
    given: list[Pair]
    missing: list[str]


def locate(embedding: Embedding, pairs: Iterable[Pair]) -> LocatedPairs:
    """The rows and offsets of the distinct pairs that have vectors. This is cheap."""
    given = [_two_words(pair) for pair in islice(pairs, MAX_PAIRS + 1)]
    if len(given) > MAX_PAIRS:
        raise InputError(f"A relation can have at most {MAX_PAIRS:,} pairs.")
    sides = [_rows_of_side(embedding, [pair[side] for pair in given]) for side in (0, 1)]
    found: dict[tuple[int | None, ...], Pair] = {}
    missing: dict[str, None] = {}
    for pair, rows in zip(given, zip(*sides, strict=True), strict=True):
        missing.update((word, None) for word, row in zip(pair, rows, strict=True) if row is None)
        if None not in rows:
            found.setdefault(rows, pair)
    sources, targets = np.array(list(found), np.intp).reshape(-1, 2).T
    offsets = embedding.unit_rows(targets) - embedding.unit_rows(sources)
    moving = np.linalg.norm(offsets, axis=1) > _NO_LENGTH
    offsets[~moving] = 0
    return LocatedPairs(sources, targets, offsets, moving, list(found.values()), list(missing))


def respell(embedding: Embedding, pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs in the spelling that they are measured in. Unknown words stay as they are."""
    sources, targets = (
        [
            word if row is None else embedding.words[row]
            for word, row in zip(words, _rows_of_side(embedding, words), strict=True)
        ]
        for words in ([pair[side] for pair in pairs] for side in (0, 1))
    )
    return list(zip(sources, targets, strict=True))


def _rows_of_side(embedding: Embedding, words: list[str]) -> list[int | None]:
    """Among words that the table has only with a capital, `turkey` is `Turkey`, not the bird."""
    rows = [embedding.lexicon.find(word) for word in words]
    gained_capital = [
        word.islower() and embedding.words[row][:1].isupper()
        for word, row in zip(words, rows, strict=True)
        if row is not None
    ]
    if 2 * sum(gained_capital) > len(gained_capital):
        for i, word in enumerate(words):
            if word.islower() and (row := embedding.lexicon.exact(word.capitalize())) is not None:
                rows[i] = row
    return [row if row is not None and embedding.usable[row] else None for row in rows]


def _two_words(pair: object) -> Pair:
    words = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else []
    if len(words) != 2 or not all(isinstance(word, str) for word in words):
        raise InputError(f"A pair must be two words, not {pair!r}.")
    return words[0], words[1]


def consistency(offsets: Floats) -> float | None:
    """The mean cosine between all pairs of rows that have a length; None for fewer than two."""
    rows = np.asarray(offsets, np.float64)
    if len(rows) < 2:
        return None
    unit = unit_length(rows[np.isfinite(rows).all(axis=1) & rows.any(axis=1)])
    if (count := len(unit)) < 2:
        return None
    total = unit.sum(axis=0)
    return float(np.clip((total @ total - count) / (count * (count - 1)), -1, 1))


def analyse(
    embedding: Embedding, pairs: Iterable[Pair], progress: Progress = silent
) -> RelationReport:
    """Pairs without a length are listed, but have no part in any measure."""
    located = locate(embedding, pairs)
    moving = np.flatnonzero(located.moving)
    sources, targets = located.sources[moving], located.targets[moving]
    offsets = located.offsets[moving]
    mean = offsets.sum(axis=0) / max(len(moving), 1)
    offset_cosines = _cosines_between(located.offsets)
    true = _above_diagonal(offset_cosines[np.ix_(moving, moving)])
    pairing, shuffled = _pairing(embedding, sources, targets, true, progress)

    count = len(located.offsets)
    ranks, predicted, odd = np.zeros(count, int), np.zeros(count, int), np.zeros(count, bool)
    if len(moving) > 1:
        others = _mean_of_others(offsets)
        ranks[moving], predicted[moving] = _rank_targets(
            embedding, sources, targets, others, progress
        )
        odd[moving] = _odd_ones(_row_cosines(offsets, others))
    has_direction = bool(np.linalg.norm(mean) > _NO_LENGTH)
    to_mean = np.clip(unit_length(located.offsets) @ unit_length(mean), -1, 1)
    return RelationReport(
        consistency=consistency(offsets),
        pairing=pairing,
        accuracy=float(np.mean(ranks[moving] == 1)) if len(moving) > 1 else None,
        pairs=[
            PairReport(
                source=embedding.words[located.sources[i]],
                target=embedding.words[located.targets[i]],
                length=float(np.linalg.norm(located.offsets[i])),
                cosine=float(to_mean[i]) if has_direction and located.moving[i] else None,
                rank=int(ranks[i]) or None,
                predicted=embedding.words[predicted[i]] if ranks[i] else None,
                is_odd=bool(odd[i]),
                given=located.given[i],
            )
            for i in range(count)
        ],
        missing=located.missing,
        offsets=located.offsets,
        mean_offset=mean,
        offset_cosines=offset_cosines,
        true_cosines=true,
        shuffled_cosines=shuffled,
    )


def _cosines_between(offsets: Floats) -> Floats:
    unit = unit_length(offsets)
    cosines: Floats = np.clip(unit @ unit.T, -1, 1)
    return cosines


def _above_diagonal(square: Floats) -> Floats:
    above: Floats = square[~np.tri(len(square), dtype=bool)]
    return above


def _row_cosines(left: Floats, right: Floats) -> Floats:
    cosines: Floats = np.einsum("ij,ij->i", unit_length(left), unit_length(right))
    return cosines


def _mean_of_others(rows: Floats) -> Floats:
    """For each row, the mean of the rest; a lone row has only itself."""
    means: Floats = (rows.sum(axis=0) - rows) / (len(rows) - 1) if len(rows) > 1 else rows
    return means


def _pairing(
    embedding: Embedding, sources: Ints, targets: Ints, true: Floats, progress: Progress
) -> tuple[float | None, Floats]:
    random = np.random.default_rng(0)
    true = np.sort(true)
    true_pairs = sources * len(embedding) + targets
    areas, all_shuffled = [], [np.empty(0, np.float32)]
    for shuffle in range(SHUFFLES if len(true) else 0):
        progress("Shuffling pairs", shuffle / SHUFFLES)
        # Each pair takes the target of the next in a random ring, so none keeps its own.
        ring = random.permutation(len(sources))[:_PAIRS_PER_SHUFFLE]
        starts, ends = sources[ring], targets[np.roll(ring, 1)]
        # Words that occur twice can still meet a true partner, or themselves.
        wrong = ~np.isin(starts * len(embedding) + ends, true_pairs)
        offsets = embedding.unit_rows(ends[wrong]) - embedding.unit_rows(starts[wrong])
        offsets = offsets[np.linalg.norm(offsets, axis=1) > _NO_LENGTH]
        shuffled = np.sort(_above_diagonal(_cosines_between(offsets)))
        if len(shuffled):
            below = np.searchsorted(true, shuffled, "left").mean()
            below_or_tied = np.searchsorted(true, shuffled, "right").mean()
            areas.append(1 - (below + below_or_tied) / (2 * len(true)))
            all_shuffled.append(shuffled)
    return float(np.mean(areas)) if areas else None, np.concatenate(all_shuffled)


def _rank_targets(
    embedding: Embedding, sources: Ints, targets: Ints, steps: Floats, progress: Progress
) -> tuple[Ints, Ints]:
    """Each target's rank by cosine to source + step, and the row that comes first."""
    points = unit_length(embedding.unit_rows(sources) + steps)
    to_beat = np.einsum("ij,ij->i", points, embedding.unit_rows(targets))
    ranks, winners, best = np.ones(len(points), int), targets.copy(), to_beat.copy()
    for part in blocks(len(embedding), min(16_384, 4_000_000 // len(points))):
        progress("Ranking targets", part.start / len(embedding))
        with np.errstate(all="ignore"):
            cosines = points @ embedding.vectors[part].T
            cosines /= embedding.norms[part]
        cosines[:, ~embedding.usable[part]] = -np.inf
        for rows in (sources, targets):
            inside = np.flatnonzero((rows >= part.start) & (rows < part.stop))
            cosines[inside, rows[inside] - part.start] = -np.inf
        ranks += np.count_nonzero(cosines > to_beat[:, None], axis=1)
        highest = cosines.max(axis=1)
        better = highest > best
        winners[better] = part.start + cosines[better].argmax(axis=1)
        best[better] = highest[better]
    return ranks, winners


def _odd_ones(agreement: Floats) -> Mask:
    """Pairs that agree with the rest far less than is usual here; 1.4826 MAD estimates sigma."""
    usual = np.median(agreement)
    spread = 1.4826 * np.median(np.abs(agreement - usual))
    odd: Mask = (agreement < usual - np.clip(2.5 * spread, 0.15, 0.4)) & (len(agreement) > 2)
    return odd


def find_more_pairs(
    embedding: Embedding, pairs: Iterable[Pair], k: int = 20, progress: Progress = silent
) -> list[Candidate]:
    """New pairs among the commonest words that resemble these, best first, no word twice.

    A parallel offset alone finds any word of the sources' kind with any of the targets' kind, so
    a candidate must also have each end of the right kind, and its ends must belong together.
    """
    if k < 1:
        raise InputError(f"k must be at least 1, not {k}.")
    located = locate(embedding, pairs)
    if not located.moving.any():
        return []
    offsets = located.offsets[located.moving]
    step = offsets.mean(axis=0)
    direction = unit_length(step)
    ends = [
        embedding.unit_rows(rows[located.moving]) for rows in (located.sources, located.targets)
    ]
    taken = {embedding.words[row].lower() for row in (*located.sources, *located.targets)}

    progress("Finding pairs", 0)
    searched = slice(0, _SEARCHED_WORDS)
    centres = unit_length(np.stack([end.mean(axis=0) for end in ends]))
    with np.errstate(all="ignore"):
        like = centres @ embedding.vectors[searched].T / embedding.norms[searched]
    like[:, ~embedding.usable[searched]] = -np.inf
    source_rows, target_rows = (top_rows(side, _CANDIDATES) for side in like)
    if not len(source_rows):
        return []
    sources, targets = embedding.unit_rows(source_rows), embedding.unit_rows(target_rows)

    progress("Finding pairs", 0.3)
    nearness = (sources + step) @ targets.T
    nearness[source_rows[:, None] == target_rows] = -np.inf
    partner = nearness.argmax(axis=1)
    targets, target_rows = targets[partner], target_rows[partner]
    progress("Finding pairs", 0.8)
    parallel = unit_length(targets - sources) @ direction
    fit = (
        _share_of_usual(parallel, _row_cosines(offsets, _mean_of_others(offsets)), 1.5)
        * _share_of_usual(_row_cosines(sources, targets), _row_cosines(*ends), 1.1)
        * _share_of_usual(like[0, source_rows], _row_cosines(ends[0], _mean_of_others(ends[0])))
        * _share_of_usual(like[1, target_rows], _row_cosines(ends[1], _mean_of_others(ends[1])))
    )
    found: list[Candidate] = []
    for i in np.argsort(-fit, kind="stable"):
        source, target = embedding.words[source_rows[i]], embedding.words[target_rows[i]]
        words = {source.lower(), target.lower()}
        if len(found) == k or fit[i] <= 0:
            break
        if len(words) == 2 and taken.isdisjoint(words):
            taken |= words
            found.append(Candidate(source, target, min(1.0, float(parallel[i]))))
    return found


def _share_of_usual(values: Floats, among_given: Floats, most: float = 1.0) -> Floats:
    """Capped, so that excelling in one respect cannot make up for failing in another."""
    usual = float(np.median(among_given))
    return np.clip(values / usual, 0, most) if usual > 0.05 else np.ones_like(values)
