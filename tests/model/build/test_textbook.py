"""Against the tables in Jurafsky and Martin, Speech and Language Processing, third edition."""

import math

import numpy as np
import pytest

import wvexplorer as wv
from wvexplorer.model.build.counts import count_tokens
from wvexplorer.model.build.plan import make_plan
from wvexplorer.model.explain.formulas import cell_steps
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.tokenize import tokenize

CONTEXTS = ["computer", "data", "result", "pie", "sugar"]
MEETINGS = {
    "cherry": [2, 8, 9, 442, 25],
    "strawberry": [0, 0, 1, 60, 19],
    "digital": [1670, 1683, 85, 5, 4],
    "information": [3325, 3982, 378, 5, 13],
}
PPMI = [
    [0, 0, 0, 4.38, 3.30],
    [0, 0, 0, 4.10, 5.51],
    [0.18, 0.01, 0, 0, 0],
    [0.02, 0.09, 0.28, 0, 0],
]
# As You Like It, Twelfth Night, Julius Caesar and Henry V; and how many of 37 plays have the word.
PLAYS = {
    "battle": ([1, 0, 7, 13], 21),
    "good": ([114, 80, 62, 89], 37),
    "fool": ([36, 58, 1, 4], 36),
    "wit": ([20, 15, 2, 3], 34),
}
TF_IDF = [
    [0.246, 0, 0.454, 0.520],
    [0, 0, 0, 0],
    [0.030, 0.033, 0.012, 0.019],
    [0.085, 0.081, 0.048, 0.054],
]


def meetings(**settings):
    pairs = [
        [word, context]
        for word, row in MEETINGS.items()
        for context, times in zip(CONTEXTS, row, strict=True)
        for _ in range(times)
    ]
    found = wv.count(pairs, direction="right", weighting="ppmi", **settings)
    rows, columns = list(map(found.rows.index, MEETINGS)), list(map(found.columns.index, CONTEXTS))
    return found.matrix.toarray()[np.ix_(rows, columns)]


def worked(text, word, column, **settings):
    tokens = tokenize([Document("", text)])
    plan = make_plan(Recipe("textbook", **settings), tokens)
    counts = count_tokens(tokens, plan.counting)
    cell = counts.rows.index(word), counts.columns.index(column)
    return cell_steps(plan.factoring.weigher(counts), *cell)


def test_ppmi_of_cherry_digital_and_information():
    np.testing.assert_allclose(meetings(), PPMI, atol=0.0051)


def test_smoothing_raises_the_contexts_totals():
    totals = np.sum(list(MEETINGS.values()), axis=0) ** 0.75
    ratio = 442 / 486 / (totals[3] / totals.sum())
    assert meetings(smoothing=0.75)[0, 3] == pytest.approx(math.log2(ratio))
    assert meetings(as_in="0.1")[0, 3] == pytest.approx(math.log(ratio))
    assert meetings(preset="default")[0, 3] == pytest.approx(math.log(ratio))
    assert meetings(preset="default", smoothing=1)[0, 3] == pytest.approx(4.38 * math.log(2), 1e-3)


def test_tf_idf_of_the_four_plays():
    plays = [["the"] for _ in range(37)]
    for word, (times, having) in PLAYS.items():
        for play, count in zip(
            plays, times + [1] * (having - np.count_nonzero(times)), strict=False
        ):
            play += [word] * count
    found = wv.count(plays, context="document", weighting="tfidf")
    weights = found.matrix.toarray()[list(map(found.rows.index, PLAYS)), :4]
    np.testing.assert_allclose(weights, TF_IDF, atol=0.0015)  # the book rounds its idf first
    old = wv.count(plays, context="document", weighting="tfidf", as_in="0.1")
    assert old.matrix[old.rows.index("battle"), 3] == pytest.approx(13 * math.log(37 / 21))


def test_the_arithmetic_is_worked_as_in_the_book():
    pets = "The cat drinks milk. The dog drinks water. The dog chases the cat."
    assert worked(pets, "cat", "milk", window=2, weighting="ppmi") == [
        "P(cat, milk) = count / total = 1 / 34 = 0.02941",
        "P(cat) = row total / total = 5 / 34 = 0.1471",
        "P(milk) = column total / total = 2 / 34 = 0.05882",
        "PPMI = max(0, log₂(0.02941 / (0.1471 × 0.05882))) = 1.766",
    ]
    assert worked(pets, "milk", "cat", window=2, weighting="ppmi")[-1].endswith("= 1.766")
    assert worked("a a b\nb c", "a", "line 1", context="document", weighting="tfidf") == [
        "1 of 2 documents have “a”: IDF = log₁₀(2 / 1) = 0.301",
        "TF-IDF = (1 + log₁₀ 2) × 0.301 = 0.3916",
    ]
