"""Choosing the crowd's labels, which keep their places while the map is panned or clicked."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QRectF

from wvexplorer.gui.map.crowd import CANDIDATES, Crowd, readable_colours
from wvexplorer.gui.map.picture import Picture
from wvexplorer.gui.plotting.labels import (
    AROUND,
    CELL,
    LEFT,
    RIGHT,
    Label,
    LabelPlacer,
    Side,
    Typeface,
    typeface,
)
from wvexplorer.gui.plotting.viewport import Spot, Viewport
from wvexplorer.gui.theme import Theme
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.text.content_words import is_unsuitable

FEW_WORDS = 150
_FEW_ITEMS, _MOST_AVOIDED = 25, 3_000
_MOST_TRIED = 500
_LEAST_PRESENCE = 0.5
_PLENTY = 500
"""With so many words of content in view, no other is labelled."""
_BACKDROP_ZOOM = 1.3
_ROOM, _TYPE_SIZE = (2_000, 3_000, 4_500, 8_000), (12, 12, 13, 15)
"""By the square pixels that each featured word has. Under the first, not all get a label."""
_STEPS = (0, 0.3, 0.7, 1.1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 10)
_SIDES = (
    *AROUND,
    *((x, y) for x in (1, -1) for y in (0.5, -0.5)),
    *((x, y) for x in (0.6, -0.6) for y in (1, -1)),
)
_AWKWARDNESS = np.repeat([0, 0.9, 0.5], [4, 4, 8])
_DIRECTIONS = np.array([np.divide(side, math.hypot(*side)) for side in _SIDES])

Places = dict[int, tuple[Label, Side]]
"""By row, each label with the side of its point that it stands on."""


@dataclass
class CrowdLabeller:
    """Labels one frame. `before` has the last one's, whose points have at most all shifted
    together if it `is_steady`."""

    picture: Picture
    viewport: Viewport
    placer: LabelPlacer
    theme: Theme
    before: Places
    is_steady: bool
    places: Places = field(default_factory=dict)
    _reserved: dict[int, QRectF] = field(default_factory=dict)

    def label(self, crowd: Crowd, featured: Crowd | None) -> None:
        picture = self.picture
        if self.is_steady:
            self._reserve_last_places()
        if featured is None or picture.labelled_only is not None or picture.selected is not None:
            self._label_some(crowd)
            return
        area = self.viewport.width * self.viewport.height / self.theme.scale**2
        if area < _ROOM[0] * len(featured.rows):
            self._label_some(featured)
            return
        assert picture.layout.featured is not None
        size = np.interp(area / len(picture.layout.featured), _ROOM, _TYPE_SIZE)
        self._label_all(featured, typeface(self.theme, round(size)))
        if picture.zoom(self.viewport) > _BACKDROP_ZOOM:
            self._label_some(crowd, is_backdrop=True)

    def _label_all(self, crowd: Crowd, face: Typeface) -> None:
        """From the densest spot outwards, each label leaning away from the others. Many short
        tethers read better than the few long ones that are left if the rim chooses first."""
        pixels, radius = np.column_stack([crowd.x, crowd.y]), crowd.dot_radius(self.theme)
        crowding, outwards = _pressure(pixels, 70 * self.theme.scale)
        order = np.argsort(-crowding)
        choices = np.argsort(_AWKWARDNESS - outwards @ _DIRECTIONS.T).tolist()
        sides_of = dict(zip(crowd.rows.tolist(), choices, strict=True))
        labels = self._labels(crowd.only(order), face, self.theme.text)
        colours = self.picture.colours
        if colours and colours.codes is not None and not colours.ends:
            inks = readable_colours(self.theme, colours)
            for row, label in labels.items():
                label.colour = inks[colours.codes[row]]
        self._keep_places(labels)
        for x, y in (pixels - radius / 2).tolist() if labels else ():
            self.placer.take(QRectF(x, y, radius, radius))
        for row, label in labels.items():
            sides = [_SIDES[choice] for choice in sides_of[row]]
            self._place(row, label, self._last_side_first(row, sides), radius + 1, _STEPS)

    def _label_some(self, crowd: Crowd, is_backdrop: bool = False) -> None:
        """The commonest words with content that fit, spread evenly."""
        picture, theme = self.picture, self.theme
        is_wordy = picture.space.holds_items and len(crowd.rows) > _FEW_ITEMS
        sparse = (picture.has_arrows or is_wordy or is_backdrop) and picture.labelled_only is None
        face, reach = typeface(theme, 12 if sparse else 13), max(crowd.dot_radius(theme), 2.2) + 1
        colour = theme.muted if picture.marks or is_wordy or is_backdrop else theme.text
        crowd = _worth_a_label(crowd, picture)
        few = len(crowd.rows) <= FEW_WORDS and not sparse
        air = float(np.interp(len(crowd.rows), (FEW_WORDS, 900), (0.1, 1)))
        if sparse:
            air = 0.4 if is_backdrop else 1.3
        if picture.selected is not None:
            air = min(air, 0.2)
        elif picture.regions:  # their names leave only gaps
            air *= 0.4 if picture.is_seen_closely(self.viewport) else 0.9
        spacing = face.height * air + CELL, face.height * air * 0.6 + CELL
        cell = face.height * (2.5 + 2 * air), face.height * (1.3 + air)
        chosen = self._candidates(crowd, None if few else cell)
        labels = self._labels(crowd.only(chosen), face, colour)
        self._keep_places(labels)
        for row, label in labels.items():
            sides: tuple[Side, ...] = AROUND if few else (RIGHT, LEFT)
            tried = self._last_side_first(row, sides)
            tried = _clear_of_dots(label, tried, crowd) if is_wordy else tried
            if not self._place(row, label, tried, reach, (0,), spacing) and few:
                # Corners first: a tether to one crosses no nearer label.
                self._place(row, label, sides[::-1], reach, (1, 2, 3), spacing)

    def _candidates(self, crowd: Crowd, cell: Spot | None) -> Ints:
        """Places in the crowd: all, or the last frame's and one for each `cell` of a grid."""
        picture, rows = self.picture, crowd.rows[:CANDIDATES]
        preferred = picture.labelled_first[rows]
        chosen: Ints = np.arange(len(rows))
        if cell:
            chosen = _commonest_per_cell(crowd, self.viewport, cell, preferred)
            if np.count_nonzero(preferred) > _PLENTY:
                chosen = chosen[preferred[chosen]]
            kept = np.isin(rows, np.array(list(self.before), np.intp))
            chosen = np.union1d(chosen, np.flatnonzero(kept))
        return chosen[np.argsort(~preferred[chosen], kind="stable")]

    def _labels(self, crowd: Crowd, face: Typeface, colour: str) -> dict[int, Label]:
        picture = self.picture
        taken = {mark.row for mark in picture.marks} | self.places.keys()
        return {
            row: Label(picture.space.label(row), (x, y), face, colour, row)
            for row, x, y in zip(
                crowd.rows.tolist(), crowd.x.tolist(), crowd.y.tolist(), strict=True
            )
            if row not in taken and not is_unsuitable(picture.words[row])
        }

    def _reserve_last_places(self) -> None:
        """Those that no mark has taken."""
        marked = {mark.row for mark in self.picture.marks}
        pixels = self.viewport.pixels(self.picture.layout.coordinates[:, list(self.before)])
        points = np.column_stack(pixels).tolist()
        for (row, (last, _)), (x, y) in zip(self.before.items(), points, strict=True):
            box = last.box.translated(x - last.point[0], y - last.point[1])
            if row not in marked and self.placer.has_room(box):
                self._reserved[row] = box
        for box in self._reserved.values():  # only now: neighbours stand closer than cells can tell
            self.placer.take(box)

    def _keep_places(self, labels: dict[int, Label]) -> None:
        """Those with a reserved place go there, and leave `labels`."""
        for row, box in self._reserved.items():
            if label := labels.pop(row, None):
                last, side = self.before[row]
                label.face, label.box, label.tethered = last.face, box, last.tethered
                self.places[row] = label, side

    def _last_side_first(self, row: int, sides: Sequence[Side]) -> tuple[Side, ...]:
        return (self.before[row][1], *sides) if row in self.before else tuple(sides)

    def _place(
        self,
        row: int,
        label: Label,
        sides: Sequence[Side],
        reach: float,
        steps: Iterable[float],
        spacing: Spot = (0, 0),
    ) -> bool:
        if side := self.placer.place(label, sides, reach, steps, spacing):
            self.places[row] = label, side
        return side is not None


def _pressure(pixels: Floats, reach: float) -> tuple[Floats, Floats]:
    """For n x 2 points: how crowded each is, and the unit vector away from those around it."""
    apart = (pixels[:, None] - pixels) / (1.6, 1)  # labels are wide
    weights = np.exp(-(apart**2).sum(axis=2) / reach**2)
    return weights.sum(axis=1), unit_length(np.einsum("ij,ijk->ik", weights, apart))


def _worth_a_label(crowd: Crowd, picture: Picture) -> Crowd:
    if picture.labelled_only is not None:
        crowd = crowd.only(picture.labelled_only[crowd.rows])
    presence = picture.layout.presence
    if presence is None or (picture.layout.fit.spokes and len(crowd.rows) <= FEW_WORDS):
        return crowd
    return crowd.only(presence[crowd.rows] >= _LEAST_PRESENCE)


def _clear_of_dots(label: Label, sides: tuple[Side, ...], crowd: Crowd) -> tuple[Side, ...]:
    """A sentence would hide more of the map than it tells."""
    (x, y), (width, height) = label.point, label.size
    across = crowd.x[:_MOST_AVOIDED][np.abs(crowd.y[:_MOST_AVOIDED] - y) < 0.6 * height] - x
    return tuple(s for s in sides if not ((s[0] * across > 1) & (abs(across) < width + 6)).any())


def _commonest_per_cell(crowd: Crowd, viewport: Viewport, cell: Spot, wanted: Mask) -> Ints:
    """Places in the crowd, of one word for each cell of a grid that pans along with the map."""
    (wide, tall), (shift_x, shift_y) = cell, viewport.pixel((0, 0))
    columns = int(viewport.width / wide) + 2
    cells = ((crowd.y[:CANDIDATES] + -shift_y % tall) / tall).astype(np.intp) * columns
    cells += ((crowd.x[:CANDIDATES] + -shift_x % wide) / wide).astype(np.intp)
    first = np.full(columns * (int(viewport.height / tall) + 2), -1)
    first[cells[::-1]] = np.arange(len(cells))[::-1]
    preferred = np.flatnonzero(wanted)[::-1]
    first[cells[preferred]] = preferred
    return np.sort(first[first >= 0])[:_MOST_TRIED]
