"""What is on the map, in the plane's coordinates and before any colour is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from wvexplorer.gui.plotting.axes import Axes
from wvexplorer.gui.plotting.viewport import Spot, camera_around
from wvexplorer.gui.widgets.basic import number
from wvexplorer.model.arrays import Floats, Mask
from wvexplorer.model.linalg.measures import measure
from wvexplorer.workspace.scene.colours import Colours
from wvexplorer.workspace.scene.layout import Layout
from wvexplorer.workspace.scene.scene import LIT_NEIGHBOURS, Scene
from wvexplorer.workspace.scene.terms import Term
from wvexplorer.workspace.state.state import Camera, Pair

Role = Literal["selected", "answer", "predicted", "source", "target", "point", "near", "origin"]
# Not names that a term can have, since no word is empty or starts with a NUL.
PREDICTED, ORIGIN = "\0predicted", "\0origin"
_MOST_SELECTED_WITH_NEIGHBOURS = 20
_MOST_ARROWS = 200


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
    labelled_last: Mask | None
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
    angle: str = ""
    """In two words' own plane, the angle between them."""

    @cached_property
    def has_arrows(self) -> bool:
        """With arrows on the map, the crowd steps back."""
        return any(line.kind != "measure" for line in self.lines)

    @property
    def axes(self) -> Axes:
        return Axes(*self.layout.fit.titles)

    @cached_property
    def home(self) -> Camera:
        """The camera that holds what the axes were fitted to."""
        fit = self.layout.fit
        if not fit.focus:
            points = [self.spots[mark.name] for mark in self.marks if mark.row is None]
            extra = np.array(points, np.float32).reshape(-1, 2).T
            coordinates = self.layout.coordinates
            return camera_around(np.hstack([coordinates, extra]) if points else coordinates, 1.1)
        names = (*fit.focus, ORIGIN)
        return camera_around(np.array([self.spots[n] for n in names if n in self.spots]).T)

    def moving_from(self, earlier: "Picture", share: float) -> "Picture":
        """This picture with everything `share` of the way from where it was in `earlier`."""
        before, after = earlier.layout.coordinates, self.layout.coordinates
        coordinates = np.where(np.isnan(before), after, before + (after - before) * share)
        spots = dict(self.spots)
        for mark in self.marks:
            start = earlier.spots.get(mark.name)
            if start is None and mark.row is not None and np.isfinite(before[0, mark.row]):
                start = tuple(before[:, mark.row].tolist())
            if start:
                (x, y), (x0, y0) = spots[mark.name], start
                spots[mark.name] = x0 + (x - x0) * share, y0 + (y - y0) * share
        return replace(self, layout=replace(self.layout, coordinates=coordinates), spots=spots)


def picture_of(scene: Scene) -> Picture:
    return _Composer(scene).picture()


class _Composer:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.fit = scene, scene.layout.fit
        self.spots: dict[str, Spot] = {}
        self.marks: dict[str, Mark] = {}
        self.lines: list[Line] = []
        self.relations: list[tuple[str, int]] = []

    def picture(self) -> Picture:
        scene = self.scene
        for term in reversed(scene.selected):
            self.mark(term, "selected")
        self.add_analogy()
        self.add_arrows()
        angle = self.add_vectors() if self.fit.from_origin else ""
        self.add_measures()
        for term in scene.points.values():
            self.mark(term, "point")
        if not scene.solution and len(scene.selected) <= _MOST_SELECTED_WITH_NEIGHBOURS:
            for term in scene.terms(near.word for near in scene.neighbours[:LIT_NEIGHBOURS]):
                if scene.shown is None or scene.shown[term.row]:
                    self.mark(term, "near")
        for term in scene.terms(
            name for name in self.fit.focus + self.fit.landmarks if name not in self.spots
        ):
            self.mark(term, "target")
        marks = list(self.marks.values())
        return Picture(
            scene.embedding.words,
            scene.dataset.beginnings,
            scene.layout,
            scene.colours,
            scene.selected_in_crowd,
            self.spots,
            marks,
            self.lines,
            self.relations,
            angle,
        )

    def mark(self, term: Term, role: Role, colour: int | None = None) -> str:
        if term.name not in self.marks and term.vector.any():
            self.place(Mark(term.name, role, term.row, colour), self.scene.position(term))
        return term.name

    def place(self, mark: Mark, position: Floats) -> None:
        self.marks[mark.name] = mark
        self.spots[mark.name] = float(position[0]), float(position[1])

    def add_arrows(self) -> None:
        state, chosen = self.scene.state, set(self.scene.state.selected_pairs[:_MOST_ARROWS])
        for relation in state.relations:
            pairs = self.scene.drawable(relation.pairs) if relation.visible else []
            drawn = [pair for n, pair in enumerate(pairs) if n < _MOST_ARROWS or pair in chosen]
            for pair in drawn:
                source, target = self.scene.terms(pair)
                start = self.mark(source, "source", relation.colour)
                end = self.mark(target, "target", relation.colour)
                self.lines.append(Line(start, end, "arrow", relation.colour, pair, pair in chosen))
            if pairs:
                some = f" ({len(drawn):,} of {len(pairs):,} drawn)" * (len(drawn) < len(pairs))
                self.relations.append((relation.name + some, relation.colour))

    def add_analogy(self) -> None:
        """The parallelogram, its predicted corner, and the gap from there to the best answer."""
        scene, plane = self.scene, self.fit.plane
        question, solution = scene.question, scene.solution
        if not (question and solution and scene.focus):
            return
        start = self.mark(scene.terms([question.start])[0], "source")
        corner = PREDICTED if scene.focus.row is not None else scene.focus.name
        if corner == PREDICTED:
            predicted = solution.predicted if plane.unit else solution.predicted_stored
            self.place(Mark(PREDICTED, "predicted"), plane.project(predicted))
        self.lines.append(Line(start, corner, "offset"))
        answers = scene.terms(answer.word for answer in solution.answers[:3])
        if answers:
            self.lines.append(Line(corner, self.mark(answers[0], "answer"), "gap"))
        if question.example:
            a, b = (term.name for term in scene.terms(question.example))
            self.lines += [Line(a, start, "side"), Line(b, corner, "side")]
            if corner != PREDICTED:
                self.lines.append(Line(a, b, "vector"))
            self.mark_example(a, b)
        for term in answers[1:]:
            self.mark(term, "near")

    def mark_example(self, a: str, b: str) -> None:
        active = self.scene.state.relation(self.scene.state.active_relation)
        colour = active.colour if active and (a, b) in active.pairs else None
        source, target = self.scene.terms((a, b))
        self.mark(source, "source", colour)
        self.mark(target, "target", colour)

    def add_vectors(self) -> str:
        self.place(Mark(ORIGIN, "origin"), np.zeros(2))
        a, b = self.scene.terms(self.fit.focus)
        distance = measure(a.vector, b.vector)
        for term, norm in ((a, distance.norm_a), (b, distance.norm_b)):
            name = self.mark(term, "selected")
            self.lines.append(Line(ORIGIN, name, "vector", text=f"length {number(norm, 2)}"))
        apart = f"distance {number(distance.euclidean, 2)}"
        self.lines.append(Line(a.name, b.name, "measure", text=apart))
        return f"{number(distance.angle, 1)}°"

    def add_measures(self) -> None:
        selected = self.scene.selected
        if len(selected) == 2 and all(term.name in self.spots for term in selected):
            a, b = selected
            if not (self.fit.from_origin and {a.name, b.name} == set(self.fit.focus)):
                text = f"cosine {number(measure(a.vector, b.vector).cosine, 2)}"
                self.lines.append(Line(a.name, b.name, "measure", text=text))
