"""The arithmetic on a relation's offsets, each of which is target - source of unit vectors."""

from collections.abc import Iterator

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.linalg.measures import top_rows, unit_length
from wvexplorer.model.progress import Progress
from wvexplorer.model.threads import blocks
from wvexplorer.model.vector_table import VectorTable

# Parallel vectors of different lengths differ by rounding once they are scaled to length 1.
NO_LENGTH = 1e-6
_SHUFFLES = 50
_PAIRS_PER_SHUFFLE = 300
_SEARCHED_WORDS, _CANDIDATES = 100_000, 2_500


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
