"""Whether removing a direction removes a bias: the check of Gonen and Goldberg (2019)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wvexplorer.model.errors import InputError
from wvexplorer.model.projection.regions import k_means
from wvexplorer.model.vectors.chance import LEVEL
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import Pair, locate
from wvexplorer.model.vectors.transforms import AffineMap

_COMMONEST, _MOST_AT_AN_END, _FEWEST_AT_AN_END, _SHUFFLES = 50_000, 500, 5, 1_000


@dataclass(frozen=True)
class BiasLeft:
    words: int
    """How many were tested: half from each end of the direction."""
    projection_before: float
    projection_after: float
    """Their mean absolute cosine to the direction."""
    accuracy: float
    """The share that k-means, with two clusters and without the direction, puts with their end."""
    chance: float
    """The same with the ends shuffled."""
    is_above_chance: bool


def bias_left(before: Embedding, after: Embedding, pairs: Iterable[Pair]) -> BiasLeft:
    """The two have the same rows. The pairs' own words are not tested."""
    pairs = list(pairs)
    direction, own = AffineMap.identity(before).direction(pairs), locate(before, pairs)
    rows = before.commonest(_COMMONEST)
    rows = rows[after.usable[rows] & ~np.isin(rows, [own.sources, own.targets])]
    half = min(_MOST_AT_AN_END, len(rows) // 20)
    if half < _FEWEST_AT_AN_END:
        raise InputError(f"It takes {20 * _FEWEST_AT_AN_END} words to test what bias is left.")
    rows = rows[np.argsort(before.cosines(direction)[rows], kind="stable")]
    rows, is_high = np.concatenate([rows[:half], rows[-half:]]), np.arange(2 * half) >= half
    unit = after.unit_rows(rows)
    in_first = np.isin(np.arange(len(rows)), k_means(unit, 2)[0])
    shuffled = np.random.default_rng(0).permuted(np.tile(is_high, (_SHUFFLES, 1)), axis=1)
    agreeing = (np.vstack([is_high, shuffled]) == in_first).mean(axis=1)
    accuracy, *by_chance = np.maximum(agreeing, 1 - agreeing).tolist()
    return BiasLeft(
        len(rows),
        float(np.abs(before.unit_rows(rows) @ direction).mean()),
        float(np.abs(unit @ direction).mean()),
        accuracy,
        float(np.mean(by_chance)),
        bool(accuracy > np.quantile(by_chance, 1 - LEVEL)),
    )
