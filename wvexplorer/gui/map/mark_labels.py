"""Placing the labels of marked words: away from their arrows, and in even columns if they crowd."""

import math
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF

from wvexplorer.gui.map.marks import mark_colour, mark_radius
from wvexplorer.gui.map.picture import Line, Mark
from wvexplorer.gui.plotting.labels import AROUND, LEFT, RIGHT, Label, LabelPlacer, Side, typeface
from wvexplorer.gui.plotting.viewport import Spot
from wvexplorer.gui.theme import Theme

# In heights of a label: how far it may slide along, or step aside for a neighbour's dot.
_SLIDES = (0, 0.2, -0.2, 0.4, -0.4, 0.7, -0.7)
_NUDGES = (0, 0.2, 0.4, 0.6)
_STEPS = (0, 0.8, 1.6, 2.4, 3.2, 4.5, 6)
_UNTETHERED, _FURTHEST = 0.5, 3


class _MarkLabel(Label):
    def __init__(self, mark: Mark, point: Spot, sides: Sequence[Side], theme: Theme) -> None:
        """The best of the `sides` comes first."""
        self.is_important = mark.role in ("selected", "answer")
        self.sides, self.reach = sides, mark_radius(mark, theme) + 2.5
        face = typeface(theme, 15 if self.is_important else 13 if mark.role == "near" else 14, True)
        is_arrows_end = mark.colour is not None and mark.role != "near"
        colour = theme.text if is_arrows_end else mark_colour(mark, theme)
        super().__init__(
            "predicted" if mark.role == "predicted" else mark.name, point, face, colour
        )

    def box_at(self, middle: float, further: float = 0) -> QRectF:
        """On its best side, which must be left or right, at the height `middle`."""
        width, height = self.size
        centre = self.point[0] + self.sides[0][0] * (self.reach + further + width / 2)
        return QRectF(centre - width / 2, middle - height / 2, width, height)


class MarkLabeller:
    def __init__(
        self,
        lines: Sequence[Line],
        pixels: Mapping[str, Spot],
        placer: LabelPlacer,
        theme: Theme,
        centre: Spot | None,
        is_question: bool,
    ) -> None:
        """With a `centre`, labels point away from it. A question's words all try harder."""
        self._centre, self._is_question = centre, is_question
        self._pixels, self._placer, self._theme = pixels, placer, theme
        lines = [line for line in reversed(lines) if line.kind != "side"]
        lines.sort(key=lambda line: line.kind != "gap")  # of a point's lines, the last here wins
        self._line_at = {name: line for line in lines for name in (line.start, line.end)}

    def place(self, marks: Sequence[Mark]) -> list[Label]:
        """Selected words and answers choose first, unless they stand in a column of arrows."""
        labels = [
            _MarkLabel(mark, self._pixels[mark.name], self._sides_for(mark.name), self._theme)
            for mark in marks
        ]
        important = [label for label in labels if label.is_important]
        ends = sorted((e for e in labels if e.name in self._line_at), key=lambda e: e.point[1])
        columns = _columns(ends)
        in_columns = {label for column in columns for label in column}
        found = {label: self._alone(label) for label in important if label not in in_columns}
        for column in columns:
            found |= dict.fromkeys(self._together(column), True)
        for label in (*important, *ends, *labels):
            if label not in found:
                found[label] = self._alone(label)
        return [label for label, has_place in found.items() if has_place]

    def _sides_for(self, name: str) -> tuple[Side, ...]:
        """A label must not lie on its own arrow, so it keeps to the sides away from it."""
        line = self._line_at.get(name)
        x, y = self._pixels[name]
        if self._centre and not (line and math.dist(self._centre, (x, y)) < 1):
            x1, y1 = self._centre
        elif line:
            x1, y1 = self._pixels[line.end if line.start == name else line.start]
        else:
            return AROUND
        towards = {
            side: (side[0] * (x1 - x) + side[1] * (y1 - y) / 3) / math.hypot(*side) ** 2
            for side in AROUND
        }
        return tuple(sorted(AROUND, key=towards.__getitem__))[: None if self._centre else -3]

    def _together(self, column: list[_MarkLabel]) -> list[_MarkLabel]:
        """Those of a column's labels that find room once it has been spread out."""
        height, placed = max(label.face.height for label in column), []
        middles = spread_out([label.point[1] for label in column], height + 0.01)
        for label, middle in zip(column, middles, strict=True):
            shift = abs(middle - label.point[1]) / height
            boxes = (label.box_at(middle, nudge * height) for nudge in _NUDGES)
            if shift <= _FURTHEST and (box := next(filter(self._placer.has_room, boxes), None)):
                label.box, label.tethered = box, shift > _UNTETHERED
                placed.append(label)
        for label in placed:  # only now, since neighbours stand closer than the cells can tell
            self._placer.take(label.box)
        return placed

    def _alone(self, label: _MarkLabel) -> bool:
        """Where marks crowd each other, a label slides along, then stands further off."""
        place, sides = self._placer.place, label.sides
        insists = label.is_important or self._is_question
        tries = [(sides, _STEPS), (AROUND, _STEPS)] if insists else [(sides, _STEPS[:3])]
        return any(
            place(label, sides[:1], label.reach, [step], slide=slide)
            for step in _STEPS[: 3 if label.name in self._line_at else 1]
            for slide in (_SLIDES if sides[0] in (LEFT, RIGHT) else ())
        ) or any(place(label, chosen, label.reach, steps) for chosen, steps in tries)


def _columns(from_the_top: list[_MarkLabel]) -> list[list[_MarkLabel]]:
    """Runs of labels that stand closely one above the other."""
    columns: list[list[_MarkLabel]] = []
    last_boxes: list[QRectF] = []
    for label in (label for label in from_the_top if label.sides[0] in (LEFT, RIGHT)):
        box = label.box_at(label.point[1])
        near = box.adjusted(0, -box.height(), 0, 0)
        above = next((n for n, last in enumerate(last_boxes) if last.intersects(near)), None)
        if above is None:
            columns.append([label])
            last_boxes.append(box)
        else:
            columns[above].append(label)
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
