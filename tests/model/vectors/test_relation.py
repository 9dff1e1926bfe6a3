import math
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_PAIRS
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import analyse, consistency, find_more_pairs


def planted(count=12, noise=0.3, others=200, seed=0, dim=40):
    """Each t_i is its s_i plus one shared offset and noise; the s_i are all of one kind."""
    random = np.random.default_rng(seed)
    kind, offset = random.normal(size=(2, dim))
    sources = kind + random.normal(size=(count, dim))
    targets = sources + offset + noise * random.normal(size=(count, dim))
    pairs = [(f"s{i}", f"t{i}") for i in range(count)]
    words = [f"x{i}" for i in range(others)] + [s for s, _ in pairs] + [t for _, t in pairs]
    return Embedding(words, [*random.normal(size=(others, dim)), *sources, *targets]), pairs


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def offset(table, source, target):
    return table[target] / np.linalg.norm(table[target]) - table[source] / np.linalg.norm(
        table[source]
    )


def cosines(table, pairs):
    return [cosine(a, b) for a, b in combinations([offset(table, *p) for p in pairs], 2)]


def test_measures_follow_their_definitions():
    table, pairs = planted(noise=0.9, others=17_000, dim=20)
    report = table.relation(pairs)
    offsets = np.array([offset(table, *pair) for pair in pairs])
    assert report.consistency == pytest.approx(np.mean(cosines(table, pairs)), abs=1e-6)
    assert report.true_cosines == pytest.approx(cosines(table, pairs), abs=1e-6)
    assert report.offset_cosines[2, 5] == pytest.approx(cosine(offsets[2], offsets[5]), abs=1e-6)
    unit = table.vectors / np.linalg.norm(table.vectors, axis=1, keepdims=True)
    for i, pair in enumerate(report.pairs):
        point = unit[table.index(pair.source)] + np.delete(offsets, i, 0).mean(axis=0)
        order = [table.words[row] for row in np.argsort(-unit @ point)]
        order.remove(pair.source)
        assert (pair.rank, pair.predicted) == (order.index(pair.target) + 1, order[0])
        assert pair.length == pytest.approx(np.linalg.norm(offsets[i]), abs=1e-6)
        assert pair.cosine == pytest.approx(cosine(offsets[i], offsets.mean(axis=0)), abs=1e-6)
    assert report.accuracy == np.mean([pair.rank == 1 for pair in report.pairs])
    assert 0 < report.accuracy < 1


def test_pairing_is_the_area_under_the_roc_curve_over_all_shuffles():
    table, pairs = planted(count=5, noise=1.5)
    true, areas = cosines(table, pairs), []
    for order in permutations(range(5)):
        if all(i != j for i, j in enumerate(order)):
            shuffled = cosines(table, [(f"s{i}", f"t{j}") for i, j in enumerate(order)])
            areas.append(roc_auc_score([1] * 10 + [0] * 10, true + shuffled))
    assert table.relation(pairs).pairing == pytest.approx(np.mean(areas), abs=0.03)
    assert table.relation(pairs).pairing == table.relation(pairs).pairing


@pytest.mark.parametrize("count", [40, 350])
def test_random_pairs_score_as_chance(count):
    table, _ = planted(others=700)
    report = table.relation([(f"x{2 * i}", f"x{2 * i + 1}") for i in range(count)])
    assert report.pairing == pytest.approx(0.5, abs=0.04)
    assert report.consistency == pytest.approx(0, abs=0.03)


def test_the_odd_pair_stands_out():
    table, pairs = planted()
    assert not any(pair.is_odd for pair in table.relation(pairs).pairs)
    report = table.relation([*pairs, ("x1", "x2")])
    assert [pair.source for pair in report.pairs if pair.is_odd] == ["x1"]


def test_missing_words_are_listed_and_repeats_count_once():
    table, pairs = planted()
    report = table.relation([*pairs, ("S0", "T0"), ("s1", "nope"), ("nix", "nope")])
    assert (report.missing, len(report.pairs)) == (["nope", "nix"], 12)


def test_undefined_measures_are_none():
    table, pairs = planted()
    for lone in ([], pairs[:1], [("s0", "s0"), pairs[1]]):
        report = table.relation(lone)
        assert (report.consistency, report.pairing, report.accuracy) == (None, None, None)
    same_target = table.relation([("s0", "t0"), ("s1", "t0"), ("s2", "t0")])
    assert same_target.pairing is None
    assert same_target.consistency > 0
    assert consistency(np.array([[1.0, 0], [0, 0], [1, 1]])) == pytest.approx(0.5**0.5)


AWKWARD = Embedding("abcdefg", [[1, 0], [2, 0], [0, 1], [-1, 0], [0, 0], [np.nan, 1], [1, 1]])


@given(st.lists(st.tuples(*[st.sampled_from("abcdefgh")] * 2), max_size=8))
def test_no_relation_gives_nan(pairs):
    report = analyse(AWKWARD, pairs)
    numbers = [report.consistency, report.pairing, report.accuracy]
    numbers += [x for pair in report.pairs for x in (pair.length, pair.cosine)]
    numbers += [found.cosine for found in find_more_pairs(AWKWARD, pairs)]
    numbers += [*report.offset_cosines.flat, *report.shuffled_cosines, *report.mean_offset]
    assert all(x is None or math.isfinite(x) for x in numbers)


@pytest.mark.parametrize("known", [1, 4])
def test_finds_the_pairs_that_were_held_back(known):
    table, pairs = planted(others=3000, dim=100)
    found = find_more_pairs(table, pairs[:known], k=12 - known)
    assert {(pair.source, pair.target) for pair in found} == set(pairs[known:])


def test_bad_relations_are_refused():
    with pytest.raises(InputError, match="at most"):
        analyse(AWKWARD, [("a", "c")] * (MAX_PAIRS + 1))
    with pytest.raises(InputError, match="two words"):
        analyse(AWKWARD, ["ac"])
