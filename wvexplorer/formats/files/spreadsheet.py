"""Tables for spreadsheets: text stays text, numbers stay numbers."""

import codecs
import csv
import io
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TextIO, TypeAlias

from wvexplorer.formats.files.atomic import atomic_write
from wvexplorer.model.arrays import Sparse
from wvexplorer.model.progress import Progress

Cell: TypeAlias = str | float | int | None
Rows: TypeAlias = Iterable[Sequence[Cell]]

FORMULA_START = r"[=+\-@＝＋－＠]"
_RISKY = re.compile(rf"[\t\r]|\s*{FORMULA_START}")


def write_rows(stream: TextIO, rows: Rows, delimiter: str = ",") -> None:
    """Text that could start a formula gets a leading apostrophe; None and NaN are left empty."""
    # The writer quotes only the line ends that it uses itself, so it has to use both.
    with_line_feeds = SimpleNamespace(write=lambda line: stream.write(line[:-2] + "\n"))
    writer = csv.writer(with_line_feeds, delimiter=delimiter, lineterminator="\r\n")
    writer.writerows([_defused(cell) for cell in row] for row in rows)


def write_matrix(
    stream: TextIO, rows: Sequence[str], columns: Sequence[str], matrix: Sparse, progress: Progress
) -> None:
    """As `write_rows` would with every cell, but each run of zeros is one step."""
    write_rows(stream, [["", *columns]])
    for number, word in enumerate(rows):
        progress("Writing the matrix", number / len(rows))
        stored = slice(*matrix.indptr[number : number + 2])
        cells = zip(matrix.indices[stored].tolist(), matrix.data[stored].tolist(), strict=True)
        pieces: list[str] = []
        written = 0
        for column, value in sorted(cells):
            pieces += ",0" * (column - written), f",{int(value) if value % 1 == 0 else value}"
            written = column + 1
        stream.write(table_text([[word]])[:-1])
        stream.write("".join([*pieces, ",0" * (len(columns) - written), "\n"]))


def table_text(rows: Rows, delimiter: str = ",") -> str:
    text = io.StringIO()
    write_rows(text, rows, delimiter)
    return text.getvalue()


def write_table(path: str | os.PathLike[str], rows: Rows) -> None:
    """Write CSV, or TSV if the name ends in .tsv."""
    delimiter = "\t" if Path(path).suffix.lower() == ".tsv" else ","
    with atomic_write(path) as file:
        # Without a byte-order mark, Excel reads UTF-8 as the local code page.
        file.write(codecs.BOM_UTF8)
        text = io.TextIOWrapper(file, encoding="utf-8", errors="replace", newline="")
        write_rows(text, rows, delimiter)
        text.detach()


def _defused(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return cell if cell.isalnum() or not _RISKY.match(cell) else f"'{cell}"
    return None if cell != cell else cell
