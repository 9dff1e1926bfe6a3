"""Figures about the text: cells of its matrix, and its documents."""

from functools import partial

from wvexplorer.model.analysis.documents import DocumentTable, document_table
from wvexplorer.model.errors import InputError
from wvexplorer.model.linalg.measures import measure
from wvexplorer.workspace.lessons.figures.common import (
    MEASURES,
    Figures,
    build_of,
    measured,
    shown,
    small,
)
from wvexplorer.workspace.reports.counts import Evidence, evidence_of
from wvexplorer.workspace.reports.documents import axis_rows, document_unit
from wvexplorer.workspace.scene.scene import Scene


def _cell(scene: Scene, word: str, context: str) -> tuple[Evidence, int, int]:
    """The counts, with the word's row and the context's column."""
    build_of(scene)
    evidence = evidence_of(scene.space)
    assert evidence
    if word not in scene.embedding:
        raise scene.space.unknown(word)
    if (column := evidence.column(context)) is None:
        raise InputError(f"'{context}' is not among the contexts.")
    return evidence, scene.embedding.index(word), column


def _count(scene: Scene, word: str, context: str) -> str:
    """It has decimals only if distant words count for less."""
    evidence, row, column = _cell(scene, word, context)
    return shown(evidence.row(row, evidence.raw)[column]).rstrip("0").rstrip(".")


def _weight(scene: Scene, word: str, context: str) -> str:
    evidence, row, column = _cell(scene, word, context)
    return shown(evidence.row(row, evidence.weighted)[column])


def _chance(scene: Scene, context: str, word: str) -> float:
    evidence, row, column = _cell(scene, word, context)
    counts = evidence.row(row, evidence.raw)
    return float(counts[column] / (counts.sum() or 1))


def _ratio(scene: Scene, context: str, a: str, b: str) -> str:
    above, below = _chance(scene, context, a), _chance(scene, context, b)
    return "∞" if above and not below else shown(above / below if below else None)


def _documents(scene: Scene, *names: str) -> tuple[DocumentTable, list[int]]:
    """The table of the Documents view, and the numbers of these documents in it."""
    built, unit = build_of(scene), document_unit(scene)
    assert unit
    make = partial(document_table, built.tokens, built.counts.settings, unit)
    table = scene.space.memo.get("lesson documents", (built.counts, unit), make)
    for name in set(names) - table.numbers.keys():
        raise InputError(f"There is no document named '{name}'.")
    return table, [table.numbers[name] for name in names]


def _document_count(scene: Scene, word: str, document: str) -> str:
    table, (number,) = _documents(scene, document)
    return f"{table.coordinates([scene.embedding.index(word)])[number, 0]:,.0f}"


def _document_length(scene: Scene, document: str) -> str:
    table, (number,) = _documents(scene, document)
    return f"{table.lengths[number]:,}"


def _between_documents(name: str, scene: Scene, a: str, b: str) -> str:
    table, numbers = _documents(scene, a, b)
    counts = table.coordinates(axis_rows(scene.state.geometry, table, scene.embedding.lexicon))
    return measured(name, measure(*counts[numbers]))


FIGURES: Figures = {
    "tokens": lambda scene: f"{len(build_of(scene).tokens):,}",
    "frequency": lambda scene, word: f"{build_of(scene).tokens.frequency(word):,}",
    "count": _count,
    "weight": _weight,
    "probability": lambda scene, context, word: small(_chance(scene, context, word)),
    "ratio": _ratio,
    "documents": lambda scene: f"{len(_documents(scene)[0].names):,}",
    "document-count": _document_count,
    "document-length": _document_length,
    **{f"document-{name}": partial(_between_documents, name) for name in MEASURES},
}
