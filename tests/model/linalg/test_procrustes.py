import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import procrustes as scipy_procrustes
from scipy.spatial.distance import pdist

from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.procrustes import align_layout, procrustes

TURN_AND_MIRROR = np.array([[0.6, 0.8], [0.8, -0.6]])


def points(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


@given(st.integers(1, 6), st.integers(1, 6), st.integers(0, 99))
def test_the_rotation_is_scipys_on_zero_padded_matrices(source_dim, target_dim, seed):
    source, target = points(20, source_dim, seed=seed), points(20, target_dim, seed=seed + 1)
    padded = [np.pad(side, ((0, 0), (0, 6 - side.shape[1]))) for side in (source, target)]
    expected = padded[0] @ orthogonal_procrustes(*padded)[0]
    moved = procrustes(source, target).apply(source)
    np.testing.assert_allclose(moved, expected[:, :target_dim], atol=1e-8)
    if source_dim <= target_dim:
        np.testing.assert_allclose(pdist(moved), pdist(source))


def test_a_turned_mirrored_scaled_and_shifted_map_comes_back():
    reference = points(15, 2)
    layout = 3 * reference @ TURN_AND_MIRROR + [5, -2]
    alignment = align_layout(layout[:6], reference[:6])
    np.testing.assert_allclose(alignment.apply(layout), reference, atol=1e-9)
    assert alignment.mismatch == pytest.approx(0, abs=1e-9)


def test_unrelated_maps_have_scipys_disparity_and_keep_their_spread():
    layout, reference = 9 * points(30, 2), points(30, 2, seed=1)
    alignment = align_layout(layout, reference)
    assert alignment.mismatch == pytest.approx(scipy_procrustes(reference, layout)[2])
    assert alignment.apply(layout).var(axis=0).sum() == pytest.approx(reference.var(axis=0).sum())


def test_words_that_are_not_drawn_take_no_part():
    reference = points(8, 2)
    layout = reference @ TURN_AND_MIRROR
    layout[3] = np.nan
    moved = align_layout(layout, reference).apply(layout)
    np.testing.assert_allclose(np.delete(moved, 3, 0), np.delete(reference, 3, 0), atol=1e-9)
    with pytest.raises(InputError, match="no shared word"):
        align_layout(layout[3:4], reference[3:4])


def test_a_single_point_is_only_shifted():
    alignment = align_layout(np.array([[1.0, 2]]), np.array([[5.0, 5]]))
    assert alignment.mismatch is None
    assert alignment.apply(np.array([2.0, 2])).tolist() == [6, 5]
