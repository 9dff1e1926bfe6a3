"""How far neighbours survive rebuilding from resampled text (Antoniak and Mimno 2018)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from wvexplorer.model.analysis.resampling import rebuilds
from wvexplorer.model.build.pipeline import Build
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Rows
from wvexplorer.model.vector_table import Metric
from wvexplorer.model.vectors.embedding import Embedding

REBUILDS = 20
NEAREST = 10
RARE = 20
"""A word that occurs less often is too rare to trust."""


@dataclass(frozen=True)
class StableNeighbor:
    word: str
    share: float
    """Of the rebuilds in which it is among the ten nearest."""
    cosine: float | None
    count: int
    """How often it occurs in the text."""


def stable_neighbors(built: Build, word: str, progress: Progress = silent) -> Rows[StableNeighbor]:
    """The word's ten nearest in `built`, nearest first."""
    embedding, counts = built.embedding, built.counts.vocabulary.frequencies
    nearest = embedding.neighbors(word, NEAREST)
    times = times_near(rebuilds(built, range(REBUILDS), progress), embedding.index(word))
    return Rows(
        StableNeighbor(
            near.word,
            times[near.word] / REBUILDS,
            near.cosine,
            int(counts[embedding.index(near.word)]),
        )
        for near in nearest
    )


def times_near(rebuilt: Iterable[Embedding], row: int, metric: Metric = "cosine") -> Counter[str]:
    """How often each word is among the ten nearest to `row`."""
    return Counter(
        near.word
        for embedding in rebuilt
        if embedding.usable[row]
        for near in embedding.neighbors(embedding.words[row], NEAREST, metric)
    )
