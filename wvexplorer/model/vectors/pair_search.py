"""Searching the commonest words for pairs that resemble those of a relation."""

from collections.abc import Iterator

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.linalg.measures import top_rows, unit_length
from wvexplorer.model.progress import Progress
from wvexplorer.model.vector_table import VectorTable
from wvexplorer.model.vectors.offsets import mean_of_others, row_cosines

_SEARCHED_WORDS = 100_000
_CANDIDATES = 2_500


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
    searched = slice(0, _SEARCHED_WORDS)
    centres = unit_length(np.stack([end.mean(axis=0) for end in ends]))
    with np.errstate(all="ignore"):
        like = centres @ embedding.vectors[searched].T / embedding.norms[searched]
    like[:, ~embedding.usable[searched]] = -np.inf
    source_rows, target_rows = (top_rows(side, _CANDIDATES) for side in like)
    if not len(source_rows):
        return
    sources, targets = embedding.unit_rows(source_rows), embedding.unit_rows(target_rows)

    progress("Finding pairs", 0.3)
    nearness = (sources + step) @ targets.T
    nearness[source_rows[:, None] == target_rows] = -np.inf
    partner = nearness.argmax(axis=1)
    targets, target_rows = targets[partner], target_rows[partner]
    progress("Finding pairs", 0.8)
    parallel = unit_length(targets - sources) @ direction
    fit = (
        _share_of_usual(parallel, row_cosines(offsets, mean_of_others(offsets)), 1.5)
        * _share_of_usual(row_cosines(sources, targets), row_cosines(*ends), 1.1)
        * _share_of_usual(like[0, source_rows], row_cosines(ends[0], mean_of_others(ends[0])))
        * _share_of_usual(like[1, target_rows], row_cosines(ends[1], mean_of_others(ends[1])))
    )
    for i in np.argsort(-fit, kind="stable"):
        if fit[i] > 0:
            cosine = min(1.0, float(parallel[i]))
            yield embedding.words[source_rows[i]], embedding.words[target_rows[i]], cosine


def _share_of_usual(values: Floats, among_given: Floats, most: float = 1.0) -> Floats:
    """Capped, so that excelling in one respect cannot make up for failing in another."""
    usual = float(np.median(among_given))
    return np.clip(values / usual, 0, most) if usual > 0.05 else np.ones_like(values)
