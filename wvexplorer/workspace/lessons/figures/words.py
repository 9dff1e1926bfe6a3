"""Figures about word vectors: measures, neighbours and groups."""

from functools import partial

import numpy as np

from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import measure
from wvexplorer.model.vector_table import Metric
from wvexplorer.model.vectors.analogy import Solution
from wvexplorer.workspace.lessons.figures.common import MEASURES, Figures, from_one, measured, shown
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.scene.terms import Term

_MOST_LISTED = 20
_MOST_GROUPED = 3_000


def _term(scene: Scene, word: str) -> Term:
    if term := scene.term(word):
        return term
    raise scene.space.unknown(word)


def _between(name: str, scene: Scene, a: str, b: str) -> str:
    return measured(name, measure(_term(scene, a).vector, _term(scene, b).vector))


def _nearest(metric: Metric, scene: Scene, word: str, number: str = "1") -> str:
    term, wanted = _term(scene, word), from_one(number, _MOST_LISTED)
    found = term.vector.any() and scene.embedding.nearest(term.vector, wanted, metric, term.parts)
    if not found:
        raise InputError(f"'{word}' has no neighbours.")
    return ", ".join(each.word for each in found)


def _nearer(scene: Scene, word: str, a: str, b: str) -> str:
    """Whichever of the two has the higher cosine with the word."""
    cosines = [measure(_term(scene, word).vector, _term(scene, x).vector).cosine for x in (a, b)]
    if cosines[0] is None or cosines[1] is None or cosines[0] == cosines[1]:
        raise InputError(f"Neither is nearer to '{word}'.")
    return a if cosines[0] > cosines[1] else b


def _solution(scene: Scene) -> Solution:
    if scene.solution and scene.solution.answers:
        return scene.solution
    raise InputError("No analogy is selected.")


def _agreement(by_chance: bool, scene: Scene) -> str:
    """How often the nearest of the other grouped words is in a word's own group."""
    embedding, groups = scene.embedding, reversed(list(enumerate(scene.state.groups)))
    found = ((embedding.lexicon.find(word), n) for n, group in groups for word in group.words)
    group_of = {row: n for row, n in found if row is not None and embedding.usable[row]}
    if not 1 < len(group_of) <= _MOST_GROUPED:
        raise InputError(f"This takes groups of 2 to {_MOST_GROUPED:,} words in all.")
    labels, size = np.array(list(group_of.values())), len(group_of)
    if by_chance:
        sizes = np.bincount(labels)
        return shown((sizes * (sizes - 1)).sum() / (size * (size - 1)), ".0%")
    vectors = embedding.unit_rows(list(group_of))
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -np.inf)
    return shown((labels[cosines.argmax(axis=1)] == labels).mean(), ".0%")


FIGURES: Figures = {
    **{name: partial(_between, name) for name in MEASURES},
    "length": lambda scene, word: shown(float(np.linalg.norm(_term(scene, word).vector))),
    "nearest": partial(_nearest, "cosine"),
    "nearest-euclidean": partial(_nearest, "euclidean"),
    "nearer": _nearer,
    "answer": lambda scene: _solution(scene).answers[0].word,
    "words": lambda scene: f"{len(scene.embedding):,}",
    "dimensions": lambda scene: f"{scene.embedding.dim:,}",
    "same-group": partial(_agreement, False),
    "same-group-by-chance": partial(_agreement, True),
}
