"""From a scene to its picture: which words are marked, and which lines are drawn."""

import numpy as np

from wvexplorer.gui.map.picture import ORIGIN, PREDICTED, Line, Mark, Picture, Role
from wvexplorer.gui.plotting.viewport import Spot
from wvexplorer.gui.widgets.basic import number
from wvexplorer.model.arrays import Floats
from wvexplorer.model.linalg.measures import measure
from wvexplorer.model.vectors.translation import Aligned
from wvexplorer.spaces.steps.in_context import ByLayer
from wvexplorer.workspace.scene.caption import describe_answer, describe_kept
from wvexplorer.workspace.scene.question import ANSWERS_DRAWN
from wvexplorer.workspace.scene.scene import LIT_NEIGHBOURS, Scene
from wvexplorer.workspace.scene.terms import Term

_MOST_SELECTED_WITH_NEIGHBOURS = 20
_MOST_ARROWS, _LINKED_WORDS = 200, 1_000
_FEWEST_WITH_NAMES = 500
_NOTABLE_COSINE = 0.05


def picture_of(scene: Scene) -> Picture:
    return _Composer(scene).picture()


class _Composer:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.fit = scene, scene.layout.fit
        is_asked = scene.state.trail or isinstance(scene.space.detail, ByLayer)
        self.only = set(self.fit.focus) if is_asked and self.fit.focus else None
        """A question's picture has no arrows or neighbours but those among its own words."""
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
            if not self.only or term.name in self.only:
                self.mark(term, "point")
        is_few = len(scene.selected) <= _MOST_SELECTED_WITH_NEIGHBOURS
        if is_few and not (scene.solution or self.only):
            for term in scene.terms(near.word for near in scene.neighbours[:LIT_NEIGHBOURS]):
                if all(mask is None or mask[term.row] for mask in (scene.shown, scene.passing)):
                    self.mark(term, "near")
        for term in scene.terms(
            name for name in self.fit.focus + self.fit.landmarks if name not in self.spots
        ):
            is_neighbour = self.fit.rings and term.name != self.fit.focus[0]
            if not is_neighbour or scene.passing is None or scene.passing[term.row]:
                legend = scene.colours if is_neighbour else None
                colour = legend.category_of(term.row) if legend else None
                self.mark(term, "near" if is_neighbour else "target", colour)
        self.add_dictionary()
        regions = list(zip(scene.regions or (), scene.region_anchors, strict=True))
        colours = scene.colours
        if scene.selected_in_crowd is not None and regions:  # it would be lost among their colours
            regions, colours = [], None
        featured = scene.layout.foreground
        if featured is not None and len(featured) < _FEWEST_WITH_NAMES:  # the words name themselves
            regions = []
        trail = scene.state.trail
        is_analogy = trail and trail[-1].kind == "analogy"
        marks = list(self.marks.values())
        return Picture(
            scene.embedding.words,
            scene.layout,
            colours,
            scene.selected_in_crowd,
            self.spots,
            marks,
            self.lines,
            self.relations,
            angle,
            regions,
            describe_answer(scene) if is_analogy else None,
            describe_kept(scene),
            scene.space,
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
            if self.only:  # one that has just been drawn is selected, and must not vanish
                pairs = [pair for pair in pairs if self.only.issuperset(pair) or pair in chosen]
            drawn = [pair for n, pair in enumerate(pairs) if n < _MOST_ARROWS or pair in chosen]
            for pair in drawn:
                source, target = self.scene.terms(pair)
                start = self.mark(source, "source", relation.colour)
                end = self.mark(target, "target", relation.colour)
                self.lines.append(Line(start, end, "arrow", relation.colour, pair, pair in chosen))
            if pairs:
                some = (
                    f" ({len(drawn):,} of {len(pairs):,} drawn)" if len(drawn) < len(pairs) else ""
                )
                self.relations.append((relation.name + some, relation.colour))

    def add_dictionary(self) -> None:
        """On the map of two languages, lines join the pairs that the rotation was fitted to."""
        scene = self.scene
        if isinstance(aligned := scene.space.detail, Aligned) and self.fit.is_of_all_words:
            # An export's scene has only some of the rows, so they go by their names.
            words, places = scene.embedding.words, scene.layout.coordinates
            rows = scene.embedding.ranking.among(np.isfinite(places[0]))
            rows = rows if scene.layout.featured is None else scene.layout.featured
            placed = (row for row in rows[:_LINKED_WORDS].tolist() if np.isfinite(places[0, row]))
            spots = {words[row]: (float(places[0, row]), float(places[1, row])) for row in placed}
            for pair in aligned.links(spots)[:_MOST_ARROWS]:
                self.spots |= {word: spots[word] for word in pair}
                self.lines.append(Line(*pair, "side"))

    def add_analogy(self) -> None:
        """The parallelogram, its predicted corner, and the gap from there to the best answer."""
        scene = self.scene
        question, solution = scene.question, scene.solution
        if not (question and solution):
            return
        start = self.mark(scene.terms([question.start])[0], "source")
        typed = scene.focus if len(scene.selected) == 1 else None
        corner = typed.name if typed and typed.row is None else PREDICTED
        if corner == PREDICTED:
            predicted = Term(PREDICTED, solution.predicted_stored, solution.predicted)
            self.place(Mark(PREDICTED, "predicted"), scene.position(predicted))
        self.lines.append(Line(start, corner, "offset"))
        answers = scene.terms(answer.word for answer in solution.answers[:ANSWERS_DRAWN])
        if answers:
            angle = solution.gap.angle if solution.gap else None
            miss = "" if angle is None else f"{number(angle, 0)}° apart"
            self.lines.append(Line(corner, self.mark(answers[0], "answer"), "gap", text=miss))
        if question.example:
            a, b = (term.name for term in scene.terms(question.example))
            self.lines += [Line(a, start, "side"), Line(b, corner, "side")]
            if (a, b) not in scene.state.visible_pairs:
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
        if self.scene.state.trail:
            apart = f"cosine {number(distance.cosine, 2)}, {apart}"
        self.lines.append(Line(a.name, b.name, "measure", text=apart))
        return f"{number(distance.angle, 1)}°"

    def cosine_text(self, cosine: float | None) -> str:
        """With that of two random words, unless it is about the 0 that readers expect."""
        mean = self.scene.embedding.mean_cosine or 0
        baseline = f" (random: {number(mean, 2)})" if abs(mean) >= _NOTABLE_COSINE else ""
        return f"cosine {number(cosine, 2)}{baseline}"

    def add_measures(self) -> None:
        selected = self.scene.selected
        if len(selected) == 2 and all(term.name in self.spots for term in selected):
            a, b = selected
            if not (self.fit.from_origin and {a.name, b.name} == set(self.fit.focus)):
                text = self.cosine_text(measure(a.vector, b.vector).cosine)
                self.lines.append(Line(a.name, b.name, "measure", text=text))
