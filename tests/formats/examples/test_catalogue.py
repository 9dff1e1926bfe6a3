import re

import numpy as np
import pytest

from wvexplorer.formats.examples.catalogue import EXAMPLES, example_documents
from wvexplorer.model.build.pipeline import build_from_documents
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import recipe_from


def build_example(name):
    return build_from_documents(example_documents(name), recipe_from(EXAMPLES[name].recipe))


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_builds_and_says_who_wrote_it(name):
    vectors = build_example(name).embedding.vectors
    assert min(vectors.shape) >= 2
    assert np.isfinite(vectors).all()
    assert "model-written teaching text" in EXAMPLES[name].description


def test_an_unknown_name_lists_the_examples():
    with pytest.raises(InputError, match=r"'\.\./pets'.*atlas, pets, weather, library"):
        example_documents("../pets")


def test_pets_has_the_counts_one_gets_by_hand():
    counts = build_example("pets").counts
    row = counts.matrix.toarray()[counts.rows.index("dog")]
    company = {word: count for word, count in zip(counts.columns, row, strict=True) if count}
    assert company == {"the": 2, "drinks": 1, "chases": 1}


def test_rain_and_snow_never_meet_yet_are_neighbours():
    weather = build_example("weather")
    counts = weather.counts
    assert counts.matrix[counts.rows.index("rain"), counts.columns.index("snow")] == 0
    assert weather.embedding.neighbors("rain")[0].word == "snow"


def test_the_library_sets_angle_against_distance():
    documents = example_documents("library")
    assert len(documents) == 12
    assert {d.category for d in documents} == {"astronomy", "cooking", "gardening", "sailing"}

    def point(name):
        (text,) = (document.text for document in documents if name in document.name)
        words = re.findall(r"\w+", text.lower())
        return np.array([words.count("water"), words.count("light")])

    def angle(a, b):
        return abs(np.arctan2(*a) - np.arctan2(*b))

    short, long, other = point("a-star"), point("reading-the-sky"), point("low-tide")
    assert np.linalg.norm(short - long) > 3 * np.linalg.norm(short - other)
    assert angle(short, long) < angle(short, other) / 3
