"""The functions behind `import wvexplorer`, described in docs/api.md."""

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
