from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from wvexplorer.formats.examples.catalogue import example_documents
from wvexplorer.model.build import factoring
from wvexplorer.model.build.counts import count_tokens
from wvexplorer.model.build.pipeline import Stages, build, build_from_documents
from wvexplorer.model.build.plan import make_plan
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg import sparse_product
from wvexplorer.model.recipe import Recipe, recipe_from
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.tokenize import tokenize

THREE = "I like deep learning. I like NLP. I enjoy flying."


def built(text, **settings):
    return build_from_documents([Document("text", text)], Recipe(**settings))


def test_three_sentences_need_no_settings():
    embedding = built(THREE).embedding
    assert len(embedding) == 7 and embedding.usable.all()


def test_textbook_vectors_have_the_cosines_of_the_count_rows():
    result = built(THREE, preset="textbook", window=1)
    assert result.counts.matrix[0, 1] == 2
    expected = cosine_similarity(result.counts.matrix)
    np.testing.assert_allclose(cosine_similarity(result.embedding.vectors), expected, atol=1e-6)


def test_the_seed_does_not_change_a_subsampled_build():
    documents = example_documents("atlas")[:3]
    first, again, other = (
        build_from_documents(documents, Recipe(subsample=1e-3, seed=seed)).embedding.vectors
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    np.testing.assert_allclose(cosine_similarity(first), cosine_similarity(other), atol=0.01)


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        ({"dim": 2}, set()),
        ({"power": 1.0}, set()),
        ({"weighting": "log"}, {"Weighting", "Factoring"}),
        ({"window": 1}, {"Counting pairs", "Weighting", "Factoring"}),
    ],
)
def test_a_change_redoes_only_the_stages_it_affects(change, redone):
    recipe, stages = replace(Recipe(), **change), set()
    again = build(built(THREE).stages_for(recipe), recipe, lambda stage, _: stages.add(stage))
    assert stages == redone
    np.testing.assert_array_equal(again.embedding.vectors, built(THREE, **change).embedding.vectors)


@pytest.mark.parametrize("compiled_from", [0, np.inf])
@pytest.mark.parametrize("weighting", ["ppmi", "log", "tfidf"])
def test_weights_in_16_bits_give_the_plain_factors(monkeypatch, weighting, compiled_from):
    documents, recipe = example_documents("atlas"), Recipe(weighting=weighting)
    plain = build_from_documents(documents, recipe)
    monkeypatch.setattr(factoring, "_COMPACT_CELLS", 0)
    monkeypatch.setattr(sparse_product, "COMPILED_CELLS", compiled_from)
    compact = build(replace(plain.stages_for(recipe), factors=None), recipe)
    assert not compact.factors.exact
    assert compact.factors.total_square == pytest.approx(plain.factors.total_square, rel=1e-4)
    assert compact.factors.singular_values == pytest.approx(plain.factors.singular_values, rel=1e-4)
    ours, theirs = (cosine_similarity(each.embedding.vectors[:300]) for each in (compact, plain))
    np.testing.assert_allclose(ours, theirs, atol=2e-3)


@pytest.mark.parametrize(
    ("lines", "as_in", "words"), [(90, None, 275), (2_600, None, 5), (2_600, "0.1", 7_805)]
)
def test_min_count_falls_only_for_a_short_text(lines, as_in, words):
    text = "\n".join(f"order a{n} of b{n} was sent to c{n}." for n in range(lines))
    tokens, recipe = tokenize([Document("", text)]), Recipe(as_in=as_in)
    assert len(count_tokens(tokens, make_plan(recipe, tokens).counting).rows) == words


def test_more_dimensions_than_words_gives_as_many_as_there_are():
    result = built(THREE, dim=300)
    assert result.embedding.dim == 7 and "instead of 300" in result.notes[0]


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        (" ... ", {}, "no words"),
        ("word word", {}, "Only one word"),
        ("the of and", {"stopwords": "english"}, "Only stop words"),
        ("a\nb\nc", {}, "No two words"),
        (THREE, {"min_count": 9}, "lower min_count"),
        ("a b", {"context": "document"}, "Every tfidf weight is zero"),
    ],
)
def test_a_text_that_gives_no_map_says_why(text, settings, cause):
    with pytest.raises(InputError, match=cause):
        built(text, **settings)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"window": 0}, "window must be a whole number from 1"),
        ({"dim": 2.5}, "dim must be a whole number"),
        ({"dim": 10**6}, "to 32,768"),
        ({"power": float("nan")}, "power must be a number"),
        ({"decay": "steep"}, "flat, linear, harmonic"),
        ({"scheduler": "8786"}, "an address such as"),
        ({"mincount": 2}, "Did you mean min_count"),
        ({"context": "document", "method": "cbow"}, "needs words as contexts"),
    ],
)
def test_a_bad_setting_is_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        recipe_from(settings)


def test_work_that_cannot_fit_in_memory_names_the_setting(monkeypatch):
    stages = Stages(built(THREE).tokens)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(InputError, match="lower dim or max_words"):
        build(stages, Recipe())
