"""What is known about documents besides their text, as columns with one value for each."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wvexplorer.model.text.document import CELL_END, Cells, Document, joined_cells
from wvexplorer.model.work.scratch import Scratch, array_writer

_YEAR = r"(?<!\d)(1[0-9]{3}|20[0-9]{2})"
_DATE = re.compile(_YEAR + r"([-_./]?)(\d\d)\2(\d\d)(?!\d)")
_YEAR_ALONE = re.compile(_YEAR + r"(?!\d)")
_SUFFIXES = re.compile(
    r"(?:\.[a-z][a-z0-9]{1,6})?(?:\.(?:gz|xz|bz2|zst))?(?=$| row | part |, )", re.I
)
_TITLES = ("title", "headline")
_AT_ONCE = 20


class DocumentFacts(NamedTuple):
    names: Cells
    files: Cells
    categories: Cells
    columns: dict[str, Cells]
    """Those of tables, then those that the files' names give. A missing value is empty."""


def describe(documents: Sequence[Document], scratch: Scratch | None = None) -> DocumentFacts:
    """With a value for each row of a table. Given a `scratch`, they are mapped from there."""
    titles = dict.fromkeys(
        title
        for each in documents
        for title in (*each.metadata, *(each.rows.columns if each.rows else ()))
    )
    columns: dict[str, Callable[[Document], str]] = {t: partial(_given, t) for t in titles}
    taken = set(map(str.casefold, titles))
    for title, values in _from_paths({each.file for each in documents}).items():
        if title not in taken:
            columns[title] = partial(_by_file, values)
    # All in one file, since each mapping holds a file open, and macOS allows only 256.
    data, edges = array_writer(scratch, "cells", np.uint8), [0]
    writers: list[Callable[[Document], str]] = [_names, _files, _categories, *columns.values()]
    for cells_of in writers:
        for start in range(0, len(documents), _AT_ONCE):
            text = "".join(map(cells_of, documents[start : start + _AT_ONCE]))
            data.add(np.frombuffer(text.encode(errors="replace"), np.uint8))
        edges.append(data.length)
    whole, count = data.done(), sum(map(_count, documents))
    names, files, categories, *others = (Cells(whole[a:b], count) for a, b in pairwise(edges))
    filled = {t: cells for t, cells in zip(columns, others, strict=True) if not cells.is_blank}
    return DocumentFacts(names, files, categories, filled)


def _count(document: Document) -> int:
    return document.rows.count if document.rows else 1


def _same(value: str, document: Document) -> str:
    return joined_cells([value]) * _count(document)


def _names(document: Document) -> str:
    if not document.rows:
        return _same(document.name, document)
    numbers, before = document.rows.numbers.decoded().split(CELL_END)[:-1], document.rows.before
    return joined_cells(f"{document.name} row {before + int(number)}" for number in numbers)


def _files(document: Document) -> str:
    return _same(document.file or document.name, document)


def _categories(document: Document) -> str:
    labels = document.rows and not document.category and document.rows.labels
    return labels.decoded() if labels else _same(document.category, document)


def _given(title: str, document: Document) -> str:
    shared = document.metadata.get(title, "")
    own = document.rows and document.rows.columns.get(title)
    if own and shared:
        return joined_cells(cell or shared for cell in own.decoded().split(CELL_END)[:-1])
    return own.decoded() if own else _same(shared, document)


def _by_file(values: dict[str, str], document: Document) -> str:
    return _same(values.get(document.file, ""), document)


def _from_paths(paths: set[str]) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {"year": {}, "date": {}, "name": {}}
    for path in paths:
        *folders, name = path.split("/")
        for depth, folder in enumerate(folders):
            title = ("folder", "subfolder")[depth] if depth < 2 else f"subfolder {depth}"
            found.setdefault(title, {})[path] = folder
        name = _SUFFIXES.sub("", name)
        if day := _DATE.search(name) or _DATE.search(path):
            with suppress(ValueError):
                found["date"][path] = date(int(day[1]), int(day[3]), int(day[4])).isoformat()
        if year := (path in found["date"] and day) or _YEAR_ALONE.search("/".join([name, path])):
            found["year"][path] = year[1]
            found["name"][path] = name.replace(year[0], "", 1).strip("-_. ")
    # Among files numbered 1 to 5,000, some look like years.
    if 2 * len(found["year"]) <= len(paths):
        found |= {"year": {}, "date": {}, "name": {}}
    return found


def plain_names(names: Iterable[str]) -> list[str]:
    """Each without its folders and suffix, as far as that still tells it from the others."""
    full = list(names)
    shown = full
    for shorten in (lambda name: name.rpartition("/")[2], lambda name: _SUFFIXES.sub("", name)):
        short = list(map(shorten, shown))
        times = Counter(short)
        shown = [
            new if times[new] == 1 and new else old for new, old in zip(short, shown, strict=True)
        ]
    return shown


def plain_name(name: str, metadata: dict[str, str]) -> str:
    """For one document alone: its title, or else its name without the suffix."""
    return metadata.get(title_column(metadata), "") or _SUFFIXES.sub("", name)


def title_column(titles: Iterable[str]) -> str:
    return next((title for title in titles if title.casefold() in _TITLES), "")
