"""What chance would give: permutation tests, and the interval of a relation's consistency."""

import math
from itertools import combinations

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import blocks

LEVEL = 0.05
"""A p-value up to this counts as more than chance."""
DRAWS = 10_000
_MOST_SPLITS = 50_000
_DRAWS_AT_ONCE = 500
# The observed case must count as reaching itself, whatever the order of the sums.
_ROUNDING = 1e-9


def reversal_p_value(offsets: Floats, progress: Progress = silent) -> float | None:
    """The share of ways of reversing some arrows that leave them at least as consistent.

    Consistency rises with the length of the unit arrows' sum, so only that is compared.
    """
    if (count := len(offsets)) < 2:
        return None
    unit, random = unit_length(offsets.astype(np.float64)), np.random.default_rng(0)
    to_reach = np.square(unit.sum(axis=0)).sum() - _ROUNDING * count**2
    # Reversing all arrows changes nothing, so the last need never be reversed.
    ways, reached = min(2 ** (count - 1), DRAWS), 0
    for part in blocks(ways, _DRAWS_AT_ONCE):
        progress("Reversing arrows", part.start / ways)
        if ways < DRAWS:
            reverse = np.arange(part.start, part.stop)[:, None] >> np.arange(count) & 1
        else:
            reverse = random.integers(2, size=(part.stop - part.start, count))
            reverse[0] *= part.start > 0  # The first way is the relation as given.
        sums = (1.0 - 2 * reverse) @ unit
        reached += int(np.count_nonzero(np.square(sums).sum(axis=1) >= to_reach))
    return reached / ways


def consistency_interval(offsets: Floats) -> tuple[float, float] | None:
    """At 95%: Student's t with the jackknife's standard error, leaving out one arrow at a time."""
    if (count := len(offsets)) < 3:
        return None
    from scipy.special import stdtrit

    unit = unit_length(offsets.astype(np.float64))
    rests = np.square(unit.sum(axis=0) - unit).sum(axis=1)
    without = (rests - (count - 1)) / ((count - 1) * (count - 2))
    margin = stdtrit(count - 1, 1 - LEVEL / 2) * math.sqrt((count - 1) * without.var())
    # Every pair of arrows is left out equally often, so their mean is the consistency of all.
    low, high = np.clip([without.mean() - margin, without.mean() + margin], -1, 1)
    return float(low), float(high)


def split_p_value(first: Floats, second: Floats) -> float:
    """The share of ways to split the values into two such groups that favour the first as much."""
    values, size = np.concatenate([first, second]), len(first)
    if size > len(second):  # The same test, with less to list.
        return split_p_value(-second, -first)
    if math.comb(len(values), size) <= _MOST_SPLITS:
        sums = values[np.array(list(combinations(range(len(values)), size)))].sum(axis=1)
    else:
        random = np.random.default_rng(0)
        shuffled = (random.permutation(values)[:size].sum() for _ in range(DRAWS - 1))
        sums = np.array([first.sum(), *shuffled])
    return float(np.mean(sums >= first.sum() - _ROUNDING))
