"""Cutting a corpus into the documents of a word-by-document matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.tokens import Tokens

DocumentUnit: TypeAlias = Literal["file", "line", "row", "category"]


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
    documents = len(tokens.document_names)
    if documents == 1:
        return "line"
    return "file" if len(set(tokens.document_files)) == documents else "row"


def cut_into(tokens: Tokens, unit: DocumentUnit) -> Units:
    if unit == "line":
        starts = tokens.starts("line")
        names = [f"line {number + 1}" for number in range(len(starts))]
        return Units(names, starts, np.arange(len(starts)))
    if unit == "category" and not any(tokens.document_categories):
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
