"""Named background jobs. Starting one cancels the last of its name, so stale results never land.

Writes are the exception: they queue, and each one finishes unless the user cancels it.
"""

import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, TypeVar

from wvexplorer.model.errors import InputError

Result = TypeVar("Result")

_REPORT_INTERVAL = 0.05
_WRITE = "write "


class Cancelled(BaseException):
    """Unwinds a job's thread. Not an Exception, so that no reader's error handling swallows it."""


class Task:
    """What a job's work is given: a progress callback that is also the point of cancelling."""

    def __init__(self, post: Callable[["Task", str, object], None]) -> None:
        self.cancelled = threading.Event()
        self.stage, self.done = "", 0.0
        self.begun: list[tuple[str, float]] = []
        """Each change of stage, with its `time.monotonic`."""
        self._post = post
        self._reported = 0.0

    def __call__(self, stage: str, done: float) -> None:
        if self.cancelled.is_set():
            raise Cancelled
        is_news = stage != self.stage or time.monotonic() - self._reported > _REPORT_INTERVAL
        if stage and stage != self.stage:
            self.begun.append((stage, time.monotonic()))
        self.stage, self.done = stage, done
        if is_news:
            self._reported = time.monotonic()
            self._post(self, "progress", None)

    def offer(self, interim: object) -> None:
        """Hand over a result that a better one will replace."""
        self._post(self, "interim", interim)


@dataclass(frozen=True)
class _Job:
    task: Task
    handlers: dict[str, Callable[[Any], None]]
    quiet: bool
    cancelled: Callable[[], object] | None
    inputs: object


class Runner:
    """Work runs on threads; its handlers run on the owner's thread, inside `deliver`.

    `wake` is called from any thread when there is something to deliver. Work must not hold Qt
    objects, since releasing one on another thread crashes; handlers may.
    """

    def __init__(self, wake: Callable[[], None], on_activity: Callable[[], None]) -> None:
        self._wake, self._on_activity = wake, on_activity
        self._jobs: dict[str, _Job] = {}
        self._threads: list[threading.Thread] = []
        self._numbers = count()
        self._after_writes: Callable[[], object] | None = None
        self._mail: queue.SimpleQueue[tuple[Task, str, object]] = queue.SimpleQueue()

    def start(
        self,
        name: str,
        work: Callable[[Task], Result],
        done: Callable[[Result], None],
        failed: Callable[[Exception], None],
        interim: Callable[[Any], None] = lambda _: None,
        quiet: bool = False,
        cancelled: Callable[[], object] | None = None,
        inputs: object = None,
    ) -> None:
        """A job of this name that is already running for the same `inputs` runs on instead."""
        if inputs is not None and self.is_running(name) and self.inputs_of(name) == inputs:
            return
        self.cancel(name)
        task = Task(self._post)
        handlers: dict[str, Callable[[Any], None]] = {
            "done": done,
            "failed": failed,
            "interim": interim,
        }
        self._jobs[name] = _Job(task, handlers, quiet, cancelled, inputs)
        self._threads = [running for running in self._threads if running.is_alive()]
        unwinding = [
            running
            for running in self._threads
            if running.name == name or (_is_write(running.name) and _is_write(name))
        ]
        run = partial(self._run, work, task, unwinding)
        thread = threading.Thread(target=run, name=name, daemon=True)
        self._threads.append(thread)
        thread.start()
        self._on_activity()

    def write(
        self,
        work: Callable[[Task], Result],
        done: Callable[[Result], None],
        failed: Callable[[Exception], None],
    ) -> None:
        """If it is cancelled before its end, that is a failure too."""
        self.start(f"{_WRITE}{next(self._numbers)}", work, done, failed)

    @property
    def is_writing(self) -> bool:
        return any(map(_is_write, self._jobs))

    def after_writes(self, then: Callable[[], object]) -> bool:
        """Whether there are any. If so, `then` is called once all have ended well."""
        self._after_writes = then if self.is_writing else None
        return self.is_writing

    def cancel(self, name: str) -> None:
        if job := self._jobs.get(name):
            job.task.cancelled.set()
            if not _is_write(name):  # a write may be past stopping, so it is heard out
                del self._jobs[name]
                self._on_activity()
                if job.cancelled:
                    job.cancelled()

    def is_running(self, name: str | None = None) -> bool:
        return name in self._jobs if name else bool(self._jobs)

    def inputs_of(self, name: str) -> object:
        return self._jobs[name].inputs if name in self._jobs else None

    def shown(self) -> dict[str, Task]:
        """The running jobs that deserve a progress bar, oldest first."""
        return {name: job.task for name, job in self._jobs.items() if not job.quiet}

    def deliver(self) -> None:
        """Only what has come so far, or a job that posts fast would keep the window here."""
        for _ in range(self._mail.qsize()):
            if self._mail.empty():  # a handler's dialog has delivered the rest
                return
            task, kind, value = self._mail.get()
            name = next((name for name, job in self._jobs.items() if job.task is task), None)
            if name is None:
                continue
            job = self._jobs.pop(name) if kind in ("done", "failed") else self._jobs[name]
            try:
                if kind == "failed" and _is_write(name):
                    self._after_writes = None
                if kind != "progress":
                    job.handlers[kind](value)
                if not self.is_writing and (then := self._after_writes):
                    self._after_writes = None
                    then()
            finally:
                self._on_activity()
                if not self._mail.empty():  # a handler that raises must not strand the rest
                    self._wake()

    def close(self) -> None:
        """Let writes finish, cancel the rest, and wait for it to stop its processes and tidy up."""
        jobs, self._jobs, self._wake = self._jobs, {}, lambda: None
        for name, job in jobs.items():
            if not _is_write(name):
                job.task.cancelled.set()
        deadline = time.monotonic() + 5
        for thread in self._threads:
            thread.join(None if _is_write(thread.name) else max(0, deadline - time.monotonic()))

    def _run(
        self, work: Callable[[Task], object], task: Task, unwinding: list[threading.Thread]
    ) -> None:
        for thread in unwinding:  # or a burst of requests would all hold their memory at once
            thread.join()
        try:
            task("", 0)
            self._post(task, "done", work(task))
        except Cancelled:
            self._post(
                task, "failed", InputError("That was cancelled, so the file was not written.")
            )
        except Exception as error:
            self._post(task, "failed", error)

    def _post(self, task: Task, kind: str, value: object) -> None:
        self._mail.put((task, kind, value))  # `deliver` drops what a cancelled job sends
        self._wake()


def _is_write(name: str) -> bool:
    return name.startswith(_WRITE)
