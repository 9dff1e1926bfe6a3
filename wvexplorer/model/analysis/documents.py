"""Documents as columns of word counts, and as the sum or mean of their words' vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.build.counts import CountSettings, count_tokens
from wvexplorer.model.explain.matrix_tiles import Grid
from wvexplorer.model.linalg.measures import Distance, measure, top_rows
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.stopwords import ENGLISH
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.text.units import DocumentUnit, Units, cut_into
from wvexplorer.model.threads import blocks
from wvexplorer.model.vector_table import Metric
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.work.work import Work

_NUMBERS_AT_ONCE = 1_000_000
FEWER_DOCUMENTS = "choose a larger kind of document"


@dataclass(frozen=True, eq=False)
class DocumentTable:
    """`by_word[i, j]` is how often `words[i]` occurs in the document `names[j]`."""

    unit: DocumentUnit
    words: list[str]
    names: list[str]
    numbers: dict[str, int]
    """Each name's place in `names`."""
    by_word: Sparse
    by_document: Sparse
    """The transpose."""
    lengths: Ints
    """How many counted words each document has."""
    categories: list[str]
    category_numbers: Ints

    def grid(self, first: Sequence[int] = ()) -> Grid:
        """For a heat map, with the rows `first` moved to the top."""
        if not first:
            return Grid(self.words, self.names, self.by_word)
        order = np.concatenate([first, np.delete(np.arange(len(self.words)), first)])
        return Grid([self.words[row] for row in order.tolist()], self.names, self.by_word[order])

    def coordinates(self, rows: list[int]) -> Floats:
        """Documents x these words."""
        return self.by_word[rows].toarray().T

    def distance(self, a: int, b: int) -> Distance:
        """Between two documents, on the counts of all words."""
        first, second = self.by_document[[a, b]].toarray()
        return measure(first, second)

    def telling_rows(self) -> list[int]:
        """A few common words, the ones that are not English stop words first."""
        rows = (row for row, word in enumerate(self.words) if word not in ENGLISH)
        return list(dict.fromkeys([*islice(rows, 3), *range(min(3, len(self.words)))]))


def document_table(
    tokens: Tokens,
    settings: CountSettings,
    unit: DocumentUnit,
    progress: Progress = silent,
    work: Work | None = None,
) -> DocumentTable:
    """Plain counts of the words that `settings` keeps, in the same rows."""
    plain = replace(
        settings, context="document", document=unit, subsample=0, draw=None, max_contexts=None
    )
    work = work or tokens.budget.work()
    counts = count_tokens(tokens, plain, progress, work)
    work.reserve(table_bytes(counts.matrix.nnz, len(counts.columns)), remedy=FEWER_DOCUMENTS)
    by_word = counts.matrix.astype(np.float32)
    by_document = by_word.T.tocsr()
    units = cut_into(tokens, unit)
    lengths = (by_document @ np.ones(by_word.shape[0])).astype(np.int64)
    return DocumentTable(
        unit,
        counts.rows,
        units.names,
        units.numbers,
        by_word,
        by_document,
        lengths,
        *_categories(tokens, unit, units),
    )


def table_bytes(cells: int, documents: int) -> float:
    """A `DocumentTable` is all in memory."""
    return 28 * cells + 300 * documents


def _categories(tokens: Tokens, unit: DocumentUnit, units: Units) -> tuple[list[str], Ints]:
    """The categories, and each document's; that is -1 for one that mixes several."""
    known: dict[str, int] = {}
    of_text = np.array([known.setdefault(name, len(known)) for name in tokens.document_categories])
    if unit in ("chapter", "paragraph", "line"):
        of_text = of_text[tokens.document_at(units.starts)]
    numbers = np.empty(len(units.names), np.intp)
    numbers[units.owners] = of_text
    numbers[units.owners[numbers[units.owners] != of_text]] = -1
    return list(known), numbers


@dataclass(frozen=True)
class NearDocument:
    name: str
    cosine: float | None
    euclidean: float


@dataclass(frozen=True, eq=False)
class DocumentSpace:
    """Documents among word vectors. Only their lengths are kept: there may be a million."""

    table: DocumentTable
    embedding: Embedding
    sum_norms: Floats
    sizes: Floats
    """How many of each document's words have a vector."""

    def nearest(
        self, vector: Floats, count: int, metric: Metric, pooling: Literal["mean", "sum"]
    ) -> list[NearDocument]:
        table, vectors = self.table, self.embedding.vectors
        if metric == "cosine" and not vector.any():
            return []
        scales = 1 / np.maximum(self.sizes, 1) if pooling == "mean" else np.ones(len(self.sizes))
        dots, norms = (table.by_document @ (vectors @ vector)) * scales, self.sum_norms * scales
        scores = dots / np.where(norms > 0, norms, 1) if metric == "cosine" else 2 * dots - norms**2
        # Single precision picks a few too many candidates; double precision puts them in order.
        chosen = top_rows(np.where(norms > 0, scores, -np.inf), count + 8)
        pooled = (table.by_document[chosen] @ vectors) * scales[chosen, None]
        found = [
            NearDocument(table.names[number], distance.cosine, distance.euclidean)
            for number, each in zip(chosen.tolist(), pooled, strict=True)
            for distance in [measure(vector, each)]
        ]
        found.sort(
            key=lambda near: near.euclidean if metric == "euclidean" else -(near.cosine or 0)
        )
        return found[:count]


def document_space(
    table: DocumentTable, embedding: Embedding, progress: Progress = silent
) -> DocumentSpace:
    """`embedding` has the table's words, in the same rows."""
    norms = np.empty(len(table.names))
    for part in blocks(len(norms), _NUMBERS_AT_ONCE // embedding.dim):
        progress("Adding up documents", part.start / len(norms))
        sums = table.by_document[part] @ embedding.vectors
        norms[part] = np.linalg.norm(sums.astype(np.float64), axis=1)
    sizes = table.by_document @ embedding.usable.astype(np.float64)
    return DocumentSpace(table, embedding, norms, sizes)
