"""From `where`, as a script or a command gives it, to filters."""

from collections.abc import Iterable, Mapping
from typing import Any

from wvexplorer.model.errors import InputError
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.scene.filters import describe_filters, matching, passing
from wvexplorer.workspace.state.state import Filter


def filters_for(space: Space, where: Any) -> tuple[Filter, ...]:
    """Each condition is `COLUMN=VALUE`, `COLUMN=LOW..HIGH`, or text to find anywhere.

    Several values of one column are alternatives. There must be a row that meets them all.
    """
    if isinstance(where, Mapping):
        where = [f"{name}={each}" for name, given in where.items() for each in _several(given)]
    names = {name.lower(): name for name in space.metadata}
    found: dict[str, Filter] = {}
    for condition in map(str, _several(where)):
        name, is_of_column, value = condition.partition("=")
        if not is_of_column:
            found[""] = Filter(text=condition)
            continue
        name = name if name in space.metadata else names.get(name.strip().lower(), name)
        low, is_range, high = value.partition("..")
        if is_range and value not in space.column(name).distinct:
            found[name] = Filter(name, low=low, high=high)
        else:
            found[name] = Filter(name, values=(*found.get(name, Filter()).values, value))
    filters = tuple(found.values())
    for each in filters:
        matching(space, each)  # says what is wrong with it
    if (left := passing(space, filters)) is not None and not left.any():
        raise InputError(f"No {space.noun} is left by: {describe_filters(space, filters)}.")
    return filters


def _several(given: Any) -> Iterable[Any]:
    return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
