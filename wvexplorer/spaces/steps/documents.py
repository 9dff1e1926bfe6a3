"""A text's documents as a space of their own."""

from typing import cast, get_args

from wvexplorer.model.analysis.document_map import map_documents
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.units import DocumentUnit
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.space import Reading, Space


def documents_of(corpus: Space, words: Embedding, unit: str, progress: Progress = silent) -> Space:
    """A row for each document, made from the vectors of its `words`."""
    if corpus.build is None:
        raise InputError(f"{corpus.source.title} has no text behind it, so there are no documents.")
    if unit not in (units := get_args(DocumentUnit)):
        raise InputError(f"A document is one of {', '.join(units)}, not '{unit}'.")
    found = map_documents(corpus.build, words, cast(DocumentUnit, unit), progress)
    if not found.embedding.usable.any():
        raise InputError("These documents all have the same vector, so a map would be one point.")
    reading = Reading("Documents", is_corpus=False)
    return Space(*corpus.key, found.embedding, reading, None, found.columns, rows_are="document")
