"""Whatever is cut into shards and kept on disk equals what is made at once in memory."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.texts import prose
from wvexplorer.model.build import counts as counting
from wvexplorer.model.build.pipeline import build, tokenize_for
from wvexplorer.model.build.plan import make_plan
from wvexplorer.model.explain import concordance
from wvexplorer.model.progress import silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text import chunks, tokens
from wvexplorer.model.text.document import Document, EncodedText
from wvexplorer.model.text.passages import passage
from wvexplorer.model.text.tokenize import tokenize
from wvexplorer.model.text.units import paragraph_starts
from wvexplorer.model.work import stored
from wvexplorer.model.work.stored import folder_of
from wvexplorer.model.work.work import Work

PIECES = [
    "new york ",
    "govern-\nment ",
    "government ",
    "well-\n",
    "é",
    "世",
    " ",
    "\n",
    "\r\n",
    "\u2028",
    ". ",
]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), max_size=3)
DOCUMENTS = [Document(str(seed), prose(600, seed=seed)) for seed in range(3)]


def described(found):
    written = found.written
    arrays = found.ids, found.breaks, found.frequencies, found.document_starts, written.stream
    texts = [passage(found, position) for position in range(len(found))]
    return found.types, [each.tolist() for each in (*arrays, paragraph_starts(found))], texts


@settings(max_examples=40)
@given(TEXTS, st.integers(3, 40), st.booleans(), st.booleans())
def test_tokens(monkeypatch, tmp_path, texts, size, as_bytes, phrases):
    options = tokens.TokenOptions(phrases=phrases)
    whole = described(tokenize([Document("", text) for text in texts], options))
    with monkeypatch.context() as patch:
        patch.setattr(stored, "SCANNED", size)
        patch.setattr(tokens, "_STRIDE", size)
        patch.setattr(chunks, "_LOOK_AHEAD", size)
        held = [EncodedText(text.encode(), "utf-8") if as_bytes else text for text in texts]
        work = Work(root=tmp_path)
        work.text_bytes = 8 * size
        assert (
            described(tokenize([Document("", text) for text in held], options, work=work)) == whole
        )


@pytest.mark.parametrize(
    "chosen",
    [
        {"subsample": 1e-3},
        {"subsample": 1e-3, "as_in": "0.1"},
        {"direction": "left", "weighting": "tfidf", "decay": "harmonic"},
        {"context": "document", "document": "line", "weighting": "log"},
        {"max_contexts": 850, "weighting": "count"},
        {"method": "cbow", "epochs": 2, "subsample": 1e-3},
        {"method": "glove", "epochs": 1},
    ],
    ids=str,
)
def test_counts_vectors_and_the_way_back(tiny_budgets, monkeypatch, tmp_path, chosen):
    monkeypatch.setattr(counting, "_PAIRS_AT_ONCE", 4_000)
    monkeypatch.setattr(counting, "_DOUBLE_PRECISION_TOKENS", 0)
    recipe = Recipe(dim=12, rank=12, min_count=1, **chosen)
    plain = build(tokenize_for(DOCUMENTS, recipe, silent), recipe)
    hits = concordance.Concordance(plain.tokens, plain.counts).cell(3, 0)

    monkeypatch.setattr(stored, "SCANNED", 5_000)
    monkeypatch.setattr(concordance, "_NEAR", 5_000)
    work = Work(1_000_000, root=tmp_path)
    spilled = build(tokenize_for(DOCUMENTS, recipe, silent, work), recipe, work=work)
    assert folder_of(spilled.tokens.ids) and folder_of(spilled.counts.matrix.data)
    assert (spilled.counts.matrix != plain.counts.matrix).nnz == 0
    np.testing.assert_allclose(spilled.embedding.vectors, plain.embedding.vectors, atol=2e-3)
    again = concordance.Concordance(spilled.tokens, spilled.counts).cell(3, 0)
    assert again.words.tolist() == hits.words.tolist()
    assert again.weights.sum() == pytest.approx(spilled.counts.matrix[3, 0], rel=1e-5)


def test_a_wide_window_spills_the_counts_of_a_text_that_fits(tiny_budgets, tmp_path):
    recipe, work = Recipe(window=40, boundary="document", dim=5), Work(8_000_000, root=tmp_path)
    work.text_bytes = 2**20
    built = build(tokenize_for(DOCUMENTS, recipe, silent, work), recipe, work=work)
    assert folder_of(built.counts.matrix.data) and not folder_of(built.tokens.ids)
    plain = build(replace(built.stages_for(recipe), counts=None, factors=None), recipe)
    assert (built.counts.matrix != plain.counts.matrix).nnz == 0


@settings(max_examples=25)
@given(
    st.integers(2, 40),
    st.sampled_from(["both", "left"]),
    st.sampled_from([0, 1e-3]),
    st.sampled_from(["linear", "harmonic"]),
)
def test_counts_are_the_same_to_the_bit_for_any_number_of_workers(
    tiny_budgets, monkeypatch, workers, direction, subsample, decay
):
    monkeypatch.setattr(counting, "_PAIRS_AT_ONCE", 4_000)
    found = tokenize(DOCUMENTS)
    recipe = Recipe(direction=direction, subsample=subsample, decay=decay)
    made = []
    for cores in (1, workers):
        monkeypatch.setattr(Work, "cores", cores)
        made.append(counting.count_tokens(found, make_plan(recipe, found).counting).matrix)
    assert made[1].has_canonical_format and (made[0] != made[1]).nnz == 0
