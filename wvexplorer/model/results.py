"""Results that go straight into `pandas.DataFrame`, and show as tables in a notebook or `print`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from typing import Any, ClassVar, TypeAlias, TypeVar

Item = TypeVar("Item")
Cells: TypeAlias = Sequence[Sequence[object]]
"""A table, with the titles of its columns in the first row."""

_ROWS_SHOWN = 60


class Result:
    notes: Sequence[str] = ()
    """What was assumed, skipped or missing. A function of `wv` also gives these as warnings."""

    def _tables(self) -> list[Cells]:
        """By default, a dataclass that stands alone as one row."""
        return Rows([self])._tables()

    def __str__(self) -> str:
        return "\n\n".join(map(text_table, self._tables())) or "No rows"

    def _repr_html_(self) -> str:
        return "".join(map(_html_table, self._tables())) or "<p>No rows</p>"


class Rows(Result, list[Item]):
    """A list of dataclasses, whose fields are the columns."""

    def _tables(self) -> list[Cells]:
        if not self:
            return []
        first: Any = self[0]
        names = [field.name for field in fields(first) if field.repr]
        half, is_long = _ROWS_SHOWN // 2, len(self) > _ROWS_SHOWN
        shown = [*self[:half], *self[-half:]] if is_long else self
        cells = [[getattr(row, name) for name in names] for row in shown]
        if is_long:
            cells.insert(half, [f"… {len(self) - _ROWS_SHOWN:,} more"] + [""] * (len(names) - 1))
        return [[names, *cells]]


class Listing(Result):
    """A few figures above one table, over whose rows it iterates."""

    figures: ClassVar[tuple[str, ...]] = ()
    """The attributes that are shown above the table."""
    table: ClassVar[str]
    """The attribute that holds the rows."""

    def __iter__(self) -> Iterator[Any]:
        yield from getattr(self, self.table)

    def _tables(self) -> list[Cells]:
        tables = Rows(self)._tables()
        if self.figures:
            tables.insert(0, [self.figures, [getattr(self, name) for name in self.figures]])
        return tables


def text_table(rows: Iterable[Sequence[object]]) -> str:
    cells = [list(map(_text, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _html_table(cells: Cells) -> str:
    from html import escape

    head = "".join(f"<th>{escape(_text(name))}</th>" for name in cells[0])
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(_text(value))}</td>" for value in row) + "</tr>"
        for row in cells[1:]
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _text(value: object) -> str:
    if value is None:
        return "undefined"
    if isinstance(value, dict):
        return ", ".join(f"{_text(key)}: {_text(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        is_interval = len(value) == 2 and isinstance(value[0], float)
        return (" to " if is_interval else ", ").join(map(_text, value))
    text = f"{value:z.4f}" if isinstance(value, float) else str(value)
    return text if text.isprintable() else repr(text)
