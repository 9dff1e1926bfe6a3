"""What is known about documents besides their text, as columns with one value for each."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date

from wvexplorer.model.text.document import Document

_YEAR = r"(?<!\d)(1[0-9]{3}|20[0-9]{2})"
_DATE = re.compile(_YEAR + r"([-_./]?)(\d\d)\2(\d\d)(?!\d)")
_YEAR_ALONE = re.compile(_YEAR + r"(?!\d)")
_SUFFIXES = re.compile(
    r"(?:\.[a-z][a-z0-9]{1,6})?(?:\.(?:gz|xz|bz2|zst))?(?=$| row | part |, )", re.I
)
_TITLES = ("title", "headline")


def document_columns(documents: Sequence[Document]) -> dict[str, list[str]]:
    """Those of tables, then those that the files' names give. A missing value is empty."""
    given = dict.fromkeys(title for document in documents for title in document.metadata)
    columns = {title: [each.metadata.get(title, "") for each in documents] for title in given}
    files = [document.file for document in documents]
    taken = set(map(str.casefold, columns))
    for title, values in _from_paths(set(files)).items():
        if title not in taken:
            columns[title] = [values.get(file, "") for file in files]
    return {title: values for title, values in columns.items() if any(values)}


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
