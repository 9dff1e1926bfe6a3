import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

import wvexplorer as wv
from wvexplorer.model.vectors.transforms import AffineMap

PAIRS = [("w0", "w1"), ("w2", "w3"), ("w4", "w5")]


def table(vectors):
    return wv.Embedding([f"w{row}" for row in range(len(vectors))], vectors)


def cone(words=200, dim=8, seed=0):
    random = np.random.default_rng(seed)
    return table(random.normal(size=(words, dim)) @ random.normal(size=(dim, dim)) + 3)


@pytest.mark.parametrize("shape", [(200, 8), (6, 20)])
def test_components_are_those_of_scikit_learn(shape):
    e = cone(*shape)
    centred, top = e.vectors - e.vectors.mean(axis=0), PCA(3).fit(e.vectors).components_
    np.testing.assert_allclose(e.centre().vectors, centred, atol=1e-4)
    np.testing.assert_allclose(e.drop_top(3).vectors, centred - centred @ top.T @ top, atol=1e-4)
    pca = PCA(min(shape[0] - 1, shape[1]), whiten=True)
    white = pca.fit_transform(e.vectors.astype(float)) @ pca.components_
    np.testing.assert_allclose(e.whiten().vectors, white, atol=1e-3)


def test_a_direction_is_bolukbasis_and_leaves_no_projection():
    e = cone()
    ends = normalize(e.vectors[:6]).reshape(3, 2, -1)
    (direction,) = PCA(1).fit((ends - ends.mean(1, keepdims=True)).reshape(6, -1)).components_
    expected = e.vectors - np.outer(e.vectors @ direction, direction)
    np.testing.assert_allclose(e.remove_direction(PAIRS).vectors, expected, atol=1e-4)


@settings(max_examples=30, deadline=None)
@given(st.lists(st.sampled_from(["centre", "top", "direction"]), max_size=3), st.booleans())
def test_a_composed_chain_is_its_links_one_after_another(links, whitens):
    e = stepwise = cone()
    composed = AffineMap.identity(e)
    for number, link in enumerate(links):
        if link == "centre":
            stepwise, composed = stepwise.centre(), composed.centred()
        elif link == "top":
            stepwise, composed = stepwise.drop_top(1), composed.without_top(1)
        else:
            pair = [PAIRS[number]]
            stepwise, composed = stepwise.remove_direction(pair), composed.without_direction(pair)
    if whitens:
        stepwise, composed = stepwise.whiten(), composed.whitened()
    np.testing.assert_allclose(composed.vectors(), stepwise.vectors, atol=2e-3)
    np.testing.assert_allclose(composed.apply(e["w7"]), stepwise["w7"], atol=2e-3)


def test_zero_and_broken_vectors_stay_out_of_it():
    e = cone()
    holed = table(np.vstack([e.vectors, np.zeros(8), np.full(8, np.nan)]))
    holed.metadata["kind"] = ["a"] * 202
    changed = holed.drop_top(2)
    np.testing.assert_allclose(changed.vectors[:200], e.drop_top(2).vectors, atol=1e-5)
    assert not changed.usable[200:].any() and changed.metadata == holed.metadata
    assert holed.geometry().mean_cosine == pytest.approx(e.geometry().mean_cosine)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda e: e.drop_top(8), "would leave nothing"),
        (lambda e: e.drop_top(0), "at least 1"),
        (lambda e: e.remove_direction([("w0", "nope")]), "none for nope"),
        (lambda e: e.remove_direction([("w0", "w0")]), "no direction"),
        (lambda e: AffineMap.identity(e).whitened().without_top(1), "all components are equal"),
        (lambda _: table(np.ones((5, 3))).whiten(), "all the same"),
        (lambda _: table(np.ones((1, 3))).geometry(), "two words"),
    ],
)
def test_refusals(change, message):
    with pytest.raises(wv.InputError, match=message):
        change(cone())


def test_geometry_is_that_of_scikit_learn():
    e = cone()
    found, cosines = e.geometry(), cosine_similarity(e.vectors)
    assert found.mean_cosine == pytest.approx(cosines[np.triu_indices(200, 1)].mean(), abs=1e-5)
    assert found.top_share == pytest.approx(PCA().fit(e.vectors).explained_variance_ratio_[0])
    nearest = NearestNeighbors(n_neighbors=10, metric="cosine").fit(e.vectors).kneighbors()[1]
    shares = np.bincount(nearest.ravel()) / 200
    assert [hub.share for hub in found.hubs] == sorted(shares, reverse=True)[:20]
    assert all(shares[e.index(hub.word)] == hub.share for hub in found.hubs)


@pytest.mark.parametrize("is_spread", [True, False])
def test_clustering_finds_a_bias_only_if_it_lies_in_other_directions_too(is_spread):
    vectors = np.random.default_rng(0).normal(size=(2_000, 12))
    vectors[:, 1] += 1.5 * is_spread * vectors[:, 0]
    vectors[:2] = np.eye(12)[0] * [[-1], [1]] + np.eye(12)[2]
    found = wv.debias(table(vectors), [("w0", "w1")])
    assert found.projection_after < 1e-6 < 0.3 < found.projection_before
    assert found.chance == pytest.approx(0.53, abs=0.02)
    if is_spread:
        order = 2 + np.argsort(normalize(vectors[2:])[:, 0])
        ends = normalize(vectors[np.r_[order[:99], order[-99:]], 1:])
        same = (KMeans(2, random_state=0).fit_predict(ends) == (np.arange(198) < 99)).mean()
        assert found.accuracy == pytest.approx(max(same, 1 - same), abs=0.02)
    assert (found.accuracy > 0.9) if is_spread else (found.accuracy < 0.6)
