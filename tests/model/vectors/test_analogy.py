import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.vectors.analogy import METHODS, solve, solve_with_relation
from wvexplorer.model.vectors.embedding import Embedding


def random_table(seed, count=700, dim=300):
    random = np.random.default_rng(seed)
    vectors = random.normal(size=(count, dim)) * random.uniform(0.5, 2, (count, 1))
    return Embedding([f"w{i}" for i in range(count)], vectors)


def unit(table):
    vectors = table.vectors.astype(float)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@given(st.integers(0, 1000))
def test_3cosadd_agrees_with_gensim(seed):
    table = random_table(seed)
    reference = KeyedVectors(table.dim)
    reference.add_vectors(table.words, table.vectors)
    expected = reference.most_similar(positive=["w1", "w2"], negative=["w0"], topn=5)
    answers = table.analogy("w0", "w1", "w2", k=5)
    assert [a.word for a in answers] == [word for word, _ in expected]
    assert [a.score for a in answers] == pytest.approx([s for _, s in expected], abs=1e-5)


@pytest.mark.parametrize("method", METHODS)
def test_every_word_has_its_true_rank_and_score(method):
    table = random_table(1, count=60, dim=8)
    u, v = unit(table), table.vectors.astype(float)
    s = (1 + u @ u.T) / 2
    point = u[1] - u[0] + u[2]
    scores = {
        "3cosadd": u @ point / np.linalg.norm(point),
        "3cosmul": s[1] * s[2] / (s[0] + 0.001),
        "euclidean": np.linalg.norm(v - (v[1] - v[0] + v[2]), axis=1),
    }[method]
    order = np.argsort(scores if method == "euclidean" else -scores)
    solution = solve(table, "w0", "w1", "w2", k=100, method=method)
    assert [a.word for a in solution.ranking] == [f"w{row}" for row in order]
    assert [a.rank for a in solution.ranking] == list(range(1, 61))
    assert [a.score for a in solution.ranking] == pytest.approx(scores[order], abs=1e-4)
    assert [a.word for a in solution.inputs if a.is_input] == ["w0", "w1", "w2"]
    assert solution.predicted == pytest.approx(point, abs=1e-6)
    best = u[table.index(solution.answers[0].word)]
    assert solution.gap.euclidean == pytest.approx(np.linalg.norm(best - point), abs=1e-5)


ROYAL = {
    "man": [1, 0, 0, 1],
    "woman": [-1, 0, 0, 1],
    "king": [1, 1, 0, 0],
    "queen": [-1, 1, 0, 0],
    "boy": [1, 0, 1, 0],
    "girl": [-1, 0, 1, 0],
    "kings": [1, 1, 0.1, 0],
    "zero": [0, 0, 0, 0],
    "broken": [np.nan, 0, 0, 0],
}
royal = Embedding(ROYAL, list(ROYAL.values()))


@pytest.mark.parametrize("method", METHODS)
def test_unusable_rows_are_no_answers(method):
    words = [a.word for a in royal.analogy("man", "woman", "king", 20, method)]
    assert words[0] == "queen"
    assert set(words) == {"queen", "boy", "girl", "kings"}


def test_says_when_the_offset_added_nothing():
    assert not solve(royal, "man", "woman", "king").is_nearest_neighbor
    idle = solve(royal, "man", "man", "king")
    assert idle.is_nearest_neighbor
    assert [a.word for a in idle.inputs] == ["man", "king"]


def test_a_relations_mean_offset_ignores_the_pair_that_is_asked_for():
    pairs = [("man", "woman"), ("boy", "girl"), ("king", "kings"), ("x", "y")]
    solution = solve_with_relation(royal, pairs, "king")
    assert (solution.answers[0].word, solution.answers[0].score) == ("queen", pytest.approx(1))
    assert [a.word for a in solution.inputs] == ["king"]
    with pytest.raises(InputError, match="no pair"):
        solve_with_relation(royal, [("man", "man")], "king")


def test_a_table_of_only_the_inputs_has_no_answer():
    solution = solve(Embedding("abc", np.eye(3)), "a", "b", "c")
    assert (solution.answers, solution.gap, solution.is_nearest_neighbor) == ([], None, False)


def test_mistakes_are_named():
    with pytest.raises(UnknownWordError, match="kong"):
        royal.analogy("man", "woman", "kong")
    with pytest.raises(InputError, match="no direction"):
        royal.analogy("man", "woman", "zero")
    with pytest.raises(InputError, match="3cosmul"):
        royal.analogy("man", "woman", "king", method="magic")
    with pytest.raises(InputError, match="at least 1"):
        royal.analogy("man", "woman", "king", k=0)
