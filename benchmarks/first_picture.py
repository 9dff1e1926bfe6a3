"""Processor time from `wvexplorer SOURCE` to its first painted map, beside another checkout's.

    python benchmarks/first_picture.py SOURCE... [--against FOLDER] [--runs 5]

It counts the worker process too. The two take turns, and the first run of each is not counted.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from harness import allow_no_display

UNTIL_A_MAP_IS_PAINTED = """
import os, sys, psutil
from wvexplorer import cli
from wvexplorer.gui.shell import app

def report(window):
    if window.map.picture:
        window.repaint()
        own = psutil.Process()
        print(sum(sum(each.cpu_times()[:4]) for each in (own, *own.children(True))), flush=True)
        os._exit(0)

def watched(start, open_window=app.open_window):
    window = open_window(start)
    window.changed.connect(lambda: report(window))
    return window

app.open_window = watched
cli.main(sys.argv[1:])
"""


def seconds(checkout: Path, home: str, source: str) -> float:
    variables = os.environ | {"PYTHONPATH": str(checkout), "WVEXPLORER_HOME": home}
    # As in an installed app, the modules are compiled once.
    variables |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{home}/compiled"}
    command = [sys.executable, "-c", UNTIL_A_MAP_IS_PAINTED, source]
    run = subprocess.run(command, cwd=checkout, env=variables, capture_output=True, timeout=600)
    if run.returncode:
        sys.exit(run.stderr.decode())
    return float(run.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--against", type=Path, metavar="FOLDER")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    allow_no_display()
    checkouts = [Path(__file__).resolve().parents[1], *filter(None, [options.against])]
    print(f"{'':30}{'this s':>9}{'other s':>9}{'ratio':>9}")
    with tempfile.TemporaryDirectory() as homes:
        for source in options.sources:
            location = str(Path(source).resolve()) if Path(source).exists() else source
            runs = [
                [seconds(each, f"{homes}/{n}", location) for n, each in enumerate(checkouts)]
                for _ in range(options.runs + 1)
            ]
            times = [median(column) for column in zip(*runs[1:], strict=True)]
            if options.against:
                times.append(times[0] / times[1])
            print(f"{Path(source).name:30}" + "".join(f"{t:9.2f}" for t in times), flush=True)


if __name__ == "__main__":
    main()
