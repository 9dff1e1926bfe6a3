import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.preprocessing import normalize

import wvexplorer as wv
from wvexplorer.model import vector_table
from wvexplorer.model.linalg import compact as compact_module
from wvexplorer.model.linalg.compact import CompactCopy
from wvexplorer.model.progress import silent
from wvexplorer.model.vectors.analogy import solve


def awkward(seed, dim, count=3_000):
    """With a cluster that bytes cannot tell apart, lengths of all sizes and broken rows."""
    random = np.random.default_rng(seed)
    vectors = random.standard_normal((count, dim)) * np.geomspace(3, 0.3, dim)
    vectors[100:160] = vectors[0] + 0.05 * random.standard_normal((60, dim))
    vectors *= 10.0 ** random.uniform(-6, 6, (count, 1))
    vectors[10], vectors[11, 0], vectors[12, 1] = 0, np.nan, np.inf
    vectors[13] = 1e-18 * random.standard_normal(dim)
    return wv.Embedding([f"w{row}" for row in range(count)], vectors)


@settings(max_examples=15, deadline=None)
@given(st.integers(0, 999), st.integers(2, 100))
def test_the_bounds_hold_every_cosine(seed, dim):
    table = awkward(seed, dim)
    copy, usable = CompactCopy(table.vectors, table.norms, silent), table.usable
    doubles = table.vectors[usable].astype(np.float64)
    unit = doubles / np.linalg.norm(doubles, axis=1, keepdims=True)
    bounds, cosines = copy.upper_bounds(unit[0].astype(np.float32)), unit @ unit[0]
    assert (bounds[usable] >= cosines).all() and (bounds[~usable] == -np.inf).all()
    assert np.median(bounds[usable] - cosines) < 0.02
    rough = copy.upper_bounds(unit[0].astype(np.float32), 1)[usable]
    assert (rough >= cosines).all() and np.median(rough - cosines) < 0.25
    for place in range(0, len(unit), 97):
        assert copy.straddling(bounds, cosines[place])[usable][place]


@pytest.mark.parametrize("dim", [33, 64])
def test_answers_are_the_same_with_the_copy(dim):
    plain, compact = awkward(dim, dim), awkward(dim, dim)
    compact.make_compact_copy()
    assert (compact.leading_cosines(plain["w0"], 5) > plain.cosines(plain["w0"]) + 1e-3).any()
    for word in ("w0", "w1", "w120", "w13", "w1 + w2"):
        assert list(compact.neighbors(word, 15)) == list(plain.neighbors(word, 15))
    for words in (("w1", "w2", "w3"), ("w0", "w5", "w6"), ("w7", "w7", "w8")):
        ours, theirs = solve(compact, *words), solve(plain, *words)
        assert [(a.word, a.rank) for a in ours.ranking] == [
            (a.word, a.rank) for a in theirs.ranking
        ]
        assert ours.is_nearest_neighbor == theirs.is_nearest_neighbor
        assert [a.score for a in ours.ranking] == pytest.approx(
            [a.score for a in theirs.ranking], abs=1e-6
        )


@pytest.mark.parametrize("shift", [0, 1, 3, 30])
def test_lists_are_those_of_double_precision_however_crowded_the_cosines(monkeypatch, shift):
    monkeypatch.setattr(compact_module, "_NUMBERS_AT_ONCE", 100_000)
    vectors = np.random.default_rng(shift).normal(shift, size=(9_001, 50))
    table = wv.Embedding([f"w{row}" for row in range(len(vectors))], vectors)
    table.make_compact_copy()
    unit = normalize(table.vectors.astype(np.float64))
    for row in (0, 4_500, 9_000):
        expected = [f"w{other}" for other in np.argsort(-unit @ unit[row])[1:11]]
        assert [each.word for each in table.neighbors(f"w{row}")] == expected


def test_only_a_large_table_that_is_searched_often_gets_a_copy(monkeypatch):
    monkeypatch.setattr(vector_table, "_COMPACT_NUMBERS", 100_000)
    small, large = awkward(0, 40, 200), awkward(0, 40)
    large.neighbors("w0")
    assert not large.has_compact_copy
    for table in (small, large) * 10:
        table.neighbors("w0")
    assert large.has_compact_copy and not small.has_compact_copy
