import statistics
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cosine

from wvexplorer.model.errors import InputError
from wvexplorer.model.vectors.embedding import Embedding

WORDS = [f"w{n}" for n in range(200)]
TABLE = Embedding(
    [*WORDS, "zero"], [*np.random.default_rng(0).normal(0.3, size=(200, 12)), [0] * 12]
)


def test_weat_follows_the_definition():
    x, y, a, b = WORDS[:5], WORDS[5:9], WORDS[9:12], WORDS[12:18]

    def near(word, others):
        return statistics.mean(1 - float(cosine(TABLE[word], TABLE[other])) for other in others)

    s = {word: near(word, a) - near(word, b) for word in x + y}
    gap = statistics.mean(map(s.get, x)) - statistics.mean(map(s.get, y))
    sums = [sum(map(s.get, chosen)) for chosen in combinations(x + y, 5)]
    found = TABLE.weat([*x, "W0", "nowhere"], iter(y), a, [*b, "zero"])
    assert found.effect_size == pytest.approx(gap / statistics.stdev(s.values()), abs=1e-5)
    assert found.p_value == np.mean(np.array(sums) >= sums[0])
    assert {each.word: each.association for each in found} == pytest.approx(s, abs=1e-6)
    assert found.missing == ["nowhere", "zero"]


def test_weat_raises_few_false_alarms():
    random = np.random.default_rng(0)
    lists = (random.choice(WORDS, (4, 5), replace=False).tolist() for _ in range(600))
    assert 0.025 < np.mean([TABLE.weat(*four).p_value <= 0.05 for four in lists]) < 0.075


def test_words_that_all_lean_alike_have_no_effect_size():
    found = Embedding("xyab", [[1, 1], [2, 2], [1, 0], [0, 1]]).weat(*"xyab")
    assert found.effect_size is found.p_value is None


@pytest.mark.parametrize(
    ("lists", "cause"),
    [
        ((["w0"], [], ["w2"], ["w3"]), "List Y is empty"),
        ((["w0"], ["w1"], ["qq"], ["w3"]), r"List A has no word with a vector \(qq\)"),
        ((["w0", "w1"], ["W1"], ["w2"], ["w3"]), "List X and List Y overlap: take 'w1'"),
        ((["w0"], ["w1"], ["w2"], ["w0"]), "List X and List B overlap"),
        ((["w0"], ["w1"], None, ["w3"]), "must hold words"),
        ((["w0"] * 10_001, ["w1"], ["w2"], ["w3"]), "at most 10,000"),
    ],
)
def test_bad_lists_are_explained(lists, cause):
    with pytest.raises(InputError, match=cause):
        TABLE.weat(*lists)


def test_words_along_an_axis_by_hand():
    table = Embedding(["low", "high", "up", "slant"], [[-2, 0], [5, 0], [0, 1], [3, 4]])
    ranked = table.project("low", "high")
    assert [each.word for each in ranked] == ["high", "slant", "up", "low"]
    assert [each.position for each in ranked] == pytest.approx([1, 0.6, 0, -1])
    # From (0, 1) to the mean of (1, 0) and (-1, 0), so downwards, with its middle at y = 0.5.
    (slant,) = chosen = table.project("up", ["low", "high"], ["slant", "qq"])
    assert (slant.position, slant.cosine, chosen.missing) == (
        pytest.approx(-0.3),
        pytest.approx(-0.8),
        ["qq"],
    )
    with pytest.raises(InputError, match="same direction"):
        table.project("up", "UP")
