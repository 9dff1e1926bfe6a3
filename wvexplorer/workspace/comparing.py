"""What the current embedding is compared with."""

from dataclasses import dataclass

from wvexplorer.model.recipe import Recipe
from wvexplorer.workspace.source import Source


@dataclass(frozen=True)
class Comparing:
    other: tuple[Source, Recipe] | None = None
