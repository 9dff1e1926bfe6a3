"""What version 2 adds. A new field's default here is what a file without it means, for good."""

from typing import Annotated, Any

from msgspec import Meta

from wvexplorer.workspace.storage import version_1 as v1

_Degrees = Annotated[float, Meta(ge=-360, le=360)]


class Source(v1.Source, frozen=True):
    keep_markup: bool = False
    old_readers: bool = False
    columns: tuple[tuple[str, str], ...] = ()


class Recipe(v1.Recipe, frozen=True):
    language: str = "auto"


class Comparing(v1.Record, frozen=True):
    others: tuple[tuple[Source, Recipe], ...] = ()
    page: str = "maps"
    all_methods: bool = False
    questions: v1.Words = ()
    training_chart: str = "consistency"
    by: str = ""
    cuts: v1.Words = ()
    only: v1.Words = ()
    word_page: str = "path"
    quoted: tuple[str, str, str] | None = None


class Asked(v1.Record, frozen=True):
    kind: str
    terms: Annotated[tuple[str, ...], Meta(min_length=1)]
    camera_left: v1.Camera | None = None


class Scoring(v1.Scoring, frozen=True):
    page: str = "questions"
    match_case: bool = False
    lists: tuple[str, str, str, str] | None = None
    ends: tuple[str, str] | None = None
    relation: str = ""
    ranked: str = ""
    columns: tuple[str, ...] = ()


class Filter(v1.Record, frozen=True):
    column: str = ""
    text: str = ""
    values: tuple[str, ...] = ()
    low: str = ""
    high: str = ""


class Uses(v1.Record, frozen=True):
    groups: Annotated[int, Meta(ge=1, le=12)] | None = None
    vectors: tuple[Source, Recipe] | None = None


class State(v1.State, frozen=True):
    layout: str = "pca"
    separation: Annotated[float, Meta(ge=1, le=4)] = 1.0
    turn: tuple[_Degrees, _Degrees] = (30.0, 20.0)
    trail: tuple[Asked, ...] = ()
    filters: tuple[Filter, ...] = ()
    table_is_open: bool = False
    uses: Uses = Uses()
    source: Source = Source()
    recipe: Recipe = Recipe()
    comparing: Comparing = Comparing()  # type: ignore[assignment]
    scoring: Scoring = Scoring()
    bookmarks: tuple["Bookmark", ...] = ()


class Bookmark(v1.Bookmark, frozen=True):
    state: State


def from_version_1(state: dict[str, Any]) -> dict[str, Any]:
    comparing = dict(state["comparing"])
    comparing["others"] = [other] if (other := comparing.pop("other")) else []
    marks = [mark | {"state": from_version_1(mark["state"])} for mark in state["bookmarks"]]
    return state | {"comparing": comparing, "bookmarks": marks}
