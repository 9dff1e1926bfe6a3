"""Between a plot's units and its pixels, as a plain value that needs no widget."""

from dataclasses import astuple, dataclass

import numpy as np
from PySide6.QtCore import QRectF

from wvexplorer.model.arrays import Floats
from wvexplorer.workspace.state.state import Camera

Spot = tuple[float, float]


@dataclass(frozen=True)
class Viewport:
    """Pixels count from the top left of the plotting area; `x` and `y` are at its centre."""

    x: float
    y: float
    scale: float
    width: float
    height: float
    stretch: float = 1
    """How many times longer a unit is upwards than across."""

    @staticmethod
    def showing(camera: Camera, plot: QRectF, one_scale: bool = True) -> "Viewport":
        width, height = max(plot.width(), 1), max(plot.height(), 1)
        across, up = width / max(camera.width, 1e-30), height / max(camera.height, 1e-30)
        scale, stretch = (min(across, up), 1.0) if one_scale else (across, up / across)
        return Viewport(camera.x, camera.y, scale, width, height, stretch)

    @property
    def camera(self) -> Camera:
        return Camera(
            self.x, self.y, self.width / self.scale, self.height / self.scale / self.stretch
        )

    @property
    def region(self) -> QRectF:
        width, height = self.camera.width, self.camera.height
        return QRectF(self.x - width / 2, self.y - height / 2, width, height)

    def pixel(self, spot: Spot) -> Spot:
        return (
            (spot[0] - self.x) * self.scale + self.width / 2,
            (self.y - spot[1]) * self.scale * self.stretch + self.height / 2,
        )

    def pixels(self, coordinates: Floats) -> tuple[Floats, Floats]:
        across, down = coordinates[0] - self.x, self.y - coordinates[1]
        across *= self.scale
        across += self.width / 2
        down *= self.scale * self.stretch
        down += self.height / 2
        return across, down

    def holds(self, pixel: Spot, margin: float = 0) -> bool:
        return (
            margin <= pixel[0] < self.width - margin and margin <= pixel[1] < self.height - margin
        )


def camera_around(coordinates: Floats, room: float = 1.2) -> Camera:
    """A camera that holds these 2 x n points, NaNs aside, with room for their labels."""
    low = np.fmin.reduce(coordinates, axis=1, initial=np.inf).astype(np.float64)
    high = np.fmax.reduce(coordinates, axis=1, initial=-np.inf).astype(np.float64)
    if not np.isfinite([low, high]).all():
        return Camera(0, 0, 2, 2)
    (x, y), (width, height) = ((low + high) / 2).tolist(), (high - low).tolist()
    least = (
        0.05 * max(width, height) if max(width, height) > 1e-6 * np.abs(high).max() + 1e-7 else 1
    )
    return Camera(x, y, max(width, least) * room**2, max(height, least) * room)


def between(start: Camera, end: Camera, share: float) -> Camera:
    ends = zip(astuple(start), astuple(end), strict=True)
    return Camera(*(a + (b - a) * share for a, b in ends))
