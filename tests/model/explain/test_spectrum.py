import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.decomposition._pca import _assess_dimension

from wvexplorer.model.arrays import Sparse
from wvexplorer.model.errors import InputError
from wvexplorer.model.explain.spectrum import (
    Spectrum,
    gavish_donoho_factor,
    minka_evidence,
    suggest_cuts,
    vector_spectrum,
    whole_spectrum,
)
from wvexplorer.model.vectors.embedding import Embedding


def planted(rows, columns, rank, seed=0):
    random = np.random.default_rng(seed)
    signal = random.normal(size=(rows, rank)) @ random.normal(size=(rank, columns))
    return signal + random.normal(size=(rows, columns))


def test_the_threshold_factor_matches_the_published_figures():
    assert gavish_donoho_factor(1) == pytest.approx(2.858, abs=5e-4)
    for beta in np.linspace(0.001, 1, 30):
        cubic = 0.56 * beta**3 - 0.95 * beta**2 + 1.82 * beta + 1.43
        assert gavish_donoho_factor(beta) == pytest.approx(cubic, abs=0.02)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(3, 20), st.integers(25, 500), st.integers(0, 99))
def test_evidence_equals_scikit_learns(size, samples, seed):
    variances = np.sort(np.random.default_rng(seed).gamma(1, 3, size))[::-1]
    expected = [_assess_dimension(variances, rank, samples) for rank in range(1, size)]
    assert minka_evidence(variances, samples) == pytest.approx(expected)


@pytest.mark.parametrize("shape", [(200, 40), (40, 200), (80, 80)])
def test_both_rules_find_a_planted_rank(shape):
    matrix = planted(*shape, rank=5)
    spectrum = whole_spectrum(Sparse(matrix))
    assert spectrum.values == pytest.approx(np.linalg.svd(matrix, compute_uv=False), abs=1e-6)
    cuts = suggest_cuts(spectrum)
    assert (cuts.gavish_donoho, cuts.minka) == (5, 5)


@pytest.mark.parametrize("shape", [(300, 30), (12, 30)])
def test_the_spectrum_of_vectors_is_their_pca(shape):
    vectors = (planted(*shape, rank=4) + 3).astype(np.float32)
    unusable = np.array([np.zeros(shape[1]), np.full(shape[1], np.nan)])
    spectrum = vector_spectrum(Embedding(range(shape[0] + 2), np.vstack([vectors, unusable])))
    reference = PCA().fit(vectors.astype(float))
    assert spectrum.values == pytest.approx(reference.singular_values_, abs=1e-6)
    assert spectrum.cumulative_shares == pytest.approx(reference.explained_variance_ratio_.cumsum())
    if shape[0] > shape[1]:
        assert suggest_cuts(spectrum).minka == PCA("mle").fit(vectors.astype(float)).n_components_


def test_equal_values_and_zeros_do_not_decide_the_cut():
    values = np.array([90.0, 80, 80, *np.linspace(12, 8, 17), 0, 0, 0])
    cuts = suggest_cuts(Spectrum(values, values @ values, (100, 23)))
    assert (cuts.gavish_donoho, cuts.minka) == (3, 3)


def test_a_spectrum_that_allows_no_cut_says_why():
    with pytest.raises(InputError, match="need all 5,000 singular values"):
        suggest_cuts(Spectrum(np.ones(100), 1e4, (5000, 5000)))
    with pytest.raises(InputError, match="here there are 2"):
        suggest_cuts(Spectrum(np.array([2.0, 1, 0]), 5, (3, 3)))
