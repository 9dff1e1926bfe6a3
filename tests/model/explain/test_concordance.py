import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wvexplorer.model.build.counts import count_tokens
from wvexplorer.model.build.plan import make_plan, token_options
from wvexplorer.model.build.weighting import Weigher
from wvexplorer.model.explain.concordance import Concordance
from wvexplorer.model.explain.formulas import cell_steps, formulas, overlap, probability_ratio
from wvexplorer.model.explain.matrix_tiles import grid_of
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.passages import passage, position_spans, written_text
from wvexplorer.model.text.tokenize import tokenize

PETS = "The cat drinks milk.\nThe dog drinks water.\nThe dog chases the cat."


def counted(*texts, **options):
    recipe = Recipe(preset="textbook", **options)
    documents = [Document(f"d{n}", text) for n, text in enumerate(texts)]
    tokens = tokenize(documents, token_options(recipe))
    return tokens, count_tokens(tokens, make_plan(recipe, tokens).counting)


def assert_hits_add_up(tokens, counts, size=None):
    concordance, expected = Concordance(tokens, counts), counts.matrix.toarray()[:size, :size]
    for (row, column), count in np.ndenumerate(expected):
        assert concordance.cell(row, column).weights.sum() == pytest.approx(count, rel=1e-5)


@pytest.mark.parametrize("context", ["word", "document"])
@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    texts=st.lists(st.text("aabbcd.\n", max_size=30), min_size=1, max_size=3),
    options=st.fixed_dictionaries(
        {
            "window": st.integers(1, 4),
            "direction": st.sampled_from(["both", "left", "right"]),
            "decay": st.sampled_from(["flat", "linear", "harmonic"]),
            "boundary": st.sampled_from(["sentence", "line", "document"]),
            "subsample": st.sampled_from([0, 0.1]),
            "as_in": st.sampled_from([None, "0.1"]),
            "stopwords": st.sampled_from([(), ("b",)]),
            "max_contexts": st.sampled_from([None, 2]),
            "document": st.sampled_from(["line", "file"]),
        }
    ),
)
def test_the_listed_occurrences_add_up_to_every_cell(context, texts, options):
    assert_hits_add_up(*counted(*map(" ".join, [*texts, "ac"]), context=context, **options))


def test_phrases_are_listed_and_marked_as_written():
    text = "\n".join(f"w{n} New York x{n} y{n} z{n} v{n} u{n}." for n in range(60))
    tokens, counts = counted(text, phrases=True, window=2)
    assert counts.rows[0] == "new_york"
    assert_hits_add_up(tokens, counts, 8)
    assert [text[a:b] for a, b in position_spans(text, tokens)[:3]] == ["w0", "New York", "x0"]
    marked = [piece for piece in passage(tokens, 1, 2).pieces if piece[1]]
    assert marked == [("New", "word"), ("York", "word"), ("x0", "context")]


def test_a_passage_is_its_sentence_as_written():
    tokens, _ = counted("No. “The Whale—a fish,” he\nsaid. Yes.")
    pieces = passage(tokens, 2, 4).pieces
    assert "".join(run for run, _ in pieces) == "“The Whale—a fish,” he said. "
    assert [piece for piece in pieces if piece[1]] == [("Whale", "word"), ("fish", "context")]
    assert written_text(counted("A b.\n\nC  d\ne")[0]) == "A b.\n\nC d\ne"


@pytest.mark.parametrize(
    ("weighting", "by_hand"),
    [
        ("ppmi", math.log(0.4 / (4**0.75 / sum(n**0.75 for n in (5, 3, 4, 4, 1, 1, 2))))),
        ("log", math.log(3)),
        ("tfidf", 2 * math.log(7 / 3)),
    ],
)
def test_a_cell_is_worked_through(weighting, by_hand):
    _, counts = counted(PETS, window=1)
    steps = cell_steps(Weigher(counts, weighting), 0, counts.rows.index("dog"))
    assert steps[-1].endswith(f"= {by_hand:.4g}")


def test_formulas_shares_and_ratios_by_hand():
    a, b = np.array([3.0, 4, 0]), np.array([0.0, 4, -3])
    assert [working for _, working in formulas(a, b)] == [
        "4×4 = 16",
        "√(3² + 4²) = √25 = 5",
        "√(4² + (−3)²) = √25 = 5",
        "16 / (5 × 5) = 0.64, an angle of 50.2°",
        "√((3 − 0)² + (0 − (−3))²) = √18 = 4.243",
    ]
    assert formulas(np.ones(13), np.ones(13))[0][1].endswith("+ 7 from 7 more = 13")
    assert formulas(np.array([2, 1e-16]), np.array([3.0, 1]))[0][1] == "2×3 = 6"
    assert "undefined" in formulas(a, 0 * b)[3][1]
    assert overlap(a, b).shared.sum() == pytest.approx(0.64)
    assert probability_ratio(a, np.array([1.0, 6, 0]), 0) == pytest.approx((3 / 7, 1 / 7, 3))
    assert probability_ratio(a, a, 2)[2] is None


def test_tiles_hold_the_largest_weight_of_their_cells():
    weigher = Weigher(counted(PETS, window=2)[1], "ppmi")
    dense, grid = weigher.matrix().toarray(), grid_of(weigher)
    assert grid.tile(range(2, 5), range(1, 7)).values == pytest.approx(dense[2:5, 1:])
    pooled = np.pad(dense, (0, 1)).reshape(4, 2, 4, 2).max(axis=(1, 3))
    assert grid.overview(4).values == pytest.approx(pooled)
