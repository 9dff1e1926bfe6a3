"""Skip-gram and CBOW with negative sampling (Mikolov et al. 2013)."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.compiled import jit
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import blocks
from wvexplorer.model.train import loop
from wvexplorer.model.train.kernels import BOUNDARY, GROUP, word2vec_steps
from wvexplorer.model.train.settings import Epoch, Trained, TrainSettings
from wvexplorer.model.work.stored import ArrayWriter, folder_of, release, scan

_NOISE_POWER = 0.75
_FINAL_RATE_SHARE = 1e-4
_SPAN = 64
_BATCH_PRODUCTS = 200_000_000
_BATCH_TOKENS = 32_768
_TOKEN_BLOCK = 1 << 18


def keep_chances(frequencies: Ints, threshold: float) -> Floats:
    """Each word's chance to survive subsampling: sqrt(t / f) + t / f for a share f of the text."""
    ratio = threshold * frequencies.sum() / np.maximum(frequencies, 1)
    chances: Floats = np.minimum(np.sqrt(ratio) + ratio, 1) if threshold else np.ones(len(ratio))
    return chances.astype(np.float32)


def noise_words(frequencies: Ints, size: int, rng: np.random.Generator) -> Ints:
    """`size` rows in random order, each as often as its frequency to the power 0.75 deserves."""
    ends = np.cumsum(frequencies.astype(np.float64) ** _NOISE_POWER)
    copies = np.diff(np.rint(ends * (size / ends[-1])), prepend=0).astype(np.intp)
    noise = np.repeat(np.arange(len(frequencies), dtype=np.int32), copies)
    rng.shuffle(noise)
    return noise


def _with_boundaries(rows: Ints, starts: Ints) -> Ints:
    stream, mark = ArrayWriter(np.int32, folder_of(rows)), np.array([BOUNDARY])
    stream.add(mark)
    for part in scan(rows):
        places = starts[slice(*np.searchsorted(starts, [part.start, part.stop]))] - part.start
        stream.add(np.insert(rows[part].astype(np.int32, copy=False), places, BOUNDARY))
        release(starts)
    stream.add(mark)
    return stream.done()


def _has_pairs(stream: Ints, window: int) -> bool:
    for block in scan(stream, size=_TOKEN_BLOCK):
        part = stream[block.start : block.stop + window]
        places = np.flatnonzero(part != -1)
        is_word = part[places] >= 0
        if (is_word[:-1] & is_word[1:] & (np.diff(places) <= window)).any():
            return True
    return False


def _subsampled(
    stream: Ints, chances: Floats, rng: np.random.Generator, report: Callable[[], None]
) -> Ints:
    # The two negative marks index the end, and are always kept.
    chances = np.append(chances, np.ones(2, np.float32))
    kept = ArrayWriter(np.int32, folder_of(stream))
    for block in scan(stream, size=_TOKEN_BLOCK):
        part = stream[block]
        kept.add(part.compress(rng.random(len(part), np.float32) < chances.take(part)))
        report()
    return kept.done()


def train_word2vec(
    rows: Ints,
    starts: Ints,
    frequencies: Ints,
    settings: TrainSettings,
    progress: Progress = silent,
    on_epoch: Callable[[Epoch], None] | None = None,
) -> Trained:
    """Learn a vector for each entry of `frequencies`.

    `rows` holds each token's vocabulary row, or -1 for a word that is left out but keeps its
    place. No window crosses a position in `starts`. The loss is the mean over predictions of
    -log sigmoid(true score) - sum of log sigmoid(-noise score). If `rows` is mapped from a file,
    so are the texts made from it.
    """
    words, dim, negative = len(frequencies), settings.dim, settings.negative
    if settings.method == "glove":
        raise ValueError("GloVe is trained on counts, by train_glove.")
    if not all(-1 <= rows[part].min() <= rows[part].max() < words for part in scan(rows)):
        raise ValueError("A token's row lies outside the vocabulary.")
    width = jit.padded_width(dim)
    noise_size = max(min(len(rows) * negative, 1 << 21), 8 * words, 1 << 14)
    stream = _with_boundaries(rows, starts)
    if not _has_pairs(stream, settings.window):
        raise InputError(loop.NO_PAIRS)

    rng = np.random.default_rng(settings.seed)
    inputs, outputs = loop.random_table(words, dim, 1 / dim, rng), jit.zero_table(words, dim)
    noise, chances = (
        noise_words(frequencies, noise_size, rng),
        keep_chances(frequencies, settings.subsample),
    )
    cbow = settings.method == "cbow"
    # The kernel's window words are the ones that get the vectors. For them to be described by
    # what stands to their left, the word that they predict must look to its right.
    sides = (settings.direction != "left", settings.direction != "right")
    products = width * (settings.window + 1) * (2 if cbow else negative + 1) + width * negative
    batch_tokens = max(1, min(_BATCH_TOKENS, _BATCH_PRODUCTS // products))
    span = min(_SPAN, batch_tokens)
    negatives_per_token = negative * (1 if cbow else math.ceil(2 * settings.window / GROUP))

    def train(text: Ints, spans: Ints, begin: float, end: float, seed: int) -> tuple[float, int]:
        draws = np.random.default_rng(seed)
        positions = (spans[:, None] * span + np.arange(span)).ravel()
        positions = positions[positions < len(text)]
        reaches = draws.integers(1, settings.window + 1, len(positions), np.int32)
        left_to_do = np.linspace(1 - begin, 1 - end, len(positions), False, dtype=np.float32)
        rates = np.maximum(left_to_do, _FINAL_RATE_SHARE) * np.float32(settings.learning_rate)
        needed = min(len(positions) * negatives_per_token, len(noise))
        first = draws.integers(len(noise))
        samples = noise[first : first + needed]
        if len(samples) < needed:
            samples = np.concatenate([samples, noise[: needed - len(samples)]])
        result: tuple[float, int] = word2vec_steps(
            inputs, outputs, text, positions, reaches, rates, samples, negative, cbow, *sides
        )
        release(text)
        return result

    def batches_of(finished: int, report: Callable[[], None]) -> list[loop.Batch]:
        text = _subsampled(stream, chances, rng, report) if settings.subsample else stream
        # In reading order, the last documents would have the last word in every epoch.
        order = rng.permutation(math.ceil(len(text) / span))
        return [
            partial(
                train,
                text,
                order[part],
                (finished + part.start / len(order)) / settings.epochs,
                (finished + part.stop / len(order)) / settings.epochs,
                int(rng.integers(2**63)),
            )
            for part in blocks(len(order), batch_tokens // span)
        ]

    no_positions = (np.empty(0, np.int64), np.empty(0, np.int32), np.empty(0, np.float32))
    jit.call_compiling(
        word2vec_steps,
        progress,
        inputs,
        outputs,
        stream,
        *no_positions,
        noise,
        negative,
        cbow,
        *sides,
    )
    # The output vectors start at zero, so every prediction is a coin toss.
    first_loss = (1 + negative) * math.log(2)
    vectors, losses = loop.run_epochs(
        settings, first_loss, batches_of, lambda: inputs[:, :dim].copy(), progress, on_epoch
    )
    return Trained(vectors, losses)
