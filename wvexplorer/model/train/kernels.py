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
    if_above,
    load,
    multiply_add,
    over_root,
    pair_sums,
    prefetch_to_write,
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
_NOISE_AHEAD, _WORDS_AHEAD = 15, 3
_TARGETS = 6
"""So many rows of `outputs` are worked on at once, in registers: a word and five samples."""


@inlined
def _dot(first: Floats, i: int, second: Floats, j: int) -> Any:
    sums = spread(0)
    for k in range(0, first.shape[1], LANES):
        sums = multiply_add(load(first, i, k), load(second, j, k), sums)
    return total(sums)


@inlined
def _add(table: Floats, row: int, k: int, lanes: Any) -> None:
    store(table, row, k, load(table, row, k) + lanes)


@inlined
def _fetch_row(table: Floats, row: int) -> None:
    for k in range(0, table.shape[1], LANES):
        prefetch_to_write(table, row, k)


@inlined
def _logistic(score: Any) -> Any:
    """sigmoid(score) and its integral, log(1 + exp(score)), by series that are good to 2e-4."""
    zero, one, most = spread(0), spread(1), spread(32)
    positive = if_above(zero, score, zero, score)  # in this order, NaN reaches the loss
    size = positive + positive - score
    x = if_above(size, most, most, size) * spread(1 / 8)
    grown = one + x + x * x * (spread(1 / 2) + x * spread(1 / 6) + x * x * spread(1 / 24))
    for _ in range(3):
        grown = grown * grown
    z = one / (grown + grown + one)
    rest = z * (spread(2) + z * z * (spread(2 / 3) + z * z * spread(2 / 5)))
    return if_above(score, zero, grown, one) / (grown + one), positive + rest


@inlined
def _errors(hidden: Floats, s: int, outputs: Floats, rows: Any, labels: Any, rate: Any) -> Any:
    """The step towards each of six `rows`, and the loss. A label is 1, -1 for noise, or 0."""
    a = b = c = d = e = f = zero = spread(0)
    for k in range(0, hidden.shape[1], LANES):
        x = load(hidden, s, k)
        a, b = a + x * load(outputs, rows[0], k), b + x * load(outputs, rows[1], k)
        c, d = c + x * load(outputs, rows[2], k), d + x * load(outputs, rows[3], k)
        e, f = e + x * load(outputs, rows[4], k), f + x * load(outputs, rows[5], k)
    halves = pair_sums(
        pair_sums(pair_sums(a, b), pair_sums(c, d)), pair_sums(pair_sums(e, f), zero)
    )
    wrong, loss = _logistic(pair_sums(halves, zero) * (zero - labels))
    return wrong * (labels * spread(rate)), loss * (labels * labels)


@inlined
def _learn(
    hidden: Floats, count: int, outputs: Floats, rows: Any, errors: Floats, table: Floats, to: Ints
) -> None:
    """Move six `rows` of `outputs`, and add the step of `hidden[s]` to `table[to[s]]`."""
    for k in range(0, hidden.shape[1], LANES):
        p, q, r = load(outputs, rows[0], k), load(outputs, rows[1], k), load(outputs, rows[2], k)
        u, v, w = load(outputs, rows[3], k), load(outputs, rows[4], k), load(outputs, rows[5], k)
        a = b = c = d = e = f = spread(0)
        for s in range(count):
            x = load(hidden, s, k)
            ep, eq, er = spread(errors[s, 0]), spread(errors[s, 1]), spread(errors[s, 2])
            eu, ev, ew = spread(errors[s, 3]), spread(errors[s, 4]), spread(errors[s, 5])
            _add(table, to[s], k, ep * p + eq * q + er * r + eu * u + ev * v + ew * w)
            a, b, c = a + ep * x, b + eq * x, c + er * x
            d, e, f = d + eu * x, e + ev * x, f + ew * x
        for t, step in enumerate((a, b, c, d, e, f)):
            _add(outputs, rows[t], k, step)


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
def _scratch(rows: int, width: int) -> Floats:
    """Zeros that begin at a cache line."""
    spare = np.zeros(rows * width + LANES, np.float32)
    first = -np.intp(spare.ctypes.data) // 4 % LANES
    return spare[first : first + rows * width].reshape(rows, width)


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
    width, first_row = inputs.shape[1], np.zeros(1, np.int32)
    hidden, change = _scratch(GROUP, width), _scratch(1, width)
    errors, labels = _scratch(GROUP, LANES), _scratch(1, LANES)
    targets = np.empty(_TARGETS, np.int32)
    loss, predictions, drawn, fetched = 0.0, 0, 0, _NOISE_AHEAD % len(noise)

    for n in range(len(positions)):
        # Rare words' rows are far out in memory, and waiting for them would be most of the work.
        coming = positions[min(n + _WORDS_AHEAD, len(positions) - 1)]
        _fetch_row(outputs, max(stream[coming], 0))
        _fetch_row(inputs, max(stream[min(coming + widest, len(stream) - 1)], 0))
        at = positions[n]
        word = stream[at]
        if word < 0:
            continue
        size = _gather(stream, at, -1, reaches[n] * left, window, 0)
        size = _gather(stream, at, 1, reaches[n] * right, window, size)

        for first in range(0, size, len(window) if cbow else GROUP):
            count, losses = 1 if cbow else min(GROUP, size - first), spread(0)
            if cbow:
                for k in range(0, width, LANES):
                    summed = spread(0)
                    for s in range(size):
                        summed = summed + load(inputs, window[s], k)
                    store(hidden, 0, k, summed * spread(1 / size))
                    store(change, 0, k, spread(0))
            else:
                for s in range(count):
                    for k in range(0, width, LANES):
                        store(hidden, s, k, load(inputs, window[first + s], k))
            for done in range(0, 1 + negative, _TARGETS):
                for t in range(_TARGETS):
                    targets[t], labels[0, t] = word, done + t == 0
                    if 0 < done + t <= negative:
                        targets[t], labels[0, t] = noise[drawn], -1 * (noise[drawn] != word)
                        _fetch_row(outputs, noise[fetched])
                        drawn = drawn + 1 if drawn + 1 < len(noise) else 0
                        fetched = fetched + 1 if fetched + 1 < len(noise) else 0
                rows = targets[0], targets[1], targets[2], targets[3], targets[4], targets[5]
                for s in range(count):
                    steps, costs = _errors(hidden, s, outputs, rows, load(labels, 0, 0), rates[n])
                    store(errors, s, 0, steps)
                    losses = losses + costs
                if cbow:
                    _learn(hidden, 1, outputs, rows, errors, change, first_row)
                else:
                    _learn(hidden, count, outputs, rows, errors, inputs, window[first:])
            # As in word2vec itself, each word takes the mean's whole step, not its share.
            for s in range(size if cbow else 0):
                for k in range(0, width, LANES):
                    _add(inputs, window[s], k, load(change, 0, k))
            loss, predictions = loss + total(losses), predictions + count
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
            prefetch_to_write(biases, row, 0)
        i, j = cells[n].word, cells[n].context
        miss = _dot(table, i, table, j) + biases[i, 0] + biases[j, 0] - cells[n].log_count
        slope = cells[n].weight * miss
        loss += 0.5 * slope * miss
        downhill, bias_step = spread(-rate * slope), np.float32(-BIAS_RATE) * slope
        for k in range(0, table.shape[1], LANES):
            word, context = load(table, i, k), load(table, j, k)
            _adagrad(table, squares, i, k, downhill * context)
            _adagrad(table, squares, j, k, downhill * word)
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
