"""JSON as a table. It may have a record on each line, or hold them all in one value."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from wvexplorer.formats.files import text as texts
from wvexplorer.formats.files.columns import TEXT_TITLES, Table, cell_text, is_number
from wvexplorer.formats.files.packing import FileError
from wvexplorer.formats.files.text import TextFile, too_large
from wvexplorer.model import limits
from wvexplorer.model.wording import listed

MAX_VALUE_BYTES = 2**30
"""One value has to be parsed whole. Records, on lines or in a list, have no such limit."""
RECORDS_AT_ONCE = 1_000
SUFFIXES = (".json", ".jsonl", ".ndjson")
_SAMPLE, _DEEPEST, _LONGEST_ATOM = 200, 50, 20
# A script may do nothing but name its data, as those in X's archive do.
_NAME = r"\s*+(?:(?:var |let |const )?[\w.$]{1,99}\s*+=\s*+)?"
_OPENING = re.compile(_NAME + r'(?:(?:\[\s*+)?\{\s*+"[^"\n]{0,200}"\s*+:|\[\s*+\[\s*+["\d-])')


def is_json(file: TextFile) -> bool:
    return file.member.suffix in SUFFIXES or bool(_OPENING.match(file.start))


def read_json(file: TextFile, known: Sequence[str] = ()) -> Iterator[Table]:
    """`known` are the titles of earlier rows, if this is a share of the file."""
    values = _values(file)
    records = list(islice(values, RECORDS_AT_ONCE))
    if file.is_cut and not records:  # One large value, of which no part can be parsed.
        records = list(_values(replace(file, at_most=None)))
    if len(records) == 1 and not known and not re.match(_NAME + r"\[\s*\{", file.start):
        values = iter(_unfold(records[0], file))
        records = list(islice(values, RECORDS_AT_ONCE))
    yield from tables_of(file, _as_records(records, chain(records, values)), known)


def tables_of(
    file: TextFile, records: Iterable[dict[str, Any]], known: Sequence[str] = ()
) -> Iterator[Table]:
    """Nested keys are joined with dots."""
    titles = dict.fromkeys(known)
    flat = (_flat(file.name, record) for record in records)
    while batch := list(islice(flat, RECORDS_AT_ONCE)):
        titles |= dict.fromkeys(chain(*batch))
        if len(titles) > limits.MAX_DIMENSIONS:
            raise FileError(file.name, "is not a table: it needs one JSON object for each row")
        file.keep_in_touch()
        if titles:
            shown = [re.sub(r"^column \d+$", "", cell_text(title)) for title in titles]
            yield Table(shown, [[record.get(title) for record in batch] for title in titles])


def _values(file: TextFile) -> Iterator[Any]:
    """One value after another, or the items of one list of records."""
    pieces, decoder = file.decoded(), json.JSONDecoder(strict=False)
    text, between = next(pieces, ""), re.compile(r"[\s,;\]]*")
    opening = re.match(_NAME + r"(?:\[(?=\s*\{))?", text)
    position, lines_before, is_all = opening.end() if opening else 0, 0, False
    may_be_whole = not text[:position].endswith("[")
    while (gap := between.match(text, position)) and not (is_all and gap.end() == len(text)):
        try:
            value, end = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            end, fault = len(text), getattr(error, "pos", gap.end())
            is_short = "Unterminated" in str(error) or fault > end - _LONGEST_ATOM
            if is_all and is_short and file.is_cut:
                return
            if is_all or not is_short:
                # A record that lacks its end is found out only at the start of the next.
                fault = len(text[:fault].rstrip()) if text[fault : fault + 1] in "{" else fault
                line = lines_before + text.count("\n", 0, fault) + 1
                raise FileError(
                    file.name, f"is cut off or not valid JSON on line {line}: mend it"
                ) from error
        if is_all or end <= len(text) - _LONGEST_ATOM:
            position, may_be_whole = end, False
            yield value
            continue
        # The value may go on. If it is the first and is large, it is most likely the whole file.
        held = (len(text) - position) // texts.PIECE_BYTES
        is_whole, size = may_be_whole and held > 4, file.size / file.done
        if is_whole and size > MAX_VALUE_BYTES:
            raise too_large(file.name, MAX_VALUE_BYTES, "JSON other than JSON Lines")
        needed = 8 * (size if is_whole else len(text))
        limits.require_memory(needed, f"Reading {file.name}", "save it as JSON Lines")
        more = "".join(islice(pieces, None if is_whole else 1 + held))
        lines_before += text.count("\n", 0, position)
        text, position, is_all = text[position:] + more, 0, not more


def _as_records(first: list[Any], values: Iterator[Any]) -> Iterator[dict[str, Any]]:
    """A list is a row of cells if the lists are alike and their places differ; else one cell."""
    if _all(first, list) and len(set(map(len, first))) == 1 and not _is_vector(first[0]):
        kinds = {_kind(cells) for cells in islice(zip(*first[:_SAMPLE], strict=True), _SAMPLE)}
        if len(kinds) > 1:
            rows = (row if isinstance(row, list) else [row] for row in values)
            return ({f"column {n}": cell for n, cell in enumerate(row, 1)} for row in rows)
    if _all(first, dict) and len({*chain(*first)}) > 1 and {*map(len, first)} == {1}:
        pairs = (pair for each in values if isinstance(each, dict) for pair in each.items())
        if _is_vector(*first[0].values()):  # As in {"king": [0.1, 0.2]}.
            return (_keyed("word", *pair) for pair in pairs)
    return (value if isinstance(value, dict) else _alone(value) for value in values)


def _unfold(value: Any, file: TextFile, depth: int = 0) -> list[Any]:
    """The rows in a value: pandas' orients, maps from ids, lists, or any of these in a wrapper."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value or depth > 10:
        return [value]
    if isinstance(value.get("columns"), list) and _all(value.get("data"), list):
        return _split_orient(value["columns"], value["data"], value.get("index"))
    parts = list(value.values())
    lists = [part for part in parts[:_SAMPLE] if isinstance(part, list)]
    # Some words may have lost their vector.
    if 2 * len(lists) > len(parts[:_SAMPLE]) and all(map(_is_vector, filter(None, lists))):
        return [_keyed("word", key, part) for key, part in value.items()]
    if _all(parts, dict) and all(part.keys() & parts[0].keys() for part in parts):
        if _are_columns(value, parts[0], file.wanted):
            ids, key = dict.fromkeys(chain(*parts)), "id" if _has_text(value, file.wanted) else ""
            return [{key: n} | {title: part.get(n) for title, part in value.items()} for n in ids]
        if len(parts) > 1:
            return [_keyed("id", key, part) for key, part in value.items()]
    sizes = {key: 0 if key == "schema" else _size(part) for key, part in value.items()}
    largest = max(sizes, key=sizes.__getitem__)
    is_record = _has_text(value, file.wanted)
    if columns := _lists_of_cells(value, value[largest], is_record):
        _note_unread(file, sizes, columns)
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    # A record's details, such as a tweet's author, may well be larger than its text.
    if is_record and not _holds_texts(value[largest], file.wanted, _has_text([largest], ())):
        return [value]
    if _is_table(value[largest]) and not _are_ids(value):
        # Beside a table stand its notes or its schema, or more tables such as "train" and "test".
        tables = [key for key in value if _is_like(value[key], value[largest])]
        _note_unread(file, sizes, tables)
        rows = {key: _unfold(value[key], file, depth + 1) for key in tables}
        if len(tables) == 1:
            return rows[largest]
        return [_keyed("part", key, row) for key in tables for row in rows[key]]
    are_texts = _all(parts, str) and _kind(parts) == "prose"
    if are_texts or _are_ids(value) or 2 * sizes[largest] <= sum(sizes.values()):
        return [_keyed("id", key, part) for key, part in value.items()]
    return [value]


def _split_orient(titles: list[Any], data: list[Any], index: Any) -> list[dict[str, Any]]:
    rows = [dict(zip(map(str, titles), row, strict=False)) for row in data]
    if not isinstance(index, list) or len(index) != len(rows):
        return rows
    if index == [*range(len(rows))] and _has_text(rows[0], ()):
        return rows
    return [_keyed("", key, row) for key, row in zip(index, rows, strict=True)]


def _note_unread(file: TextFile, sizes: dict[str, int], read: Collection[str]) -> None:
    least = max(40, max(sizes.values()) / 20)
    others = (key for key in sizes if key not in read and key != "index")
    if unread := [key for key in others if sizes[key] > least]:
        size, names = sum(sizes[key] for key in unread), listed([f"'{key}'" for key in unread], 5)
        file.note(
            f"{file.name} has about {size:,} more characters, under {names}, which were not read."
        )


def _are_columns(outer: dict[str, Any], inner: dict[str, Any], wanted: Sequence[str]) -> bool:
    """Whether the outer keys name columns and the inner ones rows, not the other way round."""
    if all(_kind(list(part.values())) == "numbers" for part in islice(outer.values(), _SAMPLE)):
        if _are_ids(outer) != _are_ids(inner):  # Dimensions are numbered, and words are not.
            return _are_ids(outer)
    elif _has_text(outer, wanted) != _has_text(inner, wanted) and len(outer) < _SAMPLE:
        return _has_text(outer, wanted) and len(inner) > 1
    elif any(isinstance(cell, dict) or _all(cell, dict) for cell in inner.values()):
        return False
    elif _are_ids(outer) != _are_ids(inner):
        return _are_ids(inner)
    return len(inner) > len(outer) > 1


def _lists_of_cells(value: dict[str, Any], largest: Any, is_record: bool) -> dict[str, list[Any]]:
    """The lists that are as long as the largest, if they are a table's columns."""
    if not isinstance(largest, list) or _are_ids(value):
        return {}
    lists = {key: part for key, part in value.items() if isinstance(part, list)}
    lists = {key: part for key, part in lists.items() if len(part) == len(largest)}
    kinds = {_kind(part) for part in lists.values()}
    if "records" in kinds:
        return {}
    if "vectors" in kinds or ("numbers" in kinds and len(kinds) > 1 and len(lists) == len(value)):
        return lists
    is_table = len(lists) == len(value) and "prose" in kinds and (is_record or len(kinds) > 1)
    return lists if is_table else {}


def _kind(cells: Sequence[Any]) -> str:
    sample = [cell for cell in cells[:_SAMPLE] if cell is not None]
    if all(map(_is_number, sample)):
        return "numbers"
    if all(map(_is_vector, sample)):
        return "vectors"
    if _all(sample, dict):
        return "records"
    return "prose" if any(" " in text for text in strings_in(sample)) else "words"


def _is_number(cell: Any) -> bool:
    return type(cell) in (int, float) or (type(cell) is str and "." in cell and is_number(cell))


def _is_vector(cell: Any) -> bool:
    if isinstance(cell, list) and len(cell) == 1 and isinstance(cell[0], list):
        cell = cell[0]  # A batch of one, as encoders return it.
    return (
        isinstance(cell, list) and any(map(_is_number, cell[:1])) and _kind(cell[:3]) == "numbers"
    )


def _is_table(part: Any) -> bool:
    """Whether this holds records or texts, not the tokens of one."""
    if isinstance(part, list):
        return _kind(part) not in ("words", "numbers") or _all(part, list)
    return isinstance(part, dict)


def _holds_texts(part: Any, wanted: Sequence[str], is_named: bool) -> bool:
    """Whether this is, or wraps, rows with a text column. `is_named` if it has such a name."""
    if is_named and _is_table(part) and (isinstance(part, list) or _are_ids(part)):
        return True
    inside = part.values() if isinstance(part, dict) else [part]
    return any(_all(rows, dict) and _has_text(rows[0], wanted) for rows in inside)


def _is_like(part: Any, table: Any) -> bool:
    if _all(part, dict) and _all(table, dict):
        return bool(part[0].keys() == table[0].keys())
    if isinstance(part, dict) and isinstance(table, dict):
        return part.keys() == table.keys() or (_are_ids(part) and _are_ids(table))
    return part is table or (_all(part, str) and _all(table, str) and _kind(part) == "prose")


def _keyed(title: str, key: Any, row: Any) -> dict[str, Any]:
    cells = row if isinstance(row, dict) else {"vector": row} if title == "word" else _alone(row)
    return {"" if title in cells else title: key} | cells


def _alone(cell: Any) -> dict[str, Any]:
    return {"vector" if _is_vector(cell) else "text": cell}


def _has_text(keys: Collection[str], wanted: Sequence[str]) -> bool:
    names = {name.casefold().partition(".")[0] for name in (*wanted, *TEXT_TITLES)}
    return any(key.casefold() in names for key in keys if not key.isdecimal())


def _are_ids(keys: Collection[str]) -> bool:
    return len(keys) > 1 and all(re.search(r"\d|\.txt$", key) for key in keys)


def _all(items: Any, kind: type) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(x, kind) for x in items)


def _size(value: Any, depth: int = 0) -> int:
    """Roughly, in characters."""
    if not isinstance(value, dict | list) or depth > _DEEPEST:
        return len(value) if isinstance(value, str) else 2
    parts = list(islice(value.values() if isinstance(value, dict) else value, _SAMPLE))
    return sum(_size(part, depth + 1) for part in parts) * len(value) // max(1, len(parts))


def strings_in(value: Any) -> Iterator[str]:
    stack = [value]
    while stack:
        if isinstance(value := stack.pop(), str):
            yield value
        elif isinstance(value, dict | list | tuple):
            stack += reversed(value.values() if isinstance(value, dict) else value)


def _flat(name: str, record: dict[str, Any], above: str = "", depth: int = 0) -> dict[str, Any]:
    """A list of numbers stays one cell, and what other lists hold is joined into a text."""
    if depth > _DEEPEST:
        raise FileError(name, "is nested too deeply to be a table")
    cells: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= _flat(name, value, f"{above}{key}.", depth + 1)
        elif not isinstance(value, list) or (len(value) > 1 and type(value[0]) in (int, float)):
            cells[above + key] = value
        else:
            parts: dict[str, list[Any]] = {}
            for item in value:
                if isinstance(item, dict) and any(isinstance(each, str) for each in value[:9]):
                    item = item.get("text", item)  # A styled stretch amid plain ones.
                for title, cell in _flat(name, {key: item}, above, depth + 1).items():
                    parts.setdefault(title, []).append(cell)
            for title, found in parts.items():
                cells[title] = found[0] if len(found) == 1 else " ".join(map(cell_text, found))
    return cells
