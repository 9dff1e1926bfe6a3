from dataclasses import replace

import pytest

from wvexplorer.model.recipe import Recipe
from wvexplorer.workspace.loading import cache as module
from wvexplorer.workspace.loading.cache import DatasetCache
from wvexplorer.workspace.loading.dataset import SAMPLE_NOTE
from wvexplorer.workspace.loading.load import Request, load
from wvexplorer.workspace.state.source import Source

FIRST = load(Request(Source(text="a b c. b c a."), Recipe()))
SECOND, THIRD = (replace(FIRST, recipe=Recipe(seed=seed)) for seed in (1, 2))


def holding(*datasets):
    cache = DatasetCache()
    for dataset in datasets:
        cache.put(dataset)
    return cache


@pytest.mark.parametrize(("limit", "value"), [("MOST_KEPT", 2), ("BUDGET_BYTES", 2 * FIRST.nbytes)])
def test_the_one_put_longest_ago_goes_first(monkeypatch, limit, value):
    monkeypatch.setattr(module, limit, value)
    cache = holding(FIRST, SECOND, FIRST, THIRD)
    assert [cache.get(each.key) for each in (FIRST, SECOND, THIRD)] == [FIRST, None, THIRD]


def test_the_newest_and_the_pinned_stay_whatever_the_budget(monkeypatch):
    monkeypatch.setattr(module, "BUDGET_BYTES", 0)
    cache = DatasetCache()
    cache.pin(FIRST)
    cache.put(SECOND)
    cache.put(THIRD)
    assert [cache.get(each.key) for each in (FIRST, SECOND, THIRD)] == [FIRST, None, THIRD]


def test_forgetting_a_source_leaves_the_others():
    cache = holding(FIRST, SECOND, other := replace(FIRST, source=Source(text="x y")))
    cache.forget(FIRST.source)
    assert [cache.get(each.key) for each in (FIRST, SECOND, other)] == [None, None, other]


def test_a_new_recipe_starts_from_the_latest_build_of_the_whole_text():
    cache = holding(FIRST, replace(SECOND, build=None), replace(THIRD, unfinished=SAMPLE_NOTE))
    assert cache.latest_build(FIRST.source) is FIRST
    assert cache.latest_build(Source(text="x y")) is None
