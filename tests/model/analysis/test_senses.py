import re

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

from wvexplorer.formats.examples.catalogue import example_documents
from wvexplorer.model.analysis.senses import SenseFinder, find_uses
from wvexplorer.model.build.pipeline import build, tokenize_for
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import silent
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.document import Document
from wvexplorer.model.text.tokenize import tokenize
from wvexplorer.model.vector_table import VectorTable

AXES = VectorTable(["a", "b", "c", "x"], 3 * np.eye(4))


def tokens_of(*texts):
    return tokenize([Document(str(number), text) for number, text in enumerate(texts)])


@pytest.fixture(scope="module")
def merged():
    """The atlas with `doctor` and `france` as one word, and which of the two each use was."""
    were = []

    def merge(match):
        were.append(match[0].lower())
        return "doctorfrance"

    documents = [
        Document(each.name, re.sub(r"(?i)\b(doctor|france)\b(?!['’])", merge, each.text))
        for each in example_documents("atlas")
    ]
    built = build(tokenize_for(documents, Recipe(), silent), Recipe())
    return find_uses(built.tokens, "doctorfrance", built.embedding), were


def test_a_use_is_a_weighted_mean_of_unit_vectors_by_hand():
    tokens = tokens_of("a unknown x b x. c.", "x a.", "b b x.", "x.")
    uses = find_uses(tokens, "X", AXES)
    a, b, c = (0.001 / (0.001 + times / 12) for times in (2, 3, 1))
    first = np.array([a / 2**0.5, b, 0.3 * c / 3**0.5, 0])
    np.testing.assert_allclose(uses.vectors[0], first / first.sum(), atol=1e-6)
    np.testing.assert_allclose(uses.vectors[2:], [[1, 0, 0, 0], [0, 1, 0, 0], [0] * 4], atol=1e-6)
    assert SenseFinder(uses).divide(2).groups[-1] == -1
    assert "near 1 of them" in uses.notes[0]


def test_without_punctuation_lines_stand_alone():
    uses = find_uses(tokens_of("a x\nb x\nx c"), "x", AXES)
    np.testing.assert_allclose(uses.vectors, np.eye(4)[:3], atol=1e-6)


def test_two_unrelated_words_merged_into_one_come_apart(merged):
    uses, were = merged
    division = SenseFinder(uses).divide(2)
    assert adjusted_rand_score(were, division.groups) > 0.85
    reference = silhouette_score(uses.centred, division.groups, metric="cosine")
    assert division.separation == pytest.approx(reference, abs=1e-4)
    assert division.separation > 1.5 * division.chance
    words = dict(zip((were[rows[0]] for rows in division.members), division.words, strict=True))
    assert {"hospital", "patients", "stethoscope"} & set(words["doctor"])
    assert {"paris", "french", "europe"} & set(words["france"])


def test_words_at_random_part_no_better_than_chance():
    random = np.random.default_rng(0)
    words = [f"w{number}" for number in range(300)]
    text = "\n".join(" ".join(["x", *random.choice(words, 10)]) for _ in range(300))
    table = VectorTable(words, random.normal(size=(300, 30)))
    division = SenseFinder(find_uses(tokens_of(text), "x", table)).divide()
    assert division.separation == pytest.approx(division.chance, abs=0.015)


def test_many_uses_are_sampled_in_corpus_order():
    tokens = tokens_of("a x b. c x. " * 30)
    uses = find_uses(tokens, "x", AXES, most=20)
    assert (uses.total, len(set(uses.positions))) == (60, 20)
    assert (np.diff(uses.positions) > 0).all()
    assert "20 of the 60 uses" in uses.notes[0]


def test_uses_that_are_all_alike_are_one_group():
    division = SenseFinder(find_uses(tokens_of(*["a x b."] * 60), "x", AXES)).divide(3)
    assert (len(division.names), division.separation) == (1, 0)


def test_refusals_name_the_cause():
    with pytest.raises(InputError, match="'x' has 2"):
        find_uses(tokens_of("a x b x."), "x", AXES)
    with pytest.raises(InputError, match="not in the text"):
        find_uses(tokens_of("a x b x."), "whale", AXES)
    with pytest.raises(InputError, match="0 stand near a word that has a vector"):
        find_uses(tokens_of("p x q x r x."), "x", AXES)
    with pytest.raises(InputError, match="1 to 12 groups"):
        SenseFinder(find_uses(tokens_of("a x b x c x."), "x", AXES)).divide(13)
