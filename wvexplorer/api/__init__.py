"""The functions behind `import wvexplorer`, described in docs/api.md."""

from wvexplorer.api.matrices import pca, svd
from wvexplorer.api.vectors import build, count, load, save
from wvexplorer.api.window import show
from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.model.vectors.embedding import Embedding

__all__ = [
    "Embedding",
    "InputError",
    "UnknownWordError",
    "build",
    "count",
    "load",
    "pca",
    "save",
    "show",
    "svd",
]
