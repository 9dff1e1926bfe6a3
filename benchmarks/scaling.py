"""The default build on longer and longer texts: python benchmarks/scaling.py CORPUS --times 1 10

Plain copies would bring no new words and no new pairs. So in each copy, words of like frequency
trade places, and rare ones get new spellings: all of them in the first ten copies, and then ever
fewer, so that the distinct words grow with the square root of the length (Heaps's law).

The peak is resident memory, with the mapped pages of working files. With --workers the build runs
on a local cluster, and the processor time and the peak are the client's alone.
"""

import logging
import shutil
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from pathlib import Path

import numpy as np
import psutil
from harness import Meter, corpus_parser, in_fresh_process

from wvexplorer.formats.corpus.reader import read_corpus
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.tokenize import tokenize
from wvexplorer.model.threads import blocks
from wvexplorer.spaces.key import source_at
from wvexplorer.spaces.load import Request, load

FIXED_WORDS, BAND, RARE, ALL_NEW = 1_000, 10, 8, 10


def write_copies(corpus: list[Path], target: Path, copies: int) -> None:
    tokens, random = tokenize(read_corpus(corpus).documents), np.random.default_rng(0)
    numbers = tokens.ids + len(tokens.types) * np.append(tokens.begins("sentence")[1:], True)
    with target.open("wb") as file:
        for copy in range(copies):
            words, new = (
                np.array([word.encode() for word in tokens.types], object),
                tokens.frequencies < RARE,
            )
            if copy >= ALL_NEW:
                new &= random.random(len(new)) < (ALL_NEW / copy) ** 0.5 / 2
            if copy:
                words[new] += b"x%d" % copy
                for start in range(FIXED_WORDS, len(words), BAND):
                    random.shuffle(words[start : start + BAND])
            written = np.concatenate([words + b" ", words + b".\n"])
            for part in blocks(len(tokens), 1_000_000):
                file.write(b"".join(written[numbers[part]].tolist()))


@dataclass
class Stage:
    seconds: float = 0
    processor: float = 0
    peak: int = 0
    moved: int = 0


def build(path: Path, recipe: Recipe) -> None:
    stages, name, process = {}, "Starting", psutil.Process()
    clocks = time.perf_counter(), time.process_time()
    least_free = free = shutil.disk_usage(path).free
    log = logging.getLogger("wvexplorer.cluster")
    log.setLevel(logging.INFO)
    log.addHandler(moved := BufferingHandler(100))

    def follow(stage: str, _: float) -> None:
        nonlocal name, clocks, least_free
        now, last = (time.perf_counter(), time.process_time()), stages.setdefault(name, Stage())
        last.seconds += now[0] - clocks[0]
        last.processor += now[1] - clocks[1]
        last.peak = max(last.peak, meter.peak_bytes)
        meter.peak_bytes = process.memory_info().rss
        name, clocks, least_free = stage, now, min(least_free, shutil.disk_usage(path).free)

    with Meter() as meter:
        built = load(Request(source_at([path]), recipe), follow).build
        follow("", 1)
    for stage, size in (record.args for record in moved.buffer):
        stages[stage].moved = size
    print(
        f"{len(built.tokens):,} tokens, {len(built.tokens.types):,} distinct, "
        f"{len(built.embedding):,} kept, {built.counts.matrix.nnz:,} cells; "
        f"{(free - least_free) / 1e9:.1f} GB of working files, if they are on the text's disk"
    )
    seconds, processor, peaks, sizes = zip(
        *(vars(s).values() for s in stages.values()), strict=True
    )
    stages["All"] = Stage(sum(seconds), sum(processor), max(peaks), sum(sizes))
    print(f"{'':28} seconds  processor  peak GB  moved MB")
    for title, stage in stages.items():
        print(
            f"{title:28}{stage.seconds:8.1f} {stage.processor:10.1f} {stage.peak / 1e9:8.2f} "
            f"{stage.moved / 1e6:9,.0f}",
            flush=True,
        )


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--memory", default="2GB")
    parser.add_argument("--workers", type=int, default=0)
    options, address = parser.parse_args(), None
    with ExitStack() as stack:
        path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "corpus.txt")
        if options.workers:
            from distributed import LocalCluster

            cluster = LocalCluster(
                n_workers=options.workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
            )
            address = stack.enter_context(cluster).scheduler_address
        for copies in options.times:
            in_fresh_process(write_copies, options.corpus, path, copies)
            print(f"\n{copies} x the corpus, {path.stat().st_size / 1e6:,.0f} MB", flush=True)
            in_fresh_process(build, path, Recipe(memory=options.memory, scheduler=address))


if __name__ == "__main__":
    main()
