"""A table that describes the files beside it, one row for each, and is not itself text."""

from collections.abc import Sequence
from dataclasses import replace

from wvexplorer.formats.corpus.rows import cells_of
from wvexplorer.formats.files.tables import LABEL_NAMES, Table
from wvexplorer.model.text.document import Document

MOST_TABLES = 10
"""Among more, none is looked at: they are the corpus."""


def with_side_tables(
    documents: list[Document], tables: Sequence[Table]
) -> tuple[list[Document], list[str]]:
    """The documents with their rows as metadata, without those tables' own; and notes."""
    notes = []
    for table in tables:
        others = [each for each in documents if not _is_from(each, table)]
        files = {document.file for document in others}
        if not (found := _rows_by_file(table, files)):
            continue
        (key, rows), label = found, table.named(LABEL_NAMES)
        documents = [
            replace(
                each,
                metadata={**cells_of(table.columns, row, key), **each.metadata},
                category=each.category if label is None else row[label].strip(),
            )
            if (row := rows.get(each.file))
            else each
            for each in others
        ]
        lacking = sorted(files - rows.keys())
        notes.append(
            f"{table.name} describes the files by its column '{table.columns[key]}', so it was "
            "read as their metadata."
            + (f" It has no row for {lacking[0]}" if lacking else "")
            + (f" and {len(lacking) - 1:,} more." if lacking[1:] else "." * bool(lacking))
        )
    return documents, notes


def _is_from(document: Document, table: Table) -> bool:
    """An archive's top folder may have been taken off the document's name."""
    return f"/{table.name}".endswith(f"/{document.file}")


def _rows_by_file(table: Table, files: set[str]) -> tuple[int, dict[str, list[str]]] | None:
    """The column that names the most files, if those are half of the files or half of the rows."""
    named: dict[str, str | None] = {}
    for file in files:
        for form in set(_forms(file)):
            named[form] = None if form in named else file
    best: tuple[int, dict[str, list[str]]] = 0, {}
    for column in range(len(table.columns)):
        rows = {}
        for row in table.rows:
            forms = _forms(row[column]) if len(row[column]) < 500 else []
            if match := next(filter(None, map(named.get, forms)), None):
                rows[match] = row
        best = (column, rows) if len(rows) > len(best[1]) else best
    is_enough = len(best[1]) > 1 and 2 * len(best[1]) >= min(len(files), len(table.rows))
    # Rows of prose with ids 1, 2, 3 do not describe the files 1.txt and 2.txt.
    return best if is_enough and len(table.rows) <= 20 * len(best[1]) else None


def _forms(path: str) -> list[str]:
    """With and without its folders and its suffix, the fullest first."""
    parts = path.strip().casefold().replace("\\", "/").split("/")
    tails = ["/".join(parts[start:]) for start in range(len(parts))]
    return [form for tail in tails for form in (tail, tail.rpartition(".")[0]) if form]
