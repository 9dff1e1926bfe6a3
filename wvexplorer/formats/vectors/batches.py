"""Vectors from a table that comes as batches of columns, as Parquet and JSON give them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_high
from typing import Any, TypeAlias

import numpy as np

from wvexplorer.formats.files.columns import DIMENSION
from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.vectors.cells import MISSING, is_vector, vector_in
from wvexplorer.formats.vectors.reshape import by_word, rows_to_read
from wvexplorer.formats.vectors.roles import SAMPLE_ROWS, Roles, find_roles
from wvexplorer.formats.vectors.rows import GrowingMatrix, Options, Rows, counted, trimmed
from wvexplorer.model.arrays import Floats
from wvexplorer.model.progress import Progress

Batch: TypeAlias = tuple[Sequence[Any], float]
"""Columns, each a list or an array, and the share of the file at which they end."""
_ROWS = 1_000


def batches_of(rows: Iterable[tuple[Sequence[Any], float]]) -> Iterator[Batch]:
    """From equally long rows, each with the share of the file at which it ends."""
    remaining = iter(rows)
    while part := list(islice(remaining, _ROWS)):
        yield list(zip(*(row for row, _ in part), strict=True)), part[-1][1]


def roles_of(titles: Sequence[str], batch: Batch, has_word_list: bool) -> Roles:
    columns = [[_text(cell) for cell in column[:SAMPLE_ROWS]] for column in batch[0]]
    return find_roles(titles, list(zip(*columns, strict=True)), has_word_list)


def read_batches(
    name: str,
    format: str,
    titles: Sequence[str],
    batches: Iterator[Batch],
    has_word_list: bool,
    options: Options,
    progress: Progress,
) -> Rows:
    if (first := next(batches, None)) is None or not first[0] or not len(first[0][0]):
        raise FileError(name, "holds no words with vectors")
    roles = roles_of(titles, first, has_word_list).overruled(name, options.columns)
    widths = {place: _width(first[0][place]) for place in roles.having(DIMENSION)}
    limit = rows_to_read(name, roles, options.limit)
    matrix = GrowingMatrix(name, sum(widths.values()), limit, progress)
    label, places = roles.label, roles.metadata
    words: list[str] = []
    metadata: dict[str, list[str]] = {title: [] for title in places}
    for whole, done in chain([first], batches):
        columns = [column[: matrix.room] for column in whole]
        labels = [] if label is None else list(map(_text, columns[label]))
        parts = []
        for place, width in widths.items():
            try:
                parts.append(_numbers(columns[place], width))
            except _CellError as error:
                row, fault, advice = error.args
                owner = f"'{labels[row][:40]}'" if labels else f"row {len(matrix) + row + 1}"
                where = f"in the vector of {owner}, in the column '{roles.columns[place].name}'"
                raise FileError(name, f"has {fault} {where}{advice}") from None
        words += labels
        for title, place in places.items():
            metadata[title] += map(_text, columns[place])
        matrix.extend(np.hstack(parts), done)
        if not matrix.room:
            break
    total = len(matrix) if matrix.room else None
    rows = Rows(format, matrix.array(), trimmed(words), [], metadata, total)
    return by_word(name, rows, roles, options.limit)


class _CellError(Exception):
    """A row of the batch, what it has, and the advice."""


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        # JSON can spell half a surrogate pair, which no file can hold.
        return cell if cell.isascii() else cell.encode(errors="replace").decode()
    if isinstance(cell, np.ndarray | list):
        return _text(f"[{', '.join(map(str, cell))}]")
    return "" if cell is None or cell != cell else str(cell)


def _parts(cell: Any) -> Any:
    if isinstance(cell, str):
        return vector_in(cell)
    if isinstance(cell, list) and len(cell) == 1 and isinstance(cell[0], list):
        return cell[0]  # A batch of one, as encoders return it.
    return cell if isinstance(cell, list | np.ndarray) else [cell]


def _width(column: Sequence[Any]) -> int:
    sample = [cell for cell in column[:20] if is_vector(_text(cell))]
    return median_high(len(_parts(cell)) for cell in sample) if sample else 1


def _numbers(column: Any, width: int) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        if isinstance(column, np.ndarray) and column.size == len(column) * width:
            return column.astype(np.float32).reshape(-1, width)
        if width == 1 and all(type(cell) is float for cell in column):
            return np.array(column, np.float32)[:, None]
        matrix = np.full((len(column), width), np.nan, np.float32)
        for row, cell in enumerate(column):
            if cell is None or (isinstance(cell, str) and cell.strip() in MISSING):
                continue
            parts = _parts(cell)
            is_cut = isinstance(cell, str) and cell.count("[") != cell.count("]")
            if len(parts) != width or is_cut:
                advice = f", which should be a list of {width}: mend or remove it"
                raise _CellError(row, counted(len(parts), "number"), advice)
            try:
                matrix[row] = np.array(parts, np.float32).reshape(width)
            except (ValueError, TypeError, OverflowError):
                raise _CellError(row, "more than numbers", ": save them in full") from None
    return matrix
