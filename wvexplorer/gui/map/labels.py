"""Choosing labels that never overlap, and that keep their places while the map is panned."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import or_

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF

from wvexplorer.gui.map.crowd import Crowd
from wvexplorer.gui.map.picture import Picture
from wvexplorer.gui.map.viewport import Spot, Viewport
from wvexplorer.gui.theme import Theme
from wvexplorer.model.arrays import Ints, Mask

_CELL = 3
_LONGEST = 32
FEW_WORDS = 150
_CANDIDATES = 40_000
_MOST_TRIED = 500

Side = tuple[int, int]
RIGHT, LEFT, ABOVE, BELOW, ON_TOP = (1, 0), (-1, 0), (0, -1), (0, 1), (0, 0)
AROUND = (RIGHT, LEFT, ABOVE, BELOW, (1, -1), (1, 1), (-1, -1), (-1, 1))


@dataclass(frozen=True)
class Label:
    name: str
    text: str
    point: Spot
    box: QRectF
    font: QFont
    colour: str
    row: int | None = None
    """Set for a word of the crowd."""
    tethered: bool = False
    """It stands so far from its point that a line must join them."""


class Typeface:
    """A font that remembers how wide its words are."""

    def __init__(self, font: QFont) -> None:
        self.font = font
        self._metrics = QFontMetricsF(font)
        self.height = font.pixelSize() * 1.2
        self._measured: dict[str, tuple[str, float]] = {}

    def measure(self, name: str) -> tuple[str, float]:
        """The text to show for a name, and its width."""
        if name not in self._measured:
            if len(self._measured) > 50_000:
                self._measured.clear()
            text = name if name.isprintable() else "".join(map(_visible, name))
            text = text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
            self._measured[name] = text, self._metrics.horizontalAdvance(text) + 4
        return self._measured[name]


@lru_cache(maxsize=16)
def typeface(theme: Theme, size: float, bold: bool = False) -> Typeface:
    return Typeface(theme.font(size, bold))


def _visible(character: str) -> str:
    return repr(character)[1:-1] if character < " " else character


class Space:
    """Which parts of the view are taken: a row of small cells is the bits of one integer."""

    def __init__(self, viewport: Viewport) -> None:
        self._width, self._height = viewport.width, viewport.height
        self._rows = [0] * (int(viewport.height / _CELL) + 2)

    def take(self, left: float, top: float, width: float, height: float) -> None:
        if left + width > 0 and left < self._width:
            bits, rows = self._cells(left, top, width, height)
            self._rows[rows] = [taken | bits for taken in self._rows[rows]]

    def take_line(self, start: Spot, end: Spot) -> None:
        steps = int(min(400, 2 + (abs(end[0] - start[0]) + abs(end[1] - start[1])) / 8))
        for x, y in np.linspace(start, end, steps).tolist():
            if 0 <= x < self._width and 0 <= y < self._height:
                self._rows[int(y / _CELL)] |= 1 << int(x / _CELL)

    def place(
        self, at: Spot, size: Spot, sides: tuple[Side, ...], reach: float, spacing: Spot = (0, 0)
    ) -> tuple[QRectF, Side] | None:
        """Take the first free side of a point, `reach` away from it and `spacing` from others."""
        (width, height), (across, down) = size, spacing
        for side in sides:
            away = reach * (0.75 if all(side) else 1)
            left = at[0] + side[0] * (away + width / 2) - width / 2
            top = at[1] + side[1] * (away + height / 2) - height / 2
            if side in (ABOVE, BELOW) and 0 <= at[0] <= self._width:  # it may slide in from an edge
                left = max(0, min(left, self._width - width))
            if self._holds(left, top, width, height) and self._is_free(
                left - across, top - down, width + 2 * across, height + 2 * down
            ):
                self.take(left, top, width, height)
                return QRectF(left, top, width, height), side
        return None

    def has_room(self, box: QRectF) -> bool:
        bounds = box.left(), box.top(), box.width(), box.height()
        return self._holds(*bounds) and self._is_free(*bounds)

    def _holds(self, left: float, top: float, width: float, height: float) -> bool:
        return 0 <= left <= self._width - width and 0 <= top <= self._height - height

    def _is_free(self, left: float, top: float, width: float, height: float) -> bool:
        bits, rows = self._cells(left, top, width, height)
        return not reduce(or_, self._rows[rows], 0) & bits

    @staticmethod
    def _cells(left: float, top: float, width: float, height: float) -> tuple[int, slice]:
        first, last = int(left / _CELL) if left > 0 else 0, int((left + width) / _CELL)
        rows = slice(int(top / _CELL) if top > 0 else 0, int((top + height) / _CELL) + 1)
        return (2 << last) - (1 << first), rows


class CrowdLabeller:
    """Labels the commonest words there is room for. During a pan, the last frame's go first."""

    def __init__(self) -> None:
        self._sides: dict[int, Side] = {}
        self._scale = 0.0

    def place(
        self,
        crowd: Crowd,
        viewport: Viewport,
        space: Space,
        face: Typeface,
        picture: Picture,
        marked: set[int],
        reach: float,
        sparse: bool,
    ) -> list[tuple[int, str, Spot, QRectF, bool]]:
        """Each label's row, text, point, box and need of a tether. `sparse` suits arrows."""
        few = len(crowd.rows) <= FEW_WORDS and not sparse
        air = 1.3 if sparse else float(np.interp(len(crowd.rows), (FEW_WORDS, 900), (0.1, 1)))
        # Cells shift under a pan, so a new label leaves one to spare and a kept one asks for none.
        spacing = face.height * air + _CELL, face.height * air * 0.6 + _CELL
        sides = AROUND if few else (RIGHT, LEFT)
        before, panning = self._sides, math.isclose(viewport.scale, self._scale)
        self._sides, self._scale = {}, viewport.scale

        kept = _places_of(crowd, before)
        cell = face.height * (2.5 + 2 * air), face.height * (1.3 + air)
        fresh: Ints = np.arange(min(len(crowd.rows), FEW_WORDS))
        if not few:
            fresh = _commonest_per_cell(crowd, viewport, cell, picture.labelled_last)
        order = np.append(kept, np.setdiff1d(fresh, kept)) if panning else np.union1d(kept, fresh)
        placed = []
        for row, x, y in zip(
            *(v[order].tolist() for v in (crowd.rows, crowd.x, crowd.y)), strict=True
        ):
            if row in marked:
                continue
            text, width = face.measure(picture.words[row])
            size, side = (width, face.height), before.get(row)
            if side and panning:
                found = space.place((x, y), size, (side,), reach)
            else:
                found = space.place((x, y), size, (side, *sides) if side else sides, reach, spacing)
            step = 0
            while few and not found and step < 3:  # such as a word on the very spot of another
                step += 1  # corners first: a tether to one crosses no nearer label
                found = space.place((x, y), size, sides[::-1], reach + step * face.height, spacing)
            if found:
                self._sides[row] = found[1]
                placed.append((row, text, (x, y), found[0], step > 0))
        return placed


def _places_of(crowd: Crowd, rows: Iterable[int]) -> Ints:
    """Where in the crowd those of `rows` are that are in view."""
    wanted = np.array(sorted(rows) if len(crowd.rows) else [], crowd.rows.dtype)
    places = np.minimum(np.searchsorted(crowd.rows, wanted), len(crowd.rows) - 1)
    return np.extract(crowd.rows[places] == wanted, places)


def _commonest_per_cell(crowd: Crowd, viewport: Viewport, cell: Spot, last: Mask | None) -> Ints:
    """Places in the crowd, of one word for each cell of a grid that pans along with the map."""
    (wide, tall), (shift_x, shift_y) = cell, viewport.pixel((0, 0))
    columns = int(viewport.width / wide) + 2
    cells = ((crowd.y[:_CANDIDATES] + -shift_y % tall) / tall).astype(np.intp) * columns
    cells += ((crowd.x[:_CANDIDATES] + -shift_x % wide) / wide).astype(np.intp)
    first = np.full(columns * (int(viewport.height / tall) + 2), -1)
    first[cells[::-1]] = np.arange(len(cells))[::-1]
    if last is not None:
        preferred = np.flatnonzero(~last[crowd.rows[:_CANDIDATES]])[::-1]
        first[cells[preferred]] = preferred
    return np.sort(first[first >= 0])[:_MOST_TRIED]
