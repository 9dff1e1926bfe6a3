"""Which rows pass the state's filters."""

from contextlib import suppress

import numpy as np

from wvexplorer.model.arrays import Mask
from wvexplorer.model.errors import InputError
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.state.state import Filter


def passing(space: Space, filters: tuple[Filter, ...]) -> Mask | None:
    """None if nothing is filtered. One that does not fit these columns is passed over."""

    def combine() -> Mask | None:
        masks = []
        for each in filters:
            with suppress(InputError):
                masks.append(matching(space, each))
        return np.logical_and.reduce(masks) if masks else None

    return space.memo.get("passing", filters, combine)


def matching(space: Space, wanted: Filter) -> Mask:
    """Raises InputError for a missing column or an unreadable range."""
    if not wanted.column:
        columns = space.label_column, *map(space.column, space.metadata)
        found: Mask = np.logical_or.reduce([each.containing(wanted.text) for each in columns])
        return found
    column = space.column(wanted.column)
    if wanted.text:
        return column.containing(wanted.text)
    return column.among(wanted.values) if wanted.values else column.between(wanted.low, wanted.high)


def describe_filters(space: Space, filters: tuple[Filter, ...]) -> str:
    parts = []
    for each in filters:
        if each.column and each.column not in space.metadata:
            continue
        if each.text:
            parts.append(f"{each.column} containing “{each.text}”".strip())
        elif each.values:
            parts.append(f"{each.column} is {' or '.join(v or 'empty' for v in each.values)}")
        else:
            ends = (f"{word} {end}" for word, end in (("from", each.low), ("to", each.high)) if end)
            parts.append(" ".join([each.column, *ends]))
    return "; ".join(parts)
