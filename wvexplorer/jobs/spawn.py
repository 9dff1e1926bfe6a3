"""Starting and stopping a Python process with pipes to it. This imports nothing heavy."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias

Child: TypeAlias = "subprocess.Popen[bytes]"

PARENT = "WVEXPLORER_PARENT"
"""On Windows a virtual environment's launcher stands between, so `getppid` will not do."""

waiting: list[Child] = []
"""The worker that was started ahead of its request, until `call_in_process` takes it."""


@contextmanager
def started_early(module: str, *arguments: str) -> Iterator[None]:
    """Let a worker get ready while this process imports Qt; a thread would share the GIL."""
    waiting.append(child := spawn(module, *arguments))
    try:
        yield
    finally:
        waiting.clear()
        stop(child)


def spawn(module: str, *arguments: str) -> Child:
    """Run `python -m module` with this process's import path, and at a lower priority."""
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ
        | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), PARENT: str(os.getpid())},
        # Apart from the terminal, whose Ctrl-C is for the parent to act on.
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        start_new_session=True,
    )
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, child.pid, os.nice(0) + 5)
    return child


def stop(child: Child) -> None:
    child.kill()
    with suppress(OSError), child:  # leaving it closes the pipes and waits
        pass
