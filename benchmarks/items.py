"""How long the window is held up by a table of 400,000 items, in processor seconds."""

import os
import sys
import time
from collections.abc import Callable
from functools import partial

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import Qt

from wvexplorer.gui.features.items.table_bar import TableBar
from wvexplorer.gui.shell import app
from wvexplorer.gui.shell.window import Window
from wvexplorer.model.items import distinct_names
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.space import handed_over
from wvexplorer.workspace.state.state import Colouring, Filter, State

ROWS = int(sys.argv[1]) if sys.argv[1:] else 400_000


def table() -> None:
    random, application = np.random.default_rng(0), app.application(headless=True)
    labels = [f"product {n} in a box" for n in random.integers(0, ROWS, ROWS).tolist()]
    items = Embedding(distinct_names(labels), random.standard_normal((ROWS, 32), np.float32))
    days = np.datetime64("1990-01-01") + random.integers(0, 10_000, ROWS)
    items.metadata.update(
        shop=[f"shop {n}" for n in random.integers(0, 30, ROWS).tolist()],
        price=random.random(ROWS).round(5).tolist(),
        day=days.astype(str).tolist(),
    )
    window, space = Window(), handed_over(items, "products")
    store, bar = window.store, window.findChild(TableBar)
    assert bar
    items.lexicon.prepare_search()  # as loading does
    window.show()

    def step(title: str, run: Callable[[], object]) -> None:
        """The longest that the window's thread is busy at a stretch, until all has settled."""
        longest, work = 0.0, run
        while work is run or store.jobs.is_running() or bar.timer.isActive():
            start = time.thread_time()
            work()
            application.processEvents()
            longest, work = max(longest, time.thread_time() - start), lambda: time.sleep(0.01)
        print(f"{title:<24}{longest:6.2f}")

    step("open", lambda: store.go_to("", State(space.source), space))
    step("show the table", bar.switch)
    step("pan", lambda: window.map.pan(40, 0))
    for place, name in enumerate(["label", *space.metadata]):
        step(f"sort by {name}", partial(bar.table.sortByColumn, place, Qt.SortOrder.AscendingOrder))
    step("pan while sorted", lambda: window.map.pan(40, 0))
    step("colour by day", lambda: store.set("", colouring=Colouring("column", "day")))
    step("filter a range", lambda: store.set("", filters=(Filter("day", low="2000"),)))
    step("find text", lambda: window.search.search_for("duct 12"))
    store.close()


if __name__ == "__main__":
    table()
