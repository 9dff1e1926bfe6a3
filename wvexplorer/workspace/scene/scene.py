"""A state together with its dataset, and everything that follows from the two."""

from functools import cached_property

from wvexplorer.model.arrays import Floats
from wvexplorer.model.vectors.analogy import Solution
from wvexplorer.workspace.scene.colours import Colours, colour_words
from wvexplorer.workspace.scene.layout import Layout, held_still, lay_out
from wvexplorer.workspace.scene.lookup import Lookup
from wvexplorer.workspace.scene.question import Question, answer, question_in
from wvexplorer.workspace.scene.terms import Term
from wvexplorer.workspace.state.state import State

LIT_NEIGHBOURS = 10


class Scene(Lookup):
    """Adds what the map shows: where words fall, their colours, and the analogy asked."""

    @cached_property
    def layout(self) -> Layout:
        return self._memo.get("layout", self._layout_inputs, self.fitted_layout)

    def fitted_layout(self) -> Layout:
        """The layout as the axes give it, before any turning by `hold_still`."""
        return self._memo.get("fitted layout", self._layout_inputs, lambda: lay_out(self))

    def hold_still(self, earlier: Layout) -> None:
        """Lay out another epoch of the same training so that the map neither spins nor flips."""
        if self.state.axes.kind in ("all", "words", "arrows"):
            self._memo.get(
                "layout",
                self._layout_inputs,
                lambda: held_still(self, self.fitted_layout(), earlier),
            )

    def position(self, term: Term) -> Floats:
        """Where a term falls on the map, even if it is hidden."""
        plane = self.layout.fit.plane
        return plane.project(term.drawn(plane.unit))

    @property
    def _layout_inputs(self) -> object:
        return self.embedding, plane_inputs(self.state)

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
        _ = self.layout, self.colours, self.points, self.dataset.beginnings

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
