"""The steps that derive one space from another, one to a file."""

import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from wvexplorer.spaces.key import Step


@cache
def saved_steps() -> dict[str, type[Step]]:
    """Those that a state can hold, by the `kind` that a saved file knows each by."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return {kind: step for step in _below(Step) if (kind := getattr(step, "kind", ""))}


def _below(base: type[Step]) -> Iterator[type[Step]]:
    for step in base.__subclasses__():
        yield step
        yield from _below(step)
