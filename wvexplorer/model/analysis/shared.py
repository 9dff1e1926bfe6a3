"""Embeddings cut down to the words that they share, and how far those words moved.

A larger vocabulary offers more wrong answers and other neighbours, so comparisons start here.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from wvexplorer.model.analysis.resampling import mixed_rebuilds, rebuilds
from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.build.pipeline import Build
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.limits import require_memory
from wvexplorer.model.linalg.measures import NEAREST, nearest_rows, unit_length
from wvexplorer.model.linalg.procrustes import Alignment, normalised, procrustes
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.results import Rows
from wvexplorer.model.text.content_words import content_words
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.text.ranking import Ranking
from wvexplorer.model.threads import single_threaded_blas
from wvexplorer.model.vector_table import Neighbor
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.spelling import look_up

LEADING = 2_000
"""How many of the commonest shared words are ranked."""
_ALIGNED_WORDS, _PEERS = 10_000, 100


@dataclass(frozen=True, eq=False)
class Shared:
    """Embeddings with the same words in the same rows: commonest first, spelled as in the first."""

    embeddings: tuple[Embedding, ...]
    rows: tuple[Ints, ...]
    """For each embedding, where the shared words stand in the original."""
    originals: tuple[Embedding, ...]
    replaced: dict[str, str]
    """For each word of the first that another embedding spells otherwise, its spelling there."""

    @property
    def words(self) -> Sequence[str]:
        return self.embeddings[0].words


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
class WordShift:
    word: str
    score: float
    """Its `distance` less the median of words about as common, times the share of its nearest
    that it lost."""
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


def share(
    embeddings: Sequence[Embedding], progress: Progress = silent, match_case: bool = False
) -> Shared:
    """Cut the embeddings down to the words that have a usable vector in all of them."""
    if len(embeddings) < 2:
        raise InputError("A comparison needs at least two embeddings.")
    first, *others = embeddings
    matches, replaced = [np.where(first.usable, np.arange(len(first)), -1)], dict[str, str]()
    for number, other in enumerate(others):
        progress("Matching words", number / len(others))
        matches.append(_matches(first, other, match_case))
    kept = np.flatnonzero(np.min(matches, axis=0) >= 0)
    if not len(kept):
        raise InputError("These embeddings have no word in common, so there is nothing to compare.")
    # The first that knows how common its words are.
    judge = min(range(len(embeddings)), key=lambda n: embeddings[n].ranking.by == "nothing")
    ranking = embeddings[judge].ranking
    kept = kept[np.argsort(ranking.places[matches[judge][kept]])]
    rows = tuple(found[kept] for found in matches)
    require_memory(
        4 * len(kept) * sum(embedding.dim for embedding in embeddings),
        f"Comparing {len(kept):,} shared words",
        "load fewer words",
    )
    lexicon, cut = Lexicon([first.words[row] for row in kept.tolist()]), list[Embedding]()
    lexicon.ranking = Ranking(np.arange(len(kept)), ranking.by)
    for embedding, found in zip(embeddings, rows, strict=True):
        progress("Keeping the shared words", len(cut) / len(embeddings))
        cut.append(Embedding(lexicon, embedding.vectors[found]))
        spellings = zip(lexicon.words, (embedding.words[row] for row in found), strict=True)
        replaced |= {word: there for word, there in spellings if word != there}
    return Shared(tuple(cut), rows, tuple(embeddings), replaced)


def _matches(first: Embedding, other: Embedding, match_case: bool) -> Ints:
    """For each word of `first`, its row in `other`, or -1. No row is used twice."""
    words = [first.words[row] for row in np.flatnonzero(first.usable).tolist()]
    fold_case = False if match_case else first.lexicon.has_one_case or None
    found = look_up(other, words, fold_case)
    # The last claim on a row stays: the word as written, or else that with fewest capitals.
    claims = [*sorted(found.replaced), *(word for word in found.rows if word not in found.replaced)]
    rows = np.full(len(first), -1)
    for row, word in {found.rows[word]: word for word in claims}.items():
        rows[first.index(word)] = row
    return rows


def align(shared: Shared) -> Alignment:
    """The rotation of the second embedding into the first's space, by the commonest words.

    It is fitted to normalised vectors, as for translation.
    """
    first, second = (normalised(each.vectors[:_ALIGNED_WORDS]) for each in shared.embeddings[:2])
    with single_threaded_blas:
        return procrustes(second, first)


def neighbor_lists(shared: Shared, word: str) -> NeighborLists:
    """The word's nearest by cosine in each embedding that has it, and their overlap."""
    _require_neighbors(shared.words)
    lexicon = shared.embeddings[0].lexicon
    row = lexicon.find(word)
    lists = [[] if row is None else each.neighbors(word, NEAREST) for each in shared.embeddings]
    everywhere = set.intersection(*({near.word for near in found} for found in lists))
    common = [near.word for near in lists[0] if near.word in everywhere]
    overlap = None if row is None else len(common) / len(lists[0])
    merged, unshared = [], []
    for whole, rows, found in zip(shared.originals, shared.rows, lists, strict=True):
        place, own = whole.lexicon.find(word) if row is None else rows[row], list[Neighbor]()
        if place is not None and whole.usable[place]:
            own = whole.neighbors(whole.words[place], NEAREST)
        alone = [near for near in own if whole.index(near.word) not in rows]
        merged.append(sorted([*found, *alone] if found else own, key=lambda n: -(n.cosine or 0)))
        unshared.append({near.word for near in alone})
    if not any(merged):
        raise UnknownWordError(word, lexicon.near_spellings(word), "has a vector on neither side")
    name = word if row is None else shared.words[row]
    return NeighborLists(name, tuple(merged), tuple(unshared), common, overlap)


def rank_shifts(shared: Shared, progress: Progress = silent) -> Rows[WordShift]:
    """The leading words by how far they moved, content words first. With several embeddings,
    each figure is the mean over the pairs of them.

    Rare words move by chance alone, so each is set against those of like frequency. A tight
    group can drift as a whole, which is no change to a word that keeps its neighbours.
    """
    lists = [_nearest(each, progress) for each in shared.embeddings]
    overlaps = np.mean([_overlap(*pair) for pair in combinations(lists, 2)], axis=0)
    profiles = [_profiles(each, len(overlaps)) for each in shared.embeddings]
    gaps = [np.square(a - b).sum(axis=1) / 2 for a, b in combinations(profiles, 2)]
    distances = np.array(gaps, np.float64).mean(axis=0)
    distances[distances < 1e-9] = 0
    around = (slice(max(row - _PEERS, 0), row + _PEERS + 1) for row in range(len(distances)))
    scores = (distances - [np.median(distances[peers]) for peers in around]) * (1 - overlaps)
    order = np.lexsort((-scores, ~content_words(shared.words[:LEADING], letters=2)))
    return Rows(
        WordShift(shared.words[n], float(scores[n]), float(distances[n]), float(overlaps[n]))
        for n in order.tolist()
    )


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
    of one kind would. So the passages of two texts are shuffled between them instead.
    """
    sides = [(built, rows) for built, rows in zip(builds, shared.rows, strict=True) if built]
    if not sides:
        raise InputError("Without the text, there is no telling how much of this is chance.")
    (first, rows), (last, last_rows) = sides[0], sides[-1]
    one_text, other_text = first.tokens.written, last.tokens.written
    if np.array_equal(one_text.chunks.data, other_text.chunks.data) and np.array_equal(
        one_text.stream, other_text.stream
    ):
        method = "two resamples of one text"
        pair = [each.vectors[rows] for each in rebuilds(first, range(2), progress)]
    else:
        method = "both texts, with their passages shuffled"
        one, other = mixed_rebuilds(first, last, progress)
        pair = [one.vectors[rows], other.vectors[last_rows]]
    embeddings = [Embedding(shared.embeddings[0].lexicon, vectors) for vectors in pair]
    (overlap,) = overlaps_with_first(embeddings, progress)
    return Baseline(method, dict(zip(shared.words, overlap.tolist(), strict=False)))


def overlaps_with_first(embeddings: Sequence[Embedding], progress: Progress) -> list[Floats]:
    """For each later embedding, the share of each leading word's nearest that the first has too."""
    first, *others = (_nearest(each, progress) for each in embeddings)
    return [_overlap(first, other) for other in others]


def _nearest(embedding: Embedding, progress: Progress) -> Ints:
    _require_neighbors(embedding.words)
    leading, k = np.arange(min(LEADING, len(embedding))), min(NEAREST, len(embedding) - 1)
    return nearest_rows(embedding.vectors, leading, k, progress=progress)


def _overlap(first: Ints, second: Ints) -> Floats:
    shares: Floats = ((first[:, :, None] == second[:, None]).any(axis=2) & (first >= 0)).mean(1)
    return shares


def _require_neighbors(words: Sequence[str]) -> None:
    if len(words) < 2:
        raise InputError(f"Only '{words[0]}' is shared, so it has no neighbours to compare.")
