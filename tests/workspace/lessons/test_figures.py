import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA

from wvexplorer.model.recipe import Recipe
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.load import Request, load
from wvexplorer.spaces.space import Reading, Space
from wvexplorer.workspace.lessons.figures import FIGURES
from wvexplorer.workspace.lessons.text import Placeholder, as_plain, fill, parse_text
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Axes, Group, Relation, State


def counted(text, **settings):
    key = Source(text=text), Recipe("textbook", window=1, **settings)
    return Scene(State(*key), load(Request(*key)))


def given(vectors, **fields):
    embedding = Embedding("abcdefgh"[: len(vectors)], vectors)
    space = Space(Source(), Recipe(), embedding, Reading(is_corpus=False))
    return Scene(State(**fields), space)


def said(text, scene):
    return as_plain(fill(parse_text(text), scene))


def test_counts_and_ratios_by_hand():
    scene = counted("Ice solid. Ice solid. Ice water. Steam solid. Steam water. Steam gas gas.")
    assert said("{count ice solid} {count ice gas} {frequency ice} {tokens}", scene) == "2 0 3 13"
    assert said("{probability solid ice} {ratio solid ice steam}", scene) == "0.667 2.00"
    assert said("{ratio gas steam ice} {ratio ice ice steam}", scene) == "∞ ?"
    chance = 3 / (4 * 3 + 2)
    assert said("{weight ice solid}", scene) == f"{math.log2(2 / 3 / chance):.2f}"


def test_the_svds_figures_match_lapack():
    scene = counted("a b c. c b a. c b d b. a d.", dim=2)
    values = np.linalg.svd(scene.space.build.counts.matrix.toarray())[1]
    kept, error = sum(values[:2] ** 2) / sum(values**2), np.linalg.norm(values[2:])
    expected = f"{values[0]:.2f} {kept:.0%} {error:.2f}"
    assert said("{singular-value 1} {svd-kept} {svd-error}", scene) == expected


def test_measures_and_groups_by_hand():
    groups = Group("x", ("a", "b")), Group("y", ("c", "d"))
    scene = given([[3, 4], [30, 40], [4, 3], [0, -1]], groups=groups)
    assert (
        said("{cosine a c} {angle a b} {euclidean a b} {length a}", scene) == "0.96 0° 45.00 5.00"
    )
    assert said("{nearest a 2}; {nearest-euclidean a}", scene) == "b, c; c"
    assert said("{same-group} {same-group-by-chance}", scene) == "75% 33%"


def test_shares_of_variance_match_scikit_learn():
    vectors = np.random.default_rng(0).normal(size=(8, 5)) + 1
    for axes, rows in ((Axes(), vectors), (Axes("words", tuple("abcde")), vectors[:5])):
        share = PCA(2).fit(rows).explained_variance_ratio_.sum()
        assert said("{variance}", given(vectors, unit=False, axes=axes)) == f"{share:.0%}"
    share = PCA(1).fit(vectors[:, :2]).explained_variance_ratio_[0]
    assert said("{peak-variance}", given(vectors)) == f"{share:.0%}"


def test_a_missing_figure_says_why():
    (figure,) = fill(parse_text("{cosine a zebra}"), given(np.eye(2)))
    assert figure.shown == "?"
    assert "zebra" in figure.problem


@pytest.mark.parametrize("name", FIGURES)
def test_no_figure_raises_whatever_is_on_screen(name):
    arrows = {"relations": (Relation("r", (("a", "a"), ("a", "b"))),), "active_relation": "r"}
    text = counted("a b. a c.\nd.")
    scenes = [given([[1]]), given([[0, 0], [1, 0], [1, 0]], **arrows), text]
    scenes.append(Scene(replace(text.state, selection=("a", "b", "d"), **arrows), text.space))
    count = len(FIGURES[name].arguments)
    for scene in scenes:
        for argument in ("a", "d", "1", "unknown", "", "²"):
            (figure,) = fill((Placeholder(name, (argument,) * count),), scene)
            assert figure.shown
            assert "nan" not in figure.shown
            assert bool(figure.problem) == (figure.shown == "?")
