"""Starting and stopping a Python process with pipes to it. This imports nothing heavy."""

import os
import subprocess
import sys
from contextlib import suppress
from typing import TypeAlias

Child: TypeAlias = "subprocess.Popen[bytes]"


def spawn(module: str, stderr: int | None = None) -> Child:
    """Run `python -m module` with this process's import path, and at a lower priority."""
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, child.pid, os.nice(0) + 5)
    return child


def stop(child: Child) -> None:
    child.kill()
    with suppress(OSError), child:  # leaving it closes the pipes and waits
        pass
