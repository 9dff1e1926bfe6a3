"""The inner loops. They draw no random numbers: every choice arrives as an array.

Threads share the tables without locks. Now and then one overwrites another's update, which does
the vectors no harm but is why only a single thread repeats exactly.
"""

import math
from typing import Any

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.compiled.jit import inlined, kernel
from wvexplorer.model.compiled.simd import (
    LANES,
    load,
    multiply,
    multiply_add,
    over_root,
    prefetch,
    spread,
    store,
    total,
)

BOUNDARY = -2
"""Stands in a stream of vocabulary rows wherever windows must stop. -1 is a word left out."""

GROUP = 10
"""How many words of one skip-gram window share their negative samples and make one step."""

BIAS_RATE = 0.4
"""GloVe's biases learn faster than its vectors, which then need not encode how common a word is."""

CELL = np.dtype(
    [("word", np.int32), ("context", np.int32), ("log_count", np.float32), ("weight", np.float32)]
)

_CELLS_AHEAD = 4
_STEPS_PER_UNIT = 128
_LAST_STEP = 16 * _STEPS_PER_UNIT
_SCORES = np.arange(_LAST_STEP + 1) / _STEPS_PER_UNIT
# sigmoid(-x) and log(1 + exp(-x)) for x >= 0; calling exp and log would double the training time.
_TAILS = np.column_stack([1 / (1 + np.exp(_SCORES)), np.log1p(np.exp(-_SCORES))]).astype(np.float32)


@inlined
def _dot(first: Floats, i: int, second: Floats, j: int) -> Any:
    sums = spread(0)
    for k in range(0, first.shape[1], LANES):
        sums = multiply_add(load(first, i, k), load(second, j, k), sums)
    return total(sums)


@inlined
def _add_row(table: Floats, row: int, changes: Floats, change: int) -> None:
    for k in range(0, table.shape[1], LANES):
        store(table, row, k, multiply_add(spread(1), load(changes, change, k), load(table, row, k)))


@inlined
def _fetch_row(table: Floats, row: int) -> None:
    for k in range(0, table.shape[1], LANES):
        prefetch(table, row, k)


@inlined
def _logistic(score: Any) -> Any:
    """sigmoid(score) and its integral, log(1 + exp(score))."""
    step = abs(score) * np.float32(_STEPS_PER_UNIT) + np.float32(0.5)
    # Written so that NaN also lands inside the table.
    row = np.uint32(step if step < np.float32(_LAST_STEP) else np.float32(_LAST_STEP))
    tail = _TAILS[row, 0]
    sigmoid = np.float32(0.5) + math.copysign(np.float32(0.5) - tail, score)
    return sigmoid, _TAILS[row, 1] + np.float32(0.5) * (score + abs(score))


@inlined
def _contrast(
    inputs: Floats,
    sources: Ints,
    source_count: int,
    outputs: Floats,
    targets: Ints,
    target_count: int,
    rate: Any,
    errors: Floats,
    changes: Floats,
) -> Any:
    """One step that teaches each source to prefer the first target to the others.

    Moves `outputs`, leaves the sources' steps in `changes`, and returns the loss before the step.
    """
    for s in range(source_count):
        for t in range(target_count):
            errors[s, t] = _dot(inputs, sources[s], outputs, targets[t])
    loss = np.float32(0)
    for s in range(source_count):
        for t in range(target_count):
            wrong_way = np.float32(-1 if t == 0 else 1)
            error, cost = _logistic(wrong_way * errors[s, t])
            errors[s, t] = -wrong_way * rate * error
            loss += cost
    for s in range(source_count):
        for k in range(0, inputs.shape[1], LANES):
            change = spread(0)
            for t in range(target_count):
                change = multiply_add(spread(errors[s, t]), load(outputs, targets[t], k), change)
            store(changes, s, k, change)
    for t in range(target_count):
        for k in range(0, inputs.shape[1], LANES):
            moved = load(outputs, targets[t], k)
            for s in range(source_count):
                moved = multiply_add(spread(errors[s, t]), load(inputs, sources[s], k), moved)
            store(outputs, targets[t], k, moved)
    return loss


@inlined
def _gather(stream: Ints, at: int, side: int, reach: int, window: Ints, count: int) -> int:
    """Append the words on one side of position `at` to `window`; return its new length."""
    for distance in range(1, reach + 1):
        word = stream[at + side * distance]
        if word == BOUNDARY:
            break
        window[count] = word
        count += word >= 0
    return count


@kernel
def word2vec_steps(
    inputs: Floats,
    outputs: Floats,
    stream: Ints,
    positions: Ints,
    reaches: Ints,
    rates: Floats,
    noise: Ints,
    negative: int,
    cbow: bool,
    left: bool,
    right: bool,
) -> tuple[float, int]:
    """Train on the windows around `positions`; return the summed loss and number of predictions.

    `stream` begins and ends with BOUNDARY. `reaches` and `rates` hold each position's window size
    and learning rate. Negative samples are read from `noise` in order, going round at its end.
    The words of the window (inputs) predict the word in its middle (outputs): one by one in
    skip-gram, and by their mean in CBOW.
    """
    widest = 0
    for reach in reaches:
        widest = max(widest, reach)
    window = np.empty(2 * widest, np.int32)
    sources = np.zeros(GROUP, np.int32)
    targets = np.empty(negative + 1, np.int32)
    errors = np.empty((GROUP, negative + 1), np.float32)
    changes = np.empty((GROUP, inputs.shape[1]), np.float32)
    mean = np.empty((1, inputs.shape[1]), np.float32)
    loss, predictions, drawn, fetched = 0.0, 0, 0, negative % len(noise)

    for n in range(len(positions)):
        at = positions[n]
        word = stream[at]
        if word < 0:
            continue
        size = _gather(stream, at, -1, reaches[n] * left, window, 0)
        size = _gather(stream, at, 1, reaches[n] * right, window, size)
        # Rare words' rows are far out in memory, and waiting for them would be most of the work.
        _fetch_row(outputs, max(stream[at + 1], 0))
        _fetch_row(inputs, max(stream[min(at + widest + 1, len(stream) - 1)], 0))

        for first in range(0, size, len(window) if cbow else GROUP):
            targets[0], target_count = word, 1
            for _ in range(negative):
                targets[target_count] = noise[drawn]
                target_count += noise[drawn] != word
                _fetch_row(outputs, noise[fetched])
                drawn = drawn + 1 if drawn + 1 < len(noise) else 0
                fetched = fetched + 1 if fetched + 1 < len(noise) else 0
            if cbow:
                share = spread(1 / size)
                for k in range(0, inputs.shape[1], LANES):
                    lanes = spread(0)
                    for s in range(size):
                        lanes = multiply_add(share, load(inputs, window[s], k), lanes)
                    store(mean, 0, k, lanes)
                loss += _contrast(
                    mean, sources, 1, outputs, targets, target_count, rates[n], errors, changes
                )
                # As in word2vec itself, each word takes the mean's whole step, not its share.
                for s in range(size):
                    _add_row(inputs, window[s], changes, 0)
                predictions += 1
            else:
                count = min(GROUP, size - first)
                for s in range(count):
                    sources[s] = window[first + s]
                loss += _contrast(
                    inputs,
                    sources,
                    count,
                    outputs,
                    targets,
                    target_count,
                    rates[n],
                    errors,
                    changes,
                )
                for s in range(count):
                    _add_row(inputs, sources[s], changes, s)
                predictions += count
    return loss, predictions


@inlined
def _adagrad(table: Floats, squares: Floats, row: int, k: int, step: Any) -> None:
    summed = multiply_add(step, step, load(squares, row, k))
    store(squares, row, k, summed)
    store(table, row, k, multiply_add(spread(1), over_root(step, summed), load(table, row, k)))


@kernel
def glove_steps(
    table: Floats, squares: Floats, biases: Floats, cells: Any, rate: Any
) -> tuple[float, int]:
    """One AdaGrad step for each of `cells`; return the summed loss and the number of cells.

    `table` holds word and context vectors, and `squares` 1 + their summed squared plain steps,
    by whose root each step is divided. A row of `biases` is a bias and the same sum for it.
    A cell's loss is weight * (word . context + both biases - log count)**2 / 2.
    """
    loss = 0.0
    for n in range(len(cells)):
        coming = cells[min(n + _CELLS_AHEAD, len(cells) - 1)]
        for row in (coming.word, coming.context):
            _fetch_row(table, row)
            _fetch_row(squares, row)
            prefetch(biases, row, 0)
        i, j = cells[n].word, cells[n].context
        miss = _dot(table, i, table, j) + biases[i, 0] + biases[j, 0] - cells[n].log_count
        slope = cells[n].weight * miss
        loss += 0.5 * slope * miss
        downhill, bias_step = spread(-rate * slope), np.float32(-BIAS_RATE) * slope
        for k in range(0, table.shape[1], LANES):
            word, context = load(table, i, k), load(table, j, k)
            _adagrad(table, squares, i, k, multiply(downhill, context))
            _adagrad(table, squares, j, k, multiply(downhill, word))
        for row in (i, j):
            biases[row, 1] += bias_step * bias_step
            biases[row, 0] += bias_step / math.sqrt(biases[row, 1])
    return loss, len(cells)


@kernel
def shuffle_in(cells: Any, first: int, draws: Floats) -> None:
    """Extend a Fisher-Yates shuffle of `cells[:first]` by one cell for each draw from [0, 1)."""
    for n in range(len(draws)):
        new, old = cells[first + n], cells[int(draws[n] * (first + n + 1))]
        new.word, old.word = old.word, new.word
        new.context, old.context = old.context, new.context
        new.log_count, old.log_count = old.log_count, new.log_count
        new.weight, old.weight = old.weight, new.weight
