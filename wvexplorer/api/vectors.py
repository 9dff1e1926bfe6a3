"""Loading, building, counting and saving."""

import warnings
from collections.abc import Iterable
from typing import Any

from wvexplorer.api import sources
from wvexplorer.api.sources import CountMatrix, Given, Location
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.loading.dataset import Dataset, Reading
from wvexplorer.workspace.state.source import MEMORY, Source
from wvexplorer.workspace.state.state import State


def load(source: Given, **settings: Any) -> Embedding:
    """The vectors of a vector file, a .wvx file, `example:NAME`, `hf:ORG/MODEL` or a corpus."""
    _, dataset, notes = sources.open_source(*sources.interpret(source, settings))
    _warn(notes)
    return dataset.embedding


def build(corpus: Given, **recipe: Any) -> Embedding:
    """Make vectors from a path, paths, `example:NAME` or token lists."""
    source, chosen = sources.interpret(corpus, recipe)
    sources.require_corpus(source)
    _, dataset, notes = sources.open_source(source, chosen)
    _warn(notes)
    return dataset.embedding


def count(corpus: Given, **recipe: Any) -> CountMatrix:
    """The word-by-context matrix; by default, the raw counts that one gets by hand."""
    counts, notes = sources.count_source(corpus, recipe)
    _warn(notes)
    return counts


def save(embedding: Embedding, path: Location) -> None:
    """Write vectors in the format that the suffix of `path` names."""
    vectors, target = as_embedding(embedding), sources.local_path(path)
    source = Source((MEMORY + target.stem,))
    reading = Reading("From Python", is_corpus=False)
    dataset = Dataset(source, Recipe(), vectors, reading)
    _warn(sources.write(target, State(source), dataset))


def as_embedding(vectors: Any) -> Embedding:
    """An Embedding as it is, or one made from gensim's KeyedVectors."""
    if isinstance(vectors, Embedding):
        return vectors
    if not hasattr(vectors, "index_to_key"):
        raise InputError(f"Expected an Embedding or KeyedVectors, not {type(vectors).__name__}.")
    return Embedding(map(str, vectors.index_to_key), vectors.vectors)


def _warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
