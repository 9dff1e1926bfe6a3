import csv
import itertools
import random
import re
from collections import Counter

import numpy as np
import pytest

from wvexplorer.formats.examples.atlas import FOLDER, atlas_documents, fill_templates
from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.model.build.pipeline import build_from_documents
from wvexplorer.model.recipe import Recipe

# The least share of each relation's analogy questions that must come out right.
RELATIONS = {
    "capital": 0.9,
    "comparative": 0.8,
    "currency": 0.5,
    "gender": 0.9,
    "language": 0.3,
    "nationality": 0.5,
    "opposite": 0.6,
    "past-tense": 0.9,
    "plural": 0.8,
    "present-participle": 0.9,
    "superlative": 0.8,
    "third-person": 0.9,
    "workplace": 0.7,
    "young-animal": 0.7,
}


@pytest.fixture(scope="module")
def documents():
    return atlas_documents()


@pytest.fixture(scope="module")
def atlas(documents):
    return build_from_documents(documents, Recipe())


def rows_of(path):
    return list(csv.reader(path.read_text(encoding="utf-8").splitlines()))


def pairs_of(name):
    return rows_of(RESOURCES / "relations" / f"{name}.csv")


def unit_vectors(embedding):
    return embedding.vectors / np.linalg.norm(embedding.vectors, axis=1, keepdims=True)


def test_templates_fill_in_cells_articles_and_choices_evenly():
    table = "animal | food\nowl | mice/voles\nunicorn | hay\n"
    sentences = list(fill_templates(table, "{a_animal} [eats|wants] {food}.", 4, random.Random(0)))
    owl, unicorn = Counter(" ".join(sentences[:4]).split()), Counter(sentences[4:])
    assert owl == {"An": 4, "owl": 4, "eats": 2, "wants": 2, "mice.": 2, "voles.": 2}
    assert unicorn == {"A unicorn eats hay.": 2, "A unicorn wants hay.": 2}


def test_the_seed_fixes_the_text(documents):
    assert atlas_documents() == documents
    assert atlas_documents(seed=1) != documents


def test_topics_are_categories_of_finished_sentences(documents):
    assert {"countries", "people", "animals"} <= {document.category for document in documents}
    for document in documents:
        assert not re.search(r"[][{}|/]|  |[.!?]\s+[a-z]", document.text)


def test_the_vocabulary_has_range(documents):
    counts = Counter(re.findall(r"[\w']+", " ".join(d.text for d in documents).lower()))
    assert sum(count >= 5 for count in counts.values()) >= 1500
    assert len(pairs_of("capital")) >= 50


def test_every_shipped_relation_is_checked_here():
    assert {path.stem for path in (RESOURCES / "relations").glob("*.csv")} == RELATIONS.keys()


@pytest.mark.parametrize(("name", "least"), RELATIONS.items())
def test_analogies_come_out_right(atlas, name, least):
    pairs = [[atlas.embedding.index(word) for word in pair] for pair in pairs_of(name)]
    assert 12 <= len(pairs) <= 60
    unit = unit_vectors(atlas.embedding)
    a, b, c, d = np.array([[*one, *other] for one, other in itertools.permutations(pairs, 2)]).T
    scores = (unit[b] - unit[a] + unit[c]) @ unit.T
    np.put_along_axis(scores, np.stack([a, b, c], axis=1), -np.inf, axis=1)
    assert np.mean(scores.argmax(axis=1) == d) >= least


def test_man_is_to_king_as_woman_is_to_queen(atlas):
    assert atlas.embedding.analogy("man", "king", "woman")[0].word == "queen"


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("big", {"large", "small"}),
        ("hot", {"warm", "cold"}),
        ("happy", {"cheerful", "sad"}),
        ("king", {"queen", "prince"}),
        ("dog", {"cat"}),
        ("ice", {"steam"}),
    ],
)
def test_synonyms_opposites_and_kin_are_neighbours(atlas, word, expected):
    assert expected <= {neighbor.word for neighbor in atlas.embedding.neighbors(word, 5)}


def test_the_first_ten_capital_arrows_lie_parallel_and_apart(atlas):
    rows = [atlas.embedding.index(word) for pair in pairs_of("capital")[:10] for word in pair]
    centred = unit_vectors(atlas.embedding)[rows]
    centred -= centred.mean(axis=0)
    points = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
    arrows = points[1::2] - points[::2]
    assert (arrows[:, 0] * np.sign(arrows[0, 0]) > 10 * np.abs(arrows[:, 1])).all()
    heights = np.sort(points[::2, 1])
    assert np.diff(heights).min() > 0.03 * np.ptp(heights)


def test_probability_ratios_tell_ice_from_steam(atlas):
    counts = atlas.counts
    ice, steam = (counts.matrix[[counts.rows.index(w)]].toarray()[0] for w in ("ice", "steam"))

    def ratio(probe):
        column = counts.columns.index(probe)
        return (ice[column] / ice.sum()) / (steam[column] / steam.sum())

    assert ratio("solid") > 5
    assert ratio("gas") < 0.2
    assert ratio("water") == pytest.approx(1, abs=0.2)
    assert ratio("fashion") == pytest.approx(1, abs=0.2)


def test_parts_of_speech_gather(atlas):
    header, *rows = rows_of(FOLDER / "parts-of-speech.csv")
    assert header == ["word", "group"]
    assert len(dict(rows)) == len(rows) >= 300
    unit = unit_vectors(atlas.embedding)[[atlas.embedding.index(word) for word, _ in rows]]
    cosines = unit @ unit.T
    np.fill_diagonal(cosines, -1)
    groups = np.array([group for _, group in rows])
    assert np.mean(groups[cosines.argmax(axis=1)] == groups) > 0.9
