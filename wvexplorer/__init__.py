"""See word vectors. The names in `__all__` are the public API, described in docs/api.md.

They are imported on first use, so that `wvexplorer --help` need not wait for numpy.
"""

from typing import TYPE_CHECKING

from wvexplorer.version import __version__ as __version__

if TYPE_CHECKING:
    from wvexplorer.api import (
        Embedding,
        InputError,
        UnknownWordError,
        build,
        change,
        compare,
        count,
        documents,
        evaluate,
        load,
        pca,
        plot,
        save,
        senses,
        show,
        stability,
        svd,
    )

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


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'wvexplorer' has no attribute '{name}'")
    from wvexplorer import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
