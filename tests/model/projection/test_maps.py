import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from wvexplorer import Embedding, InputError
from wvexplorer.model.compiled.rough_products import rough_cosines
from wvexplorer.model.projection import neighbour_map, tsne
from wvexplorer.model.projection.around import surround


def themed(count=600, themes=12, dim=31):
    random = np.random.default_rng(0)
    vectors = random.normal(size=(themes, dim))[np.arange(count) % themes]
    vectors += 0.5 * random.normal(size=vectors.shape)
    return Embedding([f"{n:03}"[::-1] + "w" for n in range(count)], vectors)


def nearest(points, k=10, metric="euclidean"):
    return NearestNeighbors(n_neighbors=k, metric=metric).fit(points).kneighbors()[1]


def overlap(first, second):
    return np.mean([len(set(a) & set(b)) / len(a) for a, b in zip(first, second, strict=True)])


@given(st.integers(3, 90), st.integers(0, 99))
def test_the_exact_graph_is_scikit_learns(monkeypatch, count, seed):
    monkeypatch.setattr(neighbour_map, "_TILE", 16)
    vectors = np.random.default_rng(seed).normal(size=(count, 5))
    table, k = Embedding(map(str, range(count)), vectors), min(7, count - 1)
    found = neighbour_map.neighbour_graph(table, np.arange(count), k)
    assert overlap(found, nearest(vectors, k, "cosine")) == 1


def test_a_large_table_is_searched_approximately_and_laid_out_in_two_stages(monkeypatch):
    monkeypatch.setattr(neighbour_map, "MOST_EXACT_WORK", 300**2 * 31)
    monkeypatch.setattr(neighbour_map, "FIRST_WORDS", 200)
    table, rows, frames = themed(), np.arange(1, 600), []
    found = neighbour_map.neighbour_graph(table, rows, 10)
    assert overlap(found, nearest(table.vectors[rows], 10, "cosine")) > 0.95
    points = neighbour_map.NeighbourMapper(table, rows).lay_out(watch=frames.append)
    assert [np.isfinite(frames[n][0]).sum() for n in (0, -1)] == [200, 599]
    np.testing.assert_array_equal(points, neighbour_map.NeighbourMapper(table, rows).lay_out())


@pytest.mark.parametrize("dim", [1, 31, 300])
def test_rough_cosines_are_good_to_four_places(dim):
    random = np.random.default_rng(dim)
    vectors = (random.normal(size=(60, dim)) * 10.0 ** random.uniform(-15, 15, (60, 1))).astype("f")
    vectors[3] = 0
    vectors.flags.writeable = False  # as when they are mapped from a file
    down, across = np.arange(41), np.arange(59, 0, -2)
    unit = vectors / np.maximum(np.linalg.norm(vectors.astype(float), axis=1, keepdims=True), 1e-99)
    found = rough_cosines(vectors, down, vectors, across)[:, : len(across)]
    np.testing.assert_allclose(found, unit[down] @ unit[across].T, atol=1e-4)


@pytest.mark.parametrize("spread", [0.01, 1, 6])
def test_the_grids_repulsion_is_the_sum_over_all_pairs(spread):
    points = np.random.default_rng(0).normal(0, spread, (500, 2)).astype(np.float32)
    apart = points[:, None] - points
    weights = 1 / (1 + (apart**2).sum(axis=2)) - np.eye(500)
    exact = 500 * (weights[..., None] ** 2 * apart).sum(axis=1) / weights.sum()
    assert np.linalg.norm(tsne.repulsion(points) - exact) < 0.25 * np.linalg.norm(exact)


def test_a_map_does_not_depend_on_how_the_work_is_shared(monkeypatch):
    whole = themed(100).layout("tsne").points
    monkeypatch.setattr(tsne, "_EDGES_AT_ONCE", 500)
    np.testing.assert_array_equal(themed(100).layout("tsne").points, whole)


def test_the_neighbour_map_is_repeatable_and_keeps_as_many_as_scikit_learns():
    table = themed()
    truth, made = nearest(table.vectors, 10, "cosine"), table.layout("tsne", seed=1)
    assert made.kept == pytest.approx(overlap(truth, nearest(made.points)), abs=0.002)
    peer = TSNE(metric="cosine", max_iter=400, random_state=0).fit_transform(table.vectors)
    assert made.kept > overlap(truth, nearest(peer)) - 0.02
    np.testing.assert_array_equal(made.points, table.layout("t-SNE", seed=1).points)
    assert not np.array_equal(made.points, table.layout("tsne", seed=2).points)


def test_the_pca_layout_is_scikit_learns_and_leaves_out_zero_vectors():
    table = themed(100)
    with_zero = Embedding([*table.words, "zero"], [*table.vectors, np.zeros(31)])
    points = with_zero.layout("pca").points
    expected = PCA(2).fit_transform(normalize(table.vectors))
    np.testing.assert_allclose(abs(points[:-1]), abs(expected), atol=1e-4)
    assert np.isnan(points[-1]).all()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"method": "umap"}, "pca or tsne"), ({"seed": -1}, "seed"), ({"separation": 9}, "1 to 4")],
)
def test_a_wrong_layout_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        themed(20).layout(**arguments)


def test_regions_find_planted_themes_and_are_named_by_their_own_words():
    table = themed()
    regions = table.regions()
    number = {word: n for n, region in enumerate(regions) for word in region.words}
    assert adjusted_rand_score(np.arange(600) % 12, [number[word] for word in table.words]) > 0.9
    for region in (*regions, *table.regions(fine=True)):
        assert 2 <= len(set(region.name.split(", ")) & set(region.words)) <= 3
    assert len(table.regions(fine=True)) > len(regions)


def test_neighbours_that_are_alike_lie_together_around_a_word():
    unit = normalize(themed(30, themes=3).vectors + 3)
    angles = surround(np.full(31, 31**-0.5), unit).angles
    themes = np.argsort(angles) % 3
    assert np.count_nonzero(themes != np.roll(themes, 1)) == 3
