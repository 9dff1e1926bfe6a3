"""What this machine can do at most: reading memory, and multiplying matrices with numpy's BLAS.

    python benchmarks/limits.py

Each figure is the best of several tries, summed over cores that work on arrays of their own.
"""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

SIDE = 1536
TRIES = 7


def reading(megabytes: int, cores: int) -> tuple[Callable[[], object], float]:
    numbers = np.ones(megabytes * 10**6 // (4 * cores), np.int32)
    passes = np.broadcast_to(numbers, (max(1, 1000 // megabytes), len(numbers)))
    return partial(passes.max, axis=1), passes.nbytes


def multiplying(kind: type, _: int) -> tuple[Callable[[], object], float]:
    left, right, product = np.ones((3, SIDE, SIDE), kind)
    return partial(np.matmul, left, right, out=product), 2 * SIDE**3


def billions_a_second(prepare: Callable, cores: int) -> float:
    works, amounts = zip(*(prepare(cores) for _ in range(cores)), strict=True)
    seconds = []
    with ThreadPoolExecutor(cores) as pool:
        for _ in range(TRIES):
            started = time.perf_counter()
            list(pool.map(lambda work: work(), works))
            seconds.append(time.perf_counter() - started)
    return sum(amounts) / min(seconds) / 1e9


def main() -> None:
    kernels = [each.get("architecture") or each["internal_api"] for each in threadpool_info()]
    print(f"BLAS: {', '.join(kernels)}; OPENBLAS_CORETYPE={os.getenv('OPENBLAS_CORETYPE', '')}")
    print(f"{'':28}{'1 core':>8}{'2 cores':>9}")
    for name, prepare in {
        "Reading 1 GB, GB/s": partial(reading, 1000),
        "Reading 64 MB again, GB/s": partial(reading, 64),
        "Reading 8 MB again, GB/s": partial(reading, 8),
        "float32 products, GFLOP/s": partial(multiplying, np.float32),
        "float64 products, GFLOP/s": partial(multiplying, np.float64),
    }.items():
        with threadpool_limits(1):
            one, two = (billions_a_second(prepare, cores) for cores in (1, 2))
        print(f"{name:28}{one:8.0f}{two:9.0f}", flush=True)


if __name__ == "__main__":
    main()
