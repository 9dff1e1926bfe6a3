import numpy as np
import pytest
from scipy.spatial.distance import correlation
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import NearestNeighbors

from wvexplorer.model.analysis import shared as sharing
from wvexplorer.model.analysis.comparison import (
    distance_rows,
    relation_rows,
    score_rows,
    summary_rows,
)
from wvexplorer.model.analysis.evaluation import Analogy, Rating
from wvexplorer.model.analysis.shared import align, neighbor_lists, rank_shifts, share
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


def test_two_cased_tables_share_words_as_written():
    first = random_embedding("Turkey turkey lily Rome dog new_york")
    second = random_embedding(["new york", "Rome", "turkey", "Lily", "dog"], dim=3)
    shared = share([first, second])
    assert shared.words == ["turkey", "Rome", "dog", "new_york"]
    assert [rows.tolist() for rows in shared.rows] == [[1, 3, 4, 5], [2, 1, 4, 0]]
    assert shared.replaced == {"new_york": "new york"}


def test_against_a_lower_case_table_the_word_as_written_still_wins():
    cased = random_embedding("French PARIS dog french Paris Dog")
    lower = random_embedding("dog french paris")
    assert share([cased, lower]).words == ["dog", "french", "Paris"]
    assert share([lower, cased]).rows[1].tolist() == [2, 3, 4]
    assert share([lower, cased], match_case=True).words == ["dog", "french"]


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
        rank_shifts(lone)
    assert [row.measure for row in summary_rows(lone, ())] == ["words", "dimensions"]


def test_unshared_neighbours_are_listed_but_do_not_count(monkeypatch):
    first = on_circle(cat=0, kitten=1, dog=10, cow=20, car=90)
    shared = share([first, on_circle(cat=0, car=5, dog=10, cow=80)])
    assert neighbor_lists(shared, "cat").overlap == 1
    monkeypatch.setattr(sharing, "NEAREST", 2)
    found = neighbor_lists(shared, "CAT")
    assert [[near.word for near in side] for side in found.lists] == [
        ["kitten", "dog", "cow"],
        ["car", "dog"],
    ]
    assert (found.word, found.common, found.overlap) == ("cat", ["dog"], 0.5)
    assert found.unshared == ({"kitten"}, set())
    alone = neighbor_lists(shared, "kitten")
    assert (alone.lists[0][0].word, alone.lists[1], alone.overlap) == ("cat", [], None)
    with pytest.raises(UnknownWordError, match="on neither side"):
        neighbor_lists(shared, "qq")


@pytest.mark.parametrize(("k", "seed"), [(1, 0), (10, 1), (20, 2)])
def test_shifts_agree_with_scikit_learn_and_scipy(k, seed, monkeypatch):
    monkeypatch.setattr(sharing, "NEAREST", k)
    monkeypatch.setattr(sharing, "LEADING", 25)
    embeddings = [random_embedding(WORDS, 3 + n, seed + n) for n in range(2)]
    first, second = (
        NearestNeighbors(n_neighbors=k, metric="cosine").fit(e.vectors).kneighbors()[1]
        for e in embeddings
    )
    expected = {word: len({*first[n]} & {*second[n]}) / k for n, word in enumerate(WORDS[:25])}
    shared = share(embeddings)
    found = rank_shifts(shared)
    assert {change.word: change.overlap for change in found} == expected
    assert neighbor_lists(shared, "w3").overlap == expected["w3"]
    cosines = [cosine_similarity(each.vectors[:25]) for each in embeddings]
    distances = [correlation(*(np.delete(each[n], n) for each in cosines)) for n in range(25)]
    lost = 1 - np.array(list(expected.values()))
    scores = dict(zip(WORDS, (distances - np.median(distances)) * lost, strict=False))
    assert {change.word: change.score for change in found} == pytest.approx(scores, abs=1e-5)


def test_words_that_moved_come_first_though_rare_ones_are_noisier():
    random = np.random.default_rng(0)
    true, words = random.normal(size=(800, 20)), [f"w{n:03}" for n in range(800)]
    first, second = true + np.linspace(0.1, 1, 800)[:, None] * random.normal(size=(2, 800, 20))

    def ranked():
        found = rank_shifts(share([Embedding(words, first), Embedding(words, second)]))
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
    analogies = {"set": {"all": [Analogy("man", "woman", "king", ("queen",))]}}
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
        rank_shifts(share(embeddings), progress=cancel)
