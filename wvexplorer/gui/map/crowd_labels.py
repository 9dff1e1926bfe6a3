"""Choosing the crowd's labels, which keep their places while the map is panned."""

import math
from collections.abc import Iterable

import numpy as np

from wvexplorer.gui.map.crowd import Crowd
from wvexplorer.gui.map.picture import Picture
from wvexplorer.gui.plotting.labels import (
    AROUND,
    CELL,
    LEFT,
    RIGHT,
    Label,
    LabelPlacer,
    Side,
    typeface,
)
from wvexplorer.gui.plotting.viewport import Spot, Viewport
from wvexplorer.gui.theme import Theme
from wvexplorer.model.arrays import Ints, Mask
from wvexplorer.model.text.content_words import is_unsuitable

FEW_WORDS = 150
_FEW_ITEMS, _MOST_AVOIDED = 25, 3_000
CANDIDATES = 40_000
_MOST_TRIED = 500
_LEAST_PRESENCE = 0.5
_PLENTY = 500
"""With so many words of content in view, no other is labelled."""


class CrowdLabeller:
    """Labels the commonest words with content that fit. During a pan, the last frame's go first."""

    def __init__(self) -> None:
        self._sides: dict[int, Side] = {}
        self._scale = 0.0

    def place(
        self, crowd: Crowd, picture: Picture, viewport: Viewport, placer: LabelPlacer, theme: Theme
    ) -> list[Label]:
        is_wordy = picture.space.holds_items and len(crowd.rows) > _FEW_ITEMS
        sparse, marked = picture.has_arrows or is_wordy, {mark.row for mark in picture.marks}
        face, reach = typeface(theme, 12 if sparse else 13), max(crowd.dot_radius(theme), 2.2) + 1
        colour = theme.muted if picture.marks or is_wordy else theme.text
        if picture.labelled_only is not None:
            wanted, sparse = picture.labelled_only[crowd.rows], False
            crowd = Crowd(crowd.rows[wanted], crowd.x[wanted], crowd.y[wanted])
        all_fit = picture.layout.fit.spokes and len(crowd.rows) <= FEW_WORDS
        if (presence := picture.layout.presence) is not None and not all_fit:
            present = presence[crowd.rows] >= _LEAST_PRESENCE
            crowd = Crowd(crowd.rows[present], crowd.x[present], crowd.y[present])
        few = len(crowd.rows) <= FEW_WORDS and not sparse
        air = 1.3 if sparse else float(np.interp(len(crowd.rows), (FEW_WORDS, 900), (0.1, 1)))
        if picture.selected is not None:
            air = min(air, 0.2)
        elif picture.regions:  # their names leave only gaps
            air *= 0.4 if picture.is_seen_closely(viewport) else 0.9
        # Cells shift under a pan, so a new label leaves one to spare and a kept one asks for none.
        spacing = face.height * air + CELL, face.height * air * 0.6 + CELL
        sides = AROUND if few else (RIGHT, LEFT)
        before, panning = self._sides, math.isclose(viewport.scale, self._scale)
        self._sides, self._scale = {}, viewport.scale

        kept = _places_of(crowd, before)
        cell = face.height * (2.5 + 2 * air), face.height * (1.3 + air)
        fresh: Ints = np.arange(min(len(crowd.rows), FEW_WORDS))
        if not few:
            fresh = _commonest_per_cell(crowd, viewport, cell, _preferred(picture))
        if np.count_nonzero(_preferred(picture)[crowd.rows[:CANDIDATES]]) > _PLENTY:
            fresh = fresh[_preferred(picture)[crowd.rows[fresh]]]
        fresh = np.setdiff1d(fresh, kept) if panning else np.union1d(kept, fresh)
        fresh = fresh[np.argsort(~_preferred(picture)[crowd.rows[fresh]], kind="stable")]
        order = np.append(kept, fresh) if panning else fresh
        placed, label_at = [], picture.space.label
        for row, x, y in zip(
            *(v[order].tolist() for v in (crowd.rows, crowd.x, crowd.y)), strict=True
        ):
            if row in marked or is_unsuitable(picture.words[row]):
                continue
            label, side = Label(label_at(row), (x, y), face, colour, row), before.get(row)
            if side and panning:
                side = placer.place(label, (side,), reach)
            else:
                tried = (side, *sides) if side else sides
                tried = _clear_of_dots(label, tried, crowd) if is_wordy else tried
                side = placer.place(label, tried, reach, (0,), spacing)
            if few and not side:  # corners first: a tether to one crosses no nearer label
                side = placer.place(label, sides[::-1], reach, (1, 2, 3), spacing)
            if side:
                self._sides[row] = side
                placed.append(label)
        return placed


def _clear_of_dots(label: Label, sides: tuple[Side, ...], crowd: Crowd) -> tuple[Side, ...]:
    """A sentence would hide more of the map than it tells."""
    (x, y), (width, height) = label.point, label.size
    across = crowd.x[:_MOST_AVOIDED][np.abs(crowd.y[:_MOST_AVOIDED] - y) < 0.6 * height] - x
    return tuple(s for s in sides if not ((s[0] * across > 1) & (abs(across) < width + 6)).any())


def _preferred(picture: Picture) -> Mask:
    return picture.labelled_first if picture.selected is None else picture.selected


def _places_of(crowd: Crowd, rows: Iterable[int]) -> Ints:
    """Where in the crowd those of `rows` are that are in view."""
    wanted = np.array(sorted(rows) if len(crowd.rows) else [], crowd.rows.dtype)
    places = np.minimum(np.searchsorted(crowd.rows, wanted), len(crowd.rows) - 1)
    return np.extract(crowd.rows[places] == wanted, places)


def _commonest_per_cell(crowd: Crowd, viewport: Viewport, cell: Spot, wanted: Mask) -> Ints:
    """Places in the crowd, of one word for each cell of a grid that pans along with the map."""
    (wide, tall), (shift_x, shift_y) = cell, viewport.pixel((0, 0))
    columns = int(viewport.width / wide) + 2
    cells = ((crowd.y[:CANDIDATES] + -shift_y % tall) / tall).astype(np.intp) * columns
    cells += ((crowd.x[:CANDIDATES] + -shift_x % wide) / wide).astype(np.intp)
    first = np.full(columns * (int(viewport.height / tall) + 2), -1)
    first[cells[::-1]] = np.arange(len(cells))[::-1]
    preferred = np.flatnonzero(wanted[crowd.rows[:CANDIDATES]])[::-1]
    first[cells[preferred]] = preferred
    return np.sort(first[first >= 0])[:_MOST_TRIED]
