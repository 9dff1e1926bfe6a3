"""Whether the arrows of a set of pairs are really parallel, measured in the full space.

A pair's offset is its target less its source, both as unit vectors.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeAlias

import numpy as np

from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_PAIRS
from wvexplorer.model.linalg.measures import top_rows, unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Listing, Rows
from wvexplorer.model.threads import blocks
from wvexplorer.model.vector_table import VectorTable
from wvexplorer.model.vectors.chance import consistency_interval, reversal_p_value
from wvexplorer.model.vectors.spelling import Spelling, look_up

Pair: TypeAlias = tuple[str, str]
# Parallel vectors of different lengths differ by rounding once they are scaled to length 1.
NO_LENGTH = 1e-6
_SHUFFLES = 50
_PAIRS_PER_SHUFFLE = 300
_SEARCHED_WORDS, _CANDIDATES = 100_000, 2_500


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
class RelationReport(Listing):
    """A measure is None where it is undefined, as all are for a single pair."""

    consistency: float | None
    pairing: float | None
    accuracy: float | None
    p_value: float | None
    interval: tuple[float, float] | None
    """Of the consistency, at 95%. It takes three pairs."""
    pairs: Rows[PairReport] = field(repr=False)
    """Each pair that has vectors, once, spelled as in the vocabulary."""
    missing: list[str]
    """Words without a usable vector, as they were given."""
    replaced: dict[str, str]
    """For each word that the table spells otherwise, the one that stood for it."""
    offsets: Floats = field(repr=False)
    """One row for each of `pairs`."""
    mean_offset: Floats = field(repr=False)
    offset_cosines: Floats = field(repr=False)
    """Pairs x pairs, with zeros for a pair whose `length` is 0."""
    true_cosines: Floats = field(repr=False)
    shuffled_cosines: Floats = field(repr=False)
    """Of all the shuffles together, so compare shares rather than counts."""

    figures = ("consistency", "interval", "p_value", "pairing", "accuracy", "missing", "replaced")
    table = "pairs"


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
    replaced: dict[str, str]


def locate(embedding: VectorTable, pairs: Iterable[Pair]) -> LocatedPairs:
    """The rows and offsets of the distinct pairs that have vectors. This is cheap."""
    if isinstance(pairs, str) or not isinstance(pairs, Iterable):
        raise InputError(f"A relation must be a list of pairs of words, not {pairs!r}.")
    given = [two_words(pair) for pair in islice(pairs, MAX_PAIRS + 1)]
    if len(given) > MAX_PAIRS:
        raise InputError(f"A relation can have at most {MAX_PAIRS:,} pairs.")
    starts, ends = spell_sides(embedding, given)
    found: dict[tuple[int, int], Pair] = {}
    missing: dict[str, None] = {}
    for pair in given:
        lacking = [w for w, side in zip(pair, (starts, ends), strict=True) if w not in side.rows]
        missing.update(dict.fromkeys(lacking))
        if not lacking:
            found.setdefault((starts.rows[pair[0]], ends.rows[pair[1]]), pair)
    sources, targets = np.array(list(found), np.intp).reshape(-1, 2).T
    offsets = embedding.unit_rows(targets) - embedding.unit_rows(sources)
    moving = np.linalg.norm(offsets, axis=1) > NO_LENGTH
    offsets[~moving] = 0
    kept, replaced = list(found.values()), starts.replaced | ends.replaced
    return LocatedPairs(sources, targets, offsets, moving, kept, list(missing), replaced)


def spell_sides(embedding: VectorTable, pairs: Sequence[Pair]) -> tuple[Spelling, Spelling]:
    """The sources are one list and the targets another, as with countries and currencies."""
    return look_up(embedding, (a for a, _ in pairs)), look_up(embedding, (b for _, b in pairs))


def respell(embedding: VectorTable, pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs in the spelling that they are measured in. Unknown words stay as they are."""
    starts, ends = spell_sides(embedding, pairs)
    return [(starts.replaced.get(a, a), ends.replaced.get(b, b)) for a, b in pairs]


def two_words(pair: object) -> Pair:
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
    embedding: VectorTable, pairs: Iterable[Pair], progress: Progress = silent
) -> RelationReport:
    """Pairs without a length are listed, but have no part in any measure."""
    located = locate(embedding, pairs)
    moving = np.flatnonzero(located.moving)
    sources, targets = located.sources[moving], located.targets[moving]
    offsets = located.offsets[moving]
    mean = offsets.sum(axis=0) / max(len(moving), 1)
    offset_cosines = cosines_between(located.offsets)
    true = above_diagonal(offset_cosines[np.ix_(moving, moving)])
    pairing, shuffled = pairing_score(embedding, sources, targets, true, progress)

    count = len(located.offsets)
    ranks, predicted, odd = np.zeros(count, int), np.zeros(count, int), np.zeros(count, bool)
    if len(moving) > 1:
        others = mean_of_others(offsets)
        ranks[moving], predicted[moving] = rank_targets(
            embedding, sources, targets, others, progress
        )
        odd[moving] = odd_ones(row_cosines(offsets, others))
    has_direction = bool(np.linalg.norm(mean) > NO_LENGTH)
    to_mean = np.clip(unit_length(located.offsets) @ unit_length(mean), -1, 1)
    return RelationReport(
        consistency=consistency(offsets),
        pairing=pairing,
        accuracy=float(np.mean(ranks[moving] == 1)) if len(moving) > 1 else None,
        p_value=reversal_p_value(offsets, progress),
        interval=consistency_interval(offsets),
        pairs=Rows(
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
        ),
        missing=located.missing,
        replaced=located.replaced,
        offsets=located.offsets,
        mean_offset=mean,
        offset_cosines=offset_cosines,
        true_cosines=true,
        shuffled_cosines=shuffled,
    )


def find_more_pairs(
    embedding: VectorTable, pairs: Iterable[Pair], k: int = 20, progress: Progress = silent
) -> list[Candidate]:
    """New pairs among the commonest words that resemble these, best first, no word twice."""
    positive("k", k)
    located = locate(embedding, pairs)
    if not located.moving.any():
        return []
    sources, targets = located.sources[located.moving], located.targets[located.moving]
    taken = {embedding.words[row].lower() for row in (*located.sources, *located.targets)}
    found: list[Candidate] = []
    for source, target, cosine in similar_pairs(embedding, sources, targets, progress):
        words = {source.lower(), target.lower()}
        if len(words) == 2 and taken.isdisjoint(words):
            taken |= words
            found.append(Candidate(source, target, cosine))
            if len(found) == k:
                break
    return found


def cosines_between(offsets: Floats) -> Floats:
    unit = unit_length(offsets)
    cosines: Floats = np.clip(unit @ unit.T, -1, 1)
    return cosines


def above_diagonal(square: Floats) -> Floats:
    above: Floats = square[~np.tri(len(square), dtype=bool)]
    return above


def row_cosines(left: Floats, right: Floats) -> Floats:
    cosines: Floats = np.einsum("ij,ij->i", unit_length(left), unit_length(right))
    return cosines


def mean_of_others(rows: Floats) -> Floats:
    """For each row, the mean of the rest; a lone row has only itself."""
    means: Floats = (rows.sum(axis=0) - rows) / (len(rows) - 1) if len(rows) > 1 else rows
    return means


def likeness_to_others(rows: Floats) -> Floats:
    """Each row's cosine to the mean of the rest."""
    return row_cosines(rows, mean_of_others(rows))


def pairing_score(
    embedding: VectorTable, sources: Ints, targets: Ints, true: Floats, progress: Progress
) -> tuple[float | None, Floats]:
    """The mean area under the ROC curve of `true` against shuffled cosines, and those cosines."""
    random = np.random.default_rng(0)
    true = np.sort(true)
    true_pairs = sources * len(embedding) + targets
    areas, all_shuffled = [], [np.empty(0, np.float32)]
    for shuffle in range(_SHUFFLES if len(true) else 0):
        progress("Shuffling pairs", shuffle / _SHUFFLES)
        # Each pair takes the target of the next in a random ring, so none keeps its own.
        ring = random.permutation(len(sources))[:_PAIRS_PER_SHUFFLE]
        starts, ends = sources[ring], targets[np.roll(ring, 1)]
        # Words that occur twice can still meet a true partner, or themselves.
        wrong = ~np.isin(starts * len(embedding) + ends, true_pairs)
        offsets = embedding.unit_rows(ends[wrong]) - embedding.unit_rows(starts[wrong])
        offsets = offsets[np.linalg.norm(offsets, axis=1) > NO_LENGTH]
        shuffled = np.sort(above_diagonal(cosines_between(offsets)))
        if len(shuffled):
            below = np.searchsorted(true, shuffled, "left").mean()
            below_or_tied = np.searchsorted(true, shuffled, "right").mean()
            areas.append(1 - (below + below_or_tied) / (2 * len(true)))
            all_shuffled.append(shuffled)
    return float(np.mean(areas)) if areas else None, np.concatenate(all_shuffled)


def rank_targets(
    embedding: VectorTable, sources: Ints, targets: Ints, steps: Floats, progress: Progress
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


def odd_ones(agreement: Floats) -> Mask:
    """Pairs that agree with the rest far less than is usual here; 1.4826 MAD estimates sigma."""
    usual = np.median(agreement)
    spread = 1.4826 * np.median(np.abs(agreement - usual))
    odd: Mask = (agreement < usual - np.clip(2.5 * spread, 0.15, 0.4)) & (len(agreement) > 2)
    return odd


def similar_pairs(
    embedding: VectorTable, given_sources: Ints, given_targets: Ints, progress: Progress
) -> Iterator[tuple[str, str, float]]:
    """Source, target and the cosine of their offset to the given pairs' mean offset, best first.

    A parallel offset alone finds any word of the sources' kind with any of the targets' kind, so
    a candidate must also have each end of the right kind, and its ends must belong together.
    """
    ends = embedding.unit_rows(given_sources), embedding.unit_rows(given_targets)
    offsets = ends[1] - ends[0]
    step = offsets.mean(axis=0)
    direction = unit_length(step)

    progress("Finding pairs", 0)
    searched = embedding.commonest(_SEARCHED_WORDS)
    centres = unit_length(np.stack([end.mean(axis=0) for end in ends]))
    like = embedding.products(centres)[:, searched] / embedding.norms[searched]
    source_rows, target_rows = (searched[top_rows(side, _CANDIDATES)] for side in like)
    sources, targets = embedding.unit_rows(source_rows), embedding.unit_rows(target_rows)

    progress("Finding pairs", 0.3)
    nearness = (sources + step) @ targets.T
    nearness[source_rows[:, None] == target_rows] = -np.inf
    partner = nearness.argmax(axis=1)
    targets, target_rows = targets[partner], target_rows[partner]
    progress("Finding pairs", 0.8)
    parallel = unit_length(targets - sources) @ direction
    fit = (
        _share_of_usual(parallel, likeness_to_others(offsets), 1.5)
        * _share_of_usual(row_cosines(sources, targets), row_cosines(*ends), 1.1)
        * _share_of_usual(sources @ centres[0], likeness_to_others(ends[0]))
        * _share_of_usual(targets @ centres[1], likeness_to_others(ends[1]))
    )
    for i in np.argsort(-fit, kind="stable"):
        if fit[i] > 0:
            cosine = min(1.0, float(parallel[i]))
            yield embedding.words[source_rows[i]], embedding.words[target_rows[i]], cosine


def _share_of_usual(values: Floats, among_given: Floats, most: float = 1.0) -> Floats:
    """Capped, so that excelling in one respect cannot make up for failing in another."""
    usual = float(np.median(among_given))
    return np.clip(values / usual, 0, most) if usual > 0.05 else np.ones_like(values)
