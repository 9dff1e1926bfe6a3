"""Sparse word-by-word and word-by-document counts, made in shards that add up."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask, Sparse
from wvexplorer.model.build.bands import Run, bands_for, joined, matrix_bytes, row_starts_of
from wvexplorer.model.build.shards import CountedText, Direction, ShardCounter
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_WORDS, require_memory
from wvexplorer.model.progress import Progress, Report, silent
from wvexplorer.model.text.lexicon import Lexicon
from wvexplorer.model.text.tokens import BREAK_BITS, Boundary, Tokens
from wvexplorer.model.text.units import DocumentUnit, Units, cut_into
from wvexplorer.model.threads import blocks
from wvexplorer.model.work.scratch import Scratch, array_writer
from wvexplorer.model.work.stored import Stored, by_place, intact, read, save, scan
from wvexplorer.model.work.work import COMPILER_BYTES, IN_MEMORY, Work, interim_in

Context: TypeAlias = Literal["word", "document"]
Decay: TypeAlias = Literal["flat", "linear", "harmonic"]

_ADDING_UP = "Adding up"
_PAIRS_AT_ONCE, _MOST_PAIRS_IN_SHARD = 3_000_000, 200_000_000
_BYTES_PER_PAIR = 18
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
        kept = kept[[normalise(word) not in stopped for word in tokens.packed_types.take(kept)]]
        if not len(kept):
            raise InputError("Only stop words are left to count: turn the stop words off.")
    kept = kept[:max_words]
    if len(kept) > MAX_WORDS:
        raise InputError(f"The limit is {MAX_WORDS:,} words: set max_words or raise min_count.")
    row_of_type = np.full(len(tokens.frequencies), -1, np.int32)
    row_of_type[kept] = np.arange(len(kept))
    return Vocabulary(list(tokens.packed_types.take(kept)), tokens.frequencies[kept], row_of_type)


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
    # Halved until it is short enough, so that 2, 4, 8 ... shards are equally long.
    block = max(1, len(tokens))
    while block > max(1, _PAIRS_AT_ONCE // window):
        block = -(-block // 2)
    counter = ShardCounter(shape, block, weights, direction, chances)

    compiler = 0 if chances is None else COMPILER_BYTES
    work.reserve(counting_bytes(len(tokens), len(columns), settings), tokens.held_bytes + compiler)
    size = 5 * len(tokens) + 24 * most_cells(tokens, vocabulary.frequencies, len(columns), settings)
    scratch = None
    if work.scheduler or not work.fits(size):
        scratch = work.scratch(_key(tokens, settings, units))
    else:
        require_memory(size / 3, "Counting", "lower window, max_words or max_contexts")
    report = partial(progress, "Counting words" if units else "Counting pairs")
    adding: Report = partial(progress, _ADDING_UP) if scratch else lambda _: report(1)
    bands = _finished_bands(work, scratch, adding)
    if not bands:
        text = _text_to_count(tokens, vocabulary, settings, units, scratch, report)
        shards = {f"run-{part.start}-{part.stop}": part for part in _shards(counter, text, work)}
        runs = work.shards(partial(counter.count, text), shards, scratch, report)
        bands = _bands(counter, runs, work, scratch, lambda done: adding(0.8 * done))
        del text, runs
    matrix = joined(bands, shape, work, scratch, lambda done: adding(0.8 + 0.2 * done))
    work.take(matrix_bytes(matrix))
    return Counts(settings, vocabulary, columns, matrix)


def _key(tokens: Tokens, settings: CountSettings, units: Units | None) -> object:
    """What the counts depend on, if a later build can tell. A text's folder is named after it."""
    if not isinstance(ids := by_place(tokens.ids), Stored):
        return None
    stretches = units and hashlib.sha256(np.append(units.starts, units.owners).data).hexdigest()
    return ids.path, settings, stretches


def _shards(counter: ShardCounter, text: CountedText, work: Work) -> list[slice]:
    """As long as the memory allows, while every core has one."""
    pairs = min(_MOST_PAIRS_IN_SHARD, work.task_bytes / _BYTES_PER_PAIR)
    most = min(pairs / max(1, len(counter.weights)), len(text.ids) / work.cores * 1.01)
    length = counter.block_length << max(0, int(most / counter.block_length).bit_length() - 1)
    return blocks(len(text.ids), length) or [slice(0, 0)]


def _bands(
    counter: ShardCounter, runs: Sequence[Run], work: Work, scratch: Scratch | None, report: Report
) -> Sequence[Run]:
    """The finished sum of the `runs`, in parts. In a `scratch` they take the place of the runs."""
    starts = work.run(partial(row_starts_of, runs), lambda: report(0))
    parts = {f"band-{rows.start}-{rows.stop}": rows for rows in bands_for(starts, work)}
    bands = work.shards(partial(counter.finish, runs), parts, scratch, report)
    if scratch and (listing := interim_in(scratch, "bands")):
        save(listing, [np.array([(n.start, n.stop) for n in parts.values()])])
        scratch.drop("*run-*")
        scratch.drop("text-*")
    return bands


def _finished_bands(work: Work, scratch: Scratch | None, report: Report) -> Sequence[Run]:
    """What `_bands` gave before the build was interrupted, if all of it is there."""
    if not (listed := intact(interim_in(scratch, "bands"))):
        return []
    paths = [interim_in(scratch, f"band-{start}-{stop}") for start, stop in read(listed[0])]
    bands = [band for band in work.map(intact, paths, report) if band]
    return bands if len(bands) == len(paths) else []


def counting_bytes(length: int, columns: int, settings: CountSettings) -> float:
    """The least that counting `length` tokens needs: one shard's pairs, and the columns' names."""
    pairs = length * (1 if settings.context == "document" else settings.window)
    return 45 * min(pairs, _PAIRS_AT_ONCE) + 100 * columns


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
    report: Report,
) -> CountedText:
    """All the tokens, or those that `settings.draw` keeps."""
    last = np.flatnonzero(vocabulary.row_of_type >= 0)[-1]
    row_of_type = np.append(vocabulary.row_of_type[: last + 1], np.int32(-1))
    starts, owners = (units.starts, units.owners) if units else np.empty((2, 0), np.int64)
    if settings.draw is None:
        bit = BREAK_BITS[settings.boundary]
        return CountedText(tokens.ids, row_of_type, tokens.breaks, bit, starts, owners)
    ids, begins = (
        array_writer(scratch, "text-ids", np.int32),
        array_writer(scratch, "text-begins", np.uint8),
    )
    kept_starts, segment, last_kept_segment = np.zeros_like(starts), 0, 0
    for part, kept in drawn_tokens(tokens, vocabulary, settings):
        report(0)
        ids.add(tokens.ids[part][kept])
        kept_starts += np.searchsorted(part.start + np.flatnonzero(kept), starts)
        segments = segment + np.cumsum(tokens.begins(settings.boundary, part), dtype=np.int32)
        kept_segments = np.append(np.int32(last_kept_segment), segments[kept])
        segment, last_kept_segment = segments[-1], kept_segments[-1]
        begins.add(kept_segments[1:] != kept_segments[:-1])
    return CountedText(ids.done(), row_of_type, begins.done(), 1, kept_starts, owners)
