"""A vector for each occurrence of a word, from the words around it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.limits import MOST_USES
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.text.tokens import BREAK_BITS, Tokens
from wvexplorer.model.vector_table import VectorTable

FEWEST_USES = 3
WINDOW = 15
HALF_WEIGHT_SHARE = 1e-3
"""A word that makes up this share of the text counts half (Arora, Liang and Ma 2017)."""
OTHER_SENTENCE = 0.3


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

    @cached_property
    def vectors(self) -> Floats:
        return np.asarray(self.weights @ self.context_vectors, np.float32)

    @cached_property
    def placed(self) -> Mask:
        return np.asarray(self.vectors.any(axis=1))

    @cached_property
    def centred(self) -> Floats:
        """What sets each use apart from the others; zeros for those without a vector."""
        return centred(self.vectors)

    @property
    def notes(self) -> list[str]:
        count, lost = len(self.positions), int(np.count_nonzero(~self.placed))
        sampled = f"These are {count:,} of the {self.total:,} uses, drawn at random."
        unplaced = f"No word with a vector stands near {lost:,} of them, so those are in no group."
        return [sampled] * (count < self.total) + [unplaced] * bool(lost)


def centred(vectors: Floats) -> Floats:
    placed = np.asarray(vectors.any(axis=1))
    unit = unit_length(vectors)
    return np.asarray(unit_length(unit - unit[placed].mean(axis=0)) * placed[:, None], np.float32)


def find_uses(tokens: Tokens, word: str, table: VectorTable, most: int = MOST_USES) -> Uses:
    """`table` need not have `word` itself."""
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
    found = (table.lexicon.find(tokens.types[each]) for each in types.tolist())
    rows = np.array([-1 if row is None else row for row in found])
    shares = tokens.frequencies[types] / len(tokens)
    rarity = HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + shares) * ((rows >= 0) & table.usable[rows])
    values = nearness * rarity[places.reshape(around.shape)]
    sums = values.sum(axis=1, keepdims=True)
    if (placed := int(np.count_nonzero(sums))) < FEWEST_USES:
        raise InputError(
            f"It takes {FEWEST_USES} uses to compare them, and '{word}' has {total:,}"
            + f", of which {placed} stand near a word that has a vector" * (placed < total)
            + "."
        )
    cells = np.repeat(np.arange(len(positions)), around.shape[1]), places.ravel()
    weights, near = (
        csr_array((each.astype(np.float32).ravel(), cells), (len(positions), len(types)))
        for each in (values / np.where(sums, sums, 1), nearness)
    )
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
