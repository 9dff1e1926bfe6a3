"""A word's uses in groups, each with its telling words and typical sentences."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wvexplorer.model.analysis.uses import Uses, centred
from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.errors import InputError
from wvexplorer.model.projection.regions import MOST_REGIONS, k_means, smoothed
from wvexplorer.model.text.telling_words import name_of, telling_words
from wvexplorer.model.threads import single_threaded_blas

MOST_SENSES = MOST_REGIONS
_MOST_UNASKED, _FEWEST_IN_SENSE = 6, 8
_FEWEST_TO_SMOOTH = 50


@dataclass(frozen=True, eq=False)
class SenseGroups:
    members: list[Ints]
    """For each group, the largest first, its uses from the most typical down."""
    words: list[list[str]]
    names: list[str]
    groups: Ints
    """Each use's group, or -1 for one without a vector."""
    separation: float
    """The mean silhouette by cosine: 0 for groups that overlap wholly, 1 for distinct points."""
    chance: float
    """The same with the words around the uses shuffled among them."""


class SenseFinder:
    """Keeps what does not depend on the number of groups, so that another comes quickly."""

    def __init__(self, uses: Uses) -> None:
        self._uses, self._rows = uses, np.flatnonzero(uses.placed)
        weights = uses.weights[self._rows]
        order = np.random.default_rng(0).permutation(weights.nnz)
        mixed = csr_array(
            (weights.data[order], weights.indices[order], weights.indptr), weights.shape
        )
        self._points, self._mixed = uses.centred[self._rows], centred(mixed @ uses.context_vectors)
        with single_threaded_blas:
            self._features, self._mixed_features = map(_features, (self._points, self._mixed))

    def divide(self, k: int | None = None) -> SenseGroups:
        """Into `k` groups, or as many as there are distinct uses; without `k`, the clearest."""
        if k is not None and positive("k", k) > MOST_SENSES:
            raise InputError(f"There can be 1 to {MOST_SENSES} groups, not {k}.")
        uses, points, features = self._uses, self._points, self._features
        most = max(2, min(_MOST_UNASKED, len(points) // _FEWEST_IN_SENSE))
        with single_threaded_blas:
            tried = [k_means(features, count) for count in ([k] if k else range(2, most + 1))]
            best = max(tried, key=lambda parts: silhouette(features, parts))
            chance = silhouette(self._mixed, k_means(self._mixed_features, len(best)))
            central = [np.argsort(-points[part] @ points[part].mean(axis=0)) for part in best]
        members: list[Ints] = [self._rows[p[order]] for p, order in zip(best, central, strict=True)]
        contexts = [uses.tokens.types[number] for number in uses.contexts.tolist()]
        words = telling_words(uses.nearness, contexts, members, uses.tokens.rules.language)
        groups, names = np.full(len(uses.positions), -1, np.int16), list[str]()
        for number, (rows, telling) in enumerate(zip(members, words, strict=True)):
            groups[rows], name = number, name_of(telling)
            names.append(name if name and name not in names else f"{name} ({number + 1})".strip())
        return SenseGroups(members, words, names, groups, silhouette(points, best), chance)


def _features(points: Floats) -> Floats:
    """Smoothing points that are all alike would only magnify rounding errors."""
    are_alike = (points == points[:1]).all()
    return points if are_alike or len(points) < _FEWEST_TO_SMOOTH else smoothed(points)


def silhouette(unit: Floats, groups: list[Ints]) -> float:
    """Rousseeuw's, by cosine distance. A mean cosine to a group is a product with its sum."""
    if len(groups) < 2:
        return 0.0
    sizes = np.array([len(members) for members in groups])
    cosines = unit @ np.array([unit[members].sum(axis=0, dtype=np.float64) for members in groups]).T
    total = 0.0
    for number, members in enumerate(groups):
        if len(members) > 1:
            inner = (sizes[number] - cosines[members, number]) / (len(members) - 1)
            outer = np.delete(1 - cosines[members] / sizes, number, axis=1).min(axis=1)
            total += ((outer - inner) / np.maximum(inner, outer).clip(1e-9)).sum()
    return float(total / sizes.sum())
