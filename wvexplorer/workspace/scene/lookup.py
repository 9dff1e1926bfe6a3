"""The words that a state names, looked up in its space."""

from collections.abc import Iterable, Sequence

import numpy as np

from wvexplorer.formats.lists.words import parse_words
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import top_rows
from wvexplorer.model.text.content_words import most_telling
from wvexplorer.model.vector_table import Neighbor
from wvexplorer.model.vectors.relation import spell_sides
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.scene.filters import passing
from wvexplorer.workspace.scene.terms import Term, point_term, word_term
from wvexplorer.workspace.state.state import Colouring, Meaning, Pair, Point, State

NEIGHBOURS = 20
MOST_TERMS = 150
_LEADING = 330
HARDLY_MORE = 1.25
"""If there are at most so many times the words to feature, all are."""


class Lookup:
    """Values are worked out when first asked for, and kept for as long as their inputs hold."""

    def __init__(self, state: State, space: Space) -> None:
        """`space` is the one in use: after the state's steps, at its epoch."""
        self.state, self.space, self.embedding = state, space, space.embedding
        self._memo = space.memo

    @cached_property
    def points(self) -> dict[str, Term]:
        """The state's points that this embedding can place."""
        known: dict[Point, Term | None] = self._memo.get(
            "points", (self.embedding, self.state.unit), dict
        )
        for point in self.state.points:
            if point not in known or (point.kind == "query" and not known[point]):  # a job's
                try:
                    known[point] = point_term(point, self.space, self.embedding, self.state.unit)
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
        inputs = self.embedding, selection, tuple(self.points.values()), self.state.unit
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
        distinct = list(dict.fromkeys(pairs))
        starts, ends = spell_sides(self.embedding, distinct)
        return [(a, b) for a, b in distinct if a in starts.rows and b in ends.rows]

    def ends(self, pairs: Sequence[Pair], unit: bool | None = None) -> tuple[Floats, Floats]:
        """The vectors of the sources and the targets of drawable pairs."""
        embedding = self.embedding
        rows = [embedding.index(word) for pair in pairs for word in pair]
        scaled = self.state.unit if unit is None else unit
        vectors = embedding.unit_rows(rows) if scaled else embedding.vectors[rows]
        return vectors[0::2], vectors[1::2]

    def end_words(self, meaning: Meaning) -> tuple[list[str], list[str]]:
        """Those at the low and the high end of an axis that have a place on the map."""
        if relation := self.state.relation(meaning.relation):
            pairs = self.drawable(relation.pairs)
            return [pair[0] for pair in pairs], [pair[1] for pair in pairs]

        def listed(typed: str) -> list[str]:
            words = [typed] if typed in self.embedding else parse_words(typed)
            return [pair[0] for pair in self.drawable((word, word) for word in words)]

        return listed(meaning.negative), listed(meaning.positive)

    def end_means(self, meaning: Meaning) -> tuple[Floats, Floats] | None:
        """The mean vector of each end. None if one is empty, or both are the same."""
        means = []
        for words in self.end_words(meaning):
            if not words:
                return None
            vectors = self.ends([(word, word) for word in words])[0]
            means.append(vectors.mean(axis=0, dtype=np.float64))
        return (means[0], means[1]) if (means[0] != means[1]).any() else None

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
                shown = embedding.lexicon.mask_of(state.isolated[-1])
            elif state.commonest and state.commonest < len(embedding):
                shown[: state.commonest] = True
            shown &= embedding.usable
            return shown if shown.any() else None

        return self._memo.get("shown", self.shown_inputs, choose)

    @cached_property
    def featured(self) -> Ints | None:
        """The rows that the map of all words is made for, commonest first; None for all shown."""
        count, space = self.state.featured, self.space

        def choose() -> Ints | None:
            rows = self.embedding.ranking.among(self.shown_or_usable)
            if count is None or space.noun != "word" or len(rows) <= HARDLY_MORE * count:
                return None
            return most_telling(self.embedding.words, rows, space.content_words, count)

        return self._memo.get("featured", self.mapped_inputs, choose)

    @property
    def mapped_rows(self) -> Ints:
        """Those that PCA or t-SNE is worked out from, in the table's order."""
        return self.shown_rows if self.featured is None else np.sort(self.featured)

    @property
    def mapped_inputs(self) -> object:
        return self.shown_inputs, self.state.featured

    @property
    def colouring(self) -> Colouring:
        """Regions stand in for a column that these rows lack."""
        wanted = self.state.colouring
        is_lacking = wanted.by == "column" and wanted.column not in self.space.metadata
        return Colouring() if is_lacking else wanted

    @cached_property
    def passing(self) -> Mask | None:
        """Which rows the filters leave, or None for all."""
        return passing(self.space, self.state.filters)

    @property
    def shown_inputs(self) -> object:
        return self.embedding, self.state.isolated[-1:], self.state.commonest

    @property
    def shown_rows(self) -> Ints:
        return np.flatnonzero(self.shown_or_usable)

    @property
    def shown_or_usable(self) -> Mask:
        return self.embedding.usable if self.shown is None else self.shown

    @property
    def _focus_inputs(self) -> object:
        return self.embedding, self.focus and (self.focus.name, self.focus.vector.tobytes())

    @cached_property
    def focus_cosines(self) -> Floats:
        """Every word's cosine to the focus, which there must be."""
        focus = self.focus
        assert focus
        inputs = self.embedding, focus.vector.tobytes()
        return self._memo.get("cosines", inputs, lambda: self.embedding.cosines(focus.vector))

    def leading_cosines(self, term: Term, count: int) -> Floats:
        """Exact for the `count` highest. The panel's list and a word's picture share one pass."""
        embedding, count = self.embedding, max(count, _LEADING)
        inputs = embedding, term.vector.tobytes(), count
        return self._memo.get(
            "leading cosines", inputs, lambda: embedding.leading_cosines(term.vector, count)
        )

    @cached_property
    def neighbours(self) -> list[Neighbor]:
        focus, metric = self.focus, self.state.metric
        if focus is None or (metric == "cosine" and not focus.vector.any()):
            return []

        def find() -> list[Neighbor]:
            if metric == "cosine" and self.colouring.by != "similarity":
                cosines = self.leading_cosines(focus, 2 * NEIGHBOURS + len(focus.parts))
            else:
                cosines = self.focus_cosines
            return self.embedding.nearest(focus.vector, NEIGHBOURS, metric, focus.parts, cosines)

        return self._memo.get("neighbours", (self._focus_inputs, metric), find)

    def nearest_words(self, count: int) -> list[str]:
        """Any number of the focus's neighbours by cosine, without their measures."""
        assert self.focus
        rows = top_rows(self.leading_cosines(self.focus, count + 1), count + 1).tolist()
        return [self.embedding.words[row] for row in rows if row != self.focus.row][:count]
