"""What a trainer is told and what it hands back. Importing this does not load numba."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from wvexplorer.model.arrays import Floats
from wvexplorer.model.recipe import SETTINGS
from wvexplorer.model.threads import core_count

Method: TypeAlias = Literal["skipgram", "cbow", "glove"]
Direction: TypeAlias = Literal["both", "left", "right"]

ONE_THREAD_TOKENS = 2_000_000
"""Up to this size a corpus trains on one thread by default, so that a seed repeats exactly."""


@dataclass(frozen=True)
class TrainSettings:
    method: Method
    dim: int = 100
    window: int = 5
    direction: Direction = "both"
    """The side of a word whose neighbours describe it."""
    epochs: int = 5
    subsample: float = 0.0
    """word2vec thins out words whose share of the text is above this; 0 keeps them all."""
    negative: int = 5
    learning_rate: float = 0.025
    x_max: float = 10.0
    alpha: float = 0.75
    seed: int = 0
    threads: int = 1

    def __post_init__(self) -> None:
        # The kernels check no bounds, so nothing out of range may reach them.
        for name, value in vars(self).items():
            SETTINGS[name].check(name, value)


@dataclass(frozen=True)
class Epoch:
    """The state after one pass over the corpus. Number 0 is the random start."""

    number: int
    total: int
    loss: float
    vectors: Floats
    """A copy, which later epochs leave alone."""


@dataclass(frozen=True)
class Trained:
    vectors: Floats
    losses: tuple[float, ...]
    """By epoch number, so the first is that of the random start."""
    fit: Floats | None = None
    """GloVe only: log count and fitted value, (n, 2), for a random sample of the counts."""


def training_bytes(settings: TrainSettings, words: int, length: int, cells: int) -> float:
    """The least that training needs, for a text of this `length` and counts of so many `cells`."""
    table = 4 * words * (settings.dim + 16)
    if settings.method == "glove":
        return 6 * table + 32 * min(cells, 2**23) + 30e6
    return 4 * table + 32 * words + length // 8 + min(20 * length, 100e6) + 30e6


def default_settings(method: Method, token_count: int) -> TrainSettings:
    """Settings that suit a corpus of this size: a small one is read more often, in larger steps."""
    size = max(token_count, 1)
    small = size <= ONE_THREAD_TOKENS
    epochs = min(max(round(5 * math.sqrt(3e6 / size)), 5), 100)
    settings = TrainSettings(method, epochs=epochs, threads=1 if small else core_count())
    if method == "glove":
        return replace(settings, epochs=max(epochs, 15), learning_rate=0.05 if small else 0.08)
    # In a few sentences every word is "frequent", and thinning would leave nothing.
    subsample = 0.0 if size < 5_000 else 1e-3 if small else 1e-4
    # CBOW makes one prediction per window where skip-gram makes several.
    rate = 0.025 if method == "skipgram" else 0.075 if small else 0.05
    return replace(settings, subsample=subsample, learning_rate=rate)
