"""What the current embedding is compared with, and what is shown of its training."""

from dataclasses import dataclass, replace
from typing import Literal

from wvexplorer.model.recipe import Method, Recipe
from wvexplorer.workspace.source import Source

METHODS: dict[Method, str] = {
    "svd": "SVD",
    "skipgram": "Skip-gram",
    "cbow": "CBOW",
    "glove": "GloVe",
}


@dataclass(frozen=True)
class Comparing:
    other: tuple[Source, Recipe] | None = None
    """The embedding shown beside the current one in the view `compare`."""
    page: Literal["maps", "neighbours", "table"] = "maps"
    """Two maps; the focus's neighbours and the words that changed; or the table of figures."""
    all_methods: bool = False
    """Whether the table has SVD, skip-gram, CBOW and GloVe on this text, in place of the two."""
    questions: tuple[str, ...] = ()
    """Absolute paths of analogy and similarity files that the table also scores."""
    training_chart: Literal["consistency", "fit"] = "consistency"
    """Beside the loss, under the map: the arrows' consistency by epoch, or GloVe's fit."""


def with_method(recipe: Recipe, method: Method) -> Recipe:
    """The same recipe for another method, which gets its own epochs and learning rate."""
    if method == recipe.method:
        return recipe
    return replace(recipe, method=method, context="word", learning_rate=None, epochs=None)
