import time

from wvexplorer.model.errors import InputError
from wvexplorer.workspace.background_results import BackgroundResults, or_reason
from wvexplorer.workspace.store import Store


def finish(store):
    while store.jobs.is_running():
        time.sleep(0.001)
        store.jobs.deliver()


def refuse(_):
    raise InputError("Too few words.")


def test_work_runs_once_for_its_inputs_and_only_the_latest_arrives():
    store, arrivals = Store(), []
    results = BackgroundResults(store, lambda: arrivals.append(True))
    assert results.get("sum", 1, lambda _: "one") is None
    assert results.get("sum", 2, lambda _: "two") is None
    finish(store)
    assert (results.get("sum", 2, refuse), arrivals) == ("two", [True])
    assert (results.get("sum", 3, lambda _: "three", at_once=True), arrivals) == ("three", [True])


def test_a_refusal_waits_for_a_retry_unless_it_is_the_result():
    store, problems = Store(), []
    store.problem.connect(problems.append)
    results = BackgroundResults(store, lambda: None)
    results.get("strict", 1, refuse)
    results.get("gentle", 1, or_reason(refuse))
    finish(store)
    assert results.get("gentle", 1, refuse) == "Too few words."
    assert results.get("strict", 1, lambda _: "done", at_once=True) is None
    assert (results.stopped(), len(problems)) == (["strict"], 1)
    results.retry()
    assert results.get("strict", 1, lambda _: "done", at_once=True) == "done"
