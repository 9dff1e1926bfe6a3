"""Named background jobs. Starting one cancels the last of its name, so stale results never land."""

import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

Result = TypeVar("Result")

_REPORT_INTERVAL = 0.05


class Cancelled(BaseException):
    """Unwinds a job's thread. Not an Exception, so that no reader's error handling swallows it."""


class Task:
    """What a job's work is given: a progress callback that is also the point of cancelling."""

    def __init__(self, post: Callable[["Task", str, object], None]) -> None:
        self.cancelled = threading.Event()
        self.stage, self.done = "", 0.0
        self._post = post
        self._reported = 0.0

    def __call__(self, stage: str, done: float) -> None:
        if self.cancelled.is_set():
            raise Cancelled
        is_news = stage != self.stage or time.monotonic() - self._reported > _REPORT_INTERVAL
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


class Runner:
    """Work runs on threads; its handlers run on the owner's thread, inside `deliver`.

    `wake` is called from any thread when there is something to deliver. Work must not hold Qt
    objects, since releasing one on another thread crashes; handlers may.
    """

    def __init__(self, wake: Callable[[], None], on_activity: Callable[[], None]) -> None:
        self._wake, self._on_activity = wake, on_activity
        self._jobs: dict[str, _Job] = {}
        self._threads: list[threading.Thread] = []
        self._mail: queue.SimpleQueue[tuple[Task, str, object]] = queue.SimpleQueue()

    def start(
        self,
        name: str,
        work: Callable[[Task], Result],
        done: Callable[[Result], None],
        failed: Callable[[Exception], None],
        interim: Callable[[Any], None] = lambda _: None,
        quiet: bool = False,
    ) -> None:
        self.cancel(name)
        task = Task(self._post)
        self._jobs[name] = _Job(task, {"done": done, "failed": failed, "interim": interim}, quiet)
        self._threads = [running for running in self._threads if running.is_alive()]
        unwinding = [running for running in self._threads if running.name == name]
        run = partial(self._run, work, task, unwinding)
        thread = threading.Thread(target=run, name=name, daemon=True)
        self._threads.append(thread)
        thread.start()
        self._on_activity()

    def cancel(self, name: str) -> None:
        if job := self._jobs.pop(name, None):
            job.task.cancelled.set()
            self._on_activity()

    def is_running(self, name: str | None = None) -> bool:
        return name in self._jobs if name else bool(self._jobs)

    def shown(self) -> dict[str, Task]:
        """The running jobs that deserve a progress bar, oldest first."""
        return {name: job.task for name, job in self._jobs.items() if not job.quiet}

    def deliver(self) -> None:
        while not self._mail.empty():
            task, kind, value = self._mail.get()
            name = next((name for name, job in self._jobs.items() if job.task is task), None)
            if name is None:
                continue
            job = self._jobs.pop(name) if kind in ("done", "failed") else self._jobs[name]
            try:
                if kind != "progress":
                    job.handlers[kind](value)
            finally:
                self._on_activity()
                if not self._mail.empty():  # a handler that raises must not strand the rest
                    self._wake()

    def close(self) -> None:
        """Cancel everything, and wait for threads to stop their processes and tidy their files."""
        for name in list(self._jobs):
            self.cancel(name)
        self._wake = lambda: None
        deadline = time.monotonic() + 5
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _run(
        self, work: Callable[[Task], object], task: Task, unwinding: list[threading.Thread]
    ) -> None:
        for thread in unwinding:  # or a burst of requests would all hold their memory at once
            thread.join()
        try:
            task("", 0)
            self._post(task, "done", work(task))
        except Cancelled:
            pass
        except Exception as error:
            self._post(task, "failed", error)

    def _post(self, task: Task, kind: str, value: object) -> None:
        if not task.cancelled.is_set():
            self._mail.put((task, kind, value))
            self._wake()
