"""Embeddings side by side, on the words that they share.

A larger vocabulary offers more wrong answers and other neighbours, so everything here is measured
after cutting each embedding down to the shared words.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from wvexplorer.model.analysis.evaluation import Rating, Sections, score_analogies, score_similarity
from wvexplorer.model.arguments import positive
from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.limits import require_memory
from wvexplorer.model.linalg.measures import top_rows
from wvexplorer.model.linalg.procrustes import Alignment, procrustes
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.lexicon import loose_form
from wvexplorer.model.threads import blocks, single_threaded_blas
from wvexplorer.model.vector_table import Neighbor
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.relation import Pair, analyse

Group: TypeAlias = Literal["build", "agreement", "distance", "relation", "analogies", "similarity"]

COMMONEST = 2_000
"""How many shared words have their neighbours compared; rare words differ by chance alone."""
_ALIGNED_WORDS = 10_000
_PRODUCTS_AT_ONCE = 30_000_000


@dataclass(frozen=True, eq=False)
class Shared:
    """Embeddings with the same words in the same rows, ordered and spelled as in the first."""

    embeddings: tuple[Embedding, ...]
    rows: tuple[Ints, ...]
    """For each embedding, where the shared words stand in the original."""
    sizes: tuple[int, ...]
    """The number of words in each original."""

    @property
    def words(self) -> Sequence[str]:
        return self.embeddings[0].words


@dataclass(frozen=True)
class NeighborLists:
    word: str
    lists: tuple[list[Neighbor], ...]
    common: list[str]
    """The words in every list, in the order of the first."""
    overlap: float
    """Their share of a list, from 0 to 1."""


@dataclass(frozen=True)
class Change:
    word: str
    overlap: float
    """The share of its nearest neighbours that it has in every embedding."""


@dataclass(frozen=True)
class Changes:
    words: list[Change]
    """Most changed first; among equals, the commonest."""
    mean_overlap: float

    def most(self, count: int = 10) -> list[Change]:
        return self.words[:count]

    def least(self, count: int = 10) -> list[Change]:
        return sorted(self.words, key=lambda change: -change.overlap)[:count]


@dataclass(frozen=True)
class Row:
    """One line of the table, with a value for each embedding: None where it is undefined."""

    group: Group
    subject: str
    """The word pair, relation or question set, if the row is about one."""
    measure: str
    values: tuple[float | None, ...]
    """Counts are ints."""
    note: str = ""


def share(embeddings: Sequence[Embedding], progress: Progress = silent) -> Shared:
    """Cut the embeddings down to the words that have a usable vector in all of them.

    Equal spellings pair up first. The words left over pair up regardless of case, commonest
    first, and no vector is used twice. Against an embedding without capitals, a word stands for
    its commonest spelling, as in scoring: its `french` is `French`, not the rare `french`.
    """
    if len(embeddings) < 2:
        raise InputError("A comparison needs at least two embeddings.")
    first, *others = embeddings
    matches = [np.arange(len(first)), *(_matches(first, other, progress) for other in others)]
    everywhere = np.min(matches, axis=0) >= 0
    if not everywhere.any():
        raise InputError("These embeddings have no word in common, so there is nothing to compare.")
    rows = tuple(found[everywhere] for found in matches)
    require_memory(
        4 * len(rows[0]) * sum(embedding.dim for embedding in embeddings),
        f"Comparing {len(rows[0]):,} shared words",
        "load fewer words",
    )
    words = [first.words[row] for row in rows[0].tolist()]
    cut: list[Embedding] = []
    for number, (embedding, found) in enumerate(zip(embeddings, rows, strict=True)):
        progress("Keeping the shared words", number / len(embeddings))
        cut.append(Embedding(cut[0].lexicon if cut else words, embedding.vectors[found]))
    return Shared(tuple(cut), rows, tuple(map(len, embeddings)))


def _matches(first: Embedding, other: Embedding, progress: Progress) -> Ints:
    """For each word of `first`, its row in `other`, or -1."""
    rows, free = np.full(len(first), -1), other.usable.copy()
    look_ups: tuple[Callable[[str], int | None], ...] = other.lexicon.exact, other.lexicon.find
    if _keeps_case(first) != _keeps_case(other):
        commonest: dict[str, int] = {}
        for row in np.flatnonzero(other.usable).tolist():
            commonest.setdefault(loose_form(other.words[row]), row)
        look_ups = (lambda word: commonest.get(loose_form(word)),)
    for step, look_up in enumerate(look_ups):
        waiting = np.flatnonzero(first.usable & (rows < 0))
        for part in blocks(len(waiting), 20_000):
            progress("Matching words", (step + part.start / len(waiting)) / len(look_ups))
            for row in waiting[part].tolist():
                found = look_up(first.words[row])
                if found is not None and free[found]:
                    rows[row], free[found] = found, False
    return rows


def _keeps_case(embedding: Embedding) -> bool:
    """A few tokens such as <UNK> do not make it so."""
    common = embedding.words[:COMMONEST]
    return sum(word != word.lower() for word in common) > len(common) // 100


def align(shared: Shared) -> Alignment:
    """The rotation of the second embedding into the first's space, by the commonest shared words.

    It is fitted to unit vectors, so that long ones have no more say than short ones.
    """
    first, second = (each.unit_rows(slice(0, _ALIGNED_WORDS)) for each in shared.embeddings[:2])
    with single_threaded_blas:
        return procrustes(second, first)


def neighbor_lists(shared: Shared, word: str, k: int = 10) -> NeighborLists:
    """The word's `k` nearest shared words by cosine in each embedding, and their overlap."""
    _require_neighbors(shared, k)
    lexicon = shared.embeddings[0].lexicon
    if (row := lexicon.find(word)) is None:
        raise UnknownWordError(word, lexicon.near_spellings(word), "is not among the shared words")
    lists = tuple(embedding.neighbors(word, k) for embedding in shared.embeddings)
    everywhere = set.intersection(*({near.word for near in found} for found in lists))
    common = [near.word for near in lists[0] if near.word in everywhere]
    return NeighborLists(shared.words[row], lists, common, len(common) / len(lists[0]))


def changes(
    shared: Shared, k: int = 10, commonest: int = COMMONEST, progress: Progress = silent
) -> Changes:
    """The commonest shared words by the overlap that `neighbor_lists` gives them."""
    overlaps = _overlap(_nearest_rows(shared, k, commonest, progress))
    order = np.argsort(overlaps, kind="stable").tolist()
    ranked = [Change(shared.words[row], float(overlaps[row])) for row in order]
    return Changes(ranked, float(overlaps.mean()))


def _require_neighbors(shared: Shared, k: int) -> None:
    positive("k", k)
    if len(shared.words) < 2:
        raise InputError(f"Only '{shared.words[0]}' is shared, so it has no neighbours to compare.")


def _nearest_rows(shared: Shared, k: int, commonest: int, progress: Progress) -> list[Ints]:
    """For each embedding, commonest words x the rows of their `k` nearest neighbours."""
    _require_neighbors(shared, k)
    size = len(shared.words)
    count, k = min(positive("commonest", commonest), size), min(k, size - 1)
    found: list[Ints] = []
    for number, embedding in enumerate(shared.embeddings):
        nearest = np.empty((count, k), np.intp)
        for part in blocks(
            count, min(256, _PRODUCTS_AT_ONCE // size // (1 + embedding.dim // 300))
        ):
            progress("Comparing neighbours", (number + part.start / count) / len(shared.embeddings))
            cosines = embedding.unit_rows(part) @ embedding.vectors.T
            cosines /= embedding.norms
            for row, scores in enumerate(cosines, part.start):
                scores[row] = -np.inf
                nearest[row] = top_rows(scores, k)
        found.append(nearest)
    return found


def _overlap(nearest: Sequence[Ints]) -> Floats:
    # No list repeats a row, so one that is in all n lists makes a run of n when they are merged.
    merged, gap = np.sort(np.hstack(nearest), axis=1), len(nearest) - 1
    shares: Floats = (merged[:, gap:] == merged[:, :-gap]).sum(axis=1) / nearest[0].shape[1]
    return shares


def table(
    shared: Shared,
    *,
    relations: Mapping[str, Sequence[Pair]] | None = None,
    analogies: Mapping[str, Sections] | None = None,
    similarity: Mapping[str, Sequence[Rating]] | None = None,
    seconds: Sequence[float | None] = (),
    top: int | None = None,
    progress: Progress = silent,
) -> list[Row]:
    """Sizes, build times, agreement with the first embedding, relations and scores.

    The mappings are by display name. `seconds` has each embedding's build time, or None for one
    that was loaded. `top` limits the scores to that many of the commonest shared words.
    """
    return [
        *summary_rows(shared, seconds, progress=progress),
        *relation_rows(shared, relations or {}, progress),
        *score_rows(shared, analogies or {}, similarity or {}, top, progress),
    ]


def summary_rows(
    shared: Shared, seconds: Sequence[float | None], k: int = 10, progress: Progress = silent
) -> list[Row]:
    each = shared.embeddings
    rows = [
        Row("build", "", "words", shared.sizes, f"{len(shared.words):,} shared"),
        Row("build", "", "dimensions", tuple(embedding.dim for embedding in each)),
    ]
    if any(time is not None for time in seconds):
        rows.append(Row("build", "", "seconds", tuple(seconds)))
    if len(shared.words) > 1:
        first, *others = _nearest_rows(shared, k, COMMONEST, progress)
        overlaps = (None, *(float(_overlap([first, other]).mean()) for other in others))
        note = f"with the first; {first.shape[1]} nearest of {len(first):,} words"
        rows.append(Row("agreement", "", "neighbour overlap", overlaps, note))
    return rows


def distance_rows(shared: Shared, pairs: Sequence[Pair]) -> list[Row]:
    each, rows = shared.embeddings, []
    for a, b in pairs:
        missing = [word for word in dict.fromkeys((a, b)) if word not in each[0]]
        note = f"not shared: {', '.join(missing)}" if missing else ""
        for measure in ("cosine", "euclidean"):
            values = tuple(None if missing else getattr(e.distance(a, b), measure) for e in each)
            rows.append(Row("distance", f"{a} – {b}", measure, values, note))
    return rows


def relation_rows(
    shared: Shared, relations: Mapping[str, Sequence[Pair]], progress: Progress
) -> list[Row]:
    rows = []
    for name, related in relations.items():
        reports = [analyse(embedding, related, progress) for embedding in shared.embeddings]
        given = len({(loose_form(a), loose_form(b)) for a, b in related})
        note = f"{len(reports[0].pairs):,} of {max(given, len(reports[0].pairs)):,} pairs"
        for measure in ("consistency", "pairing", "accuracy"):
            values = tuple(getattr(report, measure) for report in reports)
            rows.append(Row("relation", name, measure, values, note))
    return rows


def score_rows(
    shared: Shared,
    analogies: Mapping[str, Sections],
    similarity: Mapping[str, Sequence[Rating]],
    top: int | None,
    progress: Progress,
) -> list[Row]:
    each, rows = shared.embeddings, []
    for name, sections in analogies.items():
        scores = [score_analogies(e, sections, top, progress=progress) for e in each]
        note = f"{scores[0].answered:,} of {scores[0].total:,} questions"
        rows.append(Row("analogies", name, "accuracy", tuple(s.accuracy for s in scores), note))
    for name, ratings in similarity.items():
        rated = [score_similarity(embedding, ratings, top, progress) for embedding in each]
        note = f"{rated[0].answered:,} of {rated[0].total:,} pairs"
        rows.append(Row("similarity", name, "spearman", tuple(s.spearman for s in rated), note))
    return rows
