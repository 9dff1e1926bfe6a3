"""Random use with kills: `python -m tests.gui.random_use ACTIONS KILLS [SEED]`.

The choices are seeded. Since nobody waits for a job, their timing is not.
"""

import gc
import itertools
import json
import multiprocessing
import os
import shutil
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from random import Random

COUNTS = (
    *("actions", "during a job", "saves", "exports", "cancels"),
    *("kills", "starts", "restores", "recoveries"),
    *("in a lesson", "saved lessons", "during training", "with a neighbour map"),
)


def run(folder, actions, kills, seed=0):
    import wvexplorer
    from tests.gui.driver import TEXT
    from tests.gui.random_use.user import live
    from wvexplorer.cli import main

    (folder / "pets.txt").write_text(TEXT, "ascii")
    shutil.copy(Path(__file__).with_name("lesson.toml"), folder)
    main(["build", str(folder / "pets.txt"), "-o", str(folder / "blank.wvx")])
    (folder / "blank.wvx").chmod(0o444)
    for path in (package := Path(wvexplorer.__file__).parent).glob("[gw]*/**/[!_]*.py"):
        import_module(".".join(path.relative_to(package.parent).with_suffix("").parts))
    gc.freeze()
    # Forking saves the imports at each start. This process has no window and no thread.
    processes = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    counts, random = processes.RawArray("q", len(COUNTS)), Random(seed)

    def count(name):
        return counts[COUNTS.index(name)]

    moments = sorted(random.sample(range(actions * 19 // 20), kills))
    failures = 0
    for life in itertools.count():
        moment = moments[count("kills")] if count("kills") < kills else None
        starts, arguments = count("starts"), (folder, f"{seed}-{life}", actions, counts, COUNTS)
        (window := processes.Process(target=live, args=arguments)).start()
        if moment is not None:
            # One in six comes while the last is being recovered from.
            goal = 0 if life % 6 == 5 else moment
            while window.is_alive() and (count("starts") == starts or count("actions") < goal):
                time.sleep(0.01)
            time.sleep(random.uniform(0, 0.05 if goal else 0.4))
            if window.is_alive():
                window.kill()
                window.join()
                counts[COUNTS.index("kills")] += 1
                print("Killed at action", count("actions"), file=sys.stderr, flush=True)
                continue
        window.join()
        if not window.exitcode:
            break
        print(f"Life {life} ended with {window.exitcode} at {count('actions')}.", file=sys.stderr)
        (folder / "model.json").unlink(missing_ok=True)
        if (failures := failures + 1) > actions // 2_000:  # a long run goes on, to find more
            break
    print(json.dumps(dict(zip(COUNTS, counts, strict=True))))
    return failures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        os.environ.update(WVEXPLORER_HOME=name, QT_QPA_PLATFORM="offscreen", HF_HUB_OFFLINE="1")
        os.environ.update(OPENBLAS_NUM_THREADS="1", QT_LOGGING_RULES="default.warning=false")
        sys.exit(run(Path(name).resolve(), *map(int, sys.argv[1:])))
