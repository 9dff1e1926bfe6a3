"""A relation's report, with the numbers behind its pictures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.linalg.pca import principal_components
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.vectors.chance import LEVEL
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import Pair, RelationReport, analyse

BINS = 40
_FEWEST_ARROWS = 6
"""With fewer, no p-value can reach the level."""
_WEAK, _STRONG = 0.2, 0.5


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


def p_text(p_value: float | None) -> str:
    if p_value is None:
        return "undefined"
    return "< 0.001" if p_value < 0.001 else f"{p_value:.{3 if p_value < 0.1 else 2}f}"


def share_text(p_value: float) -> str:
    """A p-value in plain words."""
    if p_value < 0.001:
        return "less than once in 1,000 tries"
    tries = 1000 if p_value < 0.01 else 100
    return f"in {p_value * tries:.0f} of {tries:,} tries"


def verdict(report: RelationReport) -> str:
    """Whether the arrows share a direction, by the p-value, and how closely, by the interval."""
    if report.p_value is None:
        return ""
    chance = f"reversed at random, they are this parallel {share_text(report.p_value)}"
    if sum(pair.length > 0 for pair in report.pairs) < _FEWEST_ARROWS:
        return f"Too few arrows to tell: {chance}. It takes {_FEWEST_ARROWS} or more."
    if report.p_value > LEVEL or report.interval is None:
        return f"These arrows could be unrelated: {chance}."
    low, high = report.interval
    how = " closely" if low >= _STRONG else ", but only faintly" if high < _WEAK else ""
    return f"These arrows share a direction{how}: {chance}."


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
