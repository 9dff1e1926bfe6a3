"""Where the words fall on a map, and what can be said about those places."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.cached import cached_property
from wvexplorer.model.projection.planes import Plane
from wvexplorer.workspace.scene.terms import Term


@dataclass(frozen=True)
class AxisTitle:
    text: str
    low: str = ""
    high: str = ""
    """An axis of meaning is titled at both ends."""


@dataclass(frozen=True, eq=False)
class Fit:
    plane: Plane | None
    """Only a linear map has one, and only there does an arrow's direction mean something."""
    titles: tuple[AxisTitle, ...]
    """Of the axes; a map without titles has no axes or ticks."""
    caption: str
    """What the plane was fitted to, or what kind of map this is."""
    focus: tuple[str, ...] = ()
    """The terms that the view should hold; if none, all the words shown."""
    from_origin: bool = False
    """The focus is drawn as vectors from the origin."""
    landmarks: tuple[str, ...] = ()
    """Words that define the plane and are marked, though the view need not hold just them."""
    is_of_all_words: bool = False
    """Also where other axes were asked for, but their words are not at hand."""
    radius: float = 0
    """If not 0, the view holds this disc around the origin."""
    rings: tuple[float, ...] = ()
    """Cosines to the word at the origin, each at the radius 1 - cosine."""
    spokes: tuple[tuple[str, float, float], ...] = ()
    """In three dimensions, each axis's name and where it ends."""


@dataclass(frozen=True, eq=False)
class Layout:
    fit: Fit
    coordinates: Floats
    """Axes x words; NaN for a word that is hidden or has no usable vector."""
    presence: Floats | None = None
    """From 1 down to 0 for words far off the plane or far back, which fade and go unlabelled."""
    place: Callable[[Term], Floats] | None = None
    """Without a plane, where a term belongs that has no coordinates."""
    is_settled: bool = True
    unfiltered: Floats | None = None
    """The coordinates with those of the rows that filters hide."""
    featured: Ints | None = None
    """The rows that it was made for, commonest first, if the other words are only a backdrop."""

    @property
    def all_coordinates(self) -> Floats:
        return self.coordinates if self.unfiltered is None else self.unfiltered

    @cached_property
    def corners(self) -> Floats:
        """Axes x 2: the lowest and the highest of `all_coordinates`, or of the featured ones."""
        points = self.all_coordinates[:, slice(None) if self.featured is None else self.featured]
        ends = [extreme.reduce(points, axis=1) for extreme in (np.fmin, np.fmax)]
        return np.column_stack(ends)

    @property
    def foreground(self) -> Ints | None:
        """The rows that stand out from a faint backdrop. What a filter leaves is never faint."""
        return self.featured if self.unfiltered is None else None

    def with_featured(self, more: Ints) -> "Layout":
        assert self.featured is not None
        others = self.featured[~np.isin(self.featured, more)]
        return replace(self, featured=np.concatenate([more, others]))

    def only(self, passing: Mask) -> "Layout":
        left = np.where(passing, self.coordinates, np.float32("nan"))
        return replace(self, coordinates=left, unfiltered=self.coordinates)
