"""Tables that do not have a row for each word: long ones, and transposed ones."""

from dataclasses import replace

import numpy as np

from wvexplorer.formats.files.columns import DIMENSION, METADATA
from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.vectors.roles import Roles
from wvexplorer.formats.vectors.rows import Rows, check_shape
from wvexplorer.model import limits


def rows_to_read(name: str, roles: Roles, limit: int | None) -> int | None:
    if len(roles.words_across) > limits.MAX_DIMENSIONS:
        raise FileError(
            name,
            f"has its words in the header, where the limit is {limits.MAX_DIMENSIONS:,}: "
            "transpose it, so that each word has a row",
        )
    return None if roles.words_across or roles.may_be_long else limit


def by_word(name: str, rows: Rows, roles: Roles, limit: int | None) -> Rows:
    """`rows` as the table has them, turned into one row for each word, with notes on the roles."""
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
        rows.words, rows.vectors = rows.words[:limit], rows.vectors[:limit].copy()
        rows.metadata = {title: cells[:limit] for title, cells in rows.metadata.items()}
    return rows


def _widened(name: str, rows: Rows, roles: Roles) -> Rows | None:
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
        return Rows(rows.format, vectors, words, [*rows.notes, note])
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
