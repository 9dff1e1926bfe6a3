import gc
import queue
import time
import weakref
from dataclasses import replace

import pytest

from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces import resolver as module
from wvexplorer.spaces.key import Key, Source, source_at
from wvexplorer.spaces.load import load
from wvexplorer.spaces.resolver import SpaceCache
from wvexplorer.spaces.space import SAMPLE_NOTE
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Bookmark, Point, State
from wvexplorer.workspace.store import Store

PETS, WEATHER = Source(("example:pets",)), Source(("example:weather",))


def wait(store, until=None):
    while not until() if until else store.jobs.is_running():
        time.sleep(0.001)
        store.jobs.deliver()


@pytest.fixture
def store():
    store = Store()
    store.open(PETS)
    wait(store)
    yield store
    store.close()


@pytest.fixture
def outcome(store, monkeypatch):
    """A load shows a preview, and then ends with what is put here: an error, or None."""
    endings = queue.SimpleQueue()

    def held(request, progress, offer):
        offer(replace(space := load(request), unfinished=SAMPLE_NOTE))
        while endings.empty():
            progress("Waiting", 0)
            time.sleep(0.001)
        if error := endings.get():
            raise error
        return space

    monkeypatch.setattr(module, "load_in_background", held)
    return endings


def test_edits_are_steps_of_undo_and_looks_are_not(store):
    store.set("select", selection=("cat",))
    store.look(tool="lasso")
    store.set("select", selection=("cat",))
    assert [label for label, _ in store.history.past] == ["select"]
    store.undo()
    assert store.scene.state.selection == ()
    store.redo()
    assert (store.scene.state.selection, store.state.tool) == (("cat",), "lasso")


def test_a_refused_edit_is_reported_and_changes_nothing(store):
    problems, before = [], store.history
    store.problem.connect(problems.append)
    store.edit("add", lambda state: edits.add_pairs(state, [(str(n), "a") for n in range(9999)]))
    store.change_recipe("window", window=0)
    assert (store.history, len(problems), store.is_loading) == (before, 2, False)


def test_a_state_is_only_ever_paired_with_its_own_space(store):
    seen = []
    store.changed.connect(lambda: seen.append((store.state, store.scene.space)))
    store.change_recipe("window", window=2)
    assert (store.state.recipe.window, store.wanted[1].window) == (1, 2)
    store.change_recipe("window", window=3)
    wait(store)
    assert {state.recipe.window for state, _ in seen} == {1, 3}
    assert all(state.key == space.key for state, space in seen)


def test_undo_of_a_load_comes_from_the_cache(store):
    first = store.scene.space
    store.open(WEATHER)
    wait(store)
    store.undo()
    assert store.scene.space is first and not store.is_loading


def test_a_failed_load_is_reported_and_leaves_the_scene(store, tmp_path):
    failures, before = [], store.history
    store.load_failed.connect(lambda source, _: failures.append(source))
    store.open(gone := source_at([tmp_path / "gone.txt"]))
    wait(store)
    assert (failures, store.history, store.scene.space.source) == ([gone], before, PETS)


@pytest.mark.parametrize("ending", ["cancel", "undo", "fail", "finish"])
def test_a_preview_stays_only_if_its_load_ends_well(store, outcome, ending):
    store.open(WEATHER)
    wait(store, lambda: store.scene.space.unfinished)
    assert store.state.source == WEATHER
    if ending in ("cancel", "undo"):
        getattr(store, ending)()
    else:
        outcome.put(InputError("No.") if ending == "fail" else None)
    wait(store)
    expected = (WEATHER, 1) if ending == "finish" else (PETS, 0)
    assert (store.scene.space.source, len(store.history.past)) == expected
    assert not store.scene.space.unfinished


def draw(store):
    store.edit("draw", lambda state: edits.add_pairs(state, [("cat", "dog")], "mine"))


@pytest.mark.parametrize("new_source", [True, False])
@pytest.mark.parametrize("ending", ["cancel", "fail", "supersede"])
def test_edits_made_on_a_preview_outlive_it(store, outcome, ending, new_source):
    store.open(WEATHER) if new_source else store.change_recipe("window", window=2)
    wait(store, lambda: store.scene.space.unfinished)
    draw(store)
    store.set("select", selection=("the",))
    if ending == "cancel":
        store.cancel()
    elif ending == "fail":
        outcome.put(InputError("No."))
    else:
        store.change_recipe("window", window=3)
        wait(store, lambda: store.state.recipe.window == 3)
        outcome.put(None)
    wait(store)
    assert store.state.relation("mine").pairs == (("cat", "dog"),)
    assert store.state.selection == (() if new_source else ("the",))
    assert store.scene.space.key == store.state.key


@pytest.mark.parametrize("is_cached", [False, True])
def test_edits_made_on_the_way_to_a_bookmark_come_along(store, is_cached):
    if is_cached:
        store.switch("build", Key(PETS, Recipe(window=4, dim=2)))
        wait(store)
        store.undo()
    store.visit(Bookmark("mark", replace(store.state, recipe=Recipe(window=4), commonest=5)))
    draw(store)
    store.change_recipe("dimensions", dim=2)
    wait(store)
    assert (store.state.commonest, store.state.active_pairs) == (5, (("cat", "dog"),))
    assert store.state.recipe == store.scene.space.recipe == Recipe(window=4, dim=2)


def test_an_edit_while_an_undo_is_loading_leaves_it_redoable(store):
    store.change_recipe("window", window=2)
    wait(store)
    store.cache = store.resolver.cache = SpaceCache()
    store.undo()
    draw(store)
    wait(store)
    assert (store.state.recipe.window, store.state.active_pairs) == (1, (("cat", "dog"),))
    assert store.history.redone().present.recipe.window == 2


def test_a_first_preview_stays_if_work_was_made_on_it(outcome):
    (store := Store()).open(PETS)
    wait(store, lambda: store.scene)
    draw(store)
    store.cancel()
    store.close()
    assert store.scene.state.active_pairs and store.scene.space.unfinished


def test_opened_workspaces_are_freed_with_the_steps_that_need_them(store):
    built, opened = store.scene.space, []
    for number in range(10):
        space = replace(built, source=Source((f"memory:{number}",)))
        store.go_to("open", State(*space.key), space)
        opened.append(weakref.ref(space))
        wait(store)
    gc.collect()
    assert [bool(each()) for each in opened] == [False] * 5 + [True] * 5
    while store.history.past:
        store.undo()
        assert not store.is_loading


def test_a_recipe_changed_on_an_undos_preview_keeps_what_that_brought_back(store, outcome):
    store.edit("point", lambda state: edits.add_point(state, Point("mine", "sentence", "cat dog")))
    outcome.put(None)
    store.open(WEATHER)
    wait(store)
    store.cache = store.resolver.cache = SpaceCache()
    store.undo()
    wait(store, lambda: store.state.points)
    store.change_recipe("window", window=3)
    wait(store, lambda: store.state.recipe.window == 3)
    assert [point.name for point in store.state.points] == ["mine"]
