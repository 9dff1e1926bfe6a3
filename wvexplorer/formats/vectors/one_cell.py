"""Tables with each whole vector in one cell, as pandas saves a column of lists or arrays."""

import re
from functools import partial
from statistics import median_high

import numpy as np

from wvexplorer.formats.files import tables
from wvexplorer.formats.files.packing import CHUNK, HEAD, FileError, Member
from wvexplorer.formats.files.text import TextFile
from wvexplorer.formats.vectors.layout import PROSE_DIMENSIONS, WORD_TITLES
from wvexplorer.formats.vectors.rows import STAGE, GrowingMatrix, Match, Rows, counted, trimmed
from wvexplorer.model.progress import Progress, silent

_NUMBER = r"-?\d+\.\d*(?:e[-+]?\d+)?"
_VECTOR = re.compile(rf"\s*\[?\s*{_NUMBER}[,\s]+-?\d[-+.,\de\snaif]*\]?\s*")
# Two numbers parted by other than what parts them from the word.
_HINT = re.compile(
    rf'\[\s*{_NUMBER}[,\s]|\t{_NUMBER},|[,;]{_NUMBER} +-?\d|"{_NUMBER}[, ]+-?\d'.encode()
)
_SAMPLE_ROWS = 20


def match(member: Member, _: bool) -> Match | None:
    """Not so for texts that come with a few numbers each, such as a place's coordinates."""
    if not _HINT.search(member.head):
        return None
    try:
        table = _table(member, CHUNK // 4, silent)
        vector = _columns(table)[1]
    except FileError:
        return None
    sample = table.rows[:_SAMPLE_ROWS]
    cells = (cell for row in sample for cell in row if not _VECTOR.fullmatch(cell))
    has_prose = sum(len(cell.split()) > 3 for cell in cells) > len(sample) / 2
    if has_prose and len(_numbers(sample[0][vector])) < PROSE_DIMENSIONS:
        return None
    return Match(partial(_read, table if len(member.head) < HEAD else None))


def _read(
    table: tables.Table | None, member: Member, limit: int | None, progress: Progress
) -> Rows:
    table = table or _table(member, None, progress)
    word, vector = _columns(table)
    rows = table.rows[:limit]
    dim = median_high(len(_numbers(row[vector])) for row in table.rows[:_SAMPLE_ROWS])
    matrix = GrowingMatrix(member.name, dim, limit, progress)
    for count, row in enumerate(rows, 1):
        numbers = _numbers(row[vector])
        where = f"in the vector of '{row[word][:40]}'"
        if len(numbers) != dim or row[vector].count("[") != row[vector].count("]"):
            found = counted(len(numbers), "number")
            raise FileError(
                member.name,
                f"has {found} {where}, which should be a list of {dim}: mend or remove it",
            )
        try:
            with np.errstate(over="ignore"):
                values = np.array(numbers, np.float32)
        except ValueError as error:
            raise FileError(
                member.name, f"has more than numbers {where}: save them in full"
            ) from error
        matrix.extend(values, count / len(rows))
    metadata = {
        title: [row[column] for row in rows]
        for column, title in enumerate(table.columns)
        if column not in (word, vector)
    }
    notes = [f"The words are from the column '{table.columns[word]}'."] if metadata else []
    words = trimmed([row[word] for row in rows])
    return Rows("Table of vectors", matrix.array(), words, notes, metadata)


def _table(member: Member, at_most: int | None, progress: Progress) -> tables.Table:
    file = TextFile(member, at_most, partial(progress, STAGE))
    if re.match(r'\s*\[?\s*\{\s*"', file.start):
        return tables.read_json(file)
    table = tables.read_delimited(file, ",")
    if any(map(_VECTOR.fullmatch, table.columns)):  # A short first row passed for a header.
        titles = tables.column_names([""] * len(table.columns))
        return tables.Table(table.name, titles, [table.columns, *table.rows])
    return table


def _columns(table: tables.Table) -> tuple[int, int]:
    """Those of the words and of the vectors."""
    columns = list(zip(*table.rows[:_SAMPLE_ROWS], strict=True))
    vectors = [
        i
        for i, cells in enumerate(columns)
        if 2 * sum(bool(_VECTOR.fullmatch(cell)) for cell in cells) > len(cells)
    ]
    others = [i for i in range(len(columns)) if i not in vectors]
    if len(vectors) != 1 or not others:
        raise FileError(table.name, "needs a column of words and one column of vectors")
    word = table.named(WORD_TITLES)
    if word is None or word in vectors:
        word = next((i for i in others if not "".join(columns[i]).isdecimal()), others[0])
    return word, vectors[0]


def _numbers(cell: str) -> list[str]:
    return cell.strip().strip("[]").replace(",", " ").split()
