"""Tables for spreadsheets: text stays text, numbers stay numbers."""

import csv
import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO, TypeAlias

from wvexplorer.formats.atomic import atomic_write

Cell: TypeAlias = str | float | int | None
Rows: TypeAlias = Iterable[Sequence[Cell]]

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_rows(stream: TextIO, rows: Rows, delimiter: str = ",") -> None:
    """Text that could start a formula gets a leading apostrophe; None and NaN are left empty."""
    line = io.StringIO()
    # The writer quotes only the line ends that it uses itself, so it has to use both.
    writer = csv.writer(line, delimiter=delimiter, lineterminator="\r\n")
    for row in rows:
        line.seek(0)
        line.truncate()
        writer.writerow([_defused(cell) for cell in row])
        stream.write(line.getvalue()[:-2] + "\n")


def table_text(rows: Rows, delimiter: str = ",") -> str:
    text = io.StringIO()
    write_rows(text, rows, delimiter)
    return text.getvalue()


def write_table(path: str | os.PathLike[str], rows: Rows) -> None:
    """Write CSV, or TSV if the name ends in .tsv."""
    delimiter = "\t" if Path(path).suffix.lower() == ".tsv" else ","
    with atomic_write(path) as file:
        # Without a byte-order mark, Excel reads UTF-8 as the local code page.
        text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace", newline="")
        write_rows(text, rows, delimiter)
        text.detach()


def _defused(cell: Cell) -> Cell:
    if isinstance(cell, str):
        risky = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_STARTS)
        return f"'{cell}" if risky else cell
    return None if cell != cell else cell
