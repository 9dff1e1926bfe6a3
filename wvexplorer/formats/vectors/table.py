"""Vectors from a table, once its columns have their roles."""

import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from statistics import median_high
from typing import Any

import msgspec
import numpy as np

from wvexplorer.formats.files.columns import (
    DIMENSION,
    METADATA,
    MISSING,
    SUMMARY,
    Table,
    cell_text,
    is_vector,
    vector_in,
)
from wvexplorer.formats.files.packing import FileError, Member
from wvexplorer.formats.files.tables import read_table
from wvexplorer.formats.files.text import TextFile
from wvexplorer.formats.vectors.roles import SAMPLE_ROWS, Roles, find_roles
from wvexplorer.formats.vectors.rows import STAGE, GrowingMatrix, Options, RawVectors, check_shape
from wvexplorer.model.arrays import Floats
from wvexplorer.model.progress import Progress
from wvexplorer.model.wording import counted

Block = tuple[Sequence[Sequence[str]], Floats]
"""Some rows: their labels and metadata, a column for each of `Roles.texts`; and their vectors."""
_JSON_NUMBERS = msgspec.json.Decoder(list[float])


def roles_of(table: Table, has_word_list: bool) -> Roles:
    columns = [table.texts(place, slice(SAMPLE_ROWS)) for place in range(len(table.titles))]
    titles = table.titles if any(table.titles) else []
    return find_roles(titles, list(zip(*columns, strict=True)), has_word_list)


def read_any_table(
    format: str, has_word_list: bool, member: Member, options: Options, progress: Progress
) -> RawVectors:
    file = TextFile(member, None, partial(progress, STAGE), options.encoding)
    return from_tables(file, format, read_table(file), has_word_list, options)


def from_tables(
    file: TextFile, format: str, tables: Iterator[Table], has_word_list: bool, options: Options
) -> RawVectors:
    """Each dimension may be a column, or each vector a cell."""
    if (first := next(tables, None)) is None:
        raise FileError(file.name, "holds no words with vectors")
    roles = roles_of(first, has_word_list).overruled(file.name, options.columns)
    widths = {place: _width(first.columns[place]) for place in roles.having(DIMENSION)}

    def blocks() -> Iterator[Block]:
        done, most = 0, roles.rows_to_read(file.name, options.limit)
        for table in chain([first], tables):
            rows = slice(most and most - done)
            texts = [table.texts(place, rows) for place in roles.texts]
            parts = []
            for place, width in widths.items():
                try:
                    parts.append(_numbers(table.columns[place][rows], width))
                except _CellError as error:
                    row, fault, advice = error.args
                    owner = (
                        f"row {done + row + 1}" if roles.label is None else repr(texts[0][row][:40])
                    )
                    where = f"in the vector of {owner}, in the column '{roles.columns[place].name}'"
                    raise FileError(file.name, f"has {fault} {where}{advice}") from None
            done += len(table)
            yield texts, np.hstack(parts)

    found = gather(file, format, roles, sum(widths.values()), blocks(), options.limit)
    return by_word(file.name, found, roles, options.limit)


def gather(
    file: TextFile, format: str, roles: Roles, dim: int, blocks: Iterable[Block], limit: int | None
) -> RawVectors:
    matrix = GrowingMatrix(
        file.name, dim, roles.rows_to_read(file.name, limit), lambda _, done: file.report(done)
    )
    columns: list[list[str]] = [[] for _ in roles.texts]
    for texts, vectors in blocks:
        for column, cells in zip(columns, texts, strict=True):
            column += cells
        matrix.extend(vectors, file.done)
        if not matrix.room:
            break
    words = [] if roles.label is None else columns.pop(0)
    metadata = {
        title: list(map(str.strip, cells))
        for title, cells in zip(roles.metadata, columns, strict=True)
    }
    total = len(matrix) if matrix.room else None
    return RawVectors(format, matrix.array(), words, file.notes, metadata, total)


def parse_numbers(rows: Sequence[str], delimiter: str, dim: int) -> Floats | None:
    """None unless every row is exactly `dim` numbers."""
    if not rows or not rows[0].strip():
        return None
    # Three times as fast as loadtxt, but JSON has no `nan`, `.5` or `+1`.
    if delimiter == "," or not any("," in row for row in rows):
        pack, decode = struct.Struct(f"<{dim}f").pack, _JSON_NUMBERS.decode
        with suppress(msgspec.DecodeError, struct.error, OverflowError, UnicodeError):
            packed = [pack(*decode(f"[{row.rstrip().replace(delimiter, ',')}]")) for row in rows]
            return np.frombuffer(b"".join(packed), "<f4").reshape(len(rows), dim)
    try:
        with np.errstate(over="ignore"):
            gap = delimiter.strip(" ") or None
            matrix = np.loadtxt(rows, np.float32, comments=None, delimiter=gap, ndmin=2)
    except ValueError:
        return None
    return matrix if matrix.shape == (len(rows), dim) else None


class _CellError(Exception):
    """A row of the batch, what it has, and the advice."""


def _parts(cell: Any) -> Any:
    if isinstance(cell, str):
        return vector_in(cell)
    return cell if isinstance(cell, list | np.ndarray) else [cell]


def _width(column: Sequence[Any]) -> int:
    sample = [cell for cell in column[:20] if is_vector(cell_text(cell))]
    return median_high(len(_parts(cell)) for cell in sample) if sample else 1


def _numbers(column: Any, width: int) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        with suppress(ValueError, TypeError, OverflowError):
            if not isinstance(column[0], str):
                return np.array(column, np.float32).reshape(len(column), width)
            bare = [cell[1:-1] if cell[:1] + cell[-1:] == "[]" else cell for cell in column]
            if (quick := parse_numbers(bare, "," if "," in bare[0] else " ", width)) is not None:
                return quick
        matrix = np.full((len(column), width), np.nan, np.float32)
        for row, cell in enumerate(column):
            if cell is None or (isinstance(cell, str) and cell.strip() in MISSING):
                continue
            if isinstance(cell, str) and re.search(r"\.\.\.|…", cell):
                advice = ": printing cut the vectors to '...', so save them again in full"
                raise _CellError(row, "more than numbers", advice)
            parts = _parts(cell)
            if len(parts) != width or (
                isinstance(cell, str) and cell.count("[") != cell.count("]")
            ):
                advice = f", which should be a list of {width}: mend or remove it"
                raise _CellError(row, counted(len(parts), "number"), advice)
            try:
                matrix[row] = np.array(parts, np.float32).reshape(width)
            except (ValueError, TypeError, OverflowError):
                raise _CellError(row, "more than numbers", ": mend or remove it") from None
    return matrix


def by_word(name: str, rows: RawVectors, roles: Roles, limit: int | None) -> RawVectors:
    """`rows` as the table has them, turned into one row for each word, with notes on the roles."""
    if not rows.is_from_trainer:
        # Spaces round a cell are a slip, unless they tell tokens apart.
        bare = [word.strip(" ") or word for word in rows.words]
        rows.words = bare if len(set(bare)) == len(set(rows.words)) else rows.words
        if rows.total and (count := _rows_above_totals(rows)) < rows.total:
            rows.notes.append(f"Left out '{rows.words[count]}', which sums up the rows above it.")
            rows.keep_first(count)
    if roles.words_across:
        words = [roles.words_across[place] for place in roles.having(DIMENSION)]
        check_shape(name, len(words), len(rows.vectors))
        rows = replace(rows, words=words, vectors=rows.vectors.T.copy(), metadata={})
        rows.notes.append("The header was taken for the words, and each row for a dimension.")
    elif roles.may_be_long and (wide := _widened(name, rows, roles)):
        rows = wide
    else:
        rows.notes += roles.notes
    rows.columns = roles.columns
    if limit and len(rows.vectors) > limit:
        rows.keep_first(limit)
    return rows


def _rows_above_totals(rows: RawVectors) -> int:
    """`total` and `mean` are words too, so the numbers must bear the name out."""
    count = len(rows.words)
    while count > 2 and SUMMARY.fullmatch(rows.words[count - 1]):
        count -= 1
    is_named = count < len(rows.words)
    if not is_named and (count < 6 or rows.vectors.shape[1] < 2):
        return len(rows.vectors)
    count -= not is_named
    with np.errstate(all="ignore"):
        sums, last = rows.vectors[:count].sum(axis=0, dtype=float), rows.vectors[count]
        for expected in (sums, sums / count) if is_named else (sums,):
            if (
                np.abs(last - expected).max()
                < (0.05 if is_named else 1e-4) * np.abs(expected).max()
            ):
                return count
    # A formula that was never worked out has no value.
    return count if is_named and np.isnan(last).all() else len(rows.vectors)


def _widened(name: str, rows: RawVectors, roles: Roles) -> RawVectors | None:
    """A long table has a row for each pair of a word and a dimension."""
    words, word_of = _numbered(rows.words)
    if not 1 < len(words) <= len(rows.words) / 2:
        return None
    names = [roles.columns[place].name for place in roles.having(DIMENSION)]
    with np.errstate(invalid="ignore"):
        value = int(np.argmax(np.count_nonzero(rows.vectors % 1, axis=0)))
    keys = rows.metadata | {
        title: list(map(str, rows.vectors[:, i].tolist()))
        for i, title in enumerate(names)
        if i != value
    }
    for title, cells in keys.items():
        dimensions, dimension_of = _numbered(cells)
        size = len(words) * len(dimensions)
        if len(dimensions) < 2 or len(cells) < 0.9 * size:
            continue
        if not len(np.unique(word_of * len(dimensions) + dimension_of)) == len(cells) == size:
            raise FileError(
                name,
                f"is a long table, with a row for each word and '{title}', but some of those rows "
                "are missing or repeated: mend them, or save it with one row for each word",
            )
        check_shape(name, len(words), len(dimensions))
        vectors = np.empty((len(words), len(dimensions)), np.float32)
        vectors[word_of, dimension_of] = rows.vectors[:, value]
        note = (
            f"This is a long table: '{title}' names the dimension and '{names[value]}' its value."
        )
        if others := [c.name for c in roles.columns if c.role == METADATA and c.name != title]:
            note += f" Not read: {', '.join(others)}."
        return RawVectors(rows.format, vectors, words, [*rows.notes, note])
    raise FileError(
        name,
        f"repeats its words with one number, '{names[value]}', on each row, as a long table does, "
        "but does not give each word the same dimensions: save it with one row for each word",
    )


def _numbered(cells: list[str]) -> tuple[list[str], np.ndarray]:
    """The distinct cells, and for each cell its place among them."""
    places: dict[str, int] = {}
    found = [places.setdefault(cell, len(places)) for cell in cells]
    return list(places), np.array(found, np.int64)
