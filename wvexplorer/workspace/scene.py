"""A state together with its material, and everything that follows from the two."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from wvexplorer.model.arrays import Floats, Mask
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import top_rows
from wvexplorer.model.vectors.analogy import Solution
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.table import Neighbor
from wvexplorer.workspace.colours import Colours, colour_words
from wvexplorer.workspace.layout import Layout, held_still, lay_out
from wvexplorer.workspace.material import Material
from wvexplorer.workspace.question import Question, answer, question_in
from wvexplorer.workspace.state import Pair, Point, State
from wvexplorer.workspace.terms import Term, point_term, word_term

NEIGHBOURS = 20
LIT_NEIGHBOURS = 10
MOST_TERMS = 150


class Scene:
    """Values are worked out when first asked for, and kept for as long as their inputs hold."""

    def __init__(self, state: State, material: Material) -> None:
        self.state, self.material = state, material
        self._memo = material.memo

    @cached_property
    def embedding(self) -> Embedding:
        material = self.material
        epoch = next((e for e in material.epochs[:-1] if e.number == self.state.epoch), None)
        if epoch is None:
            return material.embedding
        words = material.embedding.lexicon
        return self._memo.get("epoch", epoch.number, lambda: Embedding(words, epoch.vectors))

    @cached_property
    def points(self) -> dict[str, Term]:
        """The state's points that this embedding can place."""
        known: dict[Point, Term | None] = self._memo.get(
            "points", (self.embedding, self.state.unit), dict
        )
        for point in self.state.points:
            if point not in known:
                try:
                    known[point] = point_term(point, self.material, self.embedding, self.state.unit)
                except InputError:
                    known[point] = None
        return {point.name: term for point in self.state.points if (term := known[point])}

    def term(self, name: str) -> Term | None:
        return self.points.get(name) or word_term(self.embedding, name)

    def terms(self, names: Iterable[str]) -> list[Term]:
        """Those of `names` that have a vector."""
        return [term for term in map(self.term, names) if term]

    @cached_property
    def selected(self) -> list[Term]:
        """The last `MOST_TERMS` of the selection that have vectors; a lasso can catch far more."""
        selection = self.state.selection
        inputs = self.embedding, selection, self.state.points, self.state.unit
        return self._memo.get("selected", inputs, lambda: self.terms(selection[-MOST_TERMS:]))

    @cached_property
    def selected_in_crowd(self) -> Mask | None:
        """Which words are selected, if that is more than `selected` holds."""

        def find() -> Mask:
            mask = np.zeros(len(self.embedding), bool)
            rows = map(self.embedding.lexicon.exact, selection)
            mask[[row for row in rows if row is not None]] = True
            return mask

        if len(selection := self.state.selection) <= MOST_TERMS:
            return None
        return self._memo.get("selected in crowd", (self.embedding, selection), find)

    @property
    def focus(self) -> Term | None:
        """The term selected last."""
        return self.selected[-1] if self.selected else None

    def drawable(self, pairs: Iterable[Pair]) -> list[Pair]:
        """The pairs whose words both have a place on the map."""
        find, usable = self.embedding.lexicon.find, self.embedding.usable
        return [
            pair
            for pair in dict.fromkeys(pairs)
            if all((row := find(word)) is not None and usable[row] for word in pair)
        ]

    def ends(self, pairs: Sequence[Pair], unit: bool | None = None) -> tuple[Floats, Floats]:
        """The vectors of the sources and the targets of drawable pairs."""
        embedding = self.embedding
        rows = [embedding.index(word) for pair in pairs for word in pair]
        scaled = self.state.unit if unit is None else unit
        vectors = embedding.unit_rows(rows) if scaled else embedding.vectors[rows]
        return vectors[0::2], vectors[1::2]

    def offsets(self, pairs: Sequence[Pair], unit: bool | None = None) -> Floats:
        sources, targets = self.ends(pairs, unit)
        return targets - sources

    @cached_property
    def shown(self) -> Mask | None:
        """Which words are on the map, or None for all that can be."""
        state, embedding = self.state, self.embedding

        def choose() -> Mask | None:
            shown = np.zeros(len(embedding), bool)
            if state.isolated:
                rows = map(embedding.lexicon.find, state.isolated[-1])
                shown[[row for row in rows if row is not None]] = True
            elif state.commonest and state.commonest < len(embedding):
                shown[: state.commonest] = True
            shown &= embedding.usable
            return shown if shown.any() else None

        return self._memo.get("shown", (embedding, state.isolated[-1:], state.commonest), choose)

    @cached_property
    def layout(self) -> Layout:
        return self._memo.get("layout", self._layout_inputs, self.fitted_layout)

    def fitted_layout(self) -> Layout:
        """The layout as the axes give it, before any turning by `hold_still`."""
        return self._memo.get("fitted layout", self._layout_inputs, lambda: lay_out(self))

    def hold_still(self, earlier: Layout) -> None:
        """Lay out another epoch of the same training so that the map neither spins nor flips."""
        if self.state.axes.kind in ("all", "words", "arrows"):
            self._memo.get("layout", self._layout_inputs, lambda: held_still(self, earlier))

    def position(self, term: Term) -> Floats:
        """Where a term falls on the map, even if it is hidden."""
        plane = self.layout.fit.plane
        return plane.project(term.drawn(plane.unit))

    @property
    def _layout_inputs(self) -> object:
        return self.embedding, plane_inputs(self.state)

    @property
    def _focus_inputs(self) -> object:
        return self.embedding, self.focus and (self.focus.name, self.focus.vector.tobytes())

    @property
    def _colour_inputs(self) -> object:
        colouring = self.state.colouring
        by_focus = colouring.by == "similarity" and self._focus_inputs
        by_groups = colouring.by == "groups" and (
            self.state.groups,
            self.state.isolated[-1:],
            self.state.commonest,
        )
        return self.embedding, colouring, by_focus, by_groups

    @cached_property
    def colours(self) -> Colours | None:
        return self._memo.get("colours", self._colour_inputs, lambda: colour_words(self))

    @cached_property
    def focus_cosines(self) -> Floats:
        """Every word's cosine to the focus, which there must be."""
        assert self.focus
        vector = self.focus.vector
        return self._memo.get("cosines", self._focus_inputs, lambda: self.embedding.cosines(vector))

    @cached_property
    def neighbours(self) -> list[Neighbor]:
        focus, metric = self.focus, self.state.metric
        if focus is None or (metric == "cosine" and not focus.vector.any()):
            return []
        return self._memo.get(
            "neighbours",
            (self._focus_inputs, metric),
            lambda: self.embedding.nearest(
                focus.vector, NEIGHBOURS, metric, focus.parts, self.focus_cosines
            ),
        )

    def nearest_words(self, count: int) -> list[str]:
        """Any number of the focus's neighbours by cosine, without their measures."""
        rows = top_rows(self.focus_cosines, count + 1).tolist()
        own = self.focus.row if self.focus else None
        return [self.embedding.words[row] for row in rows if row != own][:count]

    @cached_property
    def question(self) -> Question | None:
        return question_in(self)

    @cached_property
    def solution(self) -> Solution | None:
        if (question := self.question) is None:
            return None
        return self._memo.get(
            "solution", (self.embedding, question), lambda: answer(self, question)
        )

    @property
    def is_prepared(self) -> bool:
        """Whether the map can be drawn without going through the whole table."""
        return self._memo.has("layout", self._layout_inputs) and (
            self.state.colouring.by in ("none", "similarity")
            or self._memo.has("colours", self._colour_inputs)
        )

    def prepare(self) -> None:
        """Do the slow part of drawing this scene; meant for a background job."""
        _ = self.layout, self.colours, self.points, self.material.beginnings

    def borrow_map(self, earlier: "Scene") -> None:
        """Show an earlier map of the same words until this scene's own has been prepared."""
        self.layout, self.colours = earlier.layout, earlier.colours


def plane_inputs(state: State) -> object:
    """The parts of a state that decide where words fall."""
    axes = state.axes
    needed = {
        "arrows": lambda: state.visible_pairs,
        "relation": lambda: (state.active_relation, state.active_pairs),
        "meaning": lambda: [state.relation(meaning.relation) for meaning in (axes.x, axes.y)],
    }.get(axes.kind, lambda: [point for point in state.points if point.name in axes.terms])
    return axes, state.unit, state.isolated[-1:], state.commonest, needed()
