import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.decomposition import PCA

import wvexplorer as wv
from wvexplorer.model.linalg import basis, lanczos, pca, sparse_product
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
def test_the_iterative_solver_agrees_with_lapack_and_repeats(monkeypatch, compiled_from):
    monkeypatch.setattr(sparse_product, "_CELLS_AT_ONCE", 5000)
    monkeypatch.setattr(sparse_product, "COMPILED_CELLS", compiled_from)
    monkeypatch.setattr(basis, "COMPILED_NUMBERS", compiled_from)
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


@pytest.mark.parametrize("compiled_from", [0, np.inf])
@pytest.mark.parametrize("room", [None, 96])
def test_a_flat_spectrum_converges_with_or_without_restarts(monkeypatch, room, compiled_from):
    monkeypatch.setattr(basis, "COMPILED_NUMBERS", compiled_from)
    if room:
        monkeypatch.setattr(lanczos, "capacity", lambda *_: room)
    monkeypatch.setattr(basis, "_ENTRIES_AT_ONCE", 130)
    matrix = sparse.random_array((1000, 900), density=0.02, format="csr", rng=0)
    gram = (matrix @ matrix.T).toarray()
    factors = factorize(matrix, 40)
    left, squares = factors.left, factors.singular_values**2
    np.testing.assert_allclose(squares, scipy.linalg.eigvalsh(gram)[::-1][:40], rtol=1e-3)
    np.testing.assert_allclose(left.T @ left, np.eye(40), atol=1e-5)
    residuals = np.linalg.norm(gram @ left - left * squares, axis=0)
    assert (residuals <= 1.01 * lanczos.TOLERANCE * squares).all()


@pytest.mark.parametrize(
    "values",
    [
        np.repeat([2.0, 1.0], 600),
        np.repeat([3.0, 2.0, 1.0], [20, 17, 1163]),
        0.7 ** np.arange(1200),
        1e25 * 0.97 ** np.arange(1200),
        1e-25 * 0.97 ** np.arange(1200),
        np.zeros(1200),
    ],
    ids=["repeated", "repeated early", "steep", "huge", "tiny", "zero"],
)
def test_awkward_spectra(values):
    factors = factorize(sparse.diags_array(values).tocsr(), 40)
    assert not factors.exact
    np.testing.assert_allclose(factors.singular_values, values[:40], rtol=2e-3)


@pytest.mark.parametrize("shape", [(150, 25_000), (25_000, 150)])
def test_a_long_thin_matrix(shape):
    matrix = sparse.random_array(shape, density=0.004, format="csr", rng=0)
    gram = matrix @ matrix.T if shape[0] < shape[1] else matrix.T @ matrix
    factors = factorize(matrix, 100)
    assert not factors.exact and not factors.left[np.diff(matrix.indptr) == 0].any()
    expected = scipy.linalg.eigvalsh(gram.toarray())[::-1][:100] ** 0.5
    np.testing.assert_allclose(factors.singular_values, expected, rtol=1e-4)


@given(SHAPES, st.sampled_from([16, 48]), SEEDS)
def test_the_compiled_product_equals_the_plain_one(monkeypatch, shape, width, seed):
    monkeypatch.setattr(sparse_product, "_CELLS_AT_ONCE", 30)
    monkeypatch.setattr(sparse_product, "COMPILED_CELLS", 0)
    random = np.random.default_rng(seed)
    matrix = sparse.csr_array(random.poisson(0.4, shape).astype(np.float32))
    dense = random.random((shape[1], width), np.float32)
    product = sparse_product.SparseProduct(matrix.__getitem__, matrix.indptr, shape[1])(dense)
    np.testing.assert_allclose(product, matrix.toarray() @ dense, rtol=1e-5)


@pytest.mark.parametrize("kind", [np.float32, np.uint16])
@pytest.mark.parametrize(
    ("width", "cells", "bits"),
    [(30_000, 3_000, 13), (70_000, 100, 16), (300_000, 20, 19)],
    ids=["narrow", "wide", "none"],
)
def test_a_product_in_strips_on_disk(monkeypatch, tmp_path, kind, width, cells, bits):
    monkeypatch.setattr(sparse_product, "COMPILED_CELLS", 0)
    matrix = sparse.random_array((12, width), density=cells / 12 / width, format="csr", rng=0)
    matrix = (matrix * 9).astype(kind)
    matrix.data[::5] = 0
    dense = np.random.default_rng(0).random((width, 32), np.float32)
    multiply = sparse_product.SparseProduct(
        matrix.__getitem__, matrix.indptr, width, folder=tmp_path, cells=cells // 2
    )
    assert multiply._strips[0].bits == bits
    np.testing.assert_allclose(multiply(dense), matrix @ dense.astype(float), rtol=1e-5)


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


@pytest.fixture
def many_points(monkeypatch):
    monkeypatch.setattr(pca, "_WORTH_KERNELS", 0)
    monkeypatch.setattr(pca, "_WORTH_LOADING", 0)
    monkeypatch.setattr(pca, "_ROWS_AT_ONCE", 701)
    random = np.random.default_rng(0)
    turn = np.linalg.qr(random.normal(size=(83, 83)))[0]
    return (random.normal(size=(2_003, 83)) * np.geomspace(3, 0.1, 83)) @ turn


@pytest.mark.parametrize(
    ("scale", "shift", "is_refined"),
    [(1, 0, True), (1, 1e4, True), (1e-9, 0, True), (1e25, 0, False), (1e-30, 0, False)],
)
def test_a_pca_from_a_rough_start_is_lapacks(many_points, scale, shift, is_refined):
    points = (many_points * scale + shift).astype(np.float32)
    points[:, 5] = points[0, 5]
    assert bool(pca.refined_components(points, 2)) == is_refined
    ours, reference = wv.pca(points, 2), PCA(2, svd_solver="full")
    expected = reference.fit_transform(points.astype(np.float64))
    np.testing.assert_allclose(ours.variances, reference.explained_variance_, rtol=1e-13)
    np.testing.assert_allclose(ours.components, reference.components_, rtol=0, atol=1e-12)
    np.testing.assert_allclose(ours.points, expected, rtol=0, atol=1e-11 * scale)


def test_a_rough_start_is_given_up_for_tied_variances_and_broken_numbers(many_points):
    tied = np.linalg.qr(many_points - many_points.mean(axis=0))[0].astype(np.float32, order="C")
    assert pca.refined_components(tied, 2) is None
    points = many_points.astype(np.float32)
    points[1_500, 7] = np.nan
    with pytest.raises(wv.InputError, match="NaN"):
        wv.pca(points, 2)
