"""Results that go straight into `pandas.DataFrame`, and show as tables in a notebook."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from html import escape
from typing import Any, ClassVar, TypeVar

Row = TypeVar("Row")

_ROWS_SHOWN = 60


class Rows(list[Row]):
    """A list of dataclasses, whose fields are the columns."""

    def _repr_html_(self) -> str:
        if not self:
            return "<p>No rows</p>"
        first: Any = self[0]
        names = [field.name for field in fields(first) if field.repr]
        half, is_long = _ROWS_SHOWN // 2, len(self) > _ROWS_SHOWN
        shown = [*self[:half], *self[-half:]] if is_long else self
        cells = [[getattr(row, name) for name in names] for row in shown]
        if is_long:
            cells.insert(half, [f"… {len(self) - _ROWS_SHOWN:,} more"] + [""] * (len(names) - 1))
        return _table(names, cells)


class Record:
    """A dataclass that stands alone, as a table of one row."""

    def _repr_html_(self) -> str:
        return Rows([self])._repr_html_()


class Report:
    """A few figures above one table."""

    figures: ClassVar[tuple[str, ...]] = ()
    """The attributes that a notebook shows above it."""
    table: ClassVar[str]
    """The attribute that holds the rows."""

    def _repr_html_(self) -> str:
        values = [getattr(self, name) for name in self.figures]
        return (_table(self.figures, [values]) if values else "") + Rows(
            getattr(self, self.table)
        )._repr_html_()


class Listing(Report):
    """A report that iterates over its rows. pandas would then no longer take a list of such
    reports as a row each, so a class that has been released as a `Report` must stay one."""

    def __iter__(self) -> Iterator[Any]:
        yield from getattr(self, self.table)


def _table(names: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head = "".join(f"<th>{name}</th>" for name in names)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(_text(value))}</td>" for value in row) + "</tr>"
        for row in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value))
    return "–" if value is None else f"{value:z.4f}" if isinstance(value, float) else str(value)
