"""The functions behind `import wvexplorer`, described in docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wvexplorer.api.figures import plot
    from wvexplorer.api.matrices import pca, svd
    from wvexplorer.api.measures import compare, evaluate, stability
    from wvexplorer.api.slices import change
    from wvexplorer.api.texts import documents
    from wvexplorer.api.uses import senses
    from wvexplorer.api.vectors import build, count, load, save
    from wvexplorer.api.window import show
    from wvexplorer.model.errors import InputError, UnknownWordError
    from wvexplorer.model.vectors.embedding import Embedding

__all__ = [
    "Embedding",
    "InputError",
    "UnknownWordError",
    "build",
    "change",
    "compare",
    "count",
    "documents",
    "evaluate",
    "load",
    "pca",
    "plot",
    "save",
    "senses",
    "show",
    "stability",
    "svd",
]
_NAMES_IN = {
    "api.figures": ("plot",),
    "api.matrices": ("pca", "svd"),
    "api.measures": ("compare", "evaluate", "stability"),
    "api.slices": ("change",),
    "api.texts": ("documents",),
    "api.uses": ("senses",),
    "api.vectors": ("build", "count", "load", "save"),
    "api.window": ("show",),
    "model.errors": ("InputError", "UnknownWordError"),
    "model.vectors.embedding": ("Embedding",),
}


def __getattr__(name: str) -> object:
    """A module is imported when it is first needed, so the window waits for none but its own."""
    for module, names in _NAMES_IN.items():
        if name in names:
            return getattr(import_module(f"wvexplorer.{module}"), name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
