"""A text's documents as a space of their own."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import cast, get_args

from wvexplorer.model.analysis.documents import Described, map_documents, reading_unit
from wvexplorer.model.arrays import Floats
from wvexplorer.model.build.plan import make_plan
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.text.units import DocumentUnit
from wvexplorer.model.transformer import Encoded
from wvexplorer.model.vectors.texts import TextEmbedding
from wvexplorer.spaces.encoding import encode, encode_for, query_subject
from wvexplorer.spaces.key import Location, Step
from wvexplorer.spaces.memo import Memo
from wvexplorer.spaces.space import Making, Space

_FRAME_SECONDS = 1.0


@dataclass(frozen=True)
class Documents(Step):
    unit: str
    model: Location = ""
    """A sentence model. Without one, a document's vector is made from those of its words."""

    @property
    def subject(self) -> str:
        return f"documents {self.unit}"

    def derive(self, parent: Space, making: Making) -> Space:
        """A row for each document. Its `detail` is its `TextEmbedding`, which takes queries."""
        tokens = _text_of(parent)
        described = describe(tokens, self.unit, parent.recipe, making.progress)
        if self.model:
            return self._encoded(parent, described, making)
        plan = parent.build.plan if parent.build else make_plan(parent.recipe, tokens)
        held = parent.build.held_bytes if parent.build else 0
        rows = map_documents(described, plan, parent.embedding, making.progress, held)
        if not rows.usable.any():
            raise InputError(
                "These documents all have the same vector, so a map would be one point."
            )
        return self._space(parent, rows)

    def _encoded(self, parent: Space, described: Described, making: Making) -> Space:
        queries: dict[str, Floats] = {}
        next_frame = 0.0

        def of_query(text: str, progress: Progress) -> Encoded:
            return encode_for(parent, query_subject(text), self.model, "query", [text], progress)

        def space_of(found: Encoded) -> Space:
            rows = searchable(described.names, described.texts, found, of_query)
            rows.metadata.update(described.columns)
            rows.queries = queries  # shared with the early results
            return self._space(parent, rows)

        def watch(found: Encoded) -> None:
            nonlocal next_frame
            if making.offer and (start := time.monotonic()) >= next_frame and found.vectors.any():
                early = space_of(replace(found, vectors=found.vectors.copy()))
                making.offer(replace(early, unfinished="Not all are encoded yet"))
                next_frame = start + max(_FRAME_SECONDS, 10 * (time.monotonic() - start))

        texts, progress = described.texts, making.progress
        found = encode_for(parent, self.subject, self.model, "document", texts, progress, watch)
        return space_of(found)

    def _space(self, parent: Space, rows: TextEmbedding) -> Space:
        columns = cast(dict[str, list[str]], dict(rows.metadata))
        return parent.with_rows(self, rows, columns, "document", rows)


def describe(tokens: Tokens, unit: str, recipe: Recipe, progress: Progress) -> Described:
    """Workspaces of version 0.1 know a row by its number."""
    units = get_args(DocumentUnit)
    if unit not in units:
        raise InputError(f"A document is one of {', '.join(units)}, not '{unit}'.")
    return Described(tokens, cast(DocumentUnit, unit), recipe.as_in != "0.1", progress)


def encode_texts(
    names: list[str], texts: Sequence[str], model: str, layer: int | None, progress: Progress
) -> TextEmbedding:
    """For a program, which has no workspace to keep them in."""
    found = encode(model, "document", texts, layer, progress)
    return searchable(
        names, texts, found, lambda text, report: encode(model, "query", [text], layer, report)
    )


def searchable(
    names: list[str],
    texts: Sequence[str],
    found: Encoded,
    of_query: Callable[[str, Progress], Encoded],
) -> TextEmbedding:
    def vector_of(text: str, progress: Progress) -> Floats:
        query = of_query(text, progress)
        if query.revision != found.revision:
            raise InputError(
                "The model has changed since it encoded these texts: open them again to search."
            )
        vector: Floats = query.vectors[0]
        return vector

    return TextEmbedding(names, found.vectors, texts, vector_of)


def usual_unit(space: Space) -> DocumentUnit:
    """What counts as one document of a space that has its text, unless the user says."""
    return usual_unit_of(_text_of(space), space.recipe, space.memo)


def usual_unit_of(tokens: Tokens, recipe: Recipe, memo: Memo) -> DocumentUnit:
    if recipe.document != "auto":
        return recipe.document
    return memo.get(
        "reading unit", tokens, lambda: reading_unit(tokens, make_plan(recipe, tokens).counting)
    )


def _text_of(space: Space) -> Tokens:
    if space.tokens is None:
        raise InputError(f"{space.source.title} has no text behind it, so there are no documents.")
    return space.tokens
