import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from wvexplorer.model.recipe import Recipe
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.space import Reading, Space
from wvexplorer.workspace.scene.caption import describe_plane
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Axes, Colouring, Group, Meaning, Relation, State

VECTORS = np.random.default_rng(0).normal(size=(26, 8)) * np.arange(8, 0, -1)
UNIT = normalize(VECTORS)
PAIRS = (("a", "b"), ("c", "d"), ("e", "f"))
ARROWS = {"relations": (Relation("r", PAIRS),), "active_relation": "r"}


def scene(vectors=VECTORS, metadata=None, **fields):
    embedding = Embedding("abcdefghijklmnopqrstuvwxyz"[: len(vectors)], vectors)
    space = Space(Source(), Recipe(), embedding, Reading(), metadata=metadata or {})
    return Scene(State(**fields), space)


@pytest.mark.parametrize(
    ("fields", "points", "fitted", "chosen"),
    [
        ({}, UNIT, 26, [0, 1]),
        ({"unit": False}, VECTORS, 26, [0, 1]),
        ({"axes": Axes(components=(4, 2))}, UNIT, 26, [4, 2]),
        ({"axes": Axes("words", tuple("abcd"))}, UNIT, 4, [0, 1]),
        ({"axes": Axes("arrows"), **ARROWS}, UNIT, 6, [0, 1]),
    ],
)
def test_planes_are_scikit_learns_pca_of_the_words_asked_for(fields, points, fitted, chosen):
    layout, reference = scene(**fields).layout, PCA().fit(points[:fitted])
    expected = reference.transform(points)[:, chosen].T
    np.testing.assert_allclose(np.abs(layout.coordinates), np.abs(expected), atol=1e-4)
    assert f"{reference.explained_variance_ratio_[chosen[0]]:.1%}" in layout.fit.titles[0].text
    assert f" {fitted} " in layout.fit.caption


def test_mirrored_dimensions_do_not_mirror_the_map():
    np.testing.assert_allclose(
        scene(-VECTORS).layout.coordinates, scene().layout.coordinates, atol=1e-5
    )


def test_the_relations_plane_and_the_share_it_keeps():
    shown = scene(axes=Axes("relation"), **ARROWS)
    offsets = UNIT[1:6:2] - UNIT[0:6:2]
    along, across = shown.layout.fit.plane.directions
    np.testing.assert_allclose(along, normalize([offsets.mean(axis=0)])[0], atol=1e-6)
    rest = PCA(1).fit(UNIT[:6] - np.outer(UNIT[:6] @ along, along)).components_[0]
    assert abs(rest @ across) == pytest.approx(1)
    kept = ((offsets @ along) ** 2 + (offsets @ across) ** 2) / (offsets**2).sum(axis=1)
    assert f"the arrows keep {kept.mean():.0%} here" in describe_plane(shown)


def test_axes_of_meaning_are_projections_centred_between_their_ends():
    layout = scene(axes=Axes("meaning", x=Meaning("a", "b"), y=Meaning("c", "d"))).layout
    direction = normalize([UNIT[1] - UNIT[0]])[0]
    np.testing.assert_allclose(layout.coordinates[0], UNIT @ direction, atol=1e-5)
    assert (layout.fit.titles[1].low, layout.fit.titles[1].high) == ("c", "d")


def test_two_words_own_plane_keeps_their_lengths_and_distance():
    a, b = scene(axes=Axes("pair", ("a", "b"))).layout.coordinates[:, :2].T
    lengths = np.linalg.norm([VECTORS[0], VECTORS[1], VECTORS[0] - VECTORS[1]], axis=1)
    np.testing.assert_allclose(np.linalg.norm([a, b, a - b], axis=1), lengths, rtol=1e-5)


@pytest.mark.parametrize("kind", ["words", "arrows", "relation", "meaning", "pair"])
def test_axes_whose_words_are_missing_fall_back_and_say_so(kind):
    assert scene(axes=Axes(kind, ("gone", "a"))).layout.fit.caption == "all 26 words"


@pytest.mark.parametrize("vectors", [[[1.0], [2.0]], [[1, 1], [1, 1]], [[0, 0], [1, 2]]])
def test_degenerate_tables_put_no_nan_on_the_map(vectors):
    for kind in ("all", "words", "arrows", "relation", "pair"):
        shown = scene(
            vectors, axes=Axes(kind, ("a", "b")), colouring=Colouring("cluster"), **ARROWS
        )
        assert np.isfinite(shown.layout.coordinates[:, shown.embedding.usable]).all()
        assert "nan" not in describe_plane(shown) and shown.colours is None


def test_hiding_words_changes_no_distance():
    whole, few = scene(selection=("a",)), scene(selection=("a",), commonest=5)
    assert np.isfinite(few.layout.coordinates[0]).sum() == 5
    assert few.neighbours == whole.neighbours
    assert edits.step_out(edits.isolate(whole.state, "abc")) == whole.state


def test_colours_by_group_column_and_similarity():
    groups = (Group("one", ("A", "gone")), Group("two", ("c",)))
    assert scene(groups=groups, colouring=Colouring("groups")).colours.codes[:4].tolist() == [
        1,
        0,
        2,
        0,
    ]
    metadata = {"kind": list("xyy") + [""] * 23, "size": list(map(str, range(26)))}
    assert scene(metadata=metadata, colouring=Colouring("column", "kind")).colours.categories == (
        "y",
        "x",
    )
    assert scene(metadata=metadata, colouring=Colouring("column", "size")).colours.ends == (
        "0",
        "25",
    )
    codes = scene(selection=("a",), colouring=Colouring("similarity")).colours.codes
    assert (np.diff(codes[np.argsort(UNIT @ UNIT[0])].astype(int)) >= 0).all()
