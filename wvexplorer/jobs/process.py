"""Heavy work in a process of its own, so that Cancel is a kill and the window never waits for it.

`multiprocessing` would run a user's script a second time when it calls `wv.show`, and pickles.
"""

import os
import queue
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import psutil

from wvexplorer.formats.files.packing import MemberChoiceError
from wvexplorer.jobs import wire
from wvexplorer.jobs.spawn import PARENT, Child, spawn, stop, waiting
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress

Result = TypeVar("Result")
Request = TypeVar("Request")
Offer = Callable[[Any], None]


@dataclass(frozen=True)
class _Report:
    stage: str
    done: float


@dataclass(frozen=True)
class _Failure:
    message: str
    expected: bool = True
    members: tuple[str, ...] = ()

    def error(self) -> Exception:
        if self.members:
            return MemberChoiceError(self.message, self.members)
        return InputError(self.message) if self.expected else RuntimeError(self.message)


def call_in_process(
    module: str,
    request: object,
    result_type: type[Result],
    progress: Progress,
    interim_types: tuple[type, ...] = (),
    on_interim: Offer = lambda _: None,
    idle: list[Child] | None = None,
) -> Result:
    """Run `python -m module`, which calls `serve`, and return its answer to `request`.

    With `idle`, the worker is taken from that list, and goes back there once it has answered.
    """
    mail: queue.SimpleQueue[object] = queue.SimpleQueue()
    ready, is_kept = waiting if idle is None else idle, False
    worker = ready.pop() if ready else spawn(module)
    assert worker.stdin and worker.stdout
    requests, answers = worker.stdin, worker.stdout

    def talk() -> None:
        try:
            wire.send(requests, wire.pack(request))
            message = None
            while not isinstance(message, result_type):
                message = wire.receive(answers, (_Report, _Failure, result_type, *interim_types))
                mail.put(message)
        except (EOFError, OSError):
            mail.put(InputError(_STOPPED))
        except Exception as error:
            mail.put(error)

    talker = threading.Thread(target=talk, daemon=True)
    talker.start()
    report = _Report("Starting", 0)
    try:
        while True:
            progress(report.stage, report.done)
            with suppress(queue.Empty):
                match mail.get(timeout=0.05):
                    case _Report() as report:
                        pass
                    case _Failure() as failure:
                        raise failure.error()
                    case Exception() as error:
                        raise error
                    case message if isinstance(message, result_type):
                        is_kept = idle is not None
                        return message
                    case message:
                        on_interim(message)
    finally:
        if is_kept:
            ready.append(worker)
        else:
            stop(worker)
        talker.join()


_STOPPED = (
    "The process doing the work was stopped from outside, perhaps for lack of memory: "
    "try again, or ask for fewer words or dimensions."
)


def serve(request_type: type[Request], work: Callable[[Request, Progress, Offer], object]) -> None:
    """The worker's side of `call_in_process`."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not end up among the answers
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    lock = threading.Lock()

    def send(message: object) -> None:
        packed = wire.pack(message)
        del message
        with lock:
            try:
                wire.send(answers, packed)
            except OSError:  # the parent has gone
                os._exit(0)

    while True:
        try:
            request = wire.receive(sys.stdin.buffer, (request_type,))
        except EOFError:  # the parent has gone
            return
        try:
            send(work(request, lambda stage, done: send(_Report(stage, float(done))), send))
        except InputError as error:
            send(_Failure(str(error), members=getattr(error, "members", ())))
        except MemoryError:
            send(_Failure("There is not enough memory: ask for fewer words or dimensions."))
        except Exception:
            send(_Failure(traceback.format_exc(), expected=False))


def _exit_with_parent() -> None:
    # On Windows a thread that waits on stdin would hang the loading of OpenBLAS (numpy 24290).
    with suppress(psutil.Error):
        parent = psutil.Process(int(os.environ[PARENT]))
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.25)
    os._exit(0)
