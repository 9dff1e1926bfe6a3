"""Automatic groups of words, by k-means on unit vectors."""

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.linalg.measures import top_rows, unit_length
from wvexplorer.model.vectors.embedding import Embedding

_TRAINING_WORDS = 10_000
_ROUNDS = 25


def cluster_words(embedding: Embedding, count: int) -> tuple[Ints, list[list[str]]]:
    """Each word's cluster, and a few typical words of each. Centres come from the commonest."""
    rows = np.flatnonzero(embedding.usable)[:_TRAINING_WORDS]
    unit = embedding.unit_rows(rows)
    count = min(count, max(1, len(rows) // 3))
    centres = unit[np.random.default_rng(0).choice(len(rows), count, replace=False)]
    for _ in range(_ROUNDS):
        members = (unit @ centres.T).argmax(axis=1) == np.arange(count)[:, None]
        centres = unit_length(members.astype(np.float32) @ unit)
    centres = centres[members.any(axis=1)]
    with np.errstate(invalid="ignore"):
        clusters = (embedding.vectors @ centres.T).argmax(axis=1)
    typical = []
    for number, centre in enumerate(centres):
        closeness = np.where(clusters[rows] == number, unit @ centre, -np.inf)
        central = top_rows(closeness, max(3, np.isfinite(closeness).sum() // 10))
        typical.append([embedding.words[row] for row in np.sort(rows[central])[:3]])
    return clusters, typical
