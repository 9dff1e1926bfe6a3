"""How far neighbours survive rebuilding from resampled text (Antoniak and Mimno 2018)."""

from collections import Counter
from collections.abc import Iterable

from wvexplorer.model.vector_table import Metric
from wvexplorer.model.vectors.embedding import Embedding

REBUILDS = 20
NEAREST = 10
RARE = 20
"""A word that occurs less often is too rare to trust."""


def times_near(rebuilt: Iterable[Embedding], row: int, metric: Metric = "cosine") -> Counter[str]:
    """How often each word is among the ten nearest to `row`."""
    return Counter(
        near.word
        for embedding in rebuilt
        if embedding.usable[row]
        for near in embedding.neighbors(embedding.words[row], NEAREST, metric)
    )
