"""Between the plane's coordinates and pixels, with one scale for both axes."""

from dataclasses import dataclass

import numpy as np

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

    @staticmethod
    def showing(camera: Camera, width: float, height: float) -> "Viewport":
        width, height = max(width, 1), max(height, 1)
        scale = min(width / max(camera.width, 1e-30), height / max(camera.height, 1e-30))
        return Viewport(camera.x, camera.y, scale, width, height)

    @property
    def camera(self) -> Camera:
        return Camera(self.x, self.y, self.width / self.scale, self.height / self.scale)

    def pixel(self, spot: Spot) -> Spot:
        return (
            (spot[0] - self.x) * self.scale + self.width / 2,
            (self.y - spot[1]) * self.scale + self.height / 2,
        )

    def pixels(self, coordinates: Floats) -> tuple[Floats, Floats]:
        across, down = coordinates[0] - self.x, self.y - coordinates[1]
        for values, extent in ((across, self.width), (down, self.height)):
            values *= self.scale
            values += extent / 2
        return across, down

    def spot(self, pixel: Spot) -> Spot:
        return (
            self.x + (pixel[0] - self.width / 2) / self.scale,
            self.y - (pixel[1] - self.height / 2) / self.scale,
        )

    def holds(self, pixel: Spot, margin: float = 0) -> bool:
        return (
            margin <= pixel[0] < self.width - margin and margin <= pixel[1] < self.height - margin
        )

    def panned(self, right: float, down: float) -> Camera:
        camera = self.camera
        x, y = self.x - right / self.scale, self.y + down / self.scale
        return Camera(x, y, camera.width, camera.height)

    def zoomed(self, factor: float, pixel: Spot) -> Camera:
        """Closer by `factor`, with whatever is under `pixel` staying there."""
        (x, y), camera = self.spot(pixel), self.camera
        return Camera(
            x + (self.x - x) / factor,
            y + (self.y - y) / factor,
            camera.width / factor,
            camera.height / factor,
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
    def mix(a: float, b: float) -> float:
        return a + (b - a) * share

    return Camera(
        mix(start.x, end.x),
        mix(start.y, end.y),
        mix(start.width, end.width),
        mix(start.height, end.height),
    )
