"""Whether the arrows of a set of pairs are really parallel, measured in the full space."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeAlias

import numpy as np

from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_PAIRS
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Listing, Rows
from wvexplorer.model.vector_table import VectorTable
from wvexplorer.model.vectors.chance import consistency_interval, reversal_p_value
from wvexplorer.model.vectors.offsets import (
    NO_LENGTH,
    above_diagonal,
    cosines_between,
    mean_of_others,
    odd_ones,
    pairing_score,
    rank_targets,
    row_cosines,
    similar_pairs,
)
from wvexplorer.model.vectors.spelling import Spelling, look_up

Pair: TypeAlias = tuple[str, str]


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
