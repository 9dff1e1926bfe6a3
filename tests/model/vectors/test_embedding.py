import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance
from sklearn.neighbors import NearestNeighbors

from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.linalg.measures import top_rows
from wvexplorer.model.text import lexicon
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.vectors.embedding import Embedding


def test_distances_by_hand():
    found = Embedding(["a", "b"], [[3, 4], [0, 2]]).distance("a", "b")
    assert (found.dot, found.norm_a, found.norm_b) == (8, 5, 2)
    assert (found.cosine, found.cosine_distance) == pytest.approx((0.8, 0.2))
    assert (found.angle, found.euclidean) == pytest.approx((36.8699, 13**0.5))


@given(st.integers(0, 1000), st.sampled_from(["cosine", "euclidean"]), st.integers(1, 50))
def test_neighbours_equal_scikit_learn(seed, metric, k):
    vectors = np.random.default_rng(seed).normal(size=(40, 6)).astype(np.float32)
    found = Embedding(map(str, range(40)), vectors).neighbors("3", k, metric)
    reference = NearestNeighbors(n_neighbors=min(k, 39), metric=metric).fit(vectors.astype(float))
    assert [int(near.word) for near in found] == reference.kneighbors()[1][3].tolist()
    nearest = vectors[int(found[0].word)]
    assert found[0].cosine == pytest.approx(1 - distance.cosine(vectors[3], nearest), abs=1e-6)
    assert found[0].euclidean == pytest.approx(distance.euclidean(vectors[3], nearest), abs=1e-6)


@given(st.integers(0, 1000), st.integers(1, 12), st.sampled_from([0, 0.5, 0.999]))
def test_top_rows_equal_a_full_sort(seed, k, missing):
    random = np.random.default_rng(seed)
    scores = random.integers(0, 500, 9000).astype(np.float32)
    scores[random.random(9000) < missing] = -np.inf
    expected = [row for row in np.argsort(-scores, kind="stable")[:k] if scores[row] > -np.inf]
    assert top_rows(scores, k).tolist() == expected


def test_zero_and_broken_rows_are_nobodys_neighbour():
    embedding = Embedding("abzn", [[1, 0], [1, 1], [0, 0], [np.nan, 1]])
    for metric in ("cosine", "euclidean"):
        assert [near.word for near in embedding.neighbors("a", metric=metric)] == ["b"]
    to_zero = embedding.distance("a", "z")
    assert (to_zero.cosine, to_zero.angle, to_zero.euclidean) == (None, None, 1)
    for word in "zn":
        with pytest.raises(InputError):
            embedding.neighbors(word)


@pytest.mark.parametrize(
    ("words", "vectors"),
    [
        ("ab", [[1.0]]),
        ("aa", [[1], [2]]),
        ("ab", [1, 2]),
        ("ab", [[1], [1, 2]]),
        ("", []),
        (5, [[1]]),
    ],
)
def test_a_malformed_table_is_refused(words, vectors):
    with pytest.raises(InputError):
        Embedding(words, vectors)


def test_words_are_found_as_people_type_them(monkeypatch):
    monkeypatch.setattr(lexicon, "_PART", 3)
    words = Lexicon(["the", "Paris", "Turkey", "turkey", "new_york", "café", "parish", "PARIS"])
    typed = ["paris", "PARIS", "turkey", "TURKEY", "New York", "cafe\u0301", "rome"]
    assert [words.find(word) for word in typed] == [1, 7, 3, 3, 4, 5, None]
    assert words.completions("par") == ["Paris", "parish", "PARIS"]
    assert words.completions("new y") == ["new_york"]


@pytest.mark.parametrize("k", [0, 1.5, "3", None])
def test_k_must_be_a_whole_number(k):
    embedding = Embedding("abcd", np.eye(4) + 1)
    with pytest.raises(InputError, match="k must be"):
        embedding.neighbors("a", k)
    with pytest.raises(InputError, match="k must be"):
        embedding.analogy("a", "b", "c", k)


def test_an_unknown_word_suggests_near_spellings():
    with pytest.raises(UnknownWordError, match="Did you mean germany") as raised:
        Embedding(["germany", "france"], np.eye(2)).neighbors("germny")
    assert isinstance(raised.value, KeyError)


@pytest.mark.parametrize(
    "spelling", ["/c/en/king", "king_NOUN", "king|NOUN", "King-n", "king.n.01", "en:king"]
)
def test_a_decorated_word_is_suggested(spelling):
    embedding = Embedding(["kind", "king_kong", "viking_NOUN", spelling], np.eye(4))
    with pytest.raises(UnknownWordError) as raised:
        embedding.index("king")
    assert raised.value.suggestions == (spelling,)


def test_a_map_of_words_goes_by_its_row_numbers():
    for words in ({"b": 1, "a": 0, "c": 2}, {2: "c", 0: "a", 1: "b"}, {"a": 9, "b": 9, "c": 4}):
        assert Embedding(words, np.eye(3)).words == ["a", "b", "c"]
    assert Embedding({"a": 5, "b": 0, "c": 9}, np.eye(3)).words == ["a", "b", "c"]
    with pytest.raises(InputError, match="pass a list"):
        Embedding({"a", "b", "c"}, np.eye(3))
