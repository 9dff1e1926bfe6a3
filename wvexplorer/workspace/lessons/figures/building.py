"""Figures about how the vectors were made: settings, the SVD and training."""

import math

import numpy as np

from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.svd import Factors
from wvexplorer.workspace.lessons.figures.common import Figures, build_of, from_one, shown, small
from wvexplorer.workspace.scene.scene import Scene


def _setting(scene: Scene, name: str) -> str:
    value = build_of(scene).plan.values().get(name)
    if not isinstance(value, str | int | float):
        raise InputError(f"The setting '{name}' has no value here.")
    return value if isinstance(value, str) else f"{value:,g}"


def _factors(scene: Scene) -> Factors:
    if factors := build_of(scene).factors:
        return factors
    raise InputError("These vectors do not come from an SVD.")


def _singular_value(scene: Scene, number: str) -> str:
    values = _factors(scene).singular_values
    return shown(values[from_one(number, len(values)) - 1])


def _square_kept(scene: Scene) -> float:
    return float((_factors(scene).singular_values[: scene.embedding.dim].astype(float) ** 2).sum())


def _error(scene: Scene) -> str:
    return shown(math.sqrt(max(0, _factors(scene).total_square - _square_kept(scene))))


def _loss(scene: Scene, epoch: str = "") -> str:
    """Of the epoch shown, unless another is named."""
    losses = {each.number: each.loss for each in scene.space.epochs}
    if trained := build_of(scene).training:
        losses = dict(enumerate(trained.losses))
    by_name = {str(number): loss for number, loss in losses.items()}
    latest = str(scene.state.epoch if scene.state.epoch in losses else max(losses, default=0))
    if (epoch or latest) not in by_name:
        raise InputError("No such epoch has been trained.")
    return small(by_name[epoch or latest])


def _fit(scene: Scene) -> str:
    trained = build_of(scene).training
    if not trained or trained.fit is None or len(trained.fit) < 2 or not trained.fit.std(0).all():
        raise InputError("This takes a finished training by GloVe, on counts that differ.")
    return shown(np.asarray(np.corrcoef(trained.fit.T))[0, 1])


FIGURES: Figures = {
    "setting": _setting,
    "singular-value": _singular_value,
    "svd-kept": lambda s: shown(_square_kept(s) / (_factors(s).total_square or 1), ".0%"),
    "svd-error": _error,
    "loss": _loss,
    "glove-fit": _fit,
}
