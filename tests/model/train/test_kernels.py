"""The compiled kernels' steps, against finite differences of losses written out from the papers."""

import numpy as np
import pytest

from wvexplorer.model.train.kernels import (
    BIAS_RATE,
    BOUNDARY,
    CELL,
    GROUP,
    glove_steps,
    shuffle_in,
    word2vec_steps,
)
from wvexplorer.model.train.loop import random_table

WORDS = 9


def tables(dim, rows=WORDS):
    rng = np.random.default_rng(dim)
    return [random_table(rows, dim, 1.5 / dim**0.25, rng) for _ in range(2)]


def finite_differences(loss, values):
    gradient = np.zeros_like(values)
    for index in np.ndindex(values.shape):
        step = np.zeros_like(values)
        step[index] = 1e-5
        gradient[index] = (loss(values + step) - loss(values - step)) / 2e-5
    return gradient


def step_once(inputs, outputs, stream, at, reach, noise, *, cbow, rate=1, sides=(True, True)):
    return word2vec_steps(
        inputs,
        outputs,
        np.array(stream, np.int32),
        np.array([at], np.int64),
        np.array([reach], np.int32),
        np.array([rate], np.float32),
        np.array(noise, np.int32),
        len(noise),
        cbow,
        *sides,
    )


def sampling_loss(inputs, outputs, window, word, noise, cbow):
    hidden = inputs[window].mean(axis=0, keepdims=True) if cbow else inputs[window]
    true, false = hidden @ outputs[word], hidden @ outputs[noise].T
    return np.logaddexp(0, -true).sum() + np.logaddexp(0, false).sum()


@pytest.mark.parametrize("dim", [2, 16, 37])
@pytest.mark.parametrize("cbow", [False, True])
def test_word2vec_steps_down_the_gradient(dim, cbow):
    inputs, outputs = tables(dim)
    before_in, before_out = inputs.astype(float), outputs.astype(float)
    # Word 1 is in the window twice, noise word 6 is drawn twice, and the true word is drawn too.
    stream, noise = [BOUNDARY, 8, 1, 2, 0, 1, 3, 8, BOUNDARY], [6, 0, 7, 6, 2]
    example = ([1, 2, 1, 3], 0, [6, 7, 6, 2], cbow)

    loss, predictions = step_once(inputs, outputs, stream, 4, 2, noise, cbow=cbow, rate=0.5)

    assert predictions == (1 if cbow else 4)
    assert loss == pytest.approx(sampling_loss(before_in, before_out, *example), rel=2e-3)
    by_input = finite_differences(lambda x: sampling_loss(x, before_out, *example), before_in)
    by_output = finite_differences(lambda x: sampling_loss(before_in, x, *example), before_out)
    # CBOW gives each of the four words the whole step of their mean.
    np.testing.assert_allclose((before_in - inputs) / 0.5, by_input * (4 if cbow else 1), atol=5e-3)
    np.testing.assert_allclose((before_out - outputs) / 0.5, by_output, atol=5e-3)
    assert not inputs[:, dim:].any() and not outputs[:, dim:].any()


@pytest.mark.parametrize("cbow", [False, True])
@pytest.mark.parametrize(
    ("reach", "sides", "expected"),
    [
        (1, (True, True), [4]),
        (2, (True, True), [2, 4, 5]),
        (9, (True, True), [2, 4, 5, 6]),
        (9, (True, False), [2]),
        (9, (False, True), [4, 5, 6]),
    ],
)
def test_a_window_counts_gaps_and_stops_at_boundaries(cbow, reach, sides, expected):
    inputs, outputs = tables(4)
    before = inputs.copy()
    stream = [BOUNDARY, 1, BOUNDARY, 2, -1, 3, 4, 5, 6, BOUNDARY, 7, BOUNDARY]
    step_once(inputs, outputs, stream, 5, reach, [8], cbow=cbow, sides=sides)
    assert np.flatnonzero((inputs != before).any(axis=1)).tolist() == expected


def test_a_wide_window_is_taken_in_groups_and_loses_no_word():
    size = 2 * GROUP + 3
    inputs, outputs = tables(5, size + 2)
    window = list(range(2, size + 2))
    expected = sampling_loss(inputs, outputs, window, 0, [1], False)
    stream = [BOUNDARY, 0, *window, BOUNDARY]
    loss, predictions = step_once(inputs, outputs, stream, 1, size, [1], cbow=False, rate=0)
    assert (loss, predictions) == (pytest.approx(expected, rel=2e-3), size)


@pytest.mark.parametrize("cbow", [False, True])
@pytest.mark.parametrize("negative", [1, 6, 11, 14])
def test_any_number_of_negative_samples_is_learnt_from(cbow, negative):
    inputs, outputs = tables(5, 17)
    before_in, before_out = inputs.astype(float), outputs.astype(float)
    noise = list(range(3, 3 + negative))
    example = ([1, 2], 0, noise, cbow)
    loss, _ = step_once(inputs, outputs, [BOUNDARY, 1, 0, 2, BOUNDARY], 2, 1, noise, cbow=cbow)
    assert loss == pytest.approx(sampling_loss(before_in, before_out, *example), rel=2e-3)
    by_input = finite_differences(lambda x: sampling_loss(x, before_out, *example), before_in)
    by_output = finite_differences(lambda x: sampling_loss(before_in, x, *example), before_out)
    np.testing.assert_allclose(before_in - inputs, by_input * (2 if cbow else 1), atol=1e-3)
    np.testing.assert_allclose(before_out - outputs, by_output, atol=1e-3)


@pytest.mark.parametrize("score", [-500, -17, -3, 0, 0.4, 15.9, 500])
def test_the_loss_holds_for_scores_of_any_size(score):
    inputs, outputs = tables(1)
    inputs[1, 0], outputs[0, 0] = score, 1
    loss, _ = step_once(inputs, outputs, [BOUNDARY, 0, 1, BOUNDARY], 1, 1, [0], cbow=False)
    assert loss == pytest.approx(np.logaddexp(0, -score), abs=2e-3)


@pytest.mark.parametrize("dim", [2, 16, 37])
def test_glove_takes_adagrad_steps_down_the_gradient(dim):
    table, _ = tables(dim, 4)
    rng = np.random.default_rng(0)
    squares = rng.uniform(1, 3, table.shape).astype(np.float32)
    biases = rng.uniform(1, 2, (4, 2)).astype(np.float32)
    vectors, old_squares, old_biases = (x.astype(float) for x in (table, squares, biases))

    def cell_loss(vectors, biases):
        return 0.6 * (vectors[1] @ vectors[3] + biases[1] + biases[3] - np.log(7)) ** 2 / 2

    cells = np.array([(1, 3, np.log(7), 0.6)], CELL)
    loss, count = glove_steps(table, squares, biases, cells, np.float32(0.3))

    assert (loss, count) == (pytest.approx(cell_loss(vectors, old_biases[:, 0]), rel=1e-4), 1)
    step = -0.3 * finite_differences(lambda x: cell_loss(x, old_biases[:, 0]), vectors)
    np.testing.assert_allclose(squares, old_squares + step**2, atol=1e-5)
    np.testing.assert_allclose(table, vectors + step / np.sqrt(old_squares + step**2), atol=1e-5)
    step = -BIAS_RATE * finite_differences(lambda x: cell_loss(vectors, x), old_biases[:, 0])
    summed = old_biases[:, 1] + step**2
    expected = np.column_stack([old_biases[:, 0] + step / np.sqrt(summed), summed])
    np.testing.assert_allclose(biases, expected, atol=1e-5)


def test_shuffling_in_parts_makes_every_order_equally_likely():
    rng, orders = np.random.default_rng(0), []
    for _ in range(3000):
        cells = np.array([(n, n, n, n) for n in range(3)], CELL)
        shuffle_in(cells, 0, rng.random(2))
        shuffle_in(cells, 2, rng.random(1))
        assert all(len(set(cell)) == 1 for cell in cells.tolist())
        orders.append(cells["word"].copy())
    _, times = np.unique(orders, axis=0, return_counts=True)
    np.testing.assert_allclose(times, [500] * 6, atol=75)
