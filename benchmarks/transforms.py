"""Transforms in the window, and aligning two files, on random vectors.

python benchmarks/transforms.py [--words 400000]

With --europarl FOLDER, the precision of translation instead.
"""

import argparse
import gc
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import psutil
from harness import Meter, allow_no_display, in_fresh_process

import wvexplorer as wv

DIMENSIONS, PAIRS = 300, 5_000


def random_vectors(words: int) -> np.ndarray:
    """Their variances fall as real ones do."""
    vectors = np.random.default_rng(0).standard_normal((words, DIMENSIONS), np.float32)
    vectors *= np.arange(1, DIMENSIONS + 1) ** -0.3
    return vectors


def in_the_window(words: int) -> None:
    allow_no_display()
    from PySide6.QtWidgets import QApplication

    from wvexplorer.gui.shell import app
    from wvexplorer.spaces.steps.transforms import Centre, DropTop, RemoveDirection, Whiten

    table = wv.Embedding([f"w{row}" for row in range(words)], random_vectors(words))
    window = app.open_window(lambda opener: opener.open_embedding(table))

    def wait_while(is_busy) -> float:
        """Returns the longest time for which the window did not answer."""
        longest = 0.0
        while is_busy():
            started = time.perf_counter()
            QApplication.processEvents()
            time.sleep(0.002)
            longest = max(longest, time.perf_counter() - started)
        return longest

    def memory_at_rest() -> int:
        end = time.perf_counter() + 2
        wait_while(lambda: time.perf_counter() < end or window.store.jobs.is_running("survey"))
        gc.collect()
        return psutil.Process().memory_info().rss

    start = memory_at_rest()
    print("step", "seconds", "processor", "longest stall", "extra tables", sep="\t")
    for step in (DropTop(), RemoveDirection((("w1", "w2"),)), Centre(), Whiten()):
        started, used = time.perf_counter(), time.process_time()
        window.store.add_step(step)
        stall = wait_while(lambda: window.store.is_loading)
        seconds, used = time.perf_counter() - started, time.process_time() - used
        extra = (memory_at_rest() - start) / table.vectors.nbytes
        print(step, *(f"{figure:.2f}" for figure in (seconds, used, stall, extra)), sep="\t")
    window.store.close()


def write_languages(folder: Path, words: int) -> None:
    """The second is the first with noise, and turned."""
    random, vectors = np.random.default_rng(1), random_vectors(words)
    wv.save(wv.Embedding([f"a{row}" for row in range(words)], vectors), folder / "a.bin")
    vectors += 0.8 * random.standard_normal(vectors.shape, np.float32)
    vectors = vectors @ np.linalg.qr(random.standard_normal((DIMENSIONS,) * 2, np.float32))[0]
    wv.save(wv.Embedding([f"b{row}" for row in range(words)], vectors), folder / "b.bin")


def aligning(folder: Path) -> None:
    pairs, used = [(f"a{row}", f"b{row}") for row in range(PAIRS)], time.process_time()
    with Meter() as meter:
        found = wv.align(folder / "a.bin", folder / "b.bin", pairs)
        found.translate("a1")
    print(
        f"Aligning {len(found.vectors):,} words each: {meter.seconds:.0f} s, "
        f"{time.process_time() - used:.0f} s of processor time, {meter.peak_bytes / 1e9:.1f} GB, "
        f"precision {found.precision_at_1:.2f} and {found.precision_at_5:.2f}"
    )


def europarl(folder: Path) -> None:
    english, french = (wv.build(folder / f"{name}.txt.xz") for name in ("english", "french"))
    lines = (folder / "en-fr.train.txt").read_text("utf-8").splitlines()
    train = [tuple(line.split()) for line in lines]
    for pairs in (train, None, train[:25]):
        found = wv.align(english, french, pairs, folder / "en-fr.test.txt")
        kind = "pairs" if pairs else "identical spellings"
        print(len(found.dictionary), kind, found.precision_at_1, found.precision_at_5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--words", type=int, default=400_000, help="half as many are aligned")
    parser.add_argument("--europarl", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.europarl:
        europarl(options.europarl)
    else:
        in_fresh_process(in_the_window, options.words)
        with tempfile.TemporaryDirectory() as temporary:
            in_fresh_process(write_languages, Path(temporary), options.words // 2)
            in_fresh_process(aligning, Path(temporary))
