import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA

from wvexplorer.model.arrays import Sparse
from wvexplorer.model.explain.worked_steps import dimension_ends, direction, work_pca, work_svd
from wvexplorer.model.vectors.embedding import Embedding


def test_the_errors_are_those_of_the_dropped_singular_values():
    svd = work_svd(Sparse(np.array([[1.0, 4, 7, 10], [6, 5, 8, 11], [3, 2, 9, 12]])))
    assert svd.values == pytest.approx([25.1675, 3.4570, 2.1554], abs=1e-4)
    assert svd.rebuilt(3) == pytest.approx(svd.matrix)
    assert svd.right @ svd.right.T == pytest.approx(np.eye(3))
    assert svd.error(1) == pytest.approx(np.hypot(3.4570, 2.1554), abs=1e-4)
    assert svd.product_error(1) == pytest.approx(np.hypot(3.4570**2, 2.1554**2), abs=1e-3)
    assert svd.product_error(3, power=0.5) > 100


def test_singular_values_of_zero_are_left_out():
    svd = work_svd(Sparse(np.array([[1.0, 2], [2, 4], [3, 6]])))
    assert svd.values == pytest.approx([70**0.5])
    assert svd.rebuilt(2) == pytest.approx(svd.matrix)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(3, 40), st.integers(0, 999), st.floats(0, 180))
def test_the_variance_along_a_line_peaks_at_the_first_component(size, seed, angle):
    random = np.random.default_rng(seed)
    points = random.normal(size=(size, 2)) @ random.normal(size=(2, 2)) + 5
    pca, reference = work_pca(points), PCA().fit(points)
    assert pca.variance_along(angle) == pytest.approx(np.var(points @ direction(angle), ddof=1))
    assert pca.variance_along(pca.best_angle) == pytest.approx(reference.explained_variance_[0])
    assert abs(direction(pca.best_angle) @ reference.components_[0]) == pytest.approx(1)


def test_ends_are_the_extremes_among_the_commonest_usable_words():
    vectors = [[1, -1], [5, 2], [np.nan, 0], [-3, 7], [2, 0], [99, 99]]
    ends = dimension_ends(Embedding("abcdef", vectors), count=3, commonest=4, dimensions=9)
    assert [rows.tolist() for rows in ends.highest] == [[1, 4], [3, 1]]
    assert [rows.tolist() for rows in ends.lowest] == [[3, 0], [0, 4]]
