import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import wvexplorer as wv

MATRIX = [[1, 4, 7, 10], [6, 5, 8, 11], [3, 2, 9, 12]]


@pytest.mark.parametrize("page", ["docs/api.md", "README.md"])
def test_the_manual_runs(tmp_path, page):
    manual = (Path(__file__).parents[2] / page).read_text("utf-8")
    (tmp_path / "example.py").write_text(
        re.search(r"```python\n(.*?)```", manual, re.S)[1]
        + "import sys; assert not {'PySide6', 'numba'} & sys.modules.keys()",
        "utf-8",
    )
    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True)


def test_the_manual_lists_exactly_what_is_offered():
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")
    listed = re.findall(r"^\| `(\w+)\(", manual, re.M) + re.findall(r"raises `(\w+)`", manual)
    assert sorted(listed) == wv.__all__
    assert all(callable(getattr(wv, name)) for name in listed)


def test_token_lists_stay_whole_and_apart():
    counts = wv.count(iter([["C++", "New York", "."], ["x", "x"]]), window=np.int64(1))
    at = counts.rows.index
    assert set(counts.rows) == {"c++", "new_york", ".", "x"}
    assert (counts.matrix[at("."), at("x")], counts.matrix[at("x"), at("x")]) == (0, 2)
    assert wv.count([["a"], ["a", "b"]], context="document").matrix.shape == (2, 2)


@pytest.mark.parametrize("form", [list, np.array, sparse.coo_matrix])
def test_svd_and_pca_match_lapack(form):
    found = wv.svd(form(MATRIX), 9)
    assert found.singular_values == pytest.approx(np.linalg.svd(MATRIX)[1], rel=1e-10)
    assert found.vectors @ found.vectors.T == pytest.approx(np.inner(MATRIX, MATRIX), rel=1e-10)
    variances = np.linalg.eigvalsh(np.cov(np.transpose(MATRIX)))[::-1][:2]
    assert wv.pca(form(MATRIX), 2).points.var(axis=0, ddof=1) == pytest.approx(variances)


@pytest.mark.parametrize("function", [wv.svd, wv.pca])
@pytest.mark.parametrize("matrix", [[], [1, 2], [[1], [1, 2]], [["a"]], [[1, np.nan], [1, 2]]])
def test_bad_matrices_are_refused(function, matrix):
    with pytest.raises(wv.InputError):
        function(matrix, 1)


def test_a_workspace_keeps_its_vectors(tmp_path):
    wv.save(wv.Embedding(["a", "b", "c"], MATRIX), tmp_path / "v.wvx")
    assert wv.load(tmp_path / "v.wvx").vectors.tolist() == MATRIX


def test_pca_in_blocks_matches_lapack():
    points = np.random.default_rng(0).standard_normal((20_000, 40), np.float32) + 1000
    centred = points - points.mean(axis=0, dtype=float)
    left, values, _ = np.linalg.svd(centred, full_matrices=False)
    found = wv.pca(points, 3)
    assert found.variances == pytest.approx(values[:3] ** 2 / 19_999, rel=1e-9)
    np.testing.assert_allclose(abs(found.points), abs(left[:, :3] * values[:3]), atol=1e-7)


def test_the_build_warns():
    with pytest.warns(UserWarning, match="instead of 500"):
        wv.build([["a", "b", "c"]], dim=500)


@pytest.mark.parametrize(("source", "settings"), [("", {}), ([["a", "b"]], {"stopwords": 5})])
def test_bad_arguments_are_refused(source, settings):
    with pytest.raises(wv.InputError):
        wv.count(source, **settings)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda _: wv.svd(MATRIX, 2, power=None),
        lambda _: wv.svd(MATRIX, 2, power=np.ones(2)),
        lambda _: wv.svd(MATRIX, 1.5),
        lambda _: wv.pca(MATRIX, np.array([1, 2])),
        lambda vectors: wv.save(vectors, None),
        lambda vectors: wv.save(vectors, "a\0.txt"),
        lambda vectors: vectors.relation(None),
    ],
)
def test_arguments_of_the_wrong_kind_are_refused(misuse):
    with pytest.raises(wv.InputError):
        misuse(wv.Embedding(["a", "b", "c"], MATRIX))
