"""What version 3 adds. A new field's default here is what a file without it means, for good.

Where that is not what an older file meant, `from_version_2` writes the older value out.
"""

from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from wvexplorer.workspace.storage import version_1 as v1
from wvexplorer.workspace.storage import version_2 as v2

Json = dict[str, Any]


class Source(v1.Source, frozen=True):
    keep_markup: bool = False
    columns: tuple[tuple[str, str], ...] = ()


class Recipe(v2.Recipe, frozen=True):
    smoothing: float | None = None
    as_in: str | None = None
    resolved: Json | None = None


class Key(NamedTuple):
    source: Source
    recipe: Recipe
    steps: tuple[Json, ...] = ()
    """Each has its `kind` and every one of its settings, so none has a default here."""


class Comparing(v2.Comparing, frozen=True):
    others: tuple[Key, ...] = ()  # type: ignore[assignment]
    group: str | None = "auto"


class Uses(v2.Uses, frozen=True):
    vectors: Key | None = None  # type: ignore[assignment]
    model: str = ""
    layer: int | None = None


class Context(v1.Record, frozen=True):
    sentences: tuple[tuple[str, int, int], ...] = ()
    model: str = ""
    layer: int | None = None


class Geometry(v1.Geometry, frozen=True):
    skipgram_presses: Annotated[int, Meta(ge=0, le=10_001)] = 0


class State(v2.State, frozen=True):
    source: Source = Source()  # type: ignore[assignment]
    recipe: Recipe = Recipe()
    steps: tuple[Json, ...] = ()
    comparing: Comparing = Comparing()
    geometry: Geometry = Geometry()
    uses: Uses = Uses()
    context: Context = Context()
    sentence_model: str = ""
    bookmarks: tuple["Bookmark", ...] = ()  # type: ignore[assignment]
    featured: v1.Count | None = None


class Bookmark(v1.Bookmark, frozen=True):
    state: State


def from_version_2(state: Json) -> Json:
    source, recipe = _key_from_version_2(state["source"], state["recipe"])
    comparing, uses = dict(state["comparing"]), dict(state["uses"])
    comparing["group"] = None  # documents were shuffled one by one
    comparing["others"] = [_key_from_version_2(*key) for key in comparing["others"]]
    if uses["vectors"]:
        uses["vectors"] = _key_from_version_2(*uses["vectors"])
    marks = [mark | {"state": from_version_2(mark["state"])} for mark in state["bookmarks"]]
    changed = {"source": source, "recipe": recipe, "comparing": comparing, "uses": uses}
    return state | changed | {"bookmarks": marks}


def _key_from_version_2(source: Json, recipe: Json) -> tuple[Json, Json]:
    source = dict(source)
    if source.pop("old_readers"):  # the rest of what it meant is in `saved_text._older_readings`
        source |= {"keep_markup": True, "kind": source["kind"].replace("auto", "corpus")}
    return source, recipe | {"as_in": "0.1"}
