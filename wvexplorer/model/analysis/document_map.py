"""Documents as rows of their own, with plain names and their metadata."""

from dataclasses import dataclass
from itertools import pairwise
from textwrap import shorten

import numpy as np

from wvexplorer.model.analysis.documents import FEWER_DOCUMENTS, document_table, table_bytes
from wvexplorer.model.arrays import Floats, Sparse
from wvexplorer.model.build.pipeline import Build
from wvexplorer.model.build.plan import least_memory
from wvexplorer.model.errors import InputError
from wvexplorer.model.items import distinct_names
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.text.content_words import content_words, is_unsuitable
from wvexplorer.model.text.metadata import plain_names, title_column
from wvexplorer.model.text.passages import passage
from wvexplorer.model.text.units import (
    DocumentUnit,
    chapters,
    cut_into,
    paragraph_starts,
    unit_columns,
)
from wvexplorer.model.vectors.embedding import Embedding

TELLING, OPENING, LENGTH = "telling words", "opening", "words"
_TELLING_WORDS, _OPENING_CHARACTERS, _MOST_OPENINGS = 12, 60, 20_000


@dataclass(frozen=True, eq=False)
class DocumentMap:
    embedding: Embedding
    columns: dict[str, list[str]]


def reading_unit(built: Build) -> DocumentUnit:
    """The recipe's, except that one text of prose is cut where its author cut it."""
    tokens, counting = built.tokens, built.plan.counting
    if counting.document != "line" or counting.context == "document" or counting.boundary == "line":
        return counting.document
    if chapters(tokens).headings:
        return "chapter"
    paragraphs = len(paragraph_starts(tokens))
    return "paragraph" if 2 < paragraphs < len(tokens.starts("line")) else "line"


def map_documents(
    built: Build, vectors: Embedding, unit: DocumentUnit, progress: Progress = silent
) -> DocumentMap:
    """Each is the TF-IDF weighted sum of its words' unit vectors, at length 1, less the mean.

    Plain sums would be mostly common words, and all point the same way.
    """
    tokens, units = built.tokens, cut_into(built.tokens, unit)
    if len(units.names) < 2:
        raise InputError(f"This text is a single {unit}: choose a smaller kind of document.")
    work, documents = tokens.budget.work(built.held_bytes), len(units.names)
    cells = min(len(tokens), documents * len(vectors))
    needed = 1.5 * table_bytes(cells, documents) + 4 * vectors.dim * (3 * documents + len(vectors))
    work.reserve(needed, least_memory(built.plan, tokens)[1], FEWER_DOCUMENTS)
    table = document_table(tokens, built.counts.settings, unit, progress, work)
    weights, having = table.by_document.copy(), np.maximum(np.diff(table.by_word.indptr), 1)
    rarities = np.log(len(table.names) / having)
    weights.data = (1 + np.log(weights.data)) * rarities[weights.indices]
    sums = unit_length(weights.astype(np.float32) @ vectors.unit_rows(slice(None)))
    has_words = sums.any(axis=1)
    if not has_words.any():
        raise InputError("These documents all have the same words, so nothing sets them apart.")
    sums[has_words] -= sums[has_words].mean(axis=0)

    columns = unit_columns(tokens, units)
    sizes = np.diff(units.starts, append=len(tokens))
    can_tell = content_words(table.words) & ~np.array(list(map(is_unsuitable, table.words)))
    own = {
        TELLING: _telling_words(table.by_document, rarities * can_tell, table.words, progress),
        LENGTH: [f"{size:.0f}" for size in np.bincount(units.owners, sizes)],
    }
    if len(units.names) <= _MOST_OPENINGS:
        starts = dict(
            zip(units.owners[sizes > 0][::-1], units.starts[sizes > 0][::-1], strict=True)
        )
        own[OPENING] = [""] * len(units.names)
        for done, (owner, start) in enumerate(starts.items()):
            progress("Mapping the documents", done / len(starts))
            own[OPENING][owner] = shorten(
                passage(tokens, int(start)).text, _OPENING_CHARACTERS, placeholder=" …"
            )
    names = units.names if unit == "category" else plain_names(units.names)
    if unit in ("file", "row") and (title := title_column(columns)):
        names = [given or name for given, name in zip(columns[title], names, strict=True)]
    columns |= {title: values for title, values in own.items() if title not in columns}
    return DocumentMap(Embedding(distinct_names(names), sums), columns)


def _telling_words(
    counts: Sparse, worth: Floats, words: list[str], progress: Progress
) -> list[str]:
    scores, found = counts.data * worth[counts.indices], []
    for number, (start, stop) in enumerate(pairwise(counts.indptr.tolist())):
        if number % 1000 == 0:
            progress("Finding telling words", number / counts.shape[0])
        best = start + np.argsort(-scores[start:stop], kind="stable")[:_TELLING_WORDS]
        found.append(", ".join(words[row] for row in counts.indices[best[scores[best] > 0]]))
    return found
