"""A vector for each occurrence of a word, from the words around it; and groups of those."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.limits import MOST_USES
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.projection.regions import MOST_REGIONS, k_means, smoothed
from wvexplorer.model.text.telling_words import name_of, telling_words
from wvexplorer.model.text.tokens import BREAK_BITS, Tokens
from wvexplorer.model.threads import single_threaded_blas
from wvexplorer.model.vector_table import VectorTable

FEWEST_USES = 3
WINDOW = 15
HALF_WEIGHT_SHARE = 1e-3
"""A word that makes up this share of the text counts half (Arora, Liang and Ma 2017)."""
OTHER_SENTENCE = 0.3
MOST_SENSES = MOST_REGIONS
_MOST_UNASKED, _FEWEST_IN_SENSE = 6, 8
_FEWEST_TO_SMOOTH = 50


@dataclass(frozen=True, eq=False)
class Uses:
    tokens: Tokens
    word: str
    total: int
    """With those that the sample left out."""
    positions: Ints
    weights: csr_array
    """Uses x `contexts`. A row sums to 1, unless no word around that use has a vector."""
    nearness: csr_array
    """The same before rare words are favoured, and before scaling."""
    contexts: Ints
    """Places in `tokens.types`."""
    context_vectors: Floats
    encoded: Floats | None = None
    """A transformer's vector for each use, in place of the mean of the words around it."""
    standardised: bool = False
    """Whether each dimension is first given mean 0 and variance 1 (Timkey and van Schijndel)."""

    @cached_property
    def vectors(self) -> Floats:
        if self.encoded is not None:
            return self.encoded
        return np.asarray(self.weights @ self.context_vectors, np.float32)

    @cached_property
    def placed(self) -> Mask:
        return np.asarray(self.vectors.any(axis=1))

    @cached_property
    def centred(self) -> Floats:
        """What sets each use apart from the others; zeros for those without a vector."""
        if not self.standardised:
            return centred(self.vectors)
        spread = self.vectors.std(axis=0)
        return centred((self.vectors - self.vectors.mean(axis=0)) / np.where(spread, spread, 1))

    def by_chance(self, rows: Ints) -> Floats:
        """`centred` for these rows, had the word only one sense.

        The words around the uses are shuffled among them. A transformer's vectors give way to one
        Gaussian cloud with their covariance.
        """
        random = np.random.default_rng(0)
        if self.encoded is not None:
            mixing = random.standard_normal((len(rows), len(rows)), np.float32)
            return centred(mixing @ self.centred[rows])
        weights = self.weights[rows]
        order = random.permutation(weights.nnz)
        mixed = csr_array(
            (weights.data[order], weights.indices[order], weights.indptr), weights.shape
        )
        return centred(mixed @ self.context_vectors)

    @property
    def notes(self) -> list[str]:
        count, lost = len(self.positions), int(np.count_nonzero(~self.placed))
        notes = []
        if count < self.total:
            notes.append(f"These are {count:,} of the {self.total:,} uses, drawn at random.")
        if lost:
            notes.append(
                f"No word with a vector stands near {lost:,} of them, so those are in no group."
            )
        return notes


def centred(vectors: Floats) -> Floats:
    placed = np.asarray(vectors.any(axis=1))
    unit = unit_length(vectors)
    return np.asarray(unit_length(unit - unit[placed].mean(axis=0)) * placed[:, None], np.float32)


def find_uses(tokens: Tokens, word: str, table: VectorTable | None, most: int = MOST_USES) -> Uses:
    """`table` need not have `word` itself. Without one, the vectors are still to be `encoded`."""
    if not isinstance(word, str):
        raise InputError(f"A word must be a string, not {word!r}.")
    number = tokens.lexicon.find(word)
    if number is None:
        raise UnknownWordError(word, tokens.lexicon.near_spellings(word), "is not in the text")
    word, positions = tokens.types[number], np.flatnonzero(tokens.ids == number)
    if (total := len(positions)) > positive("most", most):
        positions = np.sort(np.random.default_rng(0).choice(positions, most, replace=False))
    around, nearness = _surroundings(tokens, positions)
    nearness[around == number] = 0
    types, places = np.unique(around, return_inverse=True)
    cells = np.repeat(np.arange(len(positions)), around.shape[1]), places.ravel()
    near = csr_array((nearness.astype(np.float32).ravel(), cells), (len(positions), len(types)))
    if table is None:
        if total < FEWEST_USES:
            raise InputError(
                f"It takes {FEWEST_USES} uses to compare them, and '{word}' has {total}."
            )
        return Uses(tokens, word, total, positions, near, near, types, np.zeros((len(types), 0)))
    found = (table.lexicon.find(tokens.types[each]) for each in types.tolist())
    rows = np.array([-1 if row is None else row for row in found])
    shares = tokens.frequencies[types] / len(tokens)
    rarity = HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + shares) * ((rows >= 0) & table.usable[rows])
    values = nearness * rarity[places.reshape(around.shape)]
    sums = values.sum(axis=1, keepdims=True)
    placed = int(np.count_nonzero(sums))
    if placed < FEWEST_USES:
        near_words = f", of which {placed} stand near a word that has a vector"
        raise InputError(
            f"It takes {FEWEST_USES} uses to compare them, and '{word}' has {total:,}"
            f"{near_words if placed < total else ''}."
        )
    values = (values / np.where(sums, sums, 1)).astype(np.float32)
    weights = csr_array((values.ravel(), cells), near.shape)
    weights.eliminate_zeros()
    return Uses(tokens, word, total, positions, weights, near, types, table.unit_rows(rows))


def _surroundings(tokens: Tokens, positions: Ints) -> tuple[Ints, Floats]:
    """Uses x places in the window: the token there, and how much that place counts."""
    offsets = np.arange(-WINDOW, WINDOW + 1)
    places = positions[:, None] + offsets
    inside = (places >= 0) & (places < len(tokens))
    places = places.clip(0, len(tokens) - 1)

    def shares(bit: int) -> Mask:
        passed = np.cumsum((tokens.breaks[places] & bit != 0) & inside, axis=1)
        return np.asarray(passed == passed[:, [WINDOW]])

    by_lines = tokens.natural_boundary == "line"
    nearness = np.where(shares(BREAK_BITS["sentence"]), 1, OTHER_SENTENCE)
    nearness *= inside & shares(BREAK_BITS["line" if by_lines else "document"])
    return tokens.ids[places], nearness / np.sqrt(np.abs(offsets).clip(1))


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
    """The same for `Uses.by_chance`."""


class SenseFinder:
    """Keeps what does not depend on the number of groups, so that another comes quickly."""

    def __init__(self, uses: Uses) -> None:
        self._uses, self._rows = uses, np.flatnonzero(uses.placed)
        self._points, self._mixed = uses.centred[self._rows], uses.by_chance(self._rows)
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
