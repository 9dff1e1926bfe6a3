"""What version 2 adds. A new field's default here is what a file without it means, for good."""

from wvexplorer.workspace.storage import version_1 as v1


class Source(v1.Source, frozen=True):
    pass


class Recipe(v1.Recipe, frozen=True):
    language: str = "auto"


class Comparing(v1.Comparing, frozen=True):
    other: tuple[Source, Recipe] | None = None


class State(v1.State, frozen=True):
    source: Source = Source()
    recipe: Recipe = Recipe()
    comparing: Comparing = Comparing()
    bookmarks: tuple["Bookmark", ...] = ()


class Bookmark(v1.Bookmark, frozen=True):
    state: State
