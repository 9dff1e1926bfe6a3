import subprocess
import sys
import threading
import time
from dataclasses import replace

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from wvexplorer.formats.examples.catalogue import example_documents
from wvexplorer.model.build.pipeline import build_from_documents
from wvexplorer.model.compiled import jit
from wvexplorer.model.compiled.jit import COMPILING
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import cosine_matrix
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.document import Document
from wvexplorer.model.train import glove, kernels
from wvexplorer.model.train.glove import shuffled_cells, train_glove
from wvexplorer.model.train.settings import TrainSettings, default_settings
from wvexplorer.model.train.word2vec import keep_chances, noise_words, train_word2vec

every_method = pytest.mark.parametrize("method", ["skipgram", "cbow", "glove"])
word2vec_methods = pytest.mark.parametrize("method", ["skipgram", "cbow"])

# Each sentence draws its words from one of three topics; a word's topic is its row modulo 3.
SENTENCES = 3 * np.random.default_rng(0).integers(0, 8, (600, 6)) + np.arange(600)[:, None] % 3


class Cancelled(Exception):
    pass


def train(method, sentences=SENTENCES, progress=lambda *_: None, on_epoch=None, **changes):
    sentences = np.asarray(sentences)
    settings = replace(default_settings(method, 1_000), **{"dim": 12, "epochs": 8, **changes})
    rows, size = sentences.ravel(), sentences.max() + 1
    if method != "glove":
        starts = np.arange(0, len(rows), sentences.shape[1])
        frequencies = np.bincount(rows[rows >= 0])
        return train_word2vec(rows, starts, frequencies, settings, progress, on_epoch)
    counts = np.zeros((size, size))
    np.add.at(counts, (sentences[:, 1:], sentences[:, :-1]), 1)
    return train_glove(csr_array(counts + counts.T), settings, progress, on_epoch)


@every_method
@pytest.mark.parametrize("threads", [1, 3])
def test_words_of_one_topic_end_up_nearest(method, threads):
    # GloVe ignores counts of zero, so it can part two topics only if they meet now and then.
    mixed = np.random.default_rng(1).integers(0, 24, (100, 6))
    trained = train(method, np.vstack([SENTENCES, mixed]), threads=threads, epochs=30)
    cosines = cosine_matrix(trained.vectors) - 2 * np.eye(24)
    assert (cosines.argmax(axis=1) % 3 == np.arange(24) % 3).all()
    assert trained.losses[-1] < 0.9 * trained.losses[0]


@every_method
def test_one_thread_and_a_seed_repeat_exactly_watched_or_not(method):
    first = train(method, seed=4, subsample=0.01)
    again = train(method, seed=4, subsample=0.01, on_epoch=lambda epoch: None)
    assert np.array_equal(first.vectors, again.vectors) and first.losses == again.losses
    assert not np.array_equal(first.vectors, train(method, seed=5, subsample=0.01).vectors)


@every_method
def test_every_epoch_is_reported_from_the_random_start(method):
    epochs, shares = [], []

    def progress(stage, done):
        shares.extend([done] * (stage == "Training"))

    trained = train(method, progress=progress, on_epoch=epochs.append, epochs=3)
    assert [(epoch.number, epoch.total) for epoch in epochs] == [(n, 3) for n in range(4)]
    assert tuple(epoch.loss for epoch in epochs) == trained.losses
    assert np.array_equal(epochs[-1].vectors, trained.vectors)
    assert len({epoch.vectors.tobytes() for epoch in epochs}) == 4
    assert trained.vectors.dtype == np.float32 and trained.vectors.shape == (24, 12)
    assert shares == sorted(shares) and shares[-1] == 1


@every_method
def test_the_first_loss_is_what_the_kernel_measures_without_learning(method, monkeypatch):
    words = np.random.default_rng(0).integers(0, 300, (400, 6))
    if method == "glove":
        steps = kernels.glove_steps

        def frozen(table, squares, biases, cells, rate):
            each = [
                steps(table.copy(), squares.copy(), biases.copy(), cells[n : n + 1], rate)[0]
                for n in range(len(cells))
            ]
            return sum(each), len(cells)

        frozen.stats, frozen.signatures = steps.stats, steps.signatures
        monkeypatch.setattr(glove, "glove_steps", frozen)
        words = SENTENCES
    losses = train(method, words, epochs=1, learning_rate=1e-6).losses
    assert losses[1] == pytest.approx(losses[0], rel=0.01)


@every_method
@pytest.mark.parametrize("rate", [10, 1000])
def test_divergence_is_an_error_and_never_an_epoch(method, rate):
    epochs = []
    with pytest.raises(InputError, match=f"diverged in epoch .* learning rate below {rate}"):
        train(method, learning_rate=rate, dim=100, on_epoch=epochs.append)
    assert all(np.isfinite(e.vectors).all() and np.isfinite(e.loss) for e in epochs)


@every_method
@pytest.mark.parametrize("threads", [1, 2])
def test_cancel_gets_through_and_leaves_no_thread(method, threads):
    def progress(stage, done):
        if stage == "Training" and done > 0.3:
            raise Cancelled

    before = set(threading.enumerate())
    with pytest.raises(Cancelled):
        train(method, progress=progress, threads=threads)
    for thread in set(threading.enumerate()) - before:
        thread.join(5)
        assert not thread.is_alive()


@word2vec_methods
@pytest.mark.parametrize(("direction", "described"), [("left", 1), ("right", 0)])
def test_a_word_learns_from_the_side_that_is_asked_for(method, direction, described):
    epochs = []
    train(method, [[0, 1]] * 20, direction=direction, on_epoch=epochs.append)
    moved = (epochs[0].vectors != epochs[-1].vectors).any(axis=1)
    assert np.flatnonzero(moved).tolist() == [described]


@word2vec_methods
def test_a_word_left_out_keeps_its_place(method):
    with pytest.raises(InputError, match="nothing to learn"):
        train(method, [[0, -1, 1]] * 9, window=1)
    losses = train(method, [[0, -1, 1]] * 9, window=2).losses
    assert losses[-1] < losses[0]


def test_subsampling_closes_gaps():
    # Word 2 is nearly always dropped, and only then do 0 and 1 meet and move each other's vector.
    rows, starts = np.tile([0, 2, 1], 50), np.arange(0, 150, 3)
    settings = TrainSettings("skipgram", dim=4, window=1, subsample=1e-11, negative=1)
    epochs = []
    train_word2vec(rows, starts, np.array([1, 1, 10**12]), settings, on_epoch=epochs.append)
    assert (epochs[0].vectors != epochs[-1].vectors).any(axis=1).tolist() == [True, True, False]


@every_method
def test_text_without_pairs_is_refused(method):
    with pytest.raises(InputError, match="nothing to learn"):
        train(method, [[0], [1], [2]])


@given(
    st.lists(st.integers(-1, 4), max_size=30),
    st.sets(st.integers(0, 32)),
    st.sampled_from(["skipgram", "cbow"]),
    st.integers(1, 40),
    st.integers(1, 12),
    st.sampled_from([0, 1e-9, 0.01]),
)
def test_any_small_text_gives_finite_vectors(tail, cuts, method, window, negative, subsample):
    rows = np.array([0, 1, *tail])
    starts = np.array(sorted(cut for cut in cuts if 1 != cut <= len(rows)), int)
    settings = TrainSettings(method, 3, window, epochs=2, negative=negative, subsample=subsample)
    trained = train_word2vec(rows, starts, np.bincount(rows[rows >= 0]), settings)
    assert np.isfinite(trained.vectors).all() and np.isfinite(trained.losses).all()


def test_subsampling_and_noise_agree_with_gensim():
    from gensim.models import Word2Vec

    frequencies = np.array([90_000, 7_000, 800, 120, 30])
    model = Word2Vec(sample=1e-3, min_count=1)
    model.build_vocab_from_freq({str(row): int(f) for row, f in enumerate(frequencies)})
    chances = [model.wv.get_vecattr(str(row), "sample_int") / 2**32 for row in range(5)]
    np.testing.assert_allclose(keep_chances(frequencies, 1e-3), chances, rtol=1e-5)
    noise = noise_words(frequencies, 100_000, np.random.default_rng(0))
    shares = np.cumsum(np.bincount(noise)) / len(noise)
    np.testing.assert_allclose(shares, model.cum_table / model.cum_table[-1], atol=1e-5)


def test_glove_cells_hold_each_positive_count_once_with_its_weight(monkeypatch):
    monkeypatch.setattr(glove, "_CELL_BLOCK", 2)
    counts = csr_array(([1, 0, 4, 16, 99], [0, 1, 1, 0, 1], [0, 2, 2, 3, 5]), shape=(4, 2))
    settings = TrainSettings("glove", x_max=16, alpha=0.5)
    cells = shuffled_cells(counts, settings, np.random.default_rng(0))
    expected = [
        (0, 4, 0, 0.25),
        (2, 5, np.log(4), 0.5),
        (3, 4, np.log(16), 1),
        (3, 5, np.log(99), 1),
    ]
    np.testing.assert_allclose(sorted(cells.tolist()), expected, rtol=1e-6)


def test_glove_fits_low_rank_log_counts_with_fewer_columns_than_rows():
    factors = np.random.default_rng(0).normal(size=(30, 2)) * 0.7
    counts = np.exp(factors @ factors[:20].T + 3)
    counts[25] = 0
    trained = train_glove(
        csr_array(counts), TrainSettings("glove", 5, epochs=200, learning_rate=0.05)
    )
    np.testing.assert_allclose(
        np.sort(trained.fit[:, 0]), np.sort(np.log(counts[counts > 0])), atol=1e-5
    )
    np.testing.assert_allclose(trained.fit[:, 1], trained.fit[:, 0], atol=0.05)
    assert np.flatnonzero(~trained.vectors.any(axis=1)).tolist() == [25]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("direction", "up"),
        ("dim", 0),
        ("window", 1_001),
        ("negative", 0),
        ("learning_rate", 0),
        ("subsample", float("nan")),
        ("x_max", 0),
        ("seed", -1),
    ],
)
def test_a_setting_out_of_range_is_named(name, value):
    with pytest.raises(InputError, match=f"^{name} must be"):
        TrainSettings("skipgram", **{name: value})


@every_method
def test_defaults_give_sensible_neighbours_on_the_atlas(method):
    built = build_from_documents(example_documents("atlas"), Recipe(method=method))
    assert built.plan.training.threads == 1
    for word, kin in {
        "king": {"queen", "emperor", "prince", "duke"},
        "monday": {"tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"},
        "france": {"germany", "italy", "spain", "belgium", "netherlands", "portugal"},
    }.items():
        assert kin & {near.word for near in built.embedding.neighbors(word, 5)}


@every_method
def test_defaults_learn_from_three_sentences(method):
    text = Document("text", "I like deep learning. I like cats. I enjoy flying.")
    built = build_from_documents([text], Recipe(method=method))
    assert built.embedding.usable.all()
    assert built.training.losses[-1] < built.training.losses[0]


def test_compiling_is_reported_only_while_it_happens():
    from numba.extending import overload

    def slow():
        raise NotImplementedError

    @overload(slow)
    def _():
        time.sleep(0.2)
        return lambda: 7

    kernel, stages = numba.njit(lambda: slow()), []
    assert jit.call_compiling(kernel, lambda stage, _: stages.append(stage)) == 7
    assert set(stages) == {COMPILING}
    assert jit.call_compiling(kernel, lambda *_: pytest.fail("compiled twice")) == 7


def test_a_kernel_works_where_no_cache_can_be_written(monkeypatch):
    def refuse(*args, **kwargs):
        raise PermissionError

    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    kernel = jit.kernel(lambda x: x + 1)
    assert kernel(1) == 2 and kernel.stats.cache_path is None


def test_a_new_process_loads_numba_late_and_kernels_from_the_cache():
    train("cbow")
    script = """
import sys
from wvexplorer.model.train.settings import TrainSettings
assert "numba" not in sys.modules
import numpy as np
from wvexplorer.model.train.word2vec import train_word2vec
train_word2vec(np.arange(3), np.arange(1), np.ones(3, int), TrainSettings("cbow"), print)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "Training" in run.stdout and COMPILING not in run.stdout
