"""Checking a lesson's fields, with errors that say where the mistake is."""

import difflib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_STEP_CHARACTERS

NULL = {"null": True}
"""Stands for null in a saved view, since TOML has none."""
_EXPECTED = {str: "text in quotes", int: "a whole number"}
_TABLE = "a table, such as { name = value }"


class _PlacedError(InputError):
    pass


@contextmanager
def about(place: str) -> Iterator[None]:
    """Within this, errors begin with `place`: "file, step 2, recipe: ..."."""
    try:
        yield
    except InputError as error:
        joint = "," if isinstance(error, _PlacedError) else ":"
        raise _PlacedError(f"{place}{joint} {error}") from error


def typed(value: object, kind: Any, expected: str = "") -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"It must be {expected or _EXPECTED.get(kind, _TABLE)}.") from error


def text_in(table: dict[str, Any], name: str, needed: bool = False) -> str:
    with about(name):
        text: str = typed(table.get(name, ""), str)
        if needed and not text.strip():
            raise InputError("It is missing.")
        if len(" ".join(text.split())) > MAX_STEP_CHARACTERS:
            raise InputError(f"It can be at most {MAX_STEP_CHARACTERS:,} characters long.")
    return text


def words_in(value: object) -> list[str]:
    given = typed(value, str | list[str], 'a word, or a list such as ["cat", "dog"]')
    return [given] if isinstance(given, str) else given


def only(names: Iterable[str], known: Collection[str], kind: str = "field") -> None:
    for name in names:
        if name not in known:
            near = difflib.get_close_matches(name.lower(), known, 1)
            hint = f"Did you mean {near[0]}?" if near else f"There are: {', '.join(known)}."
            raise InputError(f"There is no {kind} '{name}'. {hint}")


def swapped(value: Any, old: object, new: object) -> Any:
    """With `new` wherever `old` stands in its tables and lists."""
    if value == old:
        return new
    if isinstance(value, dict):
        return {name: swapped(each, old, new) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [swapped(each, old, new) for each in value]
    return value
