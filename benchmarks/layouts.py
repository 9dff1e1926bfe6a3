"""The neighbour map beside openTSNE and umap-learn, on all cores and with the neighbour search.

    python benchmarks/layouts.py SOURCE... [--alone] [--words 400000]

Each source is one table. `--words` adds the window's waits on a random table of that many.
"""

import os
import tempfile
import time
import warnings

import numpy as np
from harness import Meter, allow_no_display, corpus_parser, in_fresh_process
from map import come_to_rest, random_embedding

import wvexplorer as wv
from wvexplorer.model.compiled.rough_products import rough_cosines
from wvexplorer.model.projection.neighbour_map import NeighbourMapper
from wvexplorer.model.projection.word_map import true_neighbours
from wvexplorer.model.threads import core_count


def ours(table):
    return NeighbourMapper(table, np.arange(len(table))).lay_out().T


def open_tsne(table):
    from openTSNE import TSNE

    return TSNE(metric="cosine", n_jobs=core_count(), random_state=0).fit(table.vectors)


def umap_learn(table):
    from umap import UMAP

    return UMAP(metric="cosine", n_jobs=core_count()).fit_transform(table.vectors)


def compare(source: str, methods) -> None:
    loaded = wv.load(source)
    table = wv.Embedding(np.array(loaded.words)[loaded.usable], loaded.vectors[loaded.usable])
    truth, own_seconds = true_neighbours(table, np.arange(len(table))), None
    print(f"{source}: {len(table):,} x {table.dim}")
    for method in methods:
        started = time.perf_counter()
        points = method(table)
        seconds = time.perf_counter() - started
        own_seconds = own_seconds or seconds
        kept = truth.kept(np.asarray(points).T)
        print(
            f"  {method.__name__:11}{seconds:7.1f} s {seconds / own_seconds:6.1f}x kept {kept:.3f}",
            flush=True,
        )


def in_the_window(words: int) -> None:
    from wvexplorer.gui.shell import app

    allow_no_display()
    table = random_embedding(words, 300)
    window = app.open_window(lambda opener: opener.open_embedding(table))
    come_to_rest(window)

    def watch(name: str, start, is_new=lambda layout: True) -> None:
        before, moved, longest = window.map.picture.layout, None, 0.0
        with Meter() as meter:
            began = last = time.perf_counter()
            start()
            while window.store.jobs.is_running() or window.map.is_gliding:
                app.application().processEvents()
                longest = max(longest, time.perf_counter() - last)
                layout = window.map.picture.layout
                if moved is None and layout is not before and is_new(layout):
                    moved = time.perf_counter() - began
                time.sleep(0.002)
                last = time.perf_counter()
        extra = (meter.peak_bytes - meter.start_bytes) / 1e6
        print(
            f"  {name:14} moves after {moved:6.3f} s, at rest after {meter.seconds:5.1f} s; "
            f"longest block {1000 * longest:3.0f} ms; {extra:,.0f} MB more",
            flush=True,
        )

    print(f"The window on {words:,} x 300 ({table.vectors.nbytes / 1e6:,.0f} MB)")
    a, b, c = (f'"{word}"' for word in table.words[100:103])
    for name, text in (
        ("a word", table.words[99]),
        ("several words", " ".join(table.words[90:95])),
        ("an analogy", f"{b} - {a} + {c}"),
    ):
        watch(name, lambda text=text: window.search.search_for(text))
    watch("neighbour map", window.menus.actions["layout-tsne"].trigger, lambda layout: layout.place)
    window.store.jobs.close()


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    parser.add_argument("--words", type=int, nargs="*", default=[400_000])
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    methods = (ours,) if options.alone else (ours, open_tsne, umap_learn)
    for method in methods:  # imports and compiling are not timed
        method(random_embedding(4_200 if method is umap_learn else 100, 10))
    rough_cosines(*2 * (np.ones((1, 2), np.float32), np.arange(1)))
    for source in options.corpus:
        compare(str(source), methods)
    for words in options.words:
        in_fresh_process(in_the_window, words)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["WVEXPLORER_HOME"] = home
        main()
