"""All benchmarks, ours beside the peers. It needs the `benchmarks` extra and a quiet machine.

python benchmarks/run.py CORPUS --analogies FILE --similarity FILE FILE
"""

import subprocess
import sys
from pathlib import Path

from harness import corpus_parser

ON_THE_CORPUS = ("building", "training", "waiting", "scaling", "layouts")
ON_RANDOM_VECTORS = ("loading", "map", "items", "page")


def main() -> None:
    parser = corpus_parser(__doc__)
    names = ON_THE_CORPUS + ON_RANDOM_VECTORS
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    options = parser.parse_args()
    given = list(options.corpus)
    for flag in ("analogies", "similarity"):
        if files := getattr(options, flag):
            given += [f"--{flag}", *files]
    for name in options.only:
        print(f"\n== {name} ==", flush=True)
        script = Path(__file__).with_name(f"{name}.py")
        subprocess.run(
            [sys.executable, script, *(given if name in ON_THE_CORPUS else [])], check=True
        )


if __name__ == "__main__":
    main()
