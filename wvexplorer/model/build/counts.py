"""Sparse word-by-word and word-by-document counts, made in shards that add up."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask, Sparse
from wvexplorer.model.build.bands import add_up_on_disk, finished_sum, matrix_bytes
from wvexplorer.model.build.shards import Direction, ShardCounter, count_run
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_WORDS, require_memory
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.text.tokens import Boundary, Tokens
from wvexplorer.model.text.units import DocumentUnit, Units, cut_into
from wvexplorer.model.threads import blocks
from wvexplorer.model.work.scratch import Scratch, array_writer
from wvexplorer.model.work.stored import Array, Stored, by_place, scan
from wvexplorer.model.work.work import COMPILER_BYTES, IN_MEMORY, Work

Context: TypeAlias = Literal["word", "document"]
Decay: TypeAlias = Literal["flat", "linear", "harmonic"]

_PAIRS_PER_SHARD = 3_000_000
_BYTES_PER_SHARD, _LONGEST_RUN = 120_000_000, 16
_LOTTERY_BLOCK = 1_000_000
_DOUBLE_PRECISION_TOKENS = 1_000_000


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: list[str]
    """Commonest first."""
    frequencies: Ints
    row_of_type: Ints
    """For each of `Tokens.types`, its row, or -1 if it was left out."""

    @cached_property
    def lexicon(self) -> Lexicon:
        """Shared by every embedding that is cut or trained from these counts."""
        return Lexicon(self.words)


def choose_vocabulary(
    tokens: Tokens, min_count: int, max_words: int | None, stopwords: tuple[str, ...]
) -> Vocabulary:
    if not len(tokens):
        raise InputError("The text has no words in it.")
    kept = np.flatnonzero(tokens.frequencies >= min_count)
    if not len(kept):
        raise InputError(
            f"No word occurs {min_count} times or more (the commonest occurs "
            f"{tokens.frequencies[0]}): lower min_count."
        )
    if stopwords:
        normalise = replace(tokens.rules, keep_case=False).normalise
        stopped = set(map(normalise, stopwords))
        if tokens.rules.elides:  # Lists have l where the token is l'.
            stopped |= {f"{word}'" for word in stopped}
        kept = kept[[normalise(word) not in stopped for word in tokens.types[: len(kept)]]]
        if not len(kept):
            raise InputError("Only stop words are left to count: turn the stop words off.")
    kept = kept[:max_words]
    if len(kept) > MAX_WORDS:
        raise InputError(f"The limit is {MAX_WORDS:,} words: set max_words or raise min_count.")
    row_of_type = np.full(len(tokens.types), -1, np.int32)
    row_of_type[kept] = np.arange(len(kept))
    words = [tokens.types[number] for number in kept.tolist()]
    return Vocabulary(words, tokens.frequencies[kept], row_of_type)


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
    draw: int | None = None
    """The seed of a random subsample. Without one, the counts are its mean over all draws."""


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


def count_tokens(
    tokens: Tokens, settings: CountSettings, progress: Progress = silent, work: Work = IN_MEMORY
) -> Counts:
    """A matrix that may be too large for `work` is mapped from files."""
    vocabulary = choose_vocabulary(
        tokens, settings.min_count, settings.max_words, settings.stopwords
    )
    units = cut_into(tokens, settings.document) if settings.context == "document" else None
    columns = (units.names if units else vocabulary.words)[: settings.max_contexts]
    shape, window = (len(vocabulary.words), len(columns)), 1 if units else settings.window
    precision: type[np.floating] = (
        np.float64 if len(tokens) < _DOUBLE_PRECISION_TOKENS else np.float32
    )
    weights = distance_weights(0 if units else window, settings.decay).astype(precision)
    direction = None if units else settings.direction
    chances = None
    if settings.subsample and settings.draw is None:
        chances = survival_chances(tokens, settings.subsample)[vocabulary.row_of_type >= 0]
    counter = ShardCounter(shape, max(1, _PAIRS_PER_SHARD // window), weights, direction, chances)
    stage = "Counting words" if units else "Counting pairs"
    report = partial(progress, stage)

    compiler = 0 if chances is None else COMPILER_BYTES
    work.reserve(counting_bytes(len(tokens), len(columns), settings), tokens.held_bytes + compiler)
    cells = most_cells(tokens, vocabulary.frequencies, len(columns), settings)
    size = 5 * len(tokens) + 24 * cells
    if work.scheduler or not work.fits(size):
        ids = by_place(tokens.ids)
        scratch = work.scratch((ids.path, settings) if isinstance(ids, Stored) else None)
        if (matrix := finished_sum(scratch, shape)) is None:
            text = _text_to_count(tokens, vocabulary, settings, units, scratch, report)
            arguments = _runs(counter, *text, work)
            del text
            runs = list(work.shards(stage, count_run, arguments, scratch, report))
            scratch.drop("text-*")
            stage = "Adding up"
            matrix = add_up_on_disk(stage, runs, shape, work, scratch, partial(progress, stage))
    else:
        rows, marks = _text_to_count(tokens, vocabulary, settings, units, None, report)
        require_memory(size / 3, "Counting", "lower window, max_words or max_contexts")
        matrix = counter.count(rows, marks, len(rows), work.threads(), report)
        work.take(matrix_bytes(matrix))
    return Counts(settings, vocabulary, columns, matrix)


def counting_bytes(length: int, columns: int, settings: CountSettings) -> float:
    """The least that counting `length` tokens needs: one shard's pairs, and the columns' names."""
    pairs = length * (1 if settings.context == "document" else settings.window)
    return 45 * min(pairs, _PAIRS_PER_SHARD) + 100 * columns


def most_cells(tokens: Tokens, frequencies: Ints, columns: int, settings: CountSettings) -> int:
    """A bound on the counts that are not zero. Closed gaps bring in about half as many again."""
    contexts = (
        1 if settings.context == "document" else settings.window * (3 if settings.subsample else 2)
    )
    share = len(tokens) / max(tokens.frequencies.sum(), 1)  # below 1 in an excerpt
    return int(np.minimum(frequencies * share * contexts, columns).sum())


def distance_weights(window: int, decay: Decay) -> Floats:
    """What a context adds at distance 1, 2, ... `window`."""
    distances = np.arange(1.0, window + 1)
    if decay == "linear":
        return (window + 1 - distances) / window
    return 1 / distances if decay == "harmonic" else np.ones(window)


def survival_chances(tokens: Tokens, subsample: float) -> Floats:
    """By type, the chance that subsampling keeps a token: sqrt(subsample / share), at most 1."""
    shares = np.maximum(tokens.frequencies, 1) / tokens.frequencies.sum()
    chances: Floats = np.minimum(np.sqrt((subsample or 1) / shares), 1)
    return chances


def drawn_tokens(
    tokens: Tokens, vocabulary: Vocabulary, settings: CountSettings
) -> Iterator[tuple[slice, Mask]]:
    """Block by block, the positions that `settings.draw` keeps; without one, all."""
    chances = survival_chances(tokens, settings.subsample).astype(np.float32)
    chances[vocabulary.row_of_type < 0] = 1
    random = np.random.default_rng(settings.draw)
    for part in scan(tokens.ids, tokens.breaks, size=_LOTTERY_BLOCK):
        if settings.draw is None:
            yield part, np.ones(part.stop - part.start, bool)
        else:
            yield (
                part,
                random.random(part.stop - part.start, np.float32) < chances[tokens.ids[part]],
            )


def _text_to_count(
    tokens: Tokens,
    vocabulary: Vocabulary,
    settings: CountSettings,
    units: Units | None,
    scratch: Scratch | None,
    report: Callable[[float], None],
) -> tuple[Ints, Array]:
    """The row and the mark of each token, as `ShardCounter` takes them."""
    rows = array_writer(scratch, "text-rows", np.int32)
    marks = array_writer(scratch, "text-marks", np.int32 if units else bool)
    segment = last_kept_segment = 0
    for part, kept in drawn_tokens(tokens, vocabulary, settings):
        report(0)
        rows.add(vocabulary.row_of_type[tokens.ids[part][kept]])
        if units:
            stretches = np.searchsorted(units.starts, part.start + np.flatnonzero(kept), "right")
            marks.add(units.owners[stretches - 1])
            continue
        segments = segment + np.cumsum(tokens.begins(settings.boundary, part), dtype=np.int32)
        kept_segments = np.append(np.int32(last_kept_segment), segments[kept])
        segment, last_kept_segment = segments[-1], kept_segments[-1]
        marks.add(kept_segments[1:] != kept_segments[:-1])
    return rows.done(), marks.done()


def _runs(
    counter: ShardCounter, rows: Ints, marks: Array, work: Work
) -> dict[str, tuple[object, ...]]:
    """The arguments for runs of 1, 2, 4 ... shards: as many as a thread has the memory to add."""
    most = min(_LONGEST_RUN, int(work.spare / work.threads() / _BYTES_PER_SHARD))
    if cluster := work.cluster():
        most = min(most, len(rows) // counter.shard_length // cluster.threads)
    length = counter.shard_length << max(0, most.bit_length() - 1)
    runs: dict[str, tuple[object, ...]] = {}
    for part in blocks(len(rows), length) or [slice(0, 0)]:
        reaching = slice(part.start, part.stop + counter.reach)
        text = by_place(rows[reaching]), by_place(marks[reaching])
        runs[f"run-{part.start}-{part.stop}"] = counter, *text, part.stop - part.start
    return runs
