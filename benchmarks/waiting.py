"""How long a user of the real window waits: python benchmarks/waiting.py CORPUS

The longest block is the longest gap between ticks of a timer on the GUI thread.
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from statistics import median

from harness import allow_no_display, corpus_parser

from wvexplorer.gui.shell import app
from wvexplorer.spaces.key import source_at

UNTIL_THE_ATLAS_IS_PAINTED = """
import os
from wvexplorer import cli
from wvexplorer.gui.shell import app
def watched(start, open_window=app.open_window):
    window = open_window(start)
    window.store.loaded.connect(lambda _: (window.repaint(), os._exit(0)))
    return window
app.open_window = watched
cli.main([])
"""


def command_seconds(*arguments: str) -> float:
    times = []
    for _ in range(5):
        started = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True, timeout=60)
        times.append(time.perf_counter() - started)
    return median(times)


def follow(window, title: str, action) -> None:
    """Do `action`, and print when the first new map and the last were painted."""
    from PySide6.QtCore import QEventLoop, QTimer

    store, loop, timer = window.store, QEventLoop(), QTimer(interval=2)
    before, ticks, first = store.scene.space, [time.perf_counter()], []

    def tick() -> None:
        if not first and store.scene.space is not before:
            window.repaint()
            first.append(time.perf_counter() - ticks[0])
        ticks.append(time.perf_counter())
        if not store.jobs.is_running():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    action()
    loop.exec()
    block = max(later - earlier for earlier, later in pairwise(ticks))
    shown = f"{first[0]:11.2f}" if first else f"{'':11}"
    print(f"{title:34}{shown}{ticks[-1] - ticks[0]:9.2f}{1000 * block:18.0f}", flush=True)
    if window.banner.property("kind") == "problem" and window.banner.isVisible():
        print("  ", window.banner.message.text())
    QTimer.singleShot(700, loop.quit)  # let the map glide to rest
    timer.stop()
    loop.exec()


def use_window(window, options) -> None:
    store = window.store
    print(f"{'':34}first map s   done s  longest block ms")
    for extra in options.also:
        follow(
            window,
            f"open {source_at([extra]).title}",
            lambda extra=extra: store.open(source_at([extra])),
        )
    follow(window, "open the corpus", lambda: store.open(source_at(options.corpus)))
    for settings in ({"power": 0.4}, {"dim": 100}, {"dim": 50}, {"power": 0.5}, {"window": 3}):
        follow(window, str(settings), lambda settings=settings: store.change_recipe("", **settings))
    if options.analogies:
        from wvexplorer.formats.lists.questions import read_analogies
        from wvexplorer.model.analysis.evaluation import score_analogies

        def score(progress):
            return score_analogies(
                embedding, read_analogies(options.analogies[0]), progress=progress
            )

        embedding = store.scene.embedding
        follow(window, "score analogies", lambda: store.run("score", score, lambda _: None))
    follow(
        window,
        "train skip-gram, 2 epochs",
        lambda: store.change_recipe("", method="skipgram", epochs=2),
    )
    store.jobs.close()
    app.application().exit()


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--also", nargs="+", default=[], metavar="SOURCE", help="to time opening")
    options = parser.parse_args()
    allow_no_display()
    print(f"--help {command_seconds('-m', 'wvexplorer', '--help'):.2f} s")
    print(f"start to the atlas {command_seconds('-c', UNTIL_THE_ATLAS_IS_PAINTED):.2f} s")

    def start(opener) -> None:
        from PySide6.QtCore import QTimer

        opener.open_locations(["example:atlas"])
        window = next(w for w in app.application().topLevelWidgets() if hasattr(w, "opener"))
        QTimer.singleShot(3000, lambda: use_window(window, options))

    app.run(start)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["WVEXPLORER_HOME"] = home
        main()
