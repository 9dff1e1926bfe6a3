"""One word's neighbours in each slice, and its path among them."""

from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.change.slices import Slices
from wvexplorer.model.linalg.measures import top_rows
from wvexplorer.model.linalg.pca import principal_components

NEAREST = 10
_ON_THE_PATH = 24
_FEW_WORDS = 50
"""In a slice with fewer that are measured, any word that occurs twice can be a neighbour."""


@dataclass(frozen=True)
class Near:
    word: str
    cosine: float


@dataclass(frozen=True, eq=False)
class Path:
    """As in Hamilton, Leskovec and Jurafsky 2016: the word moves; its neighbours stand still."""

    steps: dict[int, Floats]
    """Its place in each slice where it is measured."""
    words: list[str]
    places: Floats
    slices: list[int | None]
    """The slice in which each word is a neighbour; None if it is one in several."""
    kept: float
    """The plane's share of the spread."""


def neighbours_in_slices(slices: Slices, row: int, k: int = NEAREST) -> list[list[Near]]:
    """By cosine within each slice, without function words; none where it is not measured."""
    lists = []
    for number, (vectors, measured) in enumerate(zip(slices.vectors, slices.measured, strict=True)):
        eligible = measured & slices.content_words
        if np.count_nonzero(eligible) < _FEW_WORDS and slices.uses is not None:
            eligible = (slices.uses[number] > 1) & vectors.any(axis=1) & slices.content_words
        eligible = eligible if np.count_nonzero(eligible) > 1 else measured
        cosines = np.where(eligible & measured[row], vectors @ vectors[row], -np.inf)
        cosines[row] = -np.inf
        found = top_rows(cosines, k).tolist()
        lists.append([Near(slices.lexicon.words[each], float(cosines[each])) for each in found])
    return lists


def path_of(slices: Slices, row: int, lists: list[list[Near]]) -> Path | None:
    """On the PCA of its vectors and its neighbours', which count equally as two groups."""
    steps = [number for number, found in enumerate(lists) if found]
    if not steps:
        return None
    each = -(-_ON_THE_PATH // len(steps))
    ranked = (lists[n][rank].word for rank in range(each) for n in steps if rank < len(lists[n]))
    words = list(dict.fromkeys(ranked))
    homes = [[n for n in steps if any(near.word == w for near in lists[n])] for w in words]
    own = slices.vectors[steps, row]
    others = slices.whole[[slices.lexicon.exact(word) or 0 for word in words]]
    points = np.concatenate([np.repeat(own, -(-len(others) // len(own)), axis=0), others])
    found = principal_components(points, 2)
    plane = np.pad(found.directions, ((0, 2 - len(found.directions)), (0, 0))).T
    own, others = (own - found.mean) @ plane, (others - found.mean) @ plane
    if own[-1, 0] < own[0, 0]:  # time runs to the right
        own, others = own * (-1, 1), others * (-1, 1)
    kept = float(found.variances.sum() / (found.total_variance or 1))
    homes_or_none = [home[0] if len(home) == 1 else None for home in homes]
    return Path(dict(zip(steps, own, strict=True)), words, others, homes_or_none, kept)
