"""What the benchmarks share: arguments, scores, and measuring in a fresh process."""

import argparse
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import psutil

from wvexplorer.formats.lists.questions import read_analogies, read_similarity
from wvexplorer.model.analysis.evaluation import score_analogies, score_similarity
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import source_at
from wvexplorer.spaces.load import Request, read_documents

SCORED_WORDS = 30_000


def corpus_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--analogies", type=Path, nargs="+", default=[], metavar="FILE")
    parser.add_argument("--similarity", type=Path, nargs="+", default=[], metavar="FILE")
    return parser


def allow_no_display() -> None:
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"


def text_of(corpus: list) -> str:
    texts = (document.text for document in read_documents(Request(source_at(corpus), Recipe()))[0])
    return "\n\n".join(each if isinstance(each, str) else each.decoded() for each in texts)


def scores(embedding, options: argparse.Namespace) -> list[float | None]:
    found = [
        score_analogies(embedding, read_analogies(path), SCORED_WORDS).accuracy
        for path in options.analogies
    ]
    return found + [
        score_similarity(embedding, read_similarity(path), SCORED_WORDS).spearman
        for path in options.similarity
    ]


def score_titles(options: argparse.Namespace) -> str:
    return "".join(f"{path.stem[:15]:>16}" for path in (*options.analogies, *options.similarity))


def score_cells(found: list[float | None]) -> str:
    return "".join(f"{'-':>16}" if score is None else f"{score:16.3f}" for score in found)


@dataclass
class Meter:
    """Times its block, and samples the memory of this process while the block runs."""

    seconds: float = 0.0
    start_bytes: int = 0
    peak_bytes: int = 0

    def __enter__(self) -> "Meter":
        self._finished = threading.Event()
        self.start_bytes = self.peak_bytes = psutil.Process().memory_info().rss
        threading.Thread(target=self._watch, daemon=True).start()
        self._started = time.perf_counter()
        return self

    def __exit__(self, *_: object) -> None:
        self.seconds = time.perf_counter() - self._started
        self._finished.set()
        self._sample()
        self._finished = None  # so that the meter can be returned from a process

    def _watch(self) -> None:
        finished = self._finished
        while finished and not finished.wait(0.03):
            self._sample()

    def _sample(self) -> None:
        self.peak_bytes = max(self.peak_bytes, psutil.Process().memory_info().rss)


def in_fresh_process(function: Callable, *arguments: object):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
