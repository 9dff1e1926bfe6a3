"""Two languages in one space."""

from dataclasses import dataclass, field, replace

import numpy as np

from wvexplorer.model.vectors.relation import Pair
from wvexplorer.model.vectors.translation import Aligned
from wvexplorer.spaces.key import Key, Step
from wvexplorer.spaces.space import Making, Space


@dataclass(frozen=True)
class RotateOnto(Step):
    target: Key
    pairs: tuple[Pair, ...] | None = field(default=None, hash=False)
    """The dictionary itself, so that a workspace needs no file. None for identical spellings."""
    kind: str = "rotate"

    def __str__(self) -> str:
        return f"Rotate onto {self.target.source.title}"

    def derive(self, parent: Space, making: Making) -> Space:
        """The rows of both. Its `detail` is the `Aligned`."""
        target = making.resolve(self.target)
        names = parent.source.title, target.source.title
        found = Aligned(
            parent.embedding, target.embedding, self.pairs, None, names, making.progress
        )
        columns = {name: list(values) for name, values in found.both.metadata.items()}
        space = parent.with_rows(self, found.both, columns, "word", found)
        space = replace(space, rows_are="", unfinished=parent.unfinished)
        # One list of function words would not serve two languages.
        vars(space)["content_words"] = np.concatenate([parent.content_words, target.content_words])
        return space
