"""What is on the map, in the plane's coordinates and before any colour is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from PySide6.QtCore import QMarginsF, QRectF

from wvexplorer.gui.plotting.axes import PlotAxes
from wvexplorer.gui.plotting.viewport import Spot, Viewport, camera_around
from wvexplorer.gui.theme import Theme
from wvexplorer.model.arrays import Ints, Mask
from wvexplorer.model.projection.regions import Grouping
from wvexplorer.spaces.memo import Memo
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.scene.colours import Colours
from wvexplorer.workspace.scene.layout import Layout
from wvexplorer.workspace.state.state import Camera, Pair

Role = Literal["selected", "answer", "predicted", "source", "target", "point", "near", "origin"]
# Not names that a term can have, since no word is empty or starts with a NUL.
PREDICTED, ORIGIN = "\0predicted", "\0origin"
_CLOSE_ZOOM = 1.9
_FOOTER, _HEADLINE = 20, 50


@dataclass(frozen=True)
class Mark:
    """A point that stands out from the crowd."""

    name: str
    role: Role
    row: int | None = None
    colour: int | None = None


@dataclass(frozen=True)
class Line:
    start: str
    end: str
    kind: Literal["arrow", "offset", "side", "gap", "measure", "vector"]
    colour: int | None = None
    pair: Pair | None = None
    selected: bool = False
    text: str = ""


@dataclass(frozen=True, eq=False)
class Picture:
    words: Sequence[str]
    layout: Layout
    colours: Colours | None
    selected: Mask | None
    """For a selection too large to mark word by word."""
    spots: dict[str, Spot]
    marks: list[Mark]
    """Most important first."""
    lines: list[Line]
    relations: list[tuple[str, int]]
    """Names and colours, for the legend."""
    angle: str
    """In two words' own plane, the angle between them."""
    regions: list[tuple[Grouping, Ints]]
    """Coarse and fine, each with the rows at which its names stand."""
    headline: tuple[str, str] | None
    """Above an analogy: its answer, and how good that is."""
    footer: str
    """What the map keeps of the truth."""
    space: Space
    labelled_only: Mask | None = None
    """If given, no other word of the crowd gets a label."""
    memo: Memo = field(default_factory=Memo, init=False)
    """For what the frames of a pan or a zoom share."""

    @property
    def labelled_first(self) -> Mask:
        return self.space.content_words if self.selected is None else self.selected

    @cached_property
    def has_arrows(self) -> bool:
        """With arrows on the map, the crowd steps back."""
        return any(line.kind not in ("measure", "side") for line in self.lines)

    @property
    def axes(self) -> PlotAxes:
        return PlotAxes(titles[0], titles[1]) if (titles := self.layout.fit.titles) else PlotAxes()

    def plot_in(self, area: QRectF, theme: Theme) -> QRectF:
        """The footer has its room even while it is empty, so that its arrival moves nothing."""
        above, below = _HEADLINE if self.headline else 0, 0 if theme.is_presenting else _FOOTER
        margins = QMarginsF(0, above, 0, below) * theme.scale
        return self.axes.plot_in(area.marginsRemoved(margins), theme)

    @cached_property
    def home(self) -> Camera:
        """The camera that holds what the axes were fitted to."""
        fit = self.layout.fit
        if fit.radius:
            return Camera(0, 0, 2.1 * fit.radius, (2.25 if fit.focus else 1.8) * fit.radius)
        if not fit.focus:
            points = [self.spots[mark.name] for mark in self.marks if mark.row is None]
            extra = np.array(points, np.float32).reshape(-1, 2).T
            return camera_around(
                np.hstack([self.layout.corners, extra]),
                1.05 if self.layout.featured is None else 1.08,
            )
        corners = (line.end for line in self.lines if line.kind == "offset" and self.headline)
        names = (*fit.focus, ORIGIN, *corners)
        return camera_around(np.array([self.spots[n] for n in names if n in self.spots]).T)

    def zoom(self, viewport: Viewport) -> float:
        """1 at home."""
        seen = viewport.camera
        return max(self.home.width / seen.width, self.home.height / seen.height)

    def is_seen_closely(self, viewport: Viewport) -> bool:
        return self.zoom(viewport) > _CLOSE_ZOOM

    def moving_from(self, earlier: "Picture", share: float) -> "Picture":
        """This picture with everything `share` of the way from where it was in `earlier`."""
        before, after = earlier.layout.coordinates, self.layout.coordinates
        coordinates = np.where(np.isnan(before), after, before + (after - before) * share)
        spots = dict(self.spots)
        for name, (x, y) in self.spots.items():
            start, row = earlier.spots.get(name), self.space.embedding.lexicon.exact(name)
            if start is None and row is not None and np.isfinite(before[0, row]):
                start = tuple(before[:, row].tolist())
            if start:
                x0, y0 = start
                spots[name] = x0 + (x - x0) * share, y0 + (y - y0) * share
        return replace(self, layout=replace(self.layout, coordinates=coordinates), spots=spots)
