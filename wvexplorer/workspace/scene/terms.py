"""The vectors of terms: words, and the points that are measured like words."""

from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.build.pipeline import Build
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.text.units import Units, cut_into
from wvexplorer.model.vectors import expression
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.state.state import Point


@dataclass(frozen=True, eq=False)
class Term:
    name: str
    vector: Floats
    """What is measured."""
    unit_vector: Floats
    """What a map of unit vectors draws."""
    row: int | None = None
    """None for a point."""
    parts: tuple[int, ...] = ()
    """The rows that are not worth listing as its neighbours: its own, or its arithmetic's."""

    def drawn(self, unit: bool) -> Floats:
        return self.unit_vector if unit else self.vector


def word_term(embedding: Embedding, word: str) -> Term | None:
    row = embedding.lexicon.find(word)
    if row is None or not np.isfinite(embedding.norms[row]):
        return None
    vector = embedding.vectors[row]
    return Term(embedding.words[row], vector, unit_length(vector), row, (row,))


def point_term(point: Point, space: Space, embedding: Embedding, unit: bool) -> Term:
    """Raises InputError if this embedding cannot place the point."""
    if point.kind == "expression":
        return _expression_term(point, embedding, unit)
    if point.kind == "sentence":
        rows = _sentence_rows(point.text, space, embedding)
    else:
        rows = _document_rows(point, space)
    distinct, times = np.unique(rows[embedding.usable[rows]], return_counts=True)
    if not len(distinct):
        raise InputError(f"None of the words in {point.name} has a vector.")
    weights = times / times.sum() if point.pooling == "mean" else times
    vector = weights.astype(np.float32) @ embedding.vectors[distinct]
    return Term(point.name, vector, unit_length(vector))


def _expression_term(point: Point, embedding: Embedding, unit: bool) -> Term:
    result = expression.evaluate(point.text, embedding, unit)
    vector, rows = expression.measured(point.text, embedding, unit)
    return Term(point.name, vector, result, parts=tuple(rows))


def _sentence_rows(text: str, space: Space, embedding: Embedding) -> Ints:
    tokens = space.tokens_of(text)
    found = (embedding.lexicon.find(tokens.types[number]) for number in tokens.ids)
    return np.array([row for row in found if row is not None], np.intp)


def _document_rows(point: Point, space: Space) -> Ints:
    built = space.build
    if built is None:
        raise InputError(f"{point.name} is a document, and this source has no text behind it.")
    units = space.memo.get("units", point.unit, lambda: cut_into(built.tokens, point.unit))
    if point.text not in units.numbers:
        raise InputError(f"This text has no document named {point.text}.")
    return _rows_of(built, units, units.numbers[point.text])


def _rows_of(built: Build, units: Units, document: int) -> Ints:
    ids = np.concatenate([built.tokens.ids[stretch] for stretch in units.stretches(document)])
    rows: Ints = built.counts.vocabulary.row_of_type[ids]
    return rows[rows >= 0]
