"""GloVe: weighted least squares on log counts (Pennington, Socher and Manning 2014)."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wvexplorer.model.arrays import Floats, Sparse
from wvexplorer.model.compiled import jit
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import blocks
from wvexplorer.model.train import loop
from wvexplorer.model.train.kernels import CELL, glove_steps, shuffle_in
from wvexplorer.model.train.settings import Epoch, Trained, TrainSettings
from wvexplorer.model.work.stored import ArrayWriter, folder_of, release, scan

_SHUFFLING = "Shuffling pairs"
_RUN = 1 << 23
_FIT_SAMPLE = 4_000
_CELL_BLOCK = 1 << 19
_BATCH_PRODUCTS = 12_000_000
_FEWEST_BATCHES = 16


def shuffled_cells(
    counts: Sparse, settings: TrainSettings, rng: np.random.Generator, progress: Progress = silent
) -> NDArray[Any]:
    """The positive counts in random order. Contexts are numbered on from the last word.

    If the counts are many and mapped from files, so is the result.
    """
    if not (folder := folder_of(counts.data)) or counts.nnz <= _RUN:
        return _shuffled_run(counts, slice(0, counts.nnz), settings, rng, progress)
    # Each run is shuffled alone, and then dealt out to piles that are shuffled in their turn.
    runs, ends = ArrayWriter(CELL, folder), [0]
    for run in blocks(counts.nnz, _RUN):
        runs.add(_shuffled_run(counts, run, settings, rng, progress))
        ends.append(runs.length)
    dealt, piles = runs.done(), ArrayWriter(CELL, folder)
    cuts = np.linspace(ends[:-1], ends[1:], len(ends)).round().astype(np.int64)
    for starts, stops in pairwise(cuts.tolist()):
        progress(_SHUFFLING, piles.length / max(len(dealt), 1))
        pile = np.concatenate([dealt[a:b] for a, b in zip(starts, stops, strict=True)])
        release(dealt)
        shuffle_in(pile, 0, rng.random(len(pile)))
        piles.add(pile)
    return piles.done()


def _shuffled_run(
    counts: Sparse,
    run: slice,
    settings: TrainSettings,
    rng: np.random.Generator,
    progress: Progress,
) -> NDArray[Any]:
    cells, filled = np.empty(run.stop - run.start, CELL), 0
    for start in range(run.start, run.stop, _CELL_BLOCK):
        progress(_SHUFFLING, start / counts.nnz)
        block = slice(start, min(start + _CELL_BLOCK, run.stop))
        values = counts.data[block].astype(np.float32)
        positive = values > 0
        values = values[positive]
        row_sizes = np.diff(counts.indptr.clip(block.start, block.stop)).astype(np.intp)
        new = cells[filled : filled + len(values)]
        new["word"] = np.repeat(np.arange(len(row_sizes), dtype=np.int32), row_sizes)[positive]
        new["context"] = counts.indices[block][positive] + counts.shape[0]
        new["log_count"] = np.log(values)
        new["weight"] = np.minimum(values / np.float64(settings.x_max), 1) ** settings.alpha
        jit.call_compiling(shuffle_in, progress, cells, filled, rng.random(len(values)))
        filled += len(values)
    release(counts.data, counts.indices)
    return cells[:filled]


def _fitted(table: Floats, biases: Floats, cells: NDArray[Any]) -> Floats:
    return np.array(
        [
            table[i] @ table[j] + biases[i, 0] + biases[j, 0]
            for i, j in zip(cells["word"], cells["context"], strict=True)
        ]
    )


def train_glove(
    counts: Sparse,
    settings: TrainSettings,
    progress: Progress = silent,
    on_epoch: Callable[[Epoch], None] | None = None,
) -> Trained:
    """Learn a vector for each row of `counts`, whose columns are the first of the same words.

    The result is word plus context vector. The loss is the mean over positive counts x of
    min(1, x / x_max)**alpha * (word . context + both biases - log x)**2 / 2.
    """
    (words, contexts), dim = counts.shape, settings.dim
    if contexts > words:
        raise ValueError("The columns must be the first of the words in the rows.")
    width = jit.padded_width(dim)
    rng = np.random.default_rng(settings.seed)
    cells = shuffled_cells(counts, settings, rng, progress)
    if not len(cells):
        raise InputError(loop.NO_PAIRS)

    table = loop.random_table(words + contexts, dim, 0.5 / dim, rng)
    # A vector that no count touches would stay random, and give its word made-up neighbours.
    counted = np.zeros(len(table), np.bool_)
    for block in scan(cells, size=_CELL_BLOCK):
        counted[cells["word"][block]] = counted[cells["context"][block]] = True
    table[~counted] = 0
    squares = jit.zero_table(len(table), dim)
    squares[:] = 1
    biases = np.tile(np.array([0, 1], np.float32), (len(table), 1))
    rate = np.float32(settings.learning_rate)
    parts = blocks(len(cells), min(_BATCH_PRODUCTS // width, len(cells) // _FEWEST_BATCHES))

    def train(part: slice) -> tuple[float, int]:
        result: tuple[float, int] = glove_steps(table, squares, biases, cells[part], rate)
        release(cells[part])
        return result

    def batches_of(finished: int, report: Callable[[], None]) -> list[loop.Batch]:
        return [partial(train, parts[number]) for number in rng.permutation(len(parts))]

    def word_vectors() -> Floats:
        vectors = table[:words, :dim].copy()
        with np.errstate(over="ignore", invalid="ignore"):
            vectors[:contexts] += table[words:, :dim]
        return vectors

    jit.call_compiling(glove_steps, progress, table, squares, biases, cells[:0], rate)
    # The vectors start so near zero that every fitted value does too.
    first_loss = sum(
        float(cells["weight"][block] @ cells["log_count"][block] ** 2) / (2 * len(cells))
        for block in scan(cells, size=_CELL_BLOCK)
    )
    vectors, losses = loop.run_epochs(
        settings, first_loss, batches_of, word_vectors, progress, on_epoch
    )
    sample = cells[:_FIT_SAMPLE]
    fit = np.column_stack([sample["log_count"], _fitted(table, biases, sample)])
    return Trained(vectors, losses, fit)
