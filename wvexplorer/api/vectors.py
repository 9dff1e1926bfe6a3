"""Loading, building, counting and saving."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from wvexplorer.api import sources
from wvexplorer.api.sources import CountMatrix, Given, Location
from wvexplorer.formats.files.inputs import is_workspace_name
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.space import Reading, Space, handed_over
from wvexplorer.workspace.state.state import State

# So that a figure of loaded vectors is labelled and captioned as the window's is.
_origins: WeakKeyDictionary[Embedding, tuple[Source, Recipe, Reading]] = WeakKeyDictionary()


def load(source: Given, **settings: Any) -> Embedding:
    """The vectors of a vector file, a .wvx file, `example:NAME`, `hf:ORG/MODEL` or a corpus."""
    _, space, notes = sources.open_source(*sources.interpret(source, settings))
    warn(notes)
    return _handed_out(space)


def build(corpus: Given, **recipe: Any) -> Embedding:
    """Make vectors from a path, paths, `example:NAME` or token lists."""
    source, chosen = sources.interpret(corpus, recipe)
    sources.require_corpus(source)
    _, space, notes = sources.open_source(source, chosen)
    warn(notes)
    return _handed_out(space)


def count(corpus: Given, **recipe: Any) -> CountMatrix:
    """The word-by-context matrix; by default, the raw counts that one gets by hand."""
    counts, notes = sources.count_source(corpus, recipe)
    warn(notes)
    return counts


def save(embedding: Embedding, path: Location) -> None:
    """Write vectors in the format that the suffix of `path` names."""
    vectors, target = as_embedding(embedding), sources.local_path(path)
    space = handed_over(vectors, target.stem)
    if (origin := _origins.get(vectors)) and origin[2].is_corpus and not is_workspace_name(target):
        space.metadata.pop("count", None)  # We added it, so its loss needs no warning.
    warn(sources.write(target, State(space.source), space))


def opened(given: Any, settings: Mapping[str, Any]) -> tuple[State, Space, tuple[str, ...]]:
    """`sources.open_source` for whatever a caller has: a source, or vectors in memory."""
    if not is_in_memory(given):
        return sources.open_source(*sources.interpret(given, settings))
    space = handed_over(as_embedding(given), "Your vectors")
    if origin := _origins.get(space.embedding):
        space = replace(space, source=origin[0], recipe=origin[1], reading=origin[2])
    return State(*space.key), space, unused_in_memory(settings)


def is_in_memory(given: Any) -> bool:
    return isinstance(given, Embedding) or hasattr(given, "index_to_key")


def unused_in_memory(settings: Mapping[str, Any]) -> tuple[str, ...]:
    names = ", ".join(name for name, value in settings.items() if value is not None)
    return (f"These vectors are already made, so {names} had no effect.",) if names else ()


def metadata_of(space: Space) -> dict[str, list[Any]]:
    """A file's columns as text, but the count of a text's words as numbers."""
    if space.reading.is_corpus and space.frequencies is not None:
        return {**space.metadata, "count": space.frequencies.tolist()}
    return dict(space.metadata)


def _handed_out(space: Space) -> Embedding:
    space.embedding.metadata.update(metadata_of(space))
    _origins[space.embedding] = space.source, space.recipe, space.reading
    return space.embedding


def as_embedding(vectors: Any) -> Embedding:
    """An Embedding as it is, or one made from gensim's KeyedVectors."""
    if isinstance(vectors, Embedding):
        return vectors
    if not hasattr(vectors, "index_to_key"):
        raise InputError(f"Expected an Embedding or KeyedVectors, not {type(vectors).__name__}.")
    return Embedding(map(str, vectors.index_to_key), vectors.vectors)


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
