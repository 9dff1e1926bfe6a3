import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import correlation
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import NearestNeighbors

from wvexplorer.model.analysis.changes import changes, neighbor_lists
from wvexplorer.model.analysis.comparison import (
    distance_rows,
    relation_rows,
    score_rows,
    summary_rows,
)
from wvexplorer.model.analysis.evaluation import Question, Rating
from wvexplorer.model.analysis.shared import align, share
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.progress import silent
from wvexplorer.model.vectors.embedding import Embedding

WORDS = [f"w{n}" for n in range(40)]


def random_embedding(words, dim=6, seed=0):
    if isinstance(words, str):
        words = words.split()
    return Embedding(words, np.random.default_rng(seed).normal(size=(len(words), dim)))


def on_circle(**degrees):
    angles = np.radians(list(degrees.values()))
    return Embedding(degrees, np.column_stack([np.cos(angles), np.sin(angles)]))


def test_shared_words_ignore_case_but_prefer_the_same_spelling():
    first = random_embedding("Turkey turkey paris Rome only new_york")
    second = random_embedding(["New York", "rome", "turkey", "Paris", "PARIS", "other"], dim=3)
    shared = share([first, second])
    assert shared.words == ["turkey", "paris", "Rome", "new_york"]
    assert [rows.tolist() for rows in shared.rows] == [[1, 2, 3, 5], [2, 3, 1, 0]]
    assert np.array_equal(shared.embeddings[1]["paris"], second["Paris"])
    assert share([first, second], match_case=True).words == ["turkey"]


def test_against_a_lower_case_table_the_first_spelling_is_shared():
    cased, lower = random_embedding("French dog french Dog"), random_embedding("dog french")
    assert share([cased, lower]).words == ["French", "dog"]
    assert share([lower, cased]).rows[1].tolist() == [1, 0]


def test_a_word_needs_a_usable_vector_everywhere():
    first = Embedding("abcde", [[1], [0], [1], [1], [1]])
    second = Embedding("abcde", [[1], [1], [np.nan], [1], [1]])
    assert share([first, second, random_embedding("e c b a")]).words == ["a", "e"]


def test_nothing_to_compare_is_explained():
    with pytest.raises(InputError, match="at least two"):
        share([random_embedding("a")])
    with pytest.raises(InputError, match="no word in common"):
        share([random_embedding("a b"), random_embedding("c")])
    lone = share([random_embedding("a b"), random_embedding("a c")])
    with pytest.raises(InputError, match="Only 'a' is shared"):
        changes(lone)
    assert [row.measure for row in summary_rows(lone, ())] == ["words", "dimensions"]


def test_unshared_neighbours_are_listed_but_do_not_count():
    first = on_circle(cat=0, kitten=1, dog=10, cow=20, car=90)
    shared = share([first, on_circle(cat=0, car=5, dog=10, cow=80)])
    found = neighbor_lists(shared, "CAT", k=2)
    assert [[near.word for near in side] for side in found.lists] == [
        ["kitten", "dog", "cow"],
        ["car", "dog"],
    ]
    assert (found.word, found.common, found.overlap) == ("cat", ["dog"], 0.5)
    assert neighbor_lists(shared, "cat", k=50).overlap == 1
    assert found.unshared == ({"kitten"}, set())
    alone = neighbor_lists(shared, "kitten", k=1)
    assert (alone.lists[0][0].word, alone.lists[1], alone.overlap) == ("cat", [], None)
    with pytest.raises(UnknownWordError, match="on neither side"):
        neighbor_lists(shared, "qq")


@given(st.integers(1, 20), st.integers(0, 99))
def test_changes_agree_with_scikit_learn_and_scipy(k, seed):
    embeddings = [random_embedding(WORDS, 3 + n, seed + n) for n in range(2)]
    first, second = (
        NearestNeighbors(n_neighbors=k, metric="cosine").fit(e.vectors).kneighbors()[1]
        for e in embeddings
    )
    expected = {word: len({*first[n]} & {*second[n]}) / k for n, word in enumerate(WORDS[:25])}
    shared = share(embeddings)
    found = changes(shared, k, leading=25)
    assert {change.word: change.overlap for change in found.words} == expected
    assert found.overlap == pytest.approx(np.mean(list(expected.values())))
    assert neighbor_lists(shared, "w3", k).overlap == expected["w3"]
    cosines = [cosine_similarity(each.vectors[:25]) for each in embeddings]
    distances = [correlation(*(np.delete(each[n], n) for each in cosines)) for n in range(25)]
    scores = dict(zip(WORDS, distances - np.median(distances), strict=False))
    assert {change.word: change.score for change in found.words} == pytest.approx(scores, abs=1e-5)


def test_words_that_moved_come_first_though_rare_ones_are_noisier():
    random = np.random.default_rng(0)
    true, words = random.normal(size=(800, 20)), [f"w{n}" for n in range(800)]
    first, second = true + np.linspace(0.1, 1, 800)[:, None] * random.normal(size=(2, 800, 20))

    def ranked():
        found = changes(share([Embedding(words, first), Embedding(words, second)])).words
        return [int(change.word[1:]) for change in found]

    assert abs(np.corrcoef(ranked(), range(800))[0, 1]) < 0.15
    second[[10, 50, 90]] = second[[50, 90, 10]]
    assert {10, 50, 90} <= set(ranked()[:8])


def test_a_rotated_copy_in_more_dimensions_aligns_exactly():
    first = random_embedding(WORDS)
    rotation = np.linalg.qr(np.random.default_rng(1).normal(size=(9, 6)))[0].T
    second = Embedding(WORDS[::-1], (first.vectors @ rotation)[::-1])
    alignment = align(share([first, second]))
    np.testing.assert_allclose(alignment.apply(second["w7"]), first["w7"], atol=1e-5)


def test_the_table_by_hand():
    # Were the unshared "decoy" kept, it would beat "queen" as the first embedding's answer.
    first = on_circle(man=0, woman=30, king=90, queen=100, decoy=95, rock=200)
    second = on_circle(man=0, woman=60, king=90, queen=270, rock=120)
    shared = share([first, second])
    relations = {"gender": [("man", "woman"), ("king", "queen"), ("boy", "girl")]}
    analogies = {"set": {"all": [Question("man", "woman", "king", ("queen",))]}}
    ratings = {"rated": [Rating("king", "queen", 9), Rating("man", "woman", 5)]}
    rows = [
        *distance_rows(shared, [("man", "woman"), ("man", "decoy")]),
        *summary_rows(shared, [1.5, None]),
        *relation_rows(shared, relations, silent),
        *score_rows(shared, analogies, ratings, None, silent),
    ]
    values = {(row.subject, row.measure): row.values for row in rows}
    notes = {row.subject: row.note for row in rows}
    assert values["", "words"] == (6, 5) and values["", "seconds"] == (1.5, None)
    assert values["", "neighbour overlap"] == (None, 1)
    assert values["man – woman", "cosine"] == pytest.approx((3**0.5 / 2, 0.5))
    assert values["man – woman", "euclidean"][1] == pytest.approx(1)
    assert values["man – decoy", "cosine"] == (None, None)
    assert notes["man – decoy"] == "not shared: decoy"
    # A chord is at right angles to the middle of its arc: 15 and 95 degrees, then 30 and 180.
    assert values["gender", "consistency"] == pytest.approx(np.cos(np.radians([80, 150])), abs=1e-5)
    assert notes["gender"] == "2 of 3 pairs"
    assert values["set", "accuracy"] == (1, 0)
    assert values["rated", "spearman"] == pytest.approx((1, -1))


def test_cancel_gets_through():
    def cancel(stage, done):
        raise TimeoutError

    embeddings = [random_embedding(WORDS)] * 2
    with pytest.raises(TimeoutError):
        share(embeddings, cancel)
    with pytest.raises(TimeoutError):
        changes(share(embeddings), progress=cancel)
