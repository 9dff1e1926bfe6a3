"""Choosing labels that never overlap, and that keep their places while the map is panned."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF

from wvexplorer.gui.map.crowd import Crowd
from wvexplorer.gui.map.viewport import Spot, Viewport

_CELL = 3
_LONGEST = 32
_MOST_TRIED = 500

Side = tuple[int, int]
RIGHT, LEFT, ABOVE, BELOW, ON_TOP = (1, 0), (-1, 0), (0, -1), (0, 1), (0, 0)
CORNERS = ((1, -1), (1, 1), (-1, -1), (-1, 1))


@dataclass(frozen=True)
class Label:
    name: str
    text: str
    box: QRectF
    font: QFont
    colour: str
    row: int | None = None
    """Set for a word of the crowd."""
    tether: Spot | None = None
    """Its point, if it stands so far off that a line must join them."""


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
            for row in rows:
                self._rows[row] |= bits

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
            if left < 0 or top < 0 or left + width > self._width or top + height > self._height:
                continue
            bits, rows = self._cells(
                left - across, top - down, width + 2 * across, height + 2 * down
            )
            for taken in self._rows[rows.start : rows.stop]:
                if taken & bits:
                    break
            else:
                self.take(left, top, width, height)
                return QRectF(left, top, width, height), side
        return None

    def _cells(self, left: float, top: float, width: float, height: float) -> tuple[int, range]:
        first, last = max(0, int(left / _CELL)), int((left + width) / _CELL)
        rows = range(
            max(0, int(top / _CELL)), min(int((top + height) / _CELL) + 1, len(self._rows))
        )
        return (2 << last) - (1 << first), rows


class CrowdLabeller:
    """Labels the commonest words that there is room for. Those of the last frame go first."""

    def __init__(self) -> None:
        self._sides: dict[int, Side] = {}
        self._scale = 0.0

    def forget(self) -> None:
        self._sides = {}

    def place(
        self,
        crowd: Crowd,
        viewport: Viewport,
        space: Space,
        typeface: Typeface,
        words: Sequence[str],
        marked: set[int],
        reach: float,
        sparse: bool,
    ) -> list[tuple[int, str, QRectF]]:
        """Each label's row, text and box. `sparse` leaves more room, for arrows to stand out."""
        few = len(crowd.rows) <= 150 and not sparse
        air = (
            0.15
            if few
            else 1.5
            if sparse
            else float(np.interp(len(crowd.rows), (150, 900), (0.3, 1)))
        )
        spacing = typeface.height * air, typeface.height * air * 0.6
        kept = self._places_of(crowd, list(self._sides))
        fresh = (
            np.arange(len(crowd.rows)) if few else _commonest_per_cell(crowd, viewport, typeface)
        )
        panning = abs(viewport.scale / (self._scale or 1) - 1) < 1e-9
        order = (
            np.concatenate([kept, np.setdiff1d(fresh, kept)])
            if panning
            else np.union1d(kept, fresh)
        )
        sides = (RIGHT, LEFT, ABOVE, BELOW, *CORNERS) if few else (RIGHT, LEFT)
        placed, before, self._sides, self._scale = [], self._sides, {}, viewport.scale
        for row, x, y in zip(
            *(v[order].tolist() for v in (crowd.rows, crowd.x, crowd.y)), strict=True
        ):
            if row in marked:
                continue
            text, width = typeface.measure(words[row])
            size = width, typeface.height
            if row in before and panning:  # cells shift under a pan, so it asks for no spacing
                found = space.place((x, y), size, (before[row],), reach)
            else:
                preferred = (before[row], *sides) if row in before else sides
                found = space.place(
                    (x, y), size, preferred, reach, (spacing[0] + _CELL, spacing[1] + _CELL)
                )
            if found:
                self._sides[row] = found[1]
                placed.append((row, text, found[0]))
        return placed

    @staticmethod
    def _places_of(crowd: Crowd, rows: list[int]) -> np.ndarray:
        if not len(crowd.rows):
            return np.empty(0, np.intp)
        wanted = np.array(sorted(rows), crowd.rows.dtype)
        places = np.minimum(np.searchsorted(crowd.rows, wanted), len(crowd.rows) - 1)
        return np.extract(crowd.rows[places] == wanted, places)


def _commonest_per_cell(crowd: Crowd, viewport: Viewport, typeface: Typeface) -> np.ndarray:
    """Places in the crowd, of one word for each label-sized cell of a grid that pans along."""
    wide, tall = typeface.height * 3, typeface.height * 1.6
    shift_x, shift_y = viewport.pixel((0, 0))
    columns = int(viewport.width / wide) + 2
    cells = ((crowd.y + -shift_y % tall) * (1 / tall)).astype(np.int32)
    cells *= columns
    cells += ((crowd.x + -shift_x % wide) * (1 / wide)).astype(np.int32)
    first = np.full(columns * (int(viewport.height / tall) + 2), -1, np.int32)
    first[cells[::-1]] = np.arange(len(cells) - 1, -1, -1, dtype=np.int32)
    return np.sort(first[first >= 0])[:_MOST_TRIED]
