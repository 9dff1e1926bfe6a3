"""Cutting a corpus into documents, and saying where a position is."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.cached import cached_property
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.metadata import plain_name
from wvexplorer.model.text.sections import chapters, paragraph_starts
from wvexplorer.model.text.tokens import Tokens

DocumentUnit: TypeAlias = Literal["file", "chapter", "paragraph", "line", "row", "category"]


@dataclass(frozen=True, eq=False)
class Units:
    """Stretches of the corpus, and the named document that each belongs to."""

    names: list[str]
    starts: Ints
    owners: Ints

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    def stretches(self, document: int) -> list[slice]:
        starts, last = self.starts, len(self.starts) - 1
        owned = np.flatnonzero(self.owners == document)
        return [slice(starts[n], starts[n + 1] if n < last else None) for n in owned]


def natural_unit(tokens: Tokens) -> DocumentUnit:
    if len(tokens.document_names) == 1:
        return "line"
    return "row" if tokens.has_rows else "file"


def cut_into(tokens: Tokens, unit: DocumentUnit) -> Units:
    if unit == "line":
        starts = tokens.starts("line")
        names = [f"line {number + 1}" for number in range(len(starts))]
        return Units(names, starts, np.arange(len(starts)))
    if unit in ("chapter", "paragraph"):
        return _sections(tokens, unit)
    if unit == "category" and tokens.document_categories.is_blank:
        raise InputError(
            "This corpus has no categories: put its files into subfolders, or name a label column."
        )
    labels = {
        "file": tokens.document_files,
        "row": tokens.document_names,
        "category": tokens.document_categories,
    }[unit]
    numbers: dict[str, int] = {}
    owners = [numbers.setdefault(label or "no category", len(numbers)) for label in labels]
    return Units(list(numbers), tokens.document_starts, np.array(owners))


def _sections(tokens: Tokens, unit: DocumentUnit) -> Units:
    found = chapters(tokens)
    if unit == "chapter" and not found.headings:
        raise InputError(
            "No chapters were found: each needs a heading on a line of its own, such as Chapter 1."
        )
    headings = dict(zip(found.starts.tolist(), found.headings, strict=True))
    starts = np.union1d(tokens.starts("document"), found.starts)
    starts = starts if unit == "chapter" else paragraph_starts(tokens)
    names, seen = [], Counter[str]()
    documents = tokens.document_names.take(tokens.document_at(starts))
    for start, document in zip(starts.tolist(), documents, strict=True):
        owner = f"{document}, " * (len(tokens.document_names) > 1)
        name = owner + (headings.get(start, "Opening") if unit == "chapter" else unit)
        seen[name] += 1
        number = f" {seen[name]}" if unit == "paragraph" else f" ({seen[name]})" * (seen[name] > 1)
        names.append(name + number)
    return Units(names, starts, np.arange(len(starts)))


def columns_at(tokens: Tokens, positions: Ints) -> dict[str, list[str]]:
    """The metadata of the documents at these positions, with their chapters counted from 1."""
    documents = tokens.document_at(positions)
    columns = {title: cells.take(documents) for title, cells in tokens.document_columns.items()}
    if len(starts := chapters(tokens).starts) and "chapter" not in columns:
        before = np.searchsorted(starts, tokens.document_starts[documents])
        numbers = np.searchsorted(starts, positions, "right") - before
        columns["chapter"] = [str(number or "") for number in numbers.tolist()]
    return columns


def unit_columns(tokens: Tokens, units: Units) -> dict[str, list[str]]:
    """One value for each of `units.names`. It is empty where a unit's parts differ."""
    holds_text = np.diff(units.starts, append=len(tokens)) > 0
    columns, owners = {}, units.owners[holds_text].tolist()
    for title, values in columns_at(tokens, units.starts[holds_text]).items():
        agreed: dict[int, str] = {}
        for owner, value in zip(owners, values, strict=True):
            agreed[owner] = value if agreed.get(owner, value) == value else ""
        if any(agreed.values()):
            columns[title] = [agreed.get(owner, "") for owner in range(len(units.names))]
    return columns


def origin(tokens: Tokens, position: int) -> str:
    """Where a position is, for a reader: "1861-Lincoln", or "moby-dick, Chapter 36"."""
    document = int(tokens.document_at(np.array([position]))[0])
    metadata = {title: values[document] for title, values in tokens.document_columns.items()}
    parts = [plain_name(tokens.document_names[document], metadata)]
    found = chapters(tokens)
    chapter = int(np.searchsorted(found.starts, position, "right")) - 1
    if chapter >= 0 and found.starts[chapter] >= tokens.document_starts[document]:
        parts.append(found.headings[chapter])
    elif len(tokens.document_names) == 1:
        parts.append(f"line {tokens.written.line_of(position):,}")
    return ", ".join(filter(None, parts))
