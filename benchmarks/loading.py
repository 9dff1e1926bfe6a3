"""Loading vector files, against gensim: python benchmarks/loading.py [--words N] [--dim D]

Each load runs in a fresh process, with its imports done before the clock starts. Our first load
of text includes writing the cache. Memory is the peak above the imports', over the matrix's size.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import Meter, in_fresh_process

from wvexplorer.formats.vectors.reader import read_vectors
from wvexplorer.formats.vectors.writer import write_vectors
from wvexplorer.model.vectors.embedding import Embedding


def measure(library: str, path: Path) -> tuple[float, int, float]:
    """Seconds, bytes of memory, and a sum that shows that both read the same numbers."""
    if library == "gensim":
        from gensim.models import KeyedVectors

    with Meter() as meter:
        if library == "gensim":
            vectors = KeyedVectors.load_word2vec_format(path, binary=path.suffix == ".bin").vectors
        else:
            vectors = read_vectors(path).embedding.vectors
    memory = meter.peak_bytes - meter.start_bytes
    return meter.seconds, memory, float(vectors.sum(dtype=np.float64))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=400_000)
    parser.add_argument("--dim", type=int, default=300)
    options = parser.parse_args()
    random = np.random.default_rng(0)
    # Five decimals, as in GloVe's published files.
    vectors = (0.4 * random.standard_normal((options.words, options.dim), np.float32)).round(5)
    embedding = Embedding([f"word{row}" for row in range(options.words)], vectors)
    print(f"{options.words:,} words x {options.dim} dimensions, {vectors.nbytes / 1e6:,.0f} MB")
    print("file     MB   write s  gensim s  ours s  times faster  memory  reopen s")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WVEXPLORER_HOME"] = folder
        for suffix in (".txt", ".bin"):
            path = Path(folder, f"vectors{suffix}")
            start = time.perf_counter()
            write_vectors(embedding, path)
            writing = time.perf_counter() - start
            theirs, _, their_sum = in_fresh_process(measure, "gensim", path)
            ours, memory, our_sum = in_fresh_process(measure, "wvexplorer", path)
            again, _, cached_sum = in_fresh_process(measure, "wvexplorer", path)
            if not their_sum == our_sum == cached_sum:
                raise SystemExit(f"The numbers read from {path.name} differ.")
            print(
                f"{suffix} {path.stat().st_size / 1e6:6,.0f} {writing:9.2f} {theirs:9.2f} "
                f"{ours:7.2f} {theirs / ours:13.1f} {memory / vectors.nbytes:6.2f}x {again:9.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
