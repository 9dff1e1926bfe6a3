import queue
import time
from dataclasses import replace

import pytest

from wvexplorer.model.errors import InputError
from wvexplorer.workspace.loading import changed_text as module
from wvexplorer.workspace.loading.dataset import SAMPLE_NOTE
from wvexplorer.workspace.loading.load import load
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.source import Source, source_at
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
        offer(replace(dataset := load(request), unfinished=SAMPLE_NOTE))
        while endings.empty():
            progress("Waiting", 0)
            time.sleep(0.001)
        if error := endings.get():
            raise error
        return dataset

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


def test_a_state_is_only_ever_paired_with_its_own_dataset(store):
    seen = []
    store.changed.connect(lambda: seen.append((store.state, store.scene.dataset)))
    store.change_recipe("window", window=2)
    assert (store.state.recipe.window, store.wanted[1].window) == (1, 2)
    store.change_recipe("window", window=3)
    wait(store)
    assert {state.recipe.window for state, _ in seen} == {1, 3}
    assert all((state.source, state.recipe) == dataset.key for state, dataset in seen)


def test_undo_of_a_load_comes_from_the_cache(store):
    first = store.scene.dataset
    store.open(WEATHER)
    wait(store)
    store.undo()
    assert store.scene.dataset is first and not store.is_loading


def test_a_failed_load_is_reported_and_leaves_the_scene(store, tmp_path):
    failures, before = [], store.history
    store.load_failed.connect(lambda source, _: failures.append(source))
    store.open(gone := source_at([tmp_path / "gone.txt"]))
    wait(store)
    assert (failures, store.history, store.scene.dataset.source) == ([gone], before, PETS)


@pytest.mark.parametrize("ending", ["cancel", "undo", "fail", "finish"])
def test_a_preview_stays_only_if_its_load_ends_well(store, outcome, ending):
    store.open(WEATHER)
    wait(store, lambda: store.scene.dataset.unfinished)
    assert store.state.source == WEATHER
    if ending in ("cancel", "undo"):
        getattr(store, ending)()
    else:
        outcome.put(InputError("No.") if ending == "fail" else None)
    wait(store)
    expected = (WEATHER, 1) if ending == "finish" else (PETS, 0)
    assert (store.scene.dataset.source, len(store.history.past)) == expected
    assert not store.scene.dataset.unfinished
