"""Which words keep their company from one embedding to another, and which do not."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from wvexplorer.model.analysis.resampling import rebuilds, redealt
from wvexplorer.model.analysis.shared import LEADING, Shared
from wvexplorer.model.analysis.stability import NEAREST
from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.build.pipeline import Build
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.linalg.measures import top_rows, unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Rows
from wvexplorer.model.threads import blocks
from wvexplorer.model.vector_table import Neighbor
from wvexplorer.model.vectors.embedding import Embedding

_PRODUCTS_AT_ONCE = 30_000_000
_PEERS = 100


@dataclass(frozen=True)
class NeighborLists:
    word: str
    lists: tuple[list[Neighbor], ...]
    """For each embedding, its nearest shared words, among any nearest that only it has."""
    unshared: tuple[set[str], ...]
    common: list[str]
    """The words in every list, in the order of the first."""
    overlap: float | None
    """Their share of a list's shared words. None if the word itself is not shared."""


@dataclass(frozen=True)
class Change:
    word: str
    score: float
    """Its `distance`, less the median of the words around it in the order of the rows."""
    distance: float
    """1 - the correlation between its cosines to the other leading words here and there."""
    overlap: float
    """The share of its nearest neighbours that it has in both."""
    baseline: float | None = None
    """The same share between two builds that differ by chance alone."""


@dataclass(frozen=True, eq=False)
class Baseline:
    """The leading words' overlaps between two builds that differ by chance alone."""

    method: str
    overlaps: dict[str, float]

    @property
    def mean(self) -> float:
        return float(np.mean(list(self.overlaps.values())))


@dataclass(frozen=True, eq=False)
class Changes:
    words: Rows[Change] = field(repr=False)
    """Most changed first."""
    overlap: float
    baseline: float | None = None

    def beside(self, baseline: Baseline) -> "Changes":
        words = Rows(replace(each, baseline=baseline.overlaps[each.word]) for each in self.words)
        return Changes(words, self.overlap, baseline.mean)


def neighbor_lists(shared: Shared, word: str, k: int = NEAREST) -> NeighborLists:
    """The word's `k` nearest by cosine in each embedding that has it, and their overlap."""
    _require_neighbors(shared.words, k)
    lexicon = shared.embeddings[0].lexicon
    row = lexicon.find(word)
    lists = [[] if row is None else each.neighbors(word, k) for each in shared.embeddings]
    everywhere = set.intersection(*({near.word for near in found} for found in lists))
    common = [near.word for near in lists[0] if near.word in everywhere]
    overlap = None if row is None else len(common) / len(lists[0])
    merged, unshared = [], []
    for whole, rows, found in zip(shared.originals, shared.rows, lists, strict=True):
        place = whole.lexicon.find(word) if row is None else rows[row]
        own = (
            []
            if place is None or not whole.usable[place]
            else whole.neighbors(whole.words[place], k)
        )
        alone = [near for near in own if whole.index(near.word) not in rows]
        merged.append(sorted([*found, *alone] if found else own, key=lambda n: -(n.cosine or 0)))
        unshared.append({near.word for near in alone})
    if not any(merged):
        raise UnknownWordError(word, lexicon.near_spellings(word), "has a vector on neither side")
    name = word if row is None else shared.words[row]
    return NeighborLists(name, tuple(merged), tuple(unshared), common, overlap)


def changes(
    shared: Shared, k: int = NEAREST, leading: int = LEADING, progress: Progress = silent
) -> Changes:
    """The `leading` shared words, by how far they moved between the first two embeddings.

    Rare words move by chance alone, so each is set against those of like frequency. If the rows
    are in another order, that subtracts much the same from all.
    """
    (overlap,) = overlaps(shared.embeddings[:2], k, leading, progress)
    first, second = (_profiles(each, len(overlap)) for each in shared.embeddings[:2])
    distances = np.square(first - second).sum(axis=1).astype(np.float64) / 2
    distances[distances < 1e-9] = 0
    around = (slice(max(row - _PEERS, 0), row + _PEERS + 1) for row in range(len(distances)))
    usual = [np.median(distances[peers]) for peers in around]
    scores = distances - usual
    ranked = Rows(
        Change(shared.words[row], float(scores[row]), float(distances[row]), float(overlap[row]))
        for row in np.argsort(-scores, kind="stable").tolist()
    )
    return Changes(ranked, float(overlap.mean()))


def _profiles(embedding: Embedding, count: int) -> Floats:
    """Each word's cosines to the others, centred and at length 1: a product is a correlation."""
    unit = embedding.unit_rows(slice(count))
    cosines = unit @ unit.T
    cosines -= ((cosines.sum(axis=1) - cosines.diagonal()) / (count - 1))[:, None]
    np.fill_diagonal(cosines, 0)
    cosines[np.abs(cosines).max(axis=1) < 1e-6] = 0
    return unit_length(cosines)


def same_text_baseline(
    shared: Shared, builds: Sequence[Build | None], progress: Progress = silent
) -> Baseline:
    """`builds` are those of the originals, where their text is at hand.

    Resamples of one text have much of it in common, and agree far more than two different texts
    of one kind would. So two texts are mixed and dealt out again instead.
    """
    sides = [(built, rows) for built, rows in zip(builds, shared.rows, strict=True) if built]
    if not sides:
        raise InputError("Without the text, there is no telling how much of this is chance.")
    (first, rows), (last, last_rows) = sides[0], sides[-1]
    one_text, other_text = first.tokens.written, last.tokens.written
    if one_text.text == other_text.text and np.array_equal(one_text.stream, other_text.stream):
        method = "two resamples of one text"
        pair = [each.vectors[rows] for each in rebuilds(first, range(2), progress)]
    else:
        method = "both texts, mixed and dealt out at random"
        one, other = redealt(first, last, progress)
        pair = [one.vectors[rows], other.vectors[last_rows]]
    embeddings = [Embedding(shared.embeddings[0].lexicon, vectors) for vectors in pair]
    (overlap,) = overlaps(embeddings, progress=progress)
    return Baseline(method, dict(zip(shared.words, overlap.tolist(), strict=False)))


def overlaps(
    embeddings: Sequence[Embedding],
    k: int = NEAREST,
    leading: int = LEADING,
    progress: Progress = silent,
) -> list[Floats]:
    """For each later embedding, the share of each leading word's nearest that the first has too."""
    _require_neighbors(embeddings[0].words, k)
    size = len(embeddings[0])
    count, k = min(positive("leading", leading), size), min(k, size - 1)
    found: list[Ints] = []
    for number, embedding in enumerate(embeddings):
        # Places that stay empty, as for a zero vector, match nothing.
        nearest = np.full((count, k), -1 - number)
        at_once = min(256, _PRODUCTS_AT_ONCE // size // (1 + embedding.dim // 300))
        for part in blocks(count, at_once):
            progress("Comparing neighbours", (number + part.start / count) / len(embeddings))
            cosines = embedding.unit_rows(part) @ embedding.vectors.T
            cosines /= np.where(embedding.usable, embedding.norms, 1)
            cosines[:, ~embedding.usable] = cosines[~embedding.usable[part]] = -np.inf
            for row, scores in enumerate(cosines, part.start):
                scores[row] = -np.inf
                best = top_rows(scores, k)
                nearest[row, : len(best)] = best
        found.append(nearest)
    return [(found[0][:, :, None] == each[:, None]).any(axis=2).mean(axis=1) for each in found[1:]]


def _require_neighbors(words: Sequence[str], k: int) -> None:
    positive("k", k)
    if len(words) < 2:
        raise InputError(f"Only '{words[0]}' is shared, so it has no neighbours to compare.")
