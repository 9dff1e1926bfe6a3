"""What the map's colours mean: the legend in a corner, and the names of regions on the map."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter

from wvexplorer.gui.map.crowd import readable_colours
from wvexplorer.gui.map.picture import Picture
from wvexplorer.gui.plotting.labels import AROUND, ON_TOP, Label, LabelPlacer, typeface
from wvexplorer.gui.plotting.painting import LEFT, RIGHT, write
from wvexplorer.gui.plotting.viewport import Spot, Viewport
from wvexplorer.gui.theme import Theme, translucent
from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.workspace.scene.colours import Colours

_INSET = 8


Entry = tuple[str, str, str]
"""A symbol, its colour, and what it stands for."""


def legend_entries(
    colours: Colours | None, relations: list[tuple[str, int]], theme: Theme
) -> list[Entry]:
    entries = [("→", theme.category(colour), name) for name, colour in relations[:10]]
    if colours and colours.title:
        entries.append(("", "", colours.title))
        named = [(number, name) for number, name in enumerate(colours.categories) if name]
        entries += [("●", theme.category(number), name) for number, name in named]
        if colours.uncoloured:
            entries.append(("●", theme.crowd, colours.uncoloured))
    return entries


class Legend:
    def __init__(
        self,
        colours: Colours | None,
        relations: list[tuple[str, int]],
        viewport: Viewport,
        theme: Theme,
        pixels: Floats,
        earlier: "Legend | None" = None,
    ) -> None:
        """It stays in the `earlier` one's corner, or else takes that with the fewest `pixels`."""
        self._colours, self._theme = colours, theme
        self._entries: list[Entry] = legend_entries(colours, relations, theme)
        self._first_category = len(relations[:10]) + 1
        self._line, metrics = 18 * theme.scale, QFontMetricsF(theme.font(12))
        widest = max((metrics.horizontalAdvance(e[2]) for e in self._entries), default=0)
        if colours and colours.ends:
            widest = max(widest, sum(map(metrics.horizontalAdvance, colours.ends)))
        lines = len(self._entries) + (2 if colours and colours.ends else 0)
        fitting = max(int((viewport.height - 2 * _INSET - 10) / self._line), 4)
        columns = max(math.ceil(lines / fitting), 1)
        self._lines = max(math.ceil(lines / columns), 1)
        width = min(columns * max(widest + 36 * theme.scale, 90), viewport.width / 2)
        height, self._width = self._lines * self._line + 10, width / columns
        corners = [
            QRectF(left, top, width, height)
            for top in (_INSET, viewport.height - height - _INSET)
            for left in (viewport.width - width - _INSET, _INSET)
        ]
        self._corner: int = (
            earlier._corner
            if earlier and earlier._entries == self._entries
            else min(range(len(corners)), key=lambda n: self._covered(corners[n], pixels))
        )
        self.box = corners[self._corner] if self._entries else QRectF()

    def _covered(self, box: QRectF, pixels: Floats) -> int:
        """How many points lie in the box, or so near that their labels would."""
        near, (x, y) = box.adjusted(-3 * self._line, -_INSET, 3 * self._line, _INSET), pixels.T
        inside = (near.left() < x) & (x < near.right()) & (near.top() < y) & (y < near.bottom())
        return int(inside.sum())

    def _place(self, number: int) -> QRectF:
        """Entries run on into further columns where the map is low."""
        across, down = divmod(number, self._lines)
        left, top = self.box.left() + across * self._width, self.box.top() + down * self._line
        return QRectF(left + 8, top + 5, self._width - 16, self._line)

    def category_at(self, pixel: Spot) -> str | None:
        names = enumerate(self._colours.categories if self._colours else (), self._first_category)
        return next((name for n, name in names if self._place(n).contains(*pixel)), None)

    def paint(self, painter: QPainter) -> None:
        if not self._entries:
            return
        theme = self._theme
        painter.setPen(QColor(theme.line))
        painter.setBrush(translucent(theme.canvas, 0.92))
        painter.drawRoundedRect(self.box, 5, 5)
        painter.setFont(theme.font(12))
        chosen = self._colours.chosen if self._colours else ()
        for number, (symbol, colour, text) in enumerate(self._entries):
            line, is_hidden = self._place(number), symbol == "●" and chosen and text not in chosen
            if symbol:
                write(painter, line, "○" if is_hidden else symbol, colour)
            room = line.adjusted(self._line if symbol else 0, 0, 0, 0)
            write(painter, room, text, theme.text if symbol and not is_hidden else theme.muted)
        if self._colours and self._colours.ends:
            line = self._place(len(self._entries))
            ramp = QLinearGradient(QPointF(line.left(), 0), QPointF(line.right(), 0))
            for number, colour in enumerate(theme.ramp):
                ramp.setColorAt(number / (len(theme.ramp) - 1), QColor(colour))
            painter.fillRect(line.adjusted(0, 4, 0, -3), ramp)
            line.translate(0, self._line)
            for side, text in zip((LEFT, RIGHT), self._colours.ends, strict=True):
                write(painter, line, text, theme.muted, side)


@dataclass(frozen=True, eq=False)
class NamedRegion:
    name: str
    spot: Spot
    colour: str
    groups: Ints
    """For each row of the table, the `number` of its region."""
    number: int

    @property
    def rows(self) -> Ints:
        return np.flatnonzero(self.groups == self.number)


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
) -> dict[Label, NamedRegion]:
    placed, face = {}, typeface(theme, 15, True)
    wanted = picture.is_seen_closely(viewport), theme
    for region in picture.memo.get("regions", wanted, lambda: named_regions(picture, *wanted)):
        if not viewport.holds(point := viewport.pixel(region.spot)):
            continue
        label = Label(region.name, point, face, region.colour)
        if placer.place(label, (ON_TOP, *AROUND), 2, range(3), (5, 3)):
            label.tethered = False  # it names no one point
            placed[label] = region
    return placed
