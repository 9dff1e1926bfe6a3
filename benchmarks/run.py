"""All benchmarks, ours beside the peers. It needs the `benchmarks` extra and a quiet machine.

python benchmarks/run.py CORPUS --analogies FILE --similarity FILE FILE [--only NAME...] [--tiny]

A script that fails does not stop the others.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import corpus_parser

ON_THE_CORPUS = ("building", "training", "agreement", "waiting", "scaling", "layouts", "change")
ON_RANDOM_VECTORS = ("loading", "map", "items", "page", "transforms")
# Rare enough for all their uses to be drawn, without which the groups are not scored.
MERGED_WORDS = "anchor:silence", "hammer:winter"
TINY = {
    "training": "--epochs 1",
    "scaling": "--times 1 2",
    "layouts": "--alone --words 2000",
    "change": "--slices 2",
    "encoding": "--rows 1000 --sentences 50",
    "loading": "--words 2000",
    "map": "--words 2000",
    "items": "2000",
    "transforms": "--words 2000",
}


def main() -> None:
    parser = corpus_parser(__doc__)
    names = (*ON_THE_CORPUS, "senses", "encoding", *ON_RANDOM_VECTORS)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--tiny", action="store_true", help="only to see that all of them run")
    options = parser.parse_args()
    given = list(options.corpus)
    for flag in ("analogies", "similarity"):
        if files := getattr(options, flag):
            given += [f"--{flag}", *files]
    arguments = dict.fromkeys(ON_THE_CORPUS, given) | {"senses": [given[0], *MERGED_WORDS]}
    arguments["encoding"] = given[:1]
    failed, environment = [], dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        # An installed program has its bytecode; without it, each start would compile everything.
        if environment.pop("PYTHONDONTWRITEBYTECODE", None):
            environment["PYTHONPYCACHEPREFIX"] = folder
        for name in options.only:
            print(f"\n== {name} ==", flush=True)
            command = [sys.executable, Path(__file__).with_name(f"{name}.py")]
            command += arguments.get(name, []) + TINY.get(name, "").split() * options.tiny
            started = time.perf_counter()
            if subprocess.run(command, env=environment).returncode:
                failed.append(name)
            print(f"({time.perf_counter() - started:.0f} s in all)", flush=True)
    if failed:
        raise SystemExit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
