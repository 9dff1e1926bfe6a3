"""The functions behind `import wvexplorer`, described in docs/api.md."""

import inspect
import warnings
from collections.abc import Callable
from functools import cache, wraps
from importlib import import_module
from typing import Concatenate, ParamSpec, TypeVar, get_type_hints

from wvexplorer.analyses import analyses
from wvexplorer.api import vectors
from wvexplorer.api.sources import Caller
from wvexplorer.model.results import Result, Rows
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.model.vectors.texts import Hit, TextEmbedding
from wvexplorer.model.vectors.translation import Aligned, Translation

Arguments = ParamSpec("Arguments")
Found = TypeVar("Found")


@cache
def public_object(name: str) -> object:
    """What `wv.NAME` is. Few modules are imported for it, so the window waits for no others."""
    if name == "Embedding":
        return Embedding
    if name == "show":
        return vectors.show
    if name in ("load", "build", "count", "save"):
        return public(getattr(vectors, name))
    if name == "plot":
        return public(import_module("wvexplorer.api.figures").plot)
    if name in ("pca", "svd"):
        return getattr(import_module("wvexplorer.api.matrices"), name)
    if name in analyses() and not hasattr(Embedding, name):
        return public(analyses()[name].function)
    raise AttributeError(f"module 'wvexplorer' has no attribute '{name}'")


def public(function: Callable[Concatenate[Caller, Arguments], Found]) -> Callable[Arguments, Found]:
    """The function as a program calls it: without its `run`, and with the notes as warnings."""

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Found:
        run = Caller()
        found = function(run, *arguments, **keywords)
        for note in run.notes:
            warnings.warn(note, stacklevel=2)
        if isinstance(found, Result):
            vars(found)["notes"] = run.notes  # which a frozen dataclass allows too
        return found

    # An analysis names these without importing them.
    types = get_type_hints(
        function,
        localns={
            "Embedding": Embedding,
            "Aligned": Aligned,
            "Hit": Hit,
            "Rows": Rows,
            "TextEmbedding": TextEmbedding,
            "Translation": Translation,
        },
    )
    parameters = list(inspect.signature(function).parameters.values())[1:]
    typed = [each.replace(annotation=types[each.name]) for each in parameters]
    vars(call)["__signature__"] = inspect.Signature(typed, return_annotation=types["return"])
    call.__annotations__ = {name: kind for name, kind in types.items() if name != "run"}
    call.__module__ = "wvexplorer"
    return call
