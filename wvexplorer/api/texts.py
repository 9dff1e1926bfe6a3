"""Texts that a program holds: a list or Series of them, records, or a data frame."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from wvexplorer.model.errors import InputError

_SAMPLE = 20
_FILE_NAME = re.compile(r"(?:[/~]|\.\.?[/\\]|\w:[/\\]|hf:|example:).*|.*\w\.[a-zA-Z]\w{0,7}|[!-~]*")


def is_table(given: Any) -> bool:
    return isinstance(given, Mapping) or hasattr(given, "columns")


def as_json(given: Any, items: list[Any]) -> str | None:
    """A table that `read_records` takes, from a frame or else from the `items` of a list."""
    return _from_frame(given) if is_table(given) else _from_list(items)


def _from_frame(given: Any) -> str:
    """A data frame of pandas, Polars or Arrow, a dict of columns, or a dict of texts by name."""
    if isinstance(given, Mapping) and all(isinstance(text, str) for text in given.values()):
        return _split(["name", "text"], given.items())
    if getattr(getattr(given, "index", None), "name", None):
        given = given.reset_index(allow_duplicates=True)
    names = list(getattr(given, "column_names", getattr(given, "columns", given)))
    if hasattr(given, "itertuples"):  # Unlike a look-up by name, this bears with a repeated one.
        return _split(names, given.itertuples(index=False, name=None))
    try:
        return _split(names, list(zip(*(given[name] for name in names), strict=True)))
    except (TypeError, ValueError) as error:
        raise InputError("A dict of columns needs a list of the same length for each.") from error


def _from_list(items: list[Any]) -> str | None:
    """None if the items are paths, or lists of tokens."""
    sample = [item for item in items[: 10 * _SAMPLE] if _is_filled(item)][:_SAMPLE]
    if sample and all(isinstance(item, Mapping) for item in items):
        names = list(dict.fromkeys(name for record in items for name in record))
        return _split(names, ([record.get(name) for name in names] for record in items))
    if sample and all(isinstance(item, str) for item in sample):
        are_names = 2 * sum(bool(_FILE_NAME.fullmatch(text)) for text in sample) > len(sample)
        is_short = len(items) == 1 and len(sample[0]) < 20 and sample[0][-1] not in ".!?"
        if are_names or is_short or any(map(os.path.lexists, sample)):
            return None
        return _split(["text"], ([text] for text in items))
    rows = [list(item) for item in sample if hasattr(item, "__len__")]
    if not rows or 2 * sum(map(_has_sentence, rows)) <= len(rows):
        return None
    # Rows of cells, as `frame.values` gives them, or else each document's sentences.
    if len(set(map(len, rows))) == 1 and not all(_has_sentence([cell]) for cell in rows[0]):
        return _split([f"column {n + 1}" for n in range(len(rows[0]))], items)
    return _split(["text"], (["\n\n".join(filter(_is_text, item))] for item in items))


def _has_sentence(cells: list[Any]) -> bool:
    """Among several, a token may be a phrase such as "new york city"."""
    least = 1 if len(cells) == 1 else 3
    return any(_is_text(cell) and cell.strip().count(" ") >= least for cell in cells)


def _is_text(cell: Any) -> bool:
    return isinstance(cell, str)


def _is_filled(item: Any) -> bool:
    return bool(item.strip()) if isinstance(item, str) else isinstance(item, os.PathLike | Iterable)


def _split(names: list[Any], rows: Iterable[Iterable[Any]]) -> str:
    def plain(cell: Any) -> Any:
        for method in ("as_py", "tolist"):
            if hasattr(cell, method):
                return getattr(cell, method)()
        return None if str(cell) in ("<NA>", "NaT") else str(cell)

    table = {"columns": list(map(str, names)), "data": list(map(list, rows))}
    if not table["data"]:
        raise InputError("There are no texts in this table.")
    text = json.dumps(table, default=plain, ensure_ascii=False)
    return text.encode(errors="replace").decode()
