"""A text's documents as a space of their own, for the map."""

from typing import cast, get_args

from wvexplorer.model.analysis.document_map import map_documents
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.units import DocumentUnit
from wvexplorer.spaces.space import Reading, Space
from wvexplorer.workspace.scene.lookup import Lookup


def documents_inputs(scene: Lookup) -> object:
    return scene.state.mapped_unit, scene.embedding


def documents_or_reason(scene: Lookup, progress: Progress = silent) -> Space | str:
    corpus, unit = scene.space, scene.state.mapped_unit
    if corpus.build is None:
        return f"{corpus.source.title} has no text behind it, so there are no documents."
    if unit not in (units := get_args(DocumentUnit)):
        return f"A document is one of {', '.join(units)}, not '{unit}'."
    try:
        found = map_documents(corpus.build, scene.embedding, cast(DocumentUnit, unit), progress)
    except InputError as error:
        return str(error)
    if not found.embedding.usable.any():
        return "These documents all have the same vector, so a map would be one point."
    reading = Reading("Documents", is_corpus=False)
    return Space(*corpus.key, found.embedding, reading, None, found.columns, rows_are="document")
