"""A state together with its space, and everything that follows from the two."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.projection.regions import Grouping, find_regions, named_by_texts
from wvexplorer.model.projection.word_map import true_neighbours
from wvexplorer.model.vectors.analogy import Solution
from wvexplorer.spaces.resolver import resolve
from wvexplorer.spaces.space import Making, Space
from wvexplorer.spaces.steps.in_context import ByLayer
from wvexplorer.spaces.steps.uses import SenseMap, WordUses
from wvexplorer.workspace.scene.colours import Colours, chosen_categories, colour_words, named
from wvexplorer.workspace.scene.layout import Layout
from wvexplorer.workspace.scene.lookup import Lookup
from wvexplorer.workspace.scene.neighbour_layout import (
    make_neighbour_map,
    neighbour_layout,
    neighbour_map_name,
)
from wvexplorer.workspace.scene.plane_layouts import held_still, lay_out_plane, seen_from
from wvexplorer.workspace.scene.question import (
    AnalogyAsked,
    lay_out_layer,
    lay_out_question,
    question_in,
    solution_to,
)
from wvexplorer.workspace.scene.terms import Term
from wvexplorer.workspace.state.edits import for_other_rows
from wvexplorer.workspace.state.state import State

LIT_NEIGHBOURS = 10
REFUSAL, MEANWHILE = "why there are no other rows", "other rows for now"
Value = TypeVar("Value")


class Scene(Lookup):
    """Adds what the map shows: where words fall, their colours, and the analogy asked.

    Regions, the neighbours kept and the neighbour map take long. A scene that `waits` works them
    out when asked; the window's does without them until a job has put them in the memo.
    """

    def __init__(self, state: State, space: Space, waits: bool = True) -> None:
        super().__init__(state, space)
        self._waits = waits
        self.settling: Floats | None = None
        """The latest frame of a neighbour map that is not finished."""
        self.senses: SenseMap | None = None
        """Set in the scene of a word's uses."""

    @cached_property
    def other_rows(self) -> Space | str | None:
        """The uses or documents that the trail asks for, or why there are none; None until that
        is known."""
        step, space = self.state.step_to_other_rows, self.space
        if step is None:
            return None
        found: Space | str | None = space.at_hand([step]) or self._memo.peek(REFUSAL, step)
        if found or not self._waits:
            return found or self._memo.peek(MEANWHILE, step)
        try:
            return space.after(step, Making(resolve=partial(resolve, known={})))
        except InputError as error:
            return str(error)

    @property
    def drawn(self) -> "Scene":
        """What the map shows: this scene, or one whose rows are not the words."""
        return self._of_other_rows or self

    @cached_property
    def _of_other_rows(self) -> "Scene | None":
        rows, senses = self.other_rows, None
        if not isinstance(rows, Space):
            return None
        if isinstance(rows.detail, WordUses):
            senses = rows.detail.divided(self.state.uses.groups)
        for text in self.state.queries if self._waits else ():
            with suppress(InputError):
                rows.detail.queries[text] = rows.detail.vector_of(text)
        scene = Scene(for_other_rows(self.state), senses.space if senses else rows, self._waits)
        scene.senses = senses
        return scene

    @cached_property
    def layout(self) -> Layout:
        whole, passing = self._whole_layout, self.passing
        if passing is None:
            return self._with_groups(whole)
        return self._memo.get("filtered", (whole, self.state.filters), lambda: whole.only(passing))

    def _with_groups(self, layout: Layout) -> Layout:
        """The user's own coloured words are not left in the backdrop."""
        if layout.featured is None or self.colouring.by != "groups" or not self.colours:
            return layout
        assert self.colours.codes is not None
        grouped = self.embedding.ranking.among(self.colours.codes > 0)
        return self._memo.get(
            "grouped", (layout, self.colours), lambda: layout.with_featured(grouped)
        )

    @property
    def _whole_layout(self) -> Layout:
        fitted = self.fitted_layout
        if len(fitted.coordinates) == 3:
            turn = self.state.turn
            return self._memo.get("turned", (fitted, turn), lambda: seen_from(fitted, turn))
        return self._memo.get("layout", fitted, lambda: fitted)

    @cached_property
    def fitted_layout(self) -> Layout:
        """Before any turning, by the user in three dimensions or by `hold_still`."""
        if not self.wants_neighbour_map:
            return self._memo.get("fitted", self._layout_inputs, self._fit)
        finished = make_neighbour_map(self) if self._waits else self._finished_map
        points = self.settling if finished is None else finished
        if points is None:
            return self._memo.get("fitted", self._layout_inputs, self._fit)
        return self._memo.get(
            "neighbour layout",
            id(points),  # the layout keeps them alive
            lambda: neighbour_layout(self, points, finished is not None),
        )

    def _fit(self) -> Layout:
        trail = self.state.trail
        if isinstance(self.space.detail, ByLayer):
            return lay_out_layer(self, self.space.detail)
        return (lay_out_question(self, trail[-1]) if trail else None) or lay_out_plane(self)

    @property
    def wants_neighbour_map(self) -> bool:
        return self.state.layout == "tsne" and not self.state.trail

    @property
    def lacks_neighbour_map(self) -> bool:
        return self.wants_neighbour_map and self._finished_map is None

    @property
    def _finished_map(self) -> Floats | None:
        return self.space.neighbour_maps.get(neighbour_map_name(self))

    def hold_still(self, earlier: Layout) -> None:
        """Lay out another epoch of the same training so that the map neither spins nor flips."""
        if self.state.is_on_free_plane and earlier.fit.titles:
            fitted = self.fitted_layout
            self._memo.get("layout", fitted, lambda: held_still(self, fitted, earlier))

    def position(self, term: Term) -> Floats:
        """Where a term falls on the map, even if it is hidden."""
        layout = self.layout
        if plane := layout.fit.plane:
            return plane.project(term.drawn(plane.unit))
        if term.row is not None and np.isfinite(layout.all_coordinates[0, term.row]):
            return layout.all_coordinates[:, term.row]
        assert layout.place
        return layout.place(term)

    @property
    def _layout_inputs(self) -> object:
        return self.embedding, plane_inputs(self.state)

    @property
    def _colour_inputs(self) -> object:
        colouring = self.colouring
        by_focus = colouring.by == "similarity" and self._focus_inputs
        by_groups = colouring.by == "groups" and (self.state.groups, self.shown_inputs)
        by_column = colouring.by == "column" and chosen_categories(self)
        return self.embedding, colouring, by_focus, by_groups, by_column

    @cached_property
    def colours(self) -> Colours | None:
        if self.colouring.by != "cluster":
            return self._memo.get("colours", self._colour_inputs, lambda: colour_words(self))
        if not (regions := self.regions):
            return None
        return self._memo.get(
            "region colours", regions, lambda: Colours("", (regions[0].groups + 1).astype(np.uint8))
        )

    @cached_property
    def regions(self) -> tuple[Grouping, ...] | None:
        """Coarse, then fine, where the map shows them; None while they are still to be found."""
        if self.senses:  # named under any colouring, to show what it says about them
            return (self.senses.grouping,)
        if not self.layout.fit.is_of_all_words:
            return ()
        if self.colouring.by != "cluster":
            colours = self.colours
            return self._memo.get(
                "category names", (colours, self.shown_inputs), lambda: named(colours, self)
            )
        return self.find_regions()

    def find_regions(self, progress: Progress = silent) -> tuple[Grouping, ...] | None:
        def find() -> tuple[Grouping, ...]:
            space, rows = self.space, self.embedding.ranking.among(self.shown_or_usable)
            found = find_regions(self.embedding, rows, space.content_words)
            return found if space.noun == "word" else named_by_texts(found, space.texts)

        return self._slowly("regions", self.shown_inputs, find)

    @cached_property
    def region_anchors(self) -> list[Ints]:
        """For each of `regions`, the words at which its groups' names stand."""
        regions, layout = self.regions or (), self.fitted_layout
        return self._memo.get(
            "anchors", (regions, layout), lambda: [r.anchors(layout.coordinates) for r in regions]
        )

    @property
    def can_be_measured(self) -> bool:
        return not (self.fitted_layout.fit.rings or self.lacks_neighbour_map)

    @property
    def measured_rows(self) -> Ints:
        """Those among which `neighbours_kept` counts."""
        return self.shown_rows if self.fitted_layout.featured is None else self.mapped_rows

    def neighbours_kept(self, progress: Progress = silent) -> float | None:
        """A share; None until it is known, and for a map around one word."""
        layout = self.fitted_layout
        if not (self.can_be_measured and layout.is_settled):
            return None

        def measure() -> float:
            truth = self._memo.get(
                "true neighbours",
                (self.shown_inputs, len(self.measured_rows)),
                lambda: true_neighbours(self.embedding, self.measured_rows, progress),
            )
            return truth.kept(layout.coordinates)

        return self._slowly("kept", layout, measure)

    def _slowly(self, name: str, inputs: object, compute: Callable[[], Value]) -> Value | None:
        if self._waits or self._memo.has(name, inputs):
            return self._memo.get(name, inputs, compute)
        return None

    @cached_property
    def question(self) -> AnalogyAsked | None:
        return question_in(self)

    @cached_property
    def solution(self) -> Solution | None:
        return solution_to(self, self.question) if self.question else None

    @property
    def is_prepared(self) -> bool:
        """Whether the map can be drawn without going through the whole table."""
        has_points = self.wants_neighbour_map and not (
            self.lacks_neighbour_map and self.settling is None
        )
        filters = self.state.filters
        return (
            (not filters or self._memo.has("passing", filters))
            and (has_points or self._memo.has("fitted", self._layout_inputs))
            and (
                self.colouring.by in ("none", "similarity", "cluster")
                or self._memo.has("colours", self._colour_inputs)
            )
        )

    def prepare(self) -> None:
        """Do what drawing this scene cannot do without; meant for a background job."""
        _ = self.layout, self.colours, self.points, self.space.content_words
        _ = self.embedding.mean_cosine

    def borrow_map(self, earlier: "Scene") -> None:
        """Show an earlier map of the same words until this scene's own has been prepared."""
        self.layout, self.fitted_layout = earlier.layout, earlier.fitted_layout
        self.colours, self.regions = earlier.colours, earlier.regions


def plane_inputs(state: State) -> object:
    """The parts of a state that decide where words fall."""
    shown = state.unit, state.isolated[-1:], state.commonest
    if state.other_rows:
        vectors = state.uses.vectors, state.uses.model, state.sentence_model, state.context.model
        return state.trail[-1], vectors, state.layout, state.separation
    if state.trail:
        asked = state.trail[-1]
        points = [point for point in state.points if point.name in asked.terms]
        solved = asked.kind == "analogy" and state.analogy_method
        averaged = asked.kind == "analogy" and len(asked.terms) < 3 and state.active_pairs
        return asked, shown, points, solved, averaged
    axes = state.axes
    if state.layout == "tsne":
        return state.layout, shown, state.featured, state.separation
    if axes.kind in ("arrows", "relation"):
        return state.layout, axes.kind, axes.components, shown, state.fitted_pairs
    needed = (
        [state.relation(meaning.relation) for meaning in (axes.x, axes.y)]
        if axes.kind == "meaning"
        else [point for point in state.points if point.name in axes.terms]
    )
    return state.layout, axes, shown, needed, axes.kind == "all" and state.featured
