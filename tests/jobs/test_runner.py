import threading
import time

import pytest

from wvexplorer.jobs.runner import Runner


@pytest.fixture
def runner():
    runner = Runner(lambda: None, lambda: None)
    yield runner
    runner.close()


def finish(runner):
    while runner.is_running():
        time.sleep(0.002)
        runner.deliver()


def test_only_the_latest_request_runs_to_its_end_and_is_delivered(runner):
    began, release, started, results = threading.Event(), threading.Event(), [], []

    def work(number, task):
        started.append(number)
        began.set()
        release.wait()
        task("Working", 1)
        return number

    for number in range(5):
        runner.start("job", lambda task, n=number: work(n, task), results.append, results.append)
        began.wait()
    release.set()
    finish(runner)
    assert (started, results) == ([0, 4], [4])


def test_interim_results_and_errors_arrive_in_order_on_the_owners_thread(runner):
    seen = []

    def work(task):
        task.offer("draft")
        raise ValueError("no")

    def note(value):
        seen.append((str(value), threading.current_thread()))

    runner.start("job", work, note, note, note)
    finish(runner)
    assert seen == [(text, threading.current_thread()) for text in ("draft", "no")]


def test_writes_run_in_order_and_closing_waits_for_them(runner):
    written = []

    def write(number, task):
        time.sleep(0.02 * (3 - number))
        task("Writing", 1)
        written.append(number)

    for number in range(3):
        runner.write(lambda task, n=number: write(n, task), print, print)
    runner.close()
    assert written == [0, 1, 2]


def test_a_write_that_is_cancelled_too_late_is_reported_as_done(runner):
    began, cancelled, results = threading.Event(), threading.Event(), []
    runner.write(lambda _: began.set() or cancelled.wait(), results.append, results.append)
    began.wait()
    runner.cancel(*runner.shown())
    cancelled.set()
    finish(runner)
    assert results == [True]
