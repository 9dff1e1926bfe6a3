import math
from collections import Counter
from itertools import compress, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom
from sklearn.feature_extraction.text import CountVectorizer

from wvexplorer.model.build import counts as module
from wvexplorer.model.build import shards
from wvexplorer.model.build.counts import count_tokens
from wvexplorer.model.build.plan import make_plan
from wvexplorer.model.build.weighting import Weigher
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.tokenize import tokenize

BY_HAND = "a b c. c b a. c b k e b d."


def counted(text, **settings):
    tokens = tokenize([Document("text", text)] if isinstance(text, str) else text)
    return count_tokens(tokens, make_plan(Recipe("textbook", **settings), tokens).counting)


def cells(counts, matrix=None):
    matrix = (counts.matrix if matrix is None else matrix).tocoo()
    places = zip(matrix.row, matrix.col, matrix.data, strict=True)
    return {(counts.rows[i], counts.columns[j]): value for i, j, value in places}


def naive(sentences, rows, columns, window, direction="both", decay="flat"):
    found = Counter()
    for sentence in sentences:
        for i, word in enumerate(sentence):
            for j, context in enumerate(sentence):
                apart, side = abs(i - j), "right" if j > i else "left"
                near = 0 < apart <= window and direction in ("both", side)
                if near and word in rows and context in columns:
                    weights = {"flat": 1, "linear": 1 - (apart - 1) / window, "harmonic": 1 / apart}
                    found[word, context] += weights[decay]
    return dict(found)


def test_the_example_by_hand():
    found = cells(counted(BY_HAND, window=1))
    assert (found["a", "b"], found["b", "c"], found["b", "d"]) == (2, 3, 1)
    assert ("b", "b") not in cells(counted(BY_HAND, window=1, stopwords=("K", "e")))
    assert cells(counted("a a b", window=1))["a", "a"] == 2


SENTENCES = st.lists(
    st.lists(st.sampled_from("aaabbcdefg"), min_size=1, max_size=12), min_size=1, max_size=8
)


SHAPES = st.fixed_dictionaries(
    {
        "window": st.integers(1, 9),
        "direction": st.sampled_from(["both", "left", "right"]),
        "decay": st.sampled_from(["flat", "linear", "harmonic"]),
    }
)


@given(
    SENTENCES,
    SHAPES,
    st.sampled_from(["sentence", "document"]),
    st.integers(1, 3),
    st.none() | st.integers(1, 5),
    st.none() | st.integers(1, 5),
    st.sampled_from([(), ("b",)]),
    st.integers(1, 60),
)
def test_counts_equal_a_naive_loop(
    monkeypatch, sentences, shape, boundary, min_count, max_words, max_contexts, stopwords, shard
):
    monkeypatch.setattr(module, "_PAIRS_AT_ONCE", shard)
    monkeypatch.setattr(module, "_LOTTERY_BLOCK", shard)
    flat = [word for sentence in sentences for word in sentence]
    common = Counter(flat).most_common()
    rows = [word for word, times in common if times >= min_count and word not in stopwords][
        :max_words
    ]
    settings = shape | {"boundary": boundary, "min_count": min_count, "stopwords": stopwords}
    settings |= {"max_words": max_words, "max_contexts": max_contexts}
    text = ". ".join(map(" ".join, sentences))
    if not rows:
        with pytest.raises(InputError):
            counted(text, **settings)
        return
    counts = counted(text, **settings)
    assert (counts.rows, counts.columns) == (rows, rows[:max_contexts])
    segments = sentences if boundary == "sentence" else [flat]
    assert cells(counts) == pytest.approx(naive(segments, rows, rows[:max_contexts], **shape))


def on_average(sentences, counts, subsample, **shape):
    """By brute force: the counts of every way to thin out each sentence, times its chance."""
    flat, found = Counter(word for sentence in sentences for word in sentence), Counter()
    for sentence in sentences:
        chances = [
            min(1, math.sqrt(subsample * flat.total() / flat[word])) if word in counts.rows else 1
            for word in sentence
        ]
        for kept in product([False, True], repeat=len(sentence)):
            chance = math.prod(
                p if is_kept else 1 - p for p, is_kept in zip(chances, kept, strict=True)
            )
            thinned = [list(compress(sentence, kept))]
            for cell, value in naive(thinned, counts.rows, counts.columns, **shape).items():
                found[cell] += chance * value
    return {cell: value for cell, value in found.items() if value}


@given(
    st.lists(st.lists(st.sampled_from("aaaabbcde"), min_size=1, max_size=7), max_size=3),
    SHAPES,
    st.sampled_from([0.01, 0.2]),
    st.none() | st.integers(1, 3),
    st.sampled_from([(), ("b",)]),
    st.integers(1, 60),
)
def test_subsampled_counts_are_the_mean_of_all_draws(
    monkeypatch, sentences, shape, subsample, max_contexts, stopwords, shard
):
    monkeypatch.setattr(module, "_PAIRS_AT_ONCE", shard)
    monkeypatch.setattr(shards, "_NEGLIGIBLE", 1e-9)
    sentences = [*sentences, ["a", "c"]]
    settings = {"subsample": subsample, "max_contexts": max_contexts, "stopwords": stopwords}
    counts = counted(". ".join(map(" ".join, sentences)), boundary="sentence", **settings, **shape)
    assert counts.matrix.has_canonical_format
    assert cells(counts) == pytest.approx(
        on_average(sentences, counts, subsample, **shape), rel=1e-5
    )


@pytest.mark.parametrize("window", [1, 5, 17, 40])
def test_a_subsampled_pair_is_dropped_only_by_the_stated_rule(window):
    """Between x and y stand n words, each of which survives with chance p."""
    for n, p in product(range(1, 11 * window + 1, max(1, window // 4)), [0.02, 0.6]):
        text = f"x {'the ' * n}y"
        counts = counted(text, window=window, decay="linear", subsample=p**2 * n / (n + 2))
        mean = binom.pmf(range(window), n, p) @ np.linspace(1, 1 / window, window)
        is_kept = mean >= 0.1 / window and n < 10 * window
        both = min(1, p**2 * n)
        assert cells(counts).get(("x", "y"), 0) == pytest.approx(is_kept * both * mean, rel=1e-4)


def test_subsampled_documents_are_counts_times_chances():
    found = cells(counted("a a a b\na a a c", context="document", subsample=3 / 16))
    assert found == {
        ("a", "line 1"): 1.5,
        ("a", "line 2"): 1.5,
        ("b", "line 1"): 1,
        ("c", "line 2"): 1,
    }


@given(SENTENCES, st.integers(0, 5), st.integers(1, 20))
def test_an_old_recipe_still_draws_its_subsample(monkeypatch, sentences, seed, block):
    monkeypatch.setattr(module, "_LOTTERY_BLOCK", block)
    text = ". ".join(map(" ".join, sentences))
    counts = counted(text, window=2, subsample=0.05, seed=seed, boundary="sentence", as_in="0.1")
    flat = Counter(word for sentence in sentences for word in sentence)
    draws = iter(np.random.default_rng(seed).random(flat.total(), np.float32))
    chances = {word: math.sqrt(0.05 * flat.total() / times) for word, times in flat.items()}
    thinned = [[word for word in sentence if next(draws) < chances[word]] for sentence in sentences]
    assert cells(counts) == naive(thinned, counts.rows, counts.rows, 2)


@given(SENTENCES)
def test_documents_equal_scikit_learn(sentences):
    lines = list(map(" ".join, sentences))
    counts = counted("\n".join(lines), context="document")
    reference = CountVectorizer(token_pattern=r"\w", vocabulary=counts.rows).transform(lines)
    np.testing.assert_array_equal(counts.matrix.toarray(), reference.toarray().T)


def test_categories_gather_their_documents():
    documents = [
        Document("1", "a a", category="x"),
        Document("2", "", category="z"),
        Document("3", "a b", category="y"),
        Document("4", "b", category="x"),
    ]
    found = cells(counted(documents, context="document", document="category"))
    assert found == {("a", "x"): 2, ("b", "x"): 1, ("a", "y"): 1, ("b", "y"): 1}
    with pytest.raises(InputError, match="no categories"):
        counted("a b", context="document", document="category")


@given(SENTENCES, st.sampled_from(["both", "right"]))
def test_ppmi_and_log_follow_their_definitions(sentences, direction):
    counts = counted(". ".join(map(" ".join, sentences)), direction=direction)
    raw = cells(counts)
    row_totals, column_totals = Counter(), Counter()
    for (word, context), value in raw.items():
        row_totals[word] += value
        column_totals[context] += value
    smoothed = sum(total**0.75 for total in column_totals.values())
    ppmi = Weigher(counts, "ppmi")
    found = cells(counts, ppmi.matrix())
    for (word, context), value in raw.items():
        pmi = math.log(value / row_totals[word] / (column_totals[context] ** 0.75 / smoothed))
        assert found.get((word, context), 0) == pytest.approx(max(0, pmi), abs=1e-12)
    if counts.is_symmetric:
        transposed = ppmi.formula.transposed().weighted(counts.matrix)
        np.testing.assert_array_equal(transposed.toarray(), ppmi.matrix().toarray().T)
    backwards = np.arange(len(counts.rows))[::-1]
    np.testing.assert_array_equal(ppmi.rows(backwards).toarray(), ppmi.matrix().toarray()[::-1])
    logs = {cell: math.log(1 + value) for cell, value in raw.items()}
    assert cells(counts, Weigher(counts, "log").matrix()) == pytest.approx(logs)
    assert cells(counts) == raw


def test_tfidf_by_hand():
    counts = counted("the cat cat\nthe dog\nthe cat", context="document")
    assert cells(counts, Weigher(counts, "tfidf").matrix()) == pytest.approx(
        {
            ("cat", "line 1"): 2 * math.log(3 / 2),
            ("cat", "line 3"): math.log(3 / 2),
            ("dog", "line 2"): math.log(3),
        }
    )
