import math

import numpy as np
import pytest

from wvexplorer.model.compiled import jit
from wvexplorer.model.errors import InputError
from wvexplorer.model.explain.skipgram_step import RATE, worked_step
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.train import word2vec
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.load import Request, load

PETS = "The cat drinks milk. The dog drinks water. The dog chases the cat."


def tokens_of(text):
    return load(Request(Source(text=text), Recipe("textbook"))).build.tokens


def test_the_window_slides_within_sentences():
    tokens = tokens_of(PETS)
    steps = [worked_step(tokens, 1, number) for number in range(7)]
    pairs = [f"{step.words[step.target]} {step.words[step.contexts[0]]}" for step in steps]
    assert ", ".join(pairs) == (
        "the cat, cat the, cat drinks, drinks cat, drinks milk, milk drinks, the dog"
    )
    assert all(len({step.target, *step.contexts}) == 4 for step in steps)
    assert np.array_equal(steps[3].after.targets, steps[4].before.targets)


@pytest.mark.parametrize("number", [0, 7, 300])
def test_the_sums_and_the_move_are_the_textbooks(number):
    step = worked_step(tokens_of(PETS), 2, number)
    w, cs = step.before.targets[step.target], step.before.contexts[step.contexts]
    sigmoids = np.array([1 / (1 + math.exp(-w @ c)) for c in cs])
    assert step.sigmoids(step.before) == pytest.approx(sigmoids)
    assert step.losses(step.before) == pytest.approx(-np.log([sigmoids[0], *(1 - sigmoids[1:])]))
    errors = RATE * ([1, 0, 0] - sigmoids)
    # The trainer reads its sigmoid from a table, which is right to 0.001.
    assert step.after.targets[step.target] == pytest.approx(w + errors @ cs, abs=1e-3)
    assert step.after.contexts[step.contexts] == pytest.approx(cs + np.outer(errors, w), abs=1e-3)


def test_the_trainers_loop_makes_the_same_move_and_reports_the_same_loss():
    step = worked_step(tokens_of(PETS), 1, 5)
    tables = [jit.zero_table(len(step.words), 2) for _ in range(2)]
    tables[0][:, :2], tables[1][:, :2] = step.before.targets, step.before.contexts
    text = np.array([word2vec.BOUNDARY, step.contexts[0], step.target, word2vec.BOUNDARY], np.int32)
    at = np.array([1], np.int64), np.array([1], np.int32), np.array([RATE], np.float32)
    noise = np.array(step.contexts[1:], np.int32)
    loss, _ = word2vec.word2vec_steps(*tables, text, *at, noise, 2, False, True, True)
    assert loss == pytest.approx(step.losses(step.before).sum(), abs=0.006)
    assert np.array_equal(tables[0][:, :2], step.after.targets)
    assert np.array_equal(tables[1][:, :2], step.after.contexts)


def test_too_few_words_for_negatives_are_refused():
    with pytest.raises(InputError, match="four different words"):
        worked_step(tokens_of("a b c. a b."), 1, 0)
