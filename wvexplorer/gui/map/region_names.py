"""The names of regions on the map: coarse ones at first, and finer ones as the user zooms in."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from wvexplorer.gui.map.crowd import code_colours
from wvexplorer.gui.map.picture import Picture
from wvexplorer.gui.plotting.labels import AROUND, ON_TOP, Label, LabelPlacer, typeface
from wvexplorer.gui.plotting.viewport import Viewport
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


def place_region_names(
    picture: Picture, viewport: Viewport, placer: LabelPlacer, theme: Theme
) -> list[RegionName]:
    if not picture.regions:
        return []
    grouping, anchors = picture.regions[-1 if picture.is_seen_closely(viewport) else 0]
    layout, colours = picture.layout, picture.colours
    palette = code_colours(theme, colours)[1:]
    coarse, face = picture.regions[0][0].groups, typeface(theme, 15, True)
    placed = []
    for number, row in enumerate(anchors.tolist()):
        if np.isnan(layout.coordinates[0, grouping.cores[number]]).all():
            continue
        point = viewport.pixel(tuple(layout.all_coordinates[:, row].tolist()))
        shade = QColor(palette[coarse[row]])
        darker = 125 if colours and colours.categories else 175
        shade = shade.lighter(115) if theme.name == "dark" else shade.darker(darker)
        label = Label(grouping.names[number], point, face, shade.name())
        if viewport.holds(point) and placer.place(label, (ON_TOP, *AROUND), 2, range(3), (5, 3)):
            label.tethered = False  # it names no one point
            placed.append(RegionName(label, grouping.groups, number))
    return placed
