"""A table's columns as the user sees and names them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

LABEL, DIMENSION, METADATA, IGNORED = ROLES = ("label", "dimension", "metadata", "ignored")
SHOWN_ROWS = 4
_SHOWN_CHARACTERS = 60


@dataclass(frozen=True)
class Column:
    name: str
    role: str
    first_cells: tuple[str, ...] = ()
    reason: str = ""
    """Why it has this role, such as "whole numbers"."""


def first_cells(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(" ".join(cell[:_SHOWN_CHARACTERS].split()) for cell in cells[:SHOWN_ROWS])


def pick(names: Sequence[str], wanted: str, by_number: bool = True) -> range:
    """The column with this name in any letter case or this number from 1, or those of `A:B`."""
    if wanted in names:
        return range(place := names.index(wanted), place + 1)
    wanted = wanted.strip()
    for place, name in enumerate(names):
        if name.casefold() == wanted.casefold() or (by_number and wanted == str(place + 1)):
            return range(place, place + 1)
    if wanted.count(":") == 1:
        first, last = (pick(names, end, by_number) for end in wanted.split(":"))
        if first and last:
            return range(first.start, last.stop)
    return range(0)


def listed(names: Sequence[str], most: int = 12) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + f" and {more:,} more" * (more > 0)


def quoted(name: str) -> str:
    """A column without a title goes by its number, which needs no quotation marks."""
    return name if re.fullmatch(r"(matrix )?column \d+", name) else f"'{name}'"
