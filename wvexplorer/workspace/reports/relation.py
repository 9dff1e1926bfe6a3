"""A relation's report, with the numbers behind its pictures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.linalg.pca import principal_components
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import Pair, RelationReport, analyse

BINS = 40


@dataclass(frozen=True, eq=False)
class RelationFigures:
    report: RelationReport
    true_shares: Floats
    """Of the cosines between offsets, in equal bins from -1 to 1."""
    shuffled_shares: Floats
    fan: Floats


def relation_figures(
    embedding: Embedding, pairs: Sequence[Pair], progress: Progress = silent
) -> RelationFigures:
    report = analyse(embedding, pairs, progress)
    true, shuffled = (
        np.histogram(cosines, BINS, (-1, 1))[0] / max(len(cosines), 1)
        for cosines in (report.true_cosines, report.shuffled_cosines)
    )
    return RelationFigures(report, true, shuffled, fan(report.offsets, report.mean_offset))


def fan(offsets: Floats, mean: Floats) -> Floats:
    """Offsets x 2, with the mean along x. Each keeps its true length and angle to the mean.

    A projection would narrow the fan. Only the side is chosen, by the first component of the rest.
    """
    direction = unit_length(mean)
    along = offsets @ direction
    rest = offsets - np.outer(along, direction)
    across = np.linalg.norm(rest, axis=1)
    if len(offsets) > 1:
        across *= np.where(rest @ principal_components(rest[:200], 1).directions[0] < 0, -1, 1)
    return np.stack([along, across], axis=1)
