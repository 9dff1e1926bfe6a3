"""Whether a memory budget is kept: python benchmarks/budget.py COMMAND ARGUMENTS...

It runs a wvexplorer command with a budget that is too small, and then with the budget that each
refusal names, until one is enough. Each line gives a run's budget and its peak of resident memory.
It needs Linux.
"""

import argparse
import os
import re
import resource
import subprocess
import sys
from functools import partial


def run(command: list[str], budget: str, cap: int) -> str:
    """What it wrote to the error stream, if it failed."""
    capped = partial(resource.setrlimit, resource.RLIMIT_DATA, (cap, cap))
    program = [sys.executable, "-m", "wvexplorer", *command, "--memory", budget]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(program, preexec_fn=capped, **quiet) as process:
        told = process.stderr.read().strip() or "stopped"
        _, status, used = os.wait4(process.pid, 0)
    seconds, outcome = used.ru_utime + used.ru_stime, told.splitlines()[-1] if status else "done"
    print(f"{budget:>7}: peak {used.ru_maxrss * 1024 / 1e6:5,.0f} MB, {seconds:5.1f} s, {outcome}")
    return told if status else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--start", default="120MB", help="the first budget")
    parser.add_argument("--cap", type=float, default=4e9, help="the bytes that a run may allocate")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    budget = options.start
    while named := re.search(
        r"needs about (\S+) of", run(options.command, budget, int(options.cap))
    ):
        budget = named[1]


if __name__ == "__main__":
    main()
