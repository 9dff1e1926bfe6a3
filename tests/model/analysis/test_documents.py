import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from wvexplorer.formats.examples.catalogue import example_documents
from wvexplorer.model.analysis.documents import Described, document_table, map_documents
from wvexplorer.model.build.pipeline import build_from_documents
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.vectors.embedding import Embedding


@pytest.fixture(scope="module")
def library():
    texts = example_documents("library")
    built = build_from_documents(texts, Recipe(dim=12, subsample=0.01, max_contexts=5))
    counter = CountVectorizer(vocabulary=built.counts.rows, token_pattern=r"\w+(?:'\w+)*")
    return built, counter.transform([text.text for text in texts]).toarray()


def test_counts_are_plain_whatever_the_recipe_thins_out(library):
    built, expected = library
    table = document_table(built.tokens, built.counts.settings, "file")
    assert table.by_document.toarray().tolist() == expected.tolist()
    assert table.lengths.tolist() == expected.sum(axis=1).tolist()
    assert table.distance(0, 1).cosine == pytest.approx(cosine_similarity(expected)[0, 1])


def test_a_category_is_the_sum_of_its_files_and_a_line_knows_its_category(library):
    built, expected = library
    table = document_table(built.tokens, built.counts.settings, "category")
    assert table.names == ["astronomy", "cooking", "gardening", "sailing"]
    assert (table.by_document.toarray() == expected.reshape(4, 3, -1).sum(axis=1)).all()
    lines = document_table(built.tokens, built.counts.settings, "line")
    assert np.bincount(lines.category_numbers, lines.lengths).tolist() == table.lengths.tolist()


def test_a_document_is_a_centred_tfidf_sum_of_the_words_that_have_vectors(library):
    built, counts = library
    words = Embedding(built.embedding.words[:9:-1], built.embedding.vectors[:9:-1])
    counts = counts[:, :9:-1]
    weights = (np.log(np.maximum(counts, 1)) + (counts > 0)) * np.log(12 / (counts > 0).sum(axis=0))
    sums = normalize(weights @ normalize(words.vectors))
    found = map_documents(Described(built.tokens, "file"), built.plan, words)
    assert found.vectors == pytest.approx(sums - sums.mean(axis=0), abs=1e-5)
