"""Writing a figure down, and what more than one kind of figure needs."""

import math
from collections.abc import Callable

import numpy as np

from wvexplorer.model.build.pipeline import Build
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import Distance
from wvexplorer.workspace.scene.scene import Scene

Figures = dict[str, Callable[..., str]]
MEASURES = ("cosine", "angle", "euclidean")


def shown(value: float | None, pattern: str = ",.2f") -> str:
    if value is None or not math.isfinite(value):
        raise InputError("This figure is undefined here.")
    return format(value, f"z{pattern}").replace("-", "−")


def small(value: float) -> str:
    """Three significant digits, never in scientific notation."""
    return np.format_float_positional(value, 3, fractional=False, trim="-").replace("-", "−")


def from_one(written: str, most: int) -> int:
    if not (written.isdecimal() and len(written) < 9 and 1 <= int(written) <= most):
        raise InputError(f"'{written}' must be a whole number from 1 to {most:,}.")
    return int(written)


def build_of(scene: Scene) -> Build:
    if built := scene.space.build:
        return built
    raise InputError("There is no text behind these vectors.")


def measured(name: str, distance: Distance) -> str:
    value = getattr(distance, name)
    return shown(value, ".0f") + "°" if name == "angle" else shown(value)
