"""Placing the labels of marked words: away from their arrows, and in even columns if they crowd."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from wvexplorer.gui.map import shapes
from wvexplorer.gui.map.labels import AROUND, LEFT, RIGHT, Label, Side, Space, Typeface, typeface
from wvexplorer.gui.map.picture import Line, Mark
from wvexplorer.gui.map.viewport import Spot
from wvexplorer.gui.theme import Theme

# In heights of a label: how far it may slide along, or step aside for a neighbour's dot.
_SLIDES = (0, 0.2, -0.2, 0.4, -0.4, 0.7, -0.7)
_NUDGES = (0, 0.2, 0.4, 0.6)
_UNTETHERED, _FURTHEST = 0.5, 3


@dataclass(frozen=True)
class _Wish:
    """A label before it has a place."""

    name: str
    text: str
    point: Spot
    size: Spot
    face: Typeface
    colour: str
    sides: tuple[Side, ...]
    """The best first."""
    reach: float
    is_important: bool

    def box(self, middle: float, further: float = 0) -> QRectF:
        """On its best side, which must be left or right, at the height `middle`."""
        width, height = self.size
        centre = self.point[0] + self.sides[0][0] * (self.reach + further + width / 2)
        return QRectF(centre - width / 2, middle - height / 2, width, height)

    def placed(self, box: QRectF, tethered: bool) -> Label:
        return Label(
            self.name, self.text, self.point, box, self.face.font, self.colour, None, tethered
        )


class MarkLabeller:
    def __init__(
        self, lines: Sequence[Line], pixels: Mapping[str, Spot], space: Space, theme: Theme
    ) -> None:
        self._pixels, self._space, self._theme = pixels, space, theme
        lines = [line for line in reversed(lines) if line.kind != "side"]
        lines.sort(key=lambda line: line.kind != "gap")  # of a point's lines, the last here wins
        self._line_at = {name: line for line in lines for name in (line.start, line.end)}

    def place(self, marks: Sequence[Mark]) -> list[Label]:
        """Selected words and answers choose first, unless they stand in a column of arrows."""
        wishes = [self._wish(mark) for mark in marks]
        important = [wish for wish in wishes if wish.is_important]
        ends = sorted((w for w in wishes if w.name in self._line_at), key=lambda w: w.point[1])
        columns = _columns(ends)
        in_columns = {wish.name for column in columns for wish in column}
        placed = {w.name: self._alone(w) for w in important if w.name not in in_columns}
        for column in columns:
            placed |= {label.name: label for label in self._together(column)}
        for wish in (*important, *ends, *wishes):
            if wish.name not in placed:
                placed[wish.name] = self._alone(wish)
        return [label for label in placed.values() if label]

    def _wish(self, mark: Mark) -> _Wish:
        theme, important = self._theme, mark.role in ("selected", "answer")
        face = typeface(theme, 15 if important else 13 if mark.role == "near" else 14, True)
        text, width = face.measure(mark.name)
        return _Wish(
            mark.name,
            text,
            self._pixels[mark.name],
            (width, face.height),
            face,
            theme.text if mark.colour is not None else shapes.mark_colour(mark, theme),
            self._sides_for(mark.name),
            shapes.mark_radius(mark, theme) + 2.5,
            important,
        )

    def _sides_for(self, name: str) -> tuple[Side, ...]:
        """A label must not lie on its own arrow, so it keeps to the sides away from it."""
        line = self._line_at.get(name)
        if line is None:
            return AROUND
        x, y = self._pixels[name]
        x1, y1 = self._pixels[line.end if line.start == name else line.start]
        towards = {
            side: (side[0] * (x1 - x) + side[1] * (y1 - y) / 3) / math.hypot(*side) ** 2
            for side in AROUND
        }
        return tuple(sorted(AROUND, key=towards.__getitem__))[:-3]

    def _together(self, column: list[_Wish]) -> list[Label]:
        """Those of a column's labels that find room once it has been spread out."""
        height = max(wish.size[1] for wish in column)
        labels = []
        middles = spread_out([wish.point[1] for wish in column], height + 0.01)
        for wish, middle in zip(column, middles, strict=True):
            shift = abs(middle - wish.point[1]) / height
            boxes = (wish.box(middle, nudge * height) for nudge in _NUDGES)
            if shift <= _FURTHEST and (box := next(filter(self._space.has_room, boxes), None)):
                labels.append(wish.placed(box, shift > _UNTETHERED))
        # Taken only now, since neighbours stand closer than the space's cells can tell.
        for label in labels:
            box = label.box
            self._space.take(box.left(), box.top(), box.width(), box.height())
        return labels

    def _alone(self, wish: _Wish) -> Label | None:
        """Where marks crowd each other, a label slides along, then stands further off."""
        (x, y), height, sides = wish.point, wish.size[1], wish.sides
        tries = [
            (slide, sides[:1], step)
            for step in range(3 if wish.name in self._line_at else 1)
            for slide in (_SLIDES if sides[0] in (LEFT, RIGHT) else ())
        ]
        tries += [(0, sides, step) for step in range(5 if wish.is_important else 3)]
        for slide, chosen, step in tries:
            away = wish.reach + step * height * 0.8
            if found := self._space.place((x, y + slide * height), wish.size, chosen, away):
                return wish.placed(found[0], step > 0 or abs(slide) > _UNTETHERED)
        return None


def _columns(from_the_top: list[_Wish]) -> list[list[_Wish]]:
    """Runs of labels that stand closely one above the other."""
    columns: list[list[_Wish]] = []
    last_boxes: list[QRectF] = []
    for wish in (wish for wish in from_the_top if wish.sides[0] in (LEFT, RIGHT)):
        box = wish.box(wish.point[1])
        near = box.adjusted(0, -box.height(), 0, 0)
        above = next((n for n, last in enumerate(last_boxes) if last.intersects(near)), None)
        if above is None:
            columns.append([wish])
            last_boxes.append(box)
        else:
            columns[above].append(wish)
            last_boxes[above] = box
    return [column for column in columns if len(column) > 1]


def spread_out(rising: Sequence[float], gap: float) -> list[float]:
    """The nearest values, by least squares, that are at least `gap` apart.

    This pools adjacent violators. scipy has that too, in a module too slow to import at the start.
    """
    pools: list[tuple[float, int]] = []
    for place, value in enumerate(rising):
        total, size = value - place * gap, 1
        while pools and pools[-1][0] / pools[-1][1] > total / size:
            earlier_total, earlier_size = pools.pop()
            total, size = total + earlier_total, size + earlier_size
        pools.append((total, size))
    means = [total / size for total, size in pools for _ in range(size)]
    return [mean + place * gap for place, mean in enumerate(means)]
