"""The vectors of terms: words, and the points that are measured like words."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.text.units import DocumentUnit, Units, cut_into
from wvexplorer.model.vectors import expression
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.texts import TextEmbedding
from wvexplorer.spaces.encoding import in_pieces
from wvexplorer.spaces.space import Making, Space
from wvexplorer.spaces.steps.documents import Documents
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
    if point.kind == "query":
        if not isinstance(space.detail, TextEmbedding) or point.text not in space.detail.queries:
            raise InputError(f"{point.name} has a place only on the map of documents.")
        vector = space.detail.queries[point.text]
        return Term(point.name, vector, unit_length(vector))
    if point.kind == "pieces":
        vector = in_pieces(space, point.text).vectors[0]
        return Term(point.name, vector, unit_length(vector))
    if point.kind == "sentence":
        tokens = space.tokens_of(point.text)
        found = (embedding.lexicon.find(tokens.types[number]) for number in tokens.ids)
        return _pooled(point, embedding, found)
    if space.tokens is None:
        raise InputError(f"{point.name} is a document, and this source has no text behind it.")
    tokens, units = space.tokens, units_of(space, point.unit)
    if point.text not in units.numbers:
        raise InputError(f"This text has no document named {point.text}.")
    number = units.numbers[point.text]
    if point.pooling == "tfidf":
        direction = space.after(Documents(point.unit), Making()).embedding.unit_rows([number])[0]
        return Term(point.name, direction * embedding.norms[embedding.usable].mean(), direction)
    # Files of versions 1 and 2 pool a document as they do a sentence.
    words = (tokens.types[each] for part in units.stretches(number) for each in tokens.ids[part])
    return _pooled(point, embedding, map(embedding.lexicon.exact, words))


def _pooled(point: Point, embedding: Embedding, found: Iterable[int | None]) -> Term:
    rows = np.array([row for row in found if row is not None], np.intp)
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


def units_of(space: Space, unit: DocumentUnit) -> Units:
    tokens = space.tokens
    assert tokens
    return space.memo.get("units", unit, lambda: cut_into(tokens, unit))
