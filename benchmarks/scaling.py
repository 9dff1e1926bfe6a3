"""The default build on longer and longer texts: python benchmarks/scaling.py CORPUS --times 1 10

Plain copies would bring no new words and no new pairs. So in each copy, words of like frequency
trade places, and rare ones get new spellings: all of them in the first ten copies, and then ever
fewer, so that the distinct words grow with the square root of the length (Heaps's law).

The peak is resident memory, with the mapped pages of working files. With --workers the build runs
on a local Dask cluster, and the peak is the client's. With --plain the copies are not altered.
"""

import asyncio
import os
import shutil
import tempfile
import threading
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import psutil
from harness import Meter, corpus_parser, in_fresh_process

from wvexplorer.formats.corpus.reader import read_corpus
from wvexplorer.model.progress import Stage
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.tokenize import tokenize
from wvexplorer.model.threads import blocks
from wvexplorer.model.work.cluster import Cluster
from wvexplorer.spaces.key import source_at
from wvexplorer.spaces.load import Request, load

FIXED_WORDS, BAND, RARE, ALL_NEW = 1_000, 10, 8, 10


def write_copies(corpus: list[Path], target: Path, copies: int, is_plain: bool = False) -> None:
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
            if copy and not is_plain:
                words[new] += b"x%d" % copy
                for start in range(FIXED_WORDS, len(words), BAND):
                    random.shuffle(words[start : start + BAND])
            written = np.concatenate([words + b" ", words + b".\n"])
            for part in blocks(len(tokens), 1_000_000):
                file.write(b"".join(written[numbers[part]].tolist()))


def traffic(process: psutil.Process) -> int:
    """Bytes through read and write, which leaves out sockets and mapped files."""
    counters = process.io_counters()
    return getattr(counters, "read_chars", counters.read_bytes) + getattr(
        counters, "write_chars", counters.write_bytes
    )


def relay(address: str, counted: Counter) -> str:
    """An address that leads to this one, and counts the bytes on their way."""
    host, _, port = address.removeprefix("tcp://").partition(":")

    async def copy(source, target) -> None:
        with suppress(OSError):
            while data := await source.read(2**16):
                counted["bytes"] += len(data)
                target.write(data)
        target.close()

    async def connect(reader, writer) -> None:
        far_reader, far_writer = await asyncio.open_connection(host, port)
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(connect, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return f"tcp://127.0.0.1:{server.sockets[0].getsockname()[1]}"


def build(path: Path, recipe: Recipe, cluster: tuple[int, ...] = ()) -> None:
    """`cluster` has the ids of the scheduler's process and the workers'."""
    stages, name, process = defaultdict(Counter), "Starting", psutil.Process()
    others, tasks = list(map(psutil.Process, cluster)), Counter()
    least_free = free = shutil.disk_usage(path).free
    real_map = Cluster.map

    def counting_map(self, function, items, waiting):
        started, tasks["tasks"] = time.perf_counter(), tasks["tasks"] + len(items)
        yield from real_map(self, function, items, waiting)
        tasks["alone, s"] += (time.perf_counter() - started) * (len(items) == 1)

    def readings() -> Counter:
        found = Counter({"seconds": time.perf_counter(), "processor": time.process_time()})
        if cluster:
            found["cluster's"] = sum(sum(each.cpu_times()[:2]) for each in others)
            found["files, MB"] = traffic(process) / 1e6
            found["theirs, MB"] = sum(map(traffic, others)) / 1e6
        return found | tasks

    def follow(stage: str, _: float) -> None:
        nonlocal name, last, least_free
        if (stage := Stage.of(stage).name) != name:
            now = readings()
            stages[name].update({key: now[key] - last[key] for key in now})
            peaks[name] = max(peaks[name], meter.peak_bytes)
            name, last, meter.peak_bytes = stage, now, process.memory_info().rss
        least_free = min(least_free, shutil.disk_usage(path).free)

    Cluster.map, peaks, last = counting_map, Counter(), readings()
    with Meter() as meter:
        built = load(Request(source_at([path]), recipe), follow).build
        follow("", 1)
    print(
        f"{len(built.tokens):,} tokens, {len(built.tokens.frequencies):,} distinct, "
        f"{len(built.embedding):,} kept, {built.counts.matrix.nnz:,} cells; "
        f"{(free - least_free) / 1e9:.1f} GB of working files, if they are on the text's disk"
    )
    stages["All"], peaks["All"] = sum(stages.values(), Counter()), max(peaks.values())
    columns = list(stages["All"])
    print(f"{'':28}" + "".join(f"{title:>12}" for title in (*columns, "peak, GB")))
    for title, stage in stages.items():
        cells = "".join(f"{stage[column]:12,.1f}" for column in columns)
        print(f"{title:28}{cells}{peaks[title] / 1e9:12.2f}", flush=True)


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--memory", default="2GB")
    parser.add_argument("--workers", type=int, default=0)
    parser.add_argument("--plain", action="store_true")
    options, address, processes, sent = parser.parse_args(), None, (), Counter()
    with ExitStack() as stack:
        path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "corpus.txt")
        if options.workers:
            from distributed import Client, LocalCluster

            # As the manual sets them.
            os.environ.update(MALLOC_TRIM_THRESHOLD_=str(2**28), MALLOC_MMAP_THRESHOLD_=str(2**25))
            cluster = LocalCluster(
                n_workers=options.workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
            )
            address = relay(stack.enter_context(cluster).scheduler_address, sent)
            with Client(cluster) as client:
                processes = os.getpid(), *client.run(os.getpid).values()
        for copies in options.times:
            in_fresh_process(write_copies, options.corpus, path, copies, options.plain)
            print(f"\n{copies} x the corpus, {path.stat().st_size / 1e6:,.0f} MB", flush=True)
            recipe = Recipe(memory=options.memory, scheduler=address)
            in_fresh_process(build, path, recipe, processes)
            if address:
                print(f"{sent.pop('bytes') / 1e6:.1f} MB between the client and the scheduler")


if __name__ == "__main__":
    main()
