"""Results go to stdout; notes and progress to stderr."""

import math
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from wvexplorer.model.interrupts import check_interrupt
from wvexplorer.model.progress import Progress, Stage
from wvexplorer.model.results import text_table

_BAR = "{l_bar}{bar}| {elapsed}"


def note(*notes: str) -> None:
    if sys.stderr.isatty():  # a progress bar may stand on this line
        print("\r" + " " * (shutil.get_terminal_size().columns - 1), end="\r", file=sys.stderr)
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
            bar.set_description(Stage.of(stage).brief, refresh=False)
            bar.update(int(100 * min(max(done, 0), 1)) - bar.n)

        yield report


def emit(result: Any, as_json: bool) -> None:
    """Print a dict, which may hold dicts and tables, or a table: a list of dicts or of lists."""
    result = _plain(result)
    if as_json:
        import json

        print(json.dumps(result, indent=2, allow_nan=False))
    elif isinstance(result, list):
        if result and isinstance(result[0], dict):
            result = [list(result[0]), *(list(row.values()) for row in result)]
        if result:
            print(text_table(result))
    else:
        figures = [item for item in result.items() if not isinstance(item[1], list | dict)]
        emit(figures, as_json=False)
        gap = "\n" if figures else ""
        for key, value in result.items():
            if value and isinstance(value, list | dict) and key not in ("missing", "replaced"):
                print(gap + key.capitalize())
                gap = "\n"
                emit(value, as_json=False)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
