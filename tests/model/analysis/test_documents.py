import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity, euclidean_distances

from wvexplorer.formats.examples.catalogue import example_documents
from wvexplorer.model.analysis.documents import document_space, document_table
from wvexplorer.model.build.pipeline import build_from_documents
from wvexplorer.model.recipe import Recipe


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


@pytest.mark.parametrize("pooling", ["mean", "sum"])
@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_nearest_documents(library, metric, pooling):
    built, counts = library
    embedding = built.embedding
    table = document_table(built.tokens, built.counts.settings, "file")
    pooled = counts @ embedding.vectors.astype(float)
    if pooling == "mean":
        pooled /= (counts @ embedding.usable)[:, None]
    query = embedding["water"]
    cosines, distances = (
        cosine_similarity([query], pooled)[0],
        euclidean_distances([query], pooled)[0],
    )
    order = np.argsort(-cosines if metric == "cosine" else distances)[:3]
    found = document_space(table, embedding).nearest(query, 3, metric, pooling)
    assert [near.name for near in found] == [table.names[number] for number in order]
    assert [near.cosine for near in found] == pytest.approx(cosines[order], abs=1e-5)
    assert [near.euclidean for near in found] == pytest.approx(distances[order], rel=1e-4)
