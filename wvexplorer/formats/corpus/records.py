"""Records in JSON and Parquet. One JSON value may hold a whole table, in many shapes."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from wvexplorer.formats.files import parquet, tables
from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.files.text import TextFile

_MAX_WRAPPERS = 10
_SAMPLE = 200
_RECORDS_AT_ONCE = 2_000


def read_json(file: TextFile) -> Iterator[tables.Table]:
    found, most = tables.json_records(file), _RECORDS_AT_ONCE if file.is_long else None
    records = list(islice(found, most))
    if file.cut and not records:  # One large value, of which no part can be parsed.
        records = list(tables.json_records(replace(file, at_most=None)))
    if len(records) == 1 and not re.match(r"\s*\[\s*\{", file.start):
        records = _unfold(records[0], file)
    yield (table := tables.table_of(file.member.name, records))
    while records := list(islice(found, most)):
        yield (table := tables.table_of(file.member.name, records, table.columns))


def read_parquet(file: TextFile) -> Iterator[tables.Table]:
    name, columns = file.member.name, None
    for batch in parquet.batches(file.member, file.report):
        cells = {}
        for title, column in zip(batch.schema.names, batch.columns, strict=True):
            cells.update(_parquet_cells(name, title, column))
        columns = columns or list(cells)
        rows = zip(*(cells.get(title, [""] * len(batch)) for title in columns), strict=True)
        yield tables.Table(name, columns, list(map(list, rows)))
        file.size += batch.nbytes
        if file.at_most and file.size >= file.at_most:
            return
    if not columns:
        raise FileError(name, "has no rows")


def _parquet_cells(name: str, title: str, column: Any) -> dict[str, list[str]]:
    kind = str(column.type)
    if kind.startswith("struct"):
        parts = zip(column.type, column.flatten(), strict=True)
        found = (_parquet_cells(name, f"{title}.{field.name}", part) for field, part in parts)
        return {inner: cells for each in found for inner, cells in each.items()}
    try:
        if column.type.num_fields:  # Lists of words or of messages, but not of numbers.
            values = column.to_pylist() if "string" in kind else [None] * len(column)
            return {title: [" ".join(_strings(value)) for value in values]}
        return {title: [cell or "" for cell in column.cast("large_string").to_pylist()]}
    except (ValueError, NotImplementedError, OverflowError):  # Pictures, and the like.
        return {title: [""] * len(column)}


def _unfold(value: object, file: TextFile, depth: int = 0) -> list[Any]:
    """The rows in a value: pandas' orients, maps from ids, lists, or any of these in a wrapper."""
    if isinstance(value, list):
        return _listed(value)
    if not isinstance(value, dict) or not value or depth > _MAX_WRAPPERS:
        return [value]
    columns, data = value.get("columns"), value.get("data")
    if isinstance(columns, list) and isinstance(data, list) and _all(data, list):
        return [dict(zip(map(str, columns), row, strict=False)) for row in data]
    parts = list(value.values())
    is_record = _has_column(value, file.wanted)
    if _all(parts, dict) and all(part.keys() & parts[0].keys() for part in parts):
        if _are_columns(value, parts[0], file.wanted):
            ids = dict.fromkeys(key for part in parts for key in part)
            return [{"id": n} | {title: part.get(n) for title, part in value.items()} for n in ids]
        if len(parts) > 1:
            return [{"id": key} | part for key, part in value.items()]
    if _all(parts, list) and _are_lists_of_cells(value, is_record):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    sizes = {key: sum(map(len, _strings(part))) for key, part in value.items()}
    largest = max(sizes, key=sizes.__getitem__)
    # A record's details, such as a tweet's author, may well be larger than its text.
    if is_record and not _has_texts(value[largest], file.wanted, _has_column([largest], ())):
        return [value]
    if _is_table(value[largest]) and not _are_ids(value):
        return _unwrapped(value, sizes, file, depth)
    if _are_ids(value) or 2 * sizes[largest] <= sum(sizes.values()) or _all_prose(parts):
        return [_keyed("id", key, part) for key, part in value.items()]
    return [value]


def _unwrapped(
    value: dict[str, Any], sizes: dict[str, int], file: TextFile, depth: int
) -> list[Any]:
    """Beside a table stand its notes or its schema, or more tables such as "train" and "test"."""
    largest = max(sizes, key=sizes.__getitem__)
    like = [key for key in value if _is_like(value[key], value[largest])]
    parts = {key: _unfold(value[key], file, depth + 1) for key in like}
    others = (key for key in value if key not in parts and key not in ("schema", "index"))
    if unread := [key for key in others if sizes[key] > max(40, sizes[largest] / 20)]:
        names = ", ".join(f"'{key}'" for key in unread[:5])
        file.notes.append(
            f"{file.member.name} has {sum(map(sizes.__getitem__, unread)):,} more characters, "
            f"under {names}, which were not read."
        )
    if len(parts) == 1:
        return parts[largest]
    return [_keyed("part", key, row) for key, rows in parts.items() for row in rows]


def _listed(items: list[Any]) -> list[Any]:
    """Lists in a list are rows of cells if they are alike and hold prose, and else tokens."""
    if _all(items, list) and len(set(map(len, items))) == 1 and len(items[0]) < _SAMPLE:
        columns = list(zip(*items[:_SAMPLE], strict=True))
        prose = sum(any(" " in text for text in _strings(list(cells))) for cells in columns)
        if 0 < prose < len(columns):
            return [{f"column {n}": cell for n, cell in enumerate(row, 1)} for row in items]
    return items


def _are_columns(outer: dict[str, Any], inner: dict[str, Any], wanted: Sequence[str]) -> bool:
    """Whether the outer keys name columns and the inner ones rows, not the other way round."""
    if _has_column(outer, wanted) != _has_column(inner, wanted):
        return _has_column(outer, wanted) and len(inner) > 1
    if any(isinstance(cell, dict) or _all(cell, dict) for cell in inner.values()):
        return False
    if _are_ids(outer) != _are_ids(inner):
        return _are_ids(inner)
    return len(inner) > len(outer) > 1


def _are_lists_of_cells(value: dict[str, Any], is_record: bool) -> bool:
    parts = list(value.values())
    if len(set(map(len, parts))) > 1 or any(_all(part, dict) for part in parts) or _are_ids(value):
        return False
    prose = [any(" " in text for text in _strings(part[:_SAMPLE])) for part in parts]
    return any(prose) and (is_record or not all(prose))


def _is_table(part: object) -> bool:
    """Whether this holds records or texts, not the tokens of one."""
    if isinstance(part, list):
        return not _all(part, str) or any(" " in text for text in part[:_SAMPLE])
    return isinstance(part, dict)


def _has_texts(part: Any, wanted: Sequence[str], is_named: bool) -> bool:
    """Whether this is, or wraps, rows with a text column. `is_named` if it has such a name."""
    if is_named and _is_table(part) and (isinstance(part, list) or _are_ids(part)):
        return True
    inside = part.values() if isinstance(part, dict) else [part]
    return any(_all(rows, dict) and _has_column(rows[0], wanted) for rows in inside)


def _is_like(part: object, table: Any) -> bool:
    if part is table:
        return True
    if _all(part, dict) and _all(table, dict) and isinstance(part, list):
        return bool(part[0].keys() == table[0].keys())
    if isinstance(part, dict) and isinstance(table, dict):
        return part.keys() == table.keys() or (_are_ids(part) and _are_ids(table))
    return _all(part, str) and _all(table, str) and _all_prose(part)


def _keyed(title: str, key: str, row: object) -> dict[str, Any]:
    return {title: key} | (row if isinstance(row, dict) else {"text": row})


def _has_column(keys: Collection[str], wanted: Sequence[str]) -> bool:
    names = {name.casefold().partition(".")[0] for name in (*wanted, *tables.TEXT_NAMES)}
    return any(key.casefold() in names for key in keys if not key.isdecimal())


def _are_ids(keys: Collection[str]) -> bool:
    return len(keys) > 1 and all(re.search(r"\d|\.txt$", key) for key in keys)


def _all(items: object, kind: type) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(x, kind) for x in items)


def _all_prose(parts: object) -> bool:
    return isinstance(parts, list) and all(isinstance(x, str) and " " in x for x in parts[:_SAMPLE])


def _strings(value: object) -> Iterator[str]:
    stack = [value]
    while stack:
        if isinstance(value := stack.pop(), str):
            yield value
        elif isinstance(value, dict | list | tuple):
            stack += reversed(value.values() if isinstance(value, dict) else value)
