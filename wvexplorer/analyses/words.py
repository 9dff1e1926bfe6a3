"""Questions about a few words. In Python, these are methods of `Embedding`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from wvexplorer.analyses import SOURCE, Argument, Run, command, pick
from wvexplorer.model.errors import UnknownWordError

if TYPE_CHECKING:
    from wvexplorer.model.linalg.measures import Distance
    from wvexplorer.model.results import Rows
    from wvexplorer.model.vector_table import Metric, Neighbor
    from wvexplorer.model.vectors.analogy import Answer

ANALOGY_METHOD = Argument("--method 3cosadd|3cosmul|euclidean", "how to answer")
_HOW_MANY = Argument("-k N", "how many words to list")


@command(
    "measure how two words lie to each other",
    SOURCE,
    *map(Argument, "AB"),
    output=lambda found: pick(found, "cosine cosine_distance angle euclidean dot"),
)
def distance(run: Run, /, vectors: Any, a: str, b: str, **settings: Any) -> Distance:
    space = run.open(vectors, settings)
    for word in (a, b):
        space.row(word)  # says why a word of the text has no vector
    return space.embedding.distance(a, b)


@command(
    "list the words nearest to a word, or to arithmetic",
    SOURCE,
    Argument("WORD"),
    _HOW_MANY,
    Argument("--metric cosine|euclidean", "what to rank by"),
    output=lambda found: pick(found, "word cosine euclidean"),
)
def neighbors(
    run: Run, /, vectors: Any, word: str, k: int = 10, metric: Metric = "cosine", **settings: Any
) -> Rows[Neighbor]:
    space = run.open(vectors, settings)
    try:
        return space.embedding.neighbors(word, k, metric)
    except UnknownWordError as error:
        raise space.unknown(error.word) from None


@command(
    "A is to B as C is to what?",
    SOURCE,
    *map(Argument, "ABC"),
    _HOW_MANY,
    ANALOGY_METHOD,
    output=lambda found: pick(found, "word score"),
)
def analogy(
    run: Run,
    /,
    vectors: Any,
    a: str,
    b: str,
    c: str,
    k: int = 10,
    method: str = "3cosadd",
    **settings: Any,
) -> Rows[Answer]:
    space = run.open(vectors, settings)
    for word in (a, b, c):
        space.row(word)
    return space.embedding.analogy(a, b, c, k, method)
