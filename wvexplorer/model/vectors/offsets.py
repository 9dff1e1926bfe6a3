"""The arithmetic on a relation's offsets, each of which is target - source of unit vectors."""

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.progress import Progress
from wvexplorer.model.threads import blocks
from wvexplorer.model.vector_table import VectorTable

# Parallel vectors of different lengths differ by rounding once they are scaled to length 1.
NO_LENGTH = 1e-6
_SHUFFLES = 50
_PAIRS_PER_SHUFFLE = 300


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
