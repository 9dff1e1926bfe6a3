"""See word vectors. The names in `__all__` are the public API, described in docs/api.md.

They are imported on first use, so that `wvexplorer --help` need not wait for numpy.
"""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from wvexplorer.model.errors import InputError, UnknownWordError
from wvexplorer.version import __version__ as __version__

if TYPE_CHECKING:
    from wvexplorer.analyses.change import change as _change
    from wvexplorer.analyses.compare import compare as _compare
    from wvexplorer.analyses.debias import debias as _debias
    from wvexplorer.analyses.documents import documents as _documents
    from wvexplorer.analyses.documents import encode as _encode
    from wvexplorer.analyses.evaluate import evaluate as _evaluate
    from wvexplorer.analyses.senses import senses as _senses
    from wvexplorer.analyses.stability import stability as _stability
    from wvexplorer.analyses.translate import align as _align
    from wvexplorer.api import figures, public, vectors
    from wvexplorer.api.matrices import pca, svd
    from wvexplorer.api.vectors import show
    from wvexplorer.model.vectors.embedding import Embedding

    align = public(_align)
    build = public(vectors.build)
    change = public(_change)
    compare = public(_compare)
    count = public(vectors.count)
    debias = public(_debias)
    documents = public(_documents)
    encode = public(_encode)
    evaluate = public(_evaluate)
    load = public(vectors.load)
    plot = public(figures.plot)
    save = public(vectors.save)
    senses = public(_senses)
    stability = public(_stability)

__all__ = [
    "Embedding",
    "InputError",
    "UnknownWordError",
    "align",
    "build",
    "change",
    "compare",
    "count",
    "debias",
    "documents",
    "encode",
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
    # `from wvexplorer import cli` asks here first, and must not wait for numpy.
    if name.startswith("_") or find_spec(f"{__name__}.{name}"):
        raise AttributeError(f"module 'wvexplorer' has no attribute '{name}'")
    from wvexplorer.api import public_object

    return public_object(name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
