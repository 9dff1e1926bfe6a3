"""The shapes that vectors take in JSON: maps from words, records, and all that pandas writes."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from wvexplorer.formats.files.columns import listed
from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.vectors.cells import numbered_family
from wvexplorer.model import limits

_Table = tuple[list[str], Iterator[tuple[list[Any], float]]]
"""Titles, and rows with the share of the file at which they end."""


def from_value(name: str, value: Any, notes: list[str], depth: int = 0) -> _Table:
    if isinstance(value, list):
        return from_records(name, ((record, i / len(value)) for i, record in enumerate(value, 1)))
    if not isinstance(value, dict) or not value or depth > 5:
        raise _no_shape(name)
    if all(isinstance(value.get(key), list) for key in ("columns", "data")):  # pandas' "split"
        data = [row if isinstance(row, list) else [] for row in value["data"]]
        index = value.get("index", range(len(data)))
        if not isinstance(index, list | range) or len(index) != len(data):
            raise _no_shape(name)
        titles = ["", *map(str, value["columns"])]
        rows = (([word, *row], 1.0) for word, row in zip(index, data, strict=True))
        return titles, _even(name, rows, len(titles))

    parts = {key: part for key, part in value.items() if isinstance(part, dict | list) and part}
    if not parts:
        raise _no_shape(name)
    kinds = {_kind(part) for part in parts.values()}
    if len(parts) == len(value) and "other" not in kinds and (len(value) > 1 or "numbers" in kinds):
        return _by_key(name, value)
    # The table is in the longest parts, and the rest describes it.
    longest = max(map(len, parts.values()))
    table = {key: part for key, part in parts.items() if len(part) == longest}
    if len({type(part) for part in table.values()}) > 1:  # A map, and a list of its keys.
        table = {key: part for key, part in table.items() if isinstance(part, dict)}
    if unread := [f"'{key}'" for key in value if key not in table]:
        if len(unread) > 10 or (kinds == {"numbers"} and len(table) > 1):
            return _by_key(name, value)  # Words, of which some have lost their vector.
        notes.append(f"Of this JSON file, these keys were not read: {listed(unread)}.")
    if len(table) == 1:
        return from_value(name, next(iter(table.values())), notes, depth + 1)
    if longest == 1:
        return _by_key(name, table)  # Each word has a record or a list with only its vector.
    return _by_column(name, table)


def _kind(part: dict[str, Any] | list[Any]) -> str:
    cells = islice(part.values() if isinstance(part, dict) else part, 100)
    types = {float if _is_number(cell) else type(cell) for cell in cells if cell is not None}
    if len(types) > 1:
        return "mixed"
    return "numbers" if types <= {float} else "other"


def _is_number(cell: Any) -> bool:
    return type(cell) is int or (type(cell) is str and bool(re.fullmatch(r"-?\d+\.[-+\de]+", cell)))


def _by_key(name: str, value: dict[str, Any]) -> _Table:
    """Each key is a word, unless the keys are numbered or fewer, as those of columns are."""
    first = next(iter(value.values()))
    if isinstance(first, dict) and _kind(first) == "numbers":
        outer, inner = (2 * len(numbered_family([*keys])) > len(keys) for keys in (value, first))
        if outer > inner or (outer == inner and len(value) < len(first)):
            return _by_column(name, value)
    pairs = enumerate(value.items(), 1)
    if isinstance(first, dict):
        if not all(isinstance(part, dict) for part in value.values()):
            raise _no_shape(name)
        return from_records(name, (({"": key, **part}, i / len(value)) for i, (key, part) in pairs))
    return ["word", "vector"], (([key, part], i / len(value)) for i, (key, part) in pairs)


def _by_column(name: str, table: dict[str, Any]) -> _Table:
    columns = list(table.values())
    if all(isinstance(column, list) for column in columns):
        return list(table), ((list(row), 1.0) for row in zip(*columns, strict=True))
    if not all(isinstance(c, dict) and c.keys() == columns[0].keys() for c in columns):
        raise _no_shape(name)
    return ["", *table], (([key, *(c[key] for c in columns)], 1.0) for key in columns[0])


def from_records(name: str, records: Iterator[tuple[Any, float]]) -> _Table:
    start = list(islice(records, 1_000))
    first, everything = start[0][0] if start else None, chain(start, records)
    if isinstance(first, list):
        if _kind(first) == "numbers":
            return [], (([record], done) for record, done in everything)
        return [], _even(name, everything, len(first))
    if not all(isinstance(record, dict) for record, _ in start) or not first:
        raise _no_shape(name)
    titles = list(dict.fromkeys(key for record, _ in start for key in _flat(record)))
    if len(first) == 1 and len(titles) > 1 and all(len(record) == 1 for record, _ in start):
        pairs = (([*pair], done) for r, done in everything for pair in _flat(_map(name, r)).items())
        return ["word", "vector"], pairs
    if len(titles) > limits.MAX_DIMENSIONS:
        raise _no_shape(name)
    return titles, (([*map(_flat(_map(name, r)).get, titles)], done) for r, done in everything)


def _map(name: str, record: Any) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise _no_shape(name)
    return record


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """The keys one level down, such as those under `metadata`, become columns too."""
    flat = {}
    for key, cell in record.items():
        inner = cell.items() if isinstance(cell, dict) else None
        flat.update({f"{key}.{part}": value for part, value in inner} if inner else {key: cell})
    return flat


def _even(
    name: str, rows: Iterator[tuple[Any, float]], width: int
) -> Iterator[tuple[list[Any], float]]:
    for number, (row, done) in enumerate(rows, 1):
        if not isinstance(row, list) or len(row) != width:
            raise FileError(
                name, f"has a row, number {number}, unlike the others: mend or remove it"
            )
        yield row, done


def _no_shape(name: str) -> FileError:
    return FileError(
        name,
        "is JSON in a shape that holds no table of vectors: save it as a map from words to lists "
        "of numbers, or as one record for each word",
    )
