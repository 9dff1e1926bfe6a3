"""What a trainer is told and what it hands back. Importing this does not load numba."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_DIMENSIONS, MAX_EPOCHS, MAX_WINDOW
from wvexplorer.model.threads import core_count

Method: TypeAlias = Literal["skipgram", "cbow", "glove"]
Direction: TypeAlias = Literal["both", "left", "right"]

MAX_NEGATIVE = 1_000
MAX_THREADS = 1_024
MAX_LEARNING_RATE = 1e6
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
        for name, choices in (("method", get_args(Method)), ("direction", get_args(Direction))):
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, not '{value}'.")
        for name, low, high in (
            ("dim", 1, MAX_DIMENSIONS),
            ("window", 1, MAX_WINDOW),
            ("epochs", 1, MAX_EPOCHS),
            ("negative", 1, MAX_NEGATIVE),
            ("threads", 1, MAX_THREADS),
            ("subsample", 0, 1),
            ("learning_rate", 0, MAX_LEARNING_RATE),
        ):
            if not low <= (value := getattr(self, name)) <= high:
                raise InputError(f"{name} must be from {low} to {high:,.0f}, not {value}.")
        for name in ("learning_rate", "x_max"):
            if not 0 < (value := getattr(self, name)) < math.inf:
                raise InputError(f"{name} must be a number above 0, not {value}.")
        for name in ("alpha", "seed"):
            if not 0 <= (value := getattr(self, name)) < math.inf:
                raise InputError(f"{name} must be 0 or more, not {value}.")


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
