"""The names of regions on the map: coarse ones at first, and finer ones as the user zooms in."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from wvexplorer.gui.map.crowd import readable_colours
from wvexplorer.gui.map.picture import Picture
from wvexplorer.gui.plotting.labels import AROUND, ON_TOP, Label, LabelPlacer, typeface
from wvexplorer.gui.plotting.viewport import Spot, Viewport
from wvexplorer.gui.theme import Theme
from wvexplorer.model.arrays import Ints


@dataclass(frozen=True, eq=False)
class RegionName:
    label: Label
    groups: Ints
    number: int

    @property
    def rows(self) -> Ints:
        return np.flatnonzero(self.groups == self.number)


@dataclass(frozen=True, eq=False)
class NamedRegion:
    name: str
    spot: Spot
    colour: str
    groups: Ints
    number: int


_NAMED: WeakKeyDictionary[Picture, dict[tuple[bool, Theme], list[NamedRegion]]] = (
    WeakKeyDictionary()
)
"""The frames of a pan or a zoom share one picture."""


def named_regions(picture: Picture, closely: bool, theme: Theme) -> list[NamedRegion]:
    """Those that still have words on the map, each with a colour that can be read."""
    if not picture.regions:
        return []
    grouping, anchors = picture.regions[-1 if closely else 0]
    layout, colours = picture.layout, picture.colours
    palette, coarse = readable_colours(theme, colours), picture.regions[0][0].groups
    is_in_own_colour = colours and (
        not (colours.title and grouping.column) or colours.column == grouping.column
    )
    named = []
    for number, row in enumerate(anchors.tolist()):
        if np.isnan(layout.coordinates[0, grouping.cores[number]]).all():
            continue
        spot = tuple(layout.all_coordinates[:, row].tolist())
        shade = palette[coarse[row] + 1 if is_in_own_colour else 0]
        named.append(NamedRegion(grouping.names[number], spot, shade, grouping.groups, number))
    return named


def place_region_names(
    picture: Picture, viewport: Viewport, placer: LabelPlacer, theme: Theme
) -> list[RegionName]:
    placed, face = [], typeface(theme, 15, True)
    known, wanted = _NAMED.setdefault(picture, {}), (picture.is_seen_closely(viewport), theme)
    if wanted not in known:
        known[wanted] = named_regions(picture, *wanted)
    for region in known[wanted]:
        if not viewport.holds(point := viewport.pixel(region.spot)):
            continue
        label = Label(region.name, point, face, region.colour)
        if placer.place(label, (ON_TOP, *AROUND), 2, range(3), (5, 3)):
            label.tethered = False  # it names no one point
            placed.append(RegionName(label, region.groups, region.number))
    return placed
