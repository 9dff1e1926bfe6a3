"""Results go to stdout; notes and progress to stderr."""

import json
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from wvexplorer.model.interrupts import check_interrupt
from wvexplorer.model.progress import Progress

_BAR = "{l_bar}{bar}| {elapsed}"


def note(*notes: str) -> None:
    for text in filter(None, notes):
        print("wvexplorer:", *text.splitlines(), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield check_interrupt
        return
    from tqdm import tqdm

    with tqdm(total=100, desc="Starting", leave=False, miniters=0, bar_format=_BAR) as bar:

        def report(stage: str, done: float) -> None:
            check_interrupt()
            bar.set_description(stage, refresh=False)
            bar.update(int(100 * min(max(done, 0), 1)) - bar.n)

        yield report


def pick(item: object, names: str) -> dict[str, Any]:
    """Only the named attributes become output, since every key is a promise."""
    return {name: getattr(item, name) for name in names.split()}


def emit(result: Any, as_json: bool) -> None:
    """Print a record, which may hold records and tables, or a table: a list of records."""
    result = _plain(result)
    if as_json:
        print(json.dumps(result, indent=2, allow_nan=False))
    elif isinstance(result, list):
        if result:
            print_table([list(result[0]), *(list(row.values()) for row in result)])
    else:
        figures = [item for item in result.items() if not isinstance(item[1], list | dict)]
        print_table(figures)
        gap = "\n" if figures else ""
        for key, value in result.items():
            if value and isinstance(value, list | dict) and key != "missing":
                print(gap + key.capitalize())
                gap = "\n"
                emit(value, as_json=False)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, tuple):  # an interval
        return tuple(map(_plain, value))
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[_cell(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _cell(value: object) -> str:
    if value is None:
        return "undefined"
    if isinstance(value, tuple):
        return " to ".join(map(_cell, value))
    text = f"{value:z.4f}" if isinstance(value, float) else str(value)
    return text if text.isprintable() else repr(text)
