from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics.pairwise import cosine_similarity

from wvexplorer.model.vectors.chance import consistency_interval, reversal_p_value, split_p_value
from wvexplorer.model.vectors.embedding import Embedding

SEEDS = st.integers(0, 1000)


def mean_cosine(offsets):
    return cosine_similarity(offsets)[np.triu_indices(len(offsets), 1)].mean()


def arrows(count, shift, seed, dim=20):
    return np.random.default_rng(seed).normal(shift, size=(count, dim))


@pytest.mark.parametrize("count", range(2, 9))
def test_the_p_value_counts_every_way_of_reversing(count):
    offsets = arrows(count, 0.2, count)
    ways = [mean_cosine(offsets * np.c_[list(signs)]) for signs in product((1, -1), repeat=count)]
    assert reversal_p_value(offsets) == np.mean(np.array(ways) >= ways[0] - 1e-12)


def test_many_arrows_are_sampled_repeatably_and_never_give_zero():
    offsets = arrows(16, 0.15, 1)
    signs = np.array(list(product((1, -1), repeat=16)))
    sums = np.einsum("wi,ij,wj->w", signs, cosine_similarity(offsets), signs)
    expected = np.mean(sums >= sums[0] - 1e-9)
    assert 0.02 < expected < 0.98
    assert reversal_p_value(offsets) == reversal_p_value(offsets)
    assert reversal_p_value(offsets) == pytest.approx(expected, abs=0.015)
    assert reversal_p_value(arrows(40, 5, 0)) == 1 / 10_000


def test_close_words_in_random_directions_pair_well_but_raise_few_alarms():
    random, words = np.random.default_rng(0), [f"w{n}" for n in range(16)]
    reports = []
    for _ in range(150):
        sources = random.normal(size=(8, 20))
        embedding = Embedding(words, [*sources, *(sources + 0.2 * random.normal(size=(8, 20)))])
        reports.append(embedding.relation(zip(words[:8], words[8:], strict=True)))
    assert np.mean([report.pairing for report in reports]) > 0.55
    assert 0.01 < np.mean([report.p_value <= 0.05 for report in reports]) < 0.1


@given(st.integers(3, 9), SEEDS)
def test_the_interval_is_the_jackknifes(count, seed):
    offsets = arrows(count, 0.7, seed)
    whole = mean_cosine(offsets)
    without = np.array([mean_cosine(np.delete(offsets, n, 0)) for n in range(count)])
    pseudo = count * whole - (count - 1) * without
    expected = np.clip(stats.t.interval(0.95, count - 1, whole, stats.sem(pseudo)), -1, 1)
    assert consistency_interval(offsets) == pytest.approx(expected)


@pytest.mark.parametrize("shift", [0, 0.5, 1.5])
def test_the_interval_covers_the_truth(shift):
    many = arrows(50_000, shift, 0)
    truth = np.square((many / np.linalg.norm(many, axis=1)[:, None]).mean(axis=0)).sum()
    found = [consistency_interval(arrows(10, shift, seed)) for seed in range(500)]
    assert np.mean([low <= truth <= high for low, high in found]) > 0.92


def test_too_few_arrows_have_no_figure():
    assert reversal_p_value(arrows(1, 0, 0)) is consistency_interval(arrows(2, 0, 0)) is None


@given(st.integers(1, 6), st.integers(1, 6), SEEDS)
def test_every_split_is_counted_ties_too(first, second, seed):
    values = np.random.default_rng(seed).integers(4, size=first + second) / 10
    gaps = np.array(
        [
            values[list(chosen)].mean() - np.delete(values, chosen).mean()
            for chosen in combinations(range(len(values)), first)
        ]
    )
    assert split_p_value(values[:first], values[first:]) == np.mean(gaps >= gaps[0] - 1e-12)


def test_long_lists_agree_with_scipy():
    first, second = np.random.default_rng(0).normal([[0.3], [0]], size=(2, 25))
    reference = stats.permutation_test(
        (first, second),
        lambda a, b, axis: a.mean(axis) - b.mean(axis),
        alternative="greater",
        rng=0,
    )
    assert split_p_value(first, second) == pytest.approx(reference.pvalue, abs=0.02)
