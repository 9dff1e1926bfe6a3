"""The documents of a corpus, as vectors with metadata."""

from typing import Any

from wvexplorer.api import sources
from wvexplorer.api.sources import Given
from wvexplorer.api.vectors import warn
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.reports.documents import document_unit
from wvexplorer.workspace.scene.documents import documents_or_reason
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state import trail
from wvexplorer.workspace.state.state import State


def documents(corpus: Given, unit: str | None = None, **recipe: Any) -> Embedding:
    """A vector for each document, under its plain name, with its metadata."""
    source, chosen = sources.interpret(corpus, recipe)
    sources.require_corpus(source)
    state, space, notes = sources.open_source(source, chosen)
    warn(notes)
    found = documents_in(state, space, unit)
    found.embedding.metadata.update(found.metadata)
    return found.embedding


def documents_in(
    state: State, space: Space, unit: str | None, progress: Progress = silent
) -> Space:
    state = trail.show_documents(state, str(unit or document_unit(Scene(state, space)) or "file"))
    if isinstance(found := documents_or_reason(Scene(state, space), progress), str):
        raise InputError(found)
    return found
