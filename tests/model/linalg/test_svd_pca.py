import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.decomposition import PCA

from wvexplorer.model.linalg import sparse_product
from wvexplorer.model.linalg.pca import principal_components, streamed_components
from wvexplorer.model.linalg.svd import factorize

SHAPES = st.tuples(st.integers(2, 25), st.integers(2, 25))
SEEDS = st.integers(0, 1000)


def test_singular_values_by_hand():
    matrix = sparse.csr_array([[1.0, 4, 7, 10], [6, 5, 8, 11], [3, 2, 9, 12]])
    assert factorize(matrix, 3).singular_values == pytest.approx(
        [25.1675, 3.4570, 2.1554], abs=1e-4
    )


@given(SHAPES, st.integers(1, 30), st.sampled_from([0, 0.5, 1, 2]), SEEDS)
def test_small_matrices_agree_with_lapack(shape, dim, power, seed):
    dense = np.random.default_rng(seed).normal(size=shape)
    left, values, _ = scipy.linalg.svd(dense, full_matrices=False, lapack_driver="gesvd")
    vectors = factorize(sparse.csr_array(dense), dim).vectors(dim, power)
    expected = (left * values**power)[:, :dim]
    expected *= np.sign(expected[np.abs(expected).argmax(axis=0), range(expected.shape[1])])
    np.testing.assert_allclose(vectors, expected, atol=1e-7)


@pytest.mark.parametrize("compiled_from", [0, np.inf])
def test_the_randomised_solver_agrees_with_lapack_and_repeats(monkeypatch, compiled_from):
    monkeypatch.setattr(sparse_product, "_CELLS_AT_ONCE", 5000)
    monkeypatch.setattr(sparse_product, "_COMPILED_WORK", compiled_from)
    random = np.random.default_rng(0)
    rates = random.gamma(0.2, size=(1500, 12)) @ random.gamma(0.2, size=(12, 700)) * 0.1
    dense = random.poisson(rates).astype(float)
    dense[7] = 0
    left, values, _ = scipy.linalg.svd(dense, full_matrices=False)
    factors = factorize(sparse.csr_array(dense), 12)
    assert not factors.exact and not factors.left[7].any()
    np.testing.assert_allclose(factors.singular_values, values[:12], rtol=1e-4)
    np.testing.assert_allclose(np.abs(factors.left.T @ left[:, :12]), np.eye(12), atol=0.01)
    assert factors.total_square == pytest.approx((values**2).sum())
    np.testing.assert_array_equal(factors.left, factorize(sparse.csr_array(dense), 12).left)
    other_seed = factorize(sparse.csr_array(dense), 12, seed=1)
    np.testing.assert_allclose(other_seed.left, factors.left, atol=0.01)


@given(SHAPES, st.sampled_from([16, 48, 64, 80, 208]), SEEDS)
def test_the_compiled_product_equals_the_plain_one(monkeypatch, shape, width, seed):
    monkeypatch.setattr(sparse_product, "_CELLS_AT_ONCE", 30)
    monkeypatch.setattr(sparse_product, "_COMPILED_WORK", 0)
    random = np.random.default_rng(seed)
    matrix = sparse.csr_array(random.poisson(0.4, shape).astype(np.float32))
    forward = sparse_product.threaded_product(matrix, width, lambda *_: None)
    dense, product = random.random((shape[1], width), np.float32), forward.new_product()
    forward.multiply(dense, product, lambda _: None)
    np.testing.assert_allclose(product, matrix.toarray() @ dense, rtol=1e-5)


def test_a_rank_deficient_matrix_gives_zeros_and_no_noise():
    for size in (20, 1200):
        dense = np.outer(np.arange(size), np.ones(size))
        vectors = factorize(sparse.csr_array(dense), 5).vectors(5, 0)
        assert not vectors[:, 1:].any() and not vectors[0].any()


@given(SHAPES, SEEDS)
def test_pca_agrees_with_scikit_learn(shape, seed):
    points = np.random.default_rng(seed).normal(5, size=shape)
    count = min(shape[0] - 1, shape[1], 4)
    reference = PCA(count, svd_solver="full").fit(points)
    streamed = streamed_components(np.array_split(points, 3), count)
    for ours in (principal_components(points, count), streamed):
        np.testing.assert_allclose(ours.variances, reference.explained_variance_)
        shares = ours.variances / ours.total_variance
        np.testing.assert_allclose(shares, reference.explained_variance_ratio_)
        np.testing.assert_allclose(ours.project(points), reference.transform(points), atol=1e-7)
