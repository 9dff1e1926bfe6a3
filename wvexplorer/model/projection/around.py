"""A map around one vector: the radius is the true cosine distance, and the angle shows likeness."""

from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.linalg.measures import unit_length

_SHARPNESS = 12


@dataclass(frozen=True, eq=False)
class Surroundings:
    centre: Floats
    sides: Floats
    """What is left of each neighbour once the centre is taken out, at length 1."""
    angles: Floats

    def place_neighbours(self, unit: Floats) -> Floats:
        """2 x the neighbours that this was made from."""
        return self._at(unit, self.angles)

    def place(self, unit: Floats) -> Floats:
        """2 x any unit vectors, each in the direction of the neighbours that it is most like."""
        likeness = np.exp(_SHARPNESS * _sides(self.centre, unit) @ self.sides.T)
        return self._at(unit, np.angle(likeness @ np.exp(1j * self.angles)))

    def _at(self, unit: Floats, angles: Floats) -> Floats:
        radii = np.maximum(1 - unit @ self.centre, 0)
        return np.array([radii * np.cos(angles), radii * np.sin(angles)], np.float32)


def surround(centre: Floats, neighbours: Floats) -> Surroundings:
    """Both at length 1, the nearest first. It lies to the right, with its likes beside it."""
    sides = _sides(centre, neighbours)
    apart = 1 - sides @ sides.T
    order = _short_tour(apart)
    gaps = apart[order, np.roll(order, -1)]
    gaps = 1 + 1.5 * ((gaps - gaps.min()) / (np.ptp(gaps) or 1)) ** 2
    even = 2 * np.pi * (np.cumsum(gaps) - gaps) / gaps.sum()
    angles = np.empty(len(order))
    # Labels are wide, so they get more room at the top and the bottom.
    angles[order] = np.arctan2(0.6 * np.sin(even), np.cos(even))
    return Surroundings(centre, sides, angles)


def _sides(centre: Floats, unit: Floats) -> Floats:
    return unit_length(unit - np.outer(unit @ centre, centre))


def _short_tour(apart: Floats) -> Ints:
    """A round trip from the first point, with stretches reversed while that shortens it (2-opt)."""
    order = np.arange(len(apart))
    while True:
        after = np.roll(order, -1)
        steps = apart[order, after]
        saved = steps[:, None] + steps - apart[np.ix_(order, order)] - apart[np.ix_(after, after)]
        saved = np.triu(saved, 2)
        first, last = np.unravel_index(saved.argmax(), saved.shape)
        if saved[first, last] < 1e-5:
            return order
        order[first + 1 : last + 1] = order[last:first:-1].copy()
