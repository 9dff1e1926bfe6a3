from dataclasses import replace

import pytest

from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces import resolver as module
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.load import Request, load
from wvexplorer.spaces.resolver import SpaceCache

FIRST = load(Request(Source(text="a b c. b c a."), Recipe()))
SECOND, THIRD = (replace(FIRST, recipe=Recipe(seed=seed)) for seed in (1, 2))


def holding(*spaces):
    cache = SpaceCache()
    for space in spaces:
        cache.put(space)
    return cache


@pytest.mark.parametrize(("limit", "value"), [("MOST_KEPT", 2), ("BUDGET_BYTES", 2 * FIRST.nbytes)])
def test_the_one_put_longest_ago_goes_first(monkeypatch, limit, value):
    monkeypatch.setattr(module, limit, value)
    cache = holding(FIRST, SECOND, FIRST, THIRD)
    assert [cache.get(each.key) for each in (FIRST, SECOND, THIRD)] == [FIRST, None, THIRD]


def test_the_newest_and_the_pinned_stay_whatever_the_budget(monkeypatch):
    monkeypatch.setattr(module, "BUDGET_BYTES", 0)
    cache = SpaceCache()
    cache.pin(FIRST)
    cache.put(SECOND)
    cache.put(THIRD)
    assert [cache.get(each.key) for each in (FIRST, SECOND, THIRD)] == [FIRST, None, THIRD]


def test_a_newer_reading_of_the_files_drops_the_builds_of_the_older():
    cache = holding(FIRST, other := replace(FIRST, source=Source(text="x y")))
    cache.pin(SECOND)
    cache.put(replace(THIRD, stamp="later"))
    assert [cache.get(each.key) for each in (FIRST, other)] == [None, other]
    assert cache.get(SECOND.key).embedding is SECOND.embedding and not cache.get(SECOND.key).build


def test_what_the_state_names_stays_whatever_the_budget(monkeypatch):
    monkeypatch.setattr(module, "BUDGET_BYTES", 0)
    cache = holding(FIRST)
    cache.needed = {FIRST.key}
    cache.put(SECOND)
    cache.put(THIRD)
    assert [cache.get(each.key) for each in (FIRST, SECOND, THIRD)] == [FIRST, None, THIRD]
