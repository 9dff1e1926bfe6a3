"""A table's columns: what their cells hold, and how the user sees and names them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

LABEL, DIMENSION, METADATA, IGNORED = ROLES = ("label", "dimension", "metadata", "ignored")
TEXT_TITLES = (
    *("text", "content", "body", "review", "sentence", "tweet", "message", "comment"),
    *("full_text", "abstract"),
)
WORD_TITLES = ("word", "words", "token", "tokens", "term", "lemma", "key", "name", "label", "text")
MISSING = ("", "NA", "N/A", "#N/A")
NUMBER = re.compile(
    r"[-−+]?(?:(?:\d++(?:[.,]\d*+)?|[.,]\d++)(?:e[-+]?\d++)?|nan|inf(?:inity)?)", re.I | re.A
)
SUMMARY = re.compile(
    r"(?i)\s*(?:grand )?(?:totals?|totaa?l[et]?|sum|summe|gesamt|mean|average):?\s*"
)
"""What a spreadsheet's last row may be called."""
SHOWN_ROWS = 4
_SHOWN_CHARACTERS = 60
_BRACKETS = str.maketrans("[](){},;", " " * 8)
# What Python, NumPy, PyTorch and R print around the numbers of a list.
_WRAPPING = re.compile(r"\b(?:dtype|device|grad_fn)=[^,)]{0,40}|\b[a-z][\w.]{0,20}\(")


@dataclass(frozen=True)
class Table:
    """Some rows of a table, in whatever format it was saved. A long one comes as many of these."""

    titles: list[str]
    """Empty for a column that has none."""
    columns: Sequence[Sequence[Any]]
    """A cell is text, a number, a list of numbers or None. Columns of numbers may be arrays."""

    @classmethod
    def of_rows(cls, titles: list[str], rows: Sequence[Sequence[Any]]) -> "Table":
        return cls(titles, list(zip(*rows, strict=True)) or [()] * len(titles))

    def __len__(self) -> int:
        return len(self.columns[0]) if self.titles else 0

    @property
    def names(self) -> list[str]:
        return column_names(self.titles)

    def texts(self, place: int, rows: slice = slice(None)) -> list[str]:
        cells = self.columns[place][rows]
        return [cell if type(cell) is str and cell.isascii() else cell_text(cell) for cell in cells]

    def titled(self, titles: Sequence[str]) -> int | None:
        """The place of the first of these. `tweet.text` will do for `text`."""
        folded = [title.casefold() for title in self.titles]
        for own in (folded, [title.rpartition(".")[2] for title in folded]):
            for title in titles:
                if title in own:
                    return own.index(title)
        return None


@dataclass(frozen=True)
class FileColumn:
    """A column as the user sees it, to check or change its role."""

    name: str
    role: str
    first_cells: tuple[str, ...] = ()
    reason: str = ""
    """Why it has this role, such as "whole numbers"."""


def column_names(titles: Sequence[str]) -> list[str]:
    """A column whose title is empty or taken goes by its number."""
    firsts = {title: i for i, title in reversed([*enumerate(titles)])}
    return [
        title if title and firsts[title] == i else f"column {i + 1}"
        for i, title in enumerate(titles)
    ]


def cell_text(cell: Any) -> str:
    if isinstance(cell, str):
        # JSON can spell half a surrogate pair, which no file can hold.
        return cell.encode(errors="replace").decode()
    if hasattr(cell, "__len__"):
        return f"[{', '.join(map(cell_text, cell))}]"
    if isinstance(cell, bool):
        return str(cell).lower()
    return "" if cell is None or cell != cell else str(cell)


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell.strip()))


def vector_in(cell: str) -> list[str]:
    """The numbers of a cell such as `[0.1, 0.2]` or `array([0.1, 0.2], dtype=float32)`."""
    return (_WRAPPING.sub(" ", cell) if "(" in cell else cell).translate(_BRACKETS).split()


def is_vector(cell: str) -> bool:
    """Also if it was printed with `...` for most of its numbers."""
    parts = vector_in(cell[:300])[:6]
    if len(parts) < 2 or not is_number(parts[0]):
        return False
    is_list = cell.lstrip().startswith("[") or re.search(r"\d\.\d", parts[0] + parts[1])
    is_amount = re.fullmatch(r"\s*-?\d{1,3}(,\d{3})+\.\d+\s*", cell)
    are_numbers = all(
        is_number(part.rstrip(".…") or "0") for part in parts[: max(2, len(parts) - 1)]
    )
    return bool(is_list and are_numbers and not is_amount)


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


def quoted(name: str) -> str:
    """A column without a title goes by its number, which needs no quotation marks."""
    return name if re.fullmatch(r"(matrix )?column \d+", name) else f"'{name}'"
