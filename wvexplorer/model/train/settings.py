"""What a trainer is told and what it hands back."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from wvexplorer.model.arrays import Floats

Method: TypeAlias = Literal["skipgram", "cbow", "glove"]


@dataclass(frozen=True)
class TrainSettings:
    method: Method
    dim: int = 100
    window: int = 5
    direction: Literal["both", "left", "right"] = "both"
    epochs: int = 5
    subsample: float = 0.0
    negative: int = 5
    learning_rate: float = 0.025
    x_max: float = 10.0
    alpha: float = 0.75
    seed: int = 0
    threads: int = 1


@dataclass(frozen=True)
class Epoch:
    number: int
    total: int
    loss: float
    vectors: Floats


@dataclass(frozen=True)
class Trained:
    vectors: Floats
    losses: tuple[float, ...]
    fit: Floats | None = None


def default_settings(method: Method, token_count: int) -> TrainSettings:
    return TrainSettings(method)
