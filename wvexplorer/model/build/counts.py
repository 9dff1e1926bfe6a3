"""Sparse word-by-word and word-by-document counts, made in shards that add up."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask, Sparse
from wvexplorer.model.limits import require_memory
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.tokens import Boundary, Tokens
from wvexplorer.model.text.units import DocumentUnit, cut_into
from wvexplorer.model.text.vocabulary import Vocabulary, choose_vocabulary
from wvexplorer.model.threads import blocks, threaded_map

Context: TypeAlias = Literal["word", "document"]
Direction: TypeAlias = Literal["both", "left", "right"]
Decay: TypeAlias = Literal["flat", "linear", "harmonic"]

_PAIRS_PER_SHARD = 3_000_000
_LOTTERY_BLOCK = 1_000_000
_DOUBLE_PRECISION_TOKENS = 1_000_000


@dataclass(frozen=True)
class CountSettings:
    context: Context
    document: DocumentUnit
    window: int
    direction: Direction
    decay: Decay
    boundary: Boundary
    min_count: int
    max_words: int | None
    max_contexts: int | None
    stopwords: tuple[str, ...]
    subsample: float
    seed: int


@dataclass(frozen=True, eq=False)
class Counts:
    """`matrix[i, j]` is how often the word `rows[i]` has the context `columns[j]`."""

    settings: CountSettings
    vocabulary: Vocabulary
    columns: list[str]
    matrix: Sparse

    @property
    def rows(self) -> list[str]:
        return self.vocabulary.words

    @property
    def is_symmetric(self) -> bool:
        by_words = self.settings.context == "word" and self.settings.direction == "both"
        return by_words and len(self.columns) == len(self.rows)


def count_tokens(tokens: Tokens, settings: CountSettings, progress: Progress = silent) -> Counts:
    vocabulary = choose_vocabulary(
        tokens, settings.min_count, settings.max_words, settings.stopwords
    )
    if settings.context == "document":
        columns, matrix = _count_documents(tokens, vocabulary, settings, progress)
    else:
        columns = vocabulary.words[: settings.max_contexts]
        matrix = _count_pairs(tokens, vocabulary, len(columns), settings, progress)
        if settings.direction == "both":
            matrix = _mirrored(matrix)
    return Counts(settings, vocabulary, columns, matrix)


def distance_weights(window: int, decay: Decay) -> Floats:
    """What a context adds at distance 1, 2, ... `window`."""
    distances = np.arange(1.0, window + 1)
    if decay == "linear":
        return (window + 1 - distances) / window
    return 1 / distances if decay == "harmonic" else np.ones(window)


def survivors(
    tokens: Tokens, vocabulary: Vocabulary, settings: CountSettings
) -> Iterator[tuple[slice, Mask]]:
    """Block by block, the positions that subsampling keeps: each with chance sqrt(t / share)."""
    chances = np.ones(len(tokens.types), np.float32)
    if settings.subsample:
        counted = vocabulary.row_of_type >= 0
        chances[counted] = np.sqrt(settings.subsample * len(tokens) / vocabulary.frequencies)
    random = np.random.default_rng(settings.seed)
    for part in blocks(len(tokens), _LOTTERY_BLOCK):
        yield part, random.random(part.stop - part.start, np.float32) < chances[tokens.ids[part]]


def _windowed_stream(
    tokens: Tokens, vocabulary: Vocabulary, settings: CountSettings, progress: Progress
) -> tuple[Ints, Mask]:
    """The row of each surviving token, and whether a boundary lies just before it."""
    rows, begins = np.empty(len(tokens), np.int32), np.empty(len(tokens), bool)
    segment = last_kept_segment = size = 0
    for part, kept in survivors(tokens, vocabulary, settings):
        progress("Counting pairs", 0)
        segments = segment + np.cumsum(tokens.begins(settings.boundary, part), dtype=np.int32)
        kept_segments = np.append(np.int32(last_kept_segment), segments[kept])
        segment, last_kept_segment = segments[-1], kept_segments[-1]
        filled = slice(size, size := size + len(kept_segments) - 1)
        rows[filled] = vocabulary.row_of_type[tokens.ids[part][kept]]
        begins[filled] = kept_segments[1:] != kept_segments[:-1]
    return rows[:size], begins[:size]


def _count_pairs(
    tokens: Tokens, vocabulary: Vocabulary, width: int, settings: CountSettings, progress: Progress
) -> Sparse:
    """Pack each (word, context, distance) into one integer; sorting brings equal cells together."""
    size, window = len(vocabulary.words), settings.window
    rows, begins = _windowed_stream(tokens, vocabulary, settings, progress)
    reach = np.minimum(vocabulary.frequencies * window, width).sum()
    require_memory(
        8 * min(reach, len(rows) * window), "Counting", "lower window, max_words or max_contexts"
    )
    precision = np.float64 if len(tokens) < _DOUBLE_PRECISION_TOKENS else np.float32
    weights = distance_weights(window, settings.decay).astype(precision)
    distance_bits, context_bits = window.bit_length(), size.bit_length()
    symmetric = settings.direction == "both"

    def count_shard(part: slice) -> Sparse:
        reaching = slice(part.start, part.stop + window)
        shard = rows[reaching].astype(np.int64)
        segments = np.cumsum(begins[reaching], dtype=np.int32)
        counted = shard >= 0
        packed = [np.empty(0, np.int64)]
        for distance in range(1, min(window + 1, len(shard))):
            left = slice(min(part.stop - part.start, len(shard) - distance))
            right = slice(distance, distance + left.stop)
            together = (segments[left] == segments[right]) & counted[left] & counted[right]
            word, context = shard[left], shard[right]
            if symmetric:  # count one triangle, to be mirrored
                word, context = np.maximum(word, context), np.minimum(word, context)
            elif settings.direction == "left":
                word, context = context, word
            keys = (word << context_bits | context) << distance_bits | (distance - 1)
            packed.append(keys[together & (context < width)])
        keys = np.concatenate(packed)
        keys.sort()
        values = weights[keys & (2**distance_bits - 1)]
        return _from_sorted(keys >> distance_bits, values, context_bits, (size, width))

    shards = blocks(len(rows), _PAIRS_PER_SHARD // window) or [slice(0, 0)]
    return _add_up(count_shard, shards, "Counting pairs", progress)


def _mirrored(lower: Sparse) -> Sparse:
    """A lower triangle plus its transpose, so that a word beside itself counts twice."""
    size, width = lower.shape
    upper = (lower if width == size else lower[:width]).T.tocsr()
    row_starts = np.pad(upper.indptr, (0, size - width), "edge")
    return lower + Sparse((upper.data, upper.indices, row_starts), shape=lower.shape)


def _count_documents(
    tokens: Tokens, vocabulary: Vocabulary, settings: CountSettings, progress: Progress
) -> tuple[list[str], Sparse]:
    units = cut_into(tokens, settings.document)
    shape = (len(vocabulary.words), len(units.names))
    bits = len(units.names).bit_length()
    kept = np.concatenate([mask for _, mask in survivors(tokens, vocabulary, settings)])

    def count_shard(part: slice) -> Sparse:
        rows = vocabulary.row_of_type[tokens.ids[part]].astype(np.int64)
        stretches = np.searchsorted(units.starts, np.arange(part.start, part.stop), "right") - 1
        cells = np.sort((rows << bits | units.owners[stretches])[(rows >= 0) & kept[part]])
        return _from_sorted(cells, np.ones(len(cells)), bits, shape)

    shards = blocks(len(tokens), _PAIRS_PER_SHARD)
    matrix = _add_up(count_shard, shards, "Counting words", progress)
    return units.names[: settings.max_contexts], matrix[:, : settings.max_contexts]


def _from_sorted(cells: Ints, values: Floats, column_bits: int, shape: tuple[int, int]) -> Sparse:
    """The matrix of `values` summed by cell, where a cell is `row << column_bits | column`."""
    if not len(cells):
        return Sparse(shape, dtype=values.dtype)
    firsts = np.flatnonzero(np.append(True, cells[1:] != cells[:-1]))
    cells = cells[firsts]
    row_starts = np.searchsorted(cells, np.arange(shape[0] + 1) << column_bits).astype(np.int32)
    columns = (cells & (2**column_bits - 1)).astype(np.int32)
    return Sparse((np.add.reduceat(values, firsts), columns, row_starts), shape=shape)


def _add_up(
    count_shard: Callable[[slice], Sparse], shards: list[slice], stage: str, progress: Progress
) -> Sparse:
    """Add like-sized sums to each other, so that a cell is copied log(n) times rather than n."""
    sums: list[Sparse] = []
    for done, matrix in enumerate(threaded_map(count_shard, shards), 1):
        while sums and (done == len(shards) or sums[-1].nnz < 1.5 * matrix.nnz):
            matrix = sums.pop() + matrix
        sums.append(matrix)
        progress(stage, done / len(shards))
    return sums[0]
