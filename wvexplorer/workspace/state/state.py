"""Everything the user has set up, as one frozen value: words as strings, and no arrays.

A new field also gets a line in the newest `storage/version_N.py`, and a renamed one a migration.
"""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from wvexplorer.model.recipe import METHODS, Recipe
from wvexplorer.spaces.encoding import query_subject
from wvexplorer.spaces.gate import released
from wvexplorer.spaces.key import Key, Location, Source, Step
from wvexplorer.spaces.steps.documents import Documents
from wvexplorer.spaces.steps.epoch import AtEpoch
from wvexplorer.spaces.steps.in_context import InContext
from wvexplorer.spaces.steps.uses import UsesOf
from wvexplorer.workspace.state.tab_settings import (
    CompareSettings,
    CountsSettings,
    GeometrySettings,
    ScoreSettings,
    with_method,
)

Pair: TypeAlias = tuple[str, str]
AxesKind: TypeAlias = Literal["all", "words", "arrows", "relation", "meaning", "pair"]


@dataclass(frozen=True)
class Relation:
    """A named set of arrows. `colour` numbers one of the theme's colours."""

    name: str
    pairs: tuple[Pair, ...] = ()
    colour: int = 0
    visible: bool = True


@dataclass(frozen=True)
class Point:
    """Something that is not a word but is drawn and measured like one, under `name`."""

    name: str
    kind: Literal["expression", "sentence", "document", "query", "pieces"]
    text: str
    """The arithmetic, the sentence, or the document's name. A query lies among the documents."""
    unit: Literal["file", "chapter", "paragraph", "line", "row", "category"] = "file"
    pooling: Literal["mean", "sum", "tfidf"] = "mean"
    """With `tfidf`, a document has the direction that it has on the map of documents."""


@dataclass(frozen=True)
class Meaning:
    """An axis that runs from one word to another, or along a relation's mean offset."""

    negative: str = ""
    positive: str = ""
    relation: str = ""


@dataclass(frozen=True)
class Axes:
    """What the map's plane is fitted to.

    PCA of `all` words shown, of the `words` in `terms`, or of the visible `arrows`' words; the
    active `relation`'s own plane; two axes of `meaning`; or the plane of the `pair` in `terms`.
    Arrows or a relation with `terms` hold still: they stay fitted to those sources and targets.
    """

    kind: AxesKind = "all"
    terms: tuple[str, ...] = ()
    components: tuple[int, int] = (0, 1)
    """Counted from 0."""
    x: Meaning = Meaning()
    y: Meaning = Meaning()

    @property
    def are_components(self) -> bool:
        return self.kind in ("all", "words", "arrows")


@dataclass(frozen=True)
class Camera:
    """The centre and size of the region that must be in view, in the plane's coordinates."""

    x: float
    y: float
    width: float
    height: float


AskedKind: TypeAlias = Literal["word", "pair", "words", "analogy", "uses", "documents", "context"]
OF_OTHER_ROWS = ("uses", "documents", "context")
LayoutName: TypeAlias = Literal["pca", "tsne", "3d"]


@dataclass(frozen=True)
class Asked:
    """A question that has a picture of its own.

    An analogy's `terms` are a, b, c and any answers expected, or c alone for the mean offset.
    """

    kind: AskedKind
    terms: tuple[str, ...]
    camera_left: Camera | None = None
    """The view of the picture before it."""


@dataclass(frozen=True)
class Group:
    name: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class Colouring:
    by: Literal["none", "frequency", "similarity", "cluster", "groups", "column"] = "cluster"
    """`cluster` is by named regions."""
    column: str = ""


@dataclass(frozen=True)
class Filter:
    """Keeps the rows whose `column` contains `text`, is one of `values`, or lies in a range.

    Without a column, `text` may stand in the label or in any column.
    """

    column: str = ""
    text: str = ""
    values: tuple[str, ...] = ()
    low: str = ""
    high: str = ""


@dataclass(frozen=True)
class UsesSettings:
    groups: int | None = None
    """None for the number that parts the uses most clearly."""
    vectors: Key | None = None
    """Those of the words around each use; None for the corpus's own."""
    model: Location = ""
    """A transformer that reads each use, in place of those vectors."""
    layer: int | None = None
    """None for its last."""


@dataclass(frozen=True)
class State:
    source: Source = field(default_factory=Source)
    recipe: Recipe = field(default_factory=Recipe)
    steps: tuple[Step, ...] = ()
    """What is done to the vectors once they are made, in order."""
    epoch: int | None = None
    """An earlier epoch of training to look at, in place of the result."""

    selection: tuple[str, ...] = ()
    """Words and names of points, in the order chosen."""
    points: tuple[Point, ...] = ()
    metric: Literal["cosine", "euclidean"] = "cosine"

    relations: tuple[Relation, ...] = ()
    active_relation: str = ""
    """The one that new arrows join and that the Relations panel describes."""
    selected_pairs: tuple[Pair, ...] = ()
    analogy_method: Literal["3cosadd", "3cosmul", "euclidean", "mean"] = "3cosadd"

    layout: LayoutName = "pca"
    separation: float = 1.0
    """Of the neighbour map's groups: t-SNE's exaggeration."""
    turn: tuple[float, float] = (30.0, 20.0)
    """Of the three-dimensional map: degrees about its second axis, then of tilt."""
    trail: tuple[Asked, ...] = ()
    """The map shows the last one's picture, in place of the layout."""
    axes: Axes = Axes()
    unit: bool = True
    camera: Camera | None = None
    """None keeps whatever the axes were fitted to in view."""
    isolated: tuple[tuple[str, ...], ...] = ()
    """Ever narrower sets of words, of which only the last is shown."""
    featured: int | None = None
    """The map of all words is made for so many of the commonest with content; None for all."""
    commonest: int | None = None
    """Hides all but so many of the table's first rows. Only lessons and saved files set it."""
    colouring: Colouring = Colouring()
    groups: tuple[Group, ...] = ()
    filters: tuple[Filter, ...] = ()
    """At most one for each column. They hide rows, and move none."""
    table_is_open: bool = False
    uses: UsesSettings = UsesSettings()
    context: InContext = field(default_factory=InContext)
    sentence_model: Location = ""
    """For the map of documents, in place of the vectors of their words."""

    tool: Literal["select", "arrow", "lasso"] = "select"
    view: str = "map"
    panel: str = "words"
    counts: CountsSettings = field(default_factory=CountsSettings)
    geometry: GeometrySettings = field(default_factory=GeometrySettings)
    comparing: CompareSettings = field(default_factory=CompareSettings)
    scoring: ScoreSettings = field(default_factory=ScoreSettings)
    bookmarks: tuple["Bookmark", ...] = ()

    @property
    def key(self) -> Key:
        """Of the active space, at the end of training."""
        return Key(self.source, self.recipe, self.steps)

    @property
    def steps_to_words(self) -> tuple[Step, ...]:
        """From the vectors as they were made to those in use."""
        return self.steps if self.epoch is None else (AtEpoch(self.epoch), *self.steps)

    @property
    def step_to_other_rows(self) -> UsesOf | Documents | InContext | None:
        """From there to what the map shows in place of words."""
        if self.uses_word:
            return UsesOf(self.uses_word, self.uses.vectors, self.uses.model, self.uses.layer)
        if self.mapped_unit:
            return Documents(self.mapped_unit, self.sentence_model)
        return self.context if self.is_in_context else None

    @property
    def encodings(self) -> set[tuple[str, str]]:
        """Each model with a subject that it encodes for this state. A workspace holds those."""
        found = {each for mark in self.bookmarks for each in mark.state.encodings}
        if (step := self.step_to_other_rows) and step.model:
            subjects = [step.subject, *map(query_subject, self.queries)]
            found |= {(released((step.model,))[0], subject) for subject in subjects}
        pieces = (query_subject(each.text) for each in self.points if each.kind == "pieces")
        return found | {
            (model, each) for each in pieces for model in released(self.source.locations)
        }

    @property
    def queries(self) -> list[str]:
        """Those that the map shows."""
        return [each.text for each in self.points if each.kind == "query" and self.mapped_unit]

    @property
    def keys(self) -> tuple[Key, ...]:
        """The origins of every space that this names, its own first. A workspace holds them."""
        keys = [self.key, *self.comparing.others]
        if self.uses.vectors and self.uses_word:
            keys.append(self.uses.vectors)
        if self.comparing.all_methods:
            keys += [Key(self.source, with_method(self.recipe, method)) for method in METHODS]
        keys += [key for mark in self.bookmarks for key in mark.state.keys]
        return tuple(dict.fromkeys(origin for key in keys for origin in key.origins))

    def with_key(self, key: Key) -> "State":
        return replace(self, source=key.source, recipe=key.recipe, steps=key.steps)

    @property
    def uses_word(self) -> str:
        """The word whose uses the map shows, if it shows any."""
        return self.trail[-1].terms[0] if self.trail and self.trail[-1].kind == "uses" else ""

    @property
    def mapped_unit(self) -> str:
        """What one document is, if the map shows documents."""
        return self.trail[-1].terms[0] if self.trail and self.trail[-1].kind == "documents" else ""

    @property
    def is_in_context(self) -> bool:
        """Whether the map shows words in typed sentences."""
        return bool(self.trail) and self.trail[-1].kind == "context"

    @property
    def other_rows(self) -> tuple[str, str] | None:
        """What the map shows in place of words."""
        is_other = self.trail and self.trail[-1].kind in OF_OTHER_ROWS
        return (self.trail[-1].kind, self.trail[-1].terms[0]) if is_other else None

    def relation(self, name: str) -> Relation | None:
        return next((relation for relation in self.relations if relation.name == name), None)

    @property
    def active_pairs(self) -> tuple[Pair, ...]:
        active = self.relation(self.active_relation)
        return active.pairs if active else ()

    @property
    def visible_pairs(self) -> tuple[Pair, ...]:
        return tuple(pair for each in self.relations if each.visible for pair in each.pairs)

    @property
    def fitted_pairs(self) -> tuple[Pair, ...]:
        """What axes of the arrows, or of the relation, are fitted to."""
        held = tuple(zip(self.axes.terms[::2], self.axes.terms[1::2], strict=False))
        return held or (self.active_pairs if self.axes.kind == "relation" else self.visible_pairs)

    @property
    def axes_in_view(self) -> str | None:
        return None if self.trail or self.layout == "tsne" else self.axes.kind

    @property
    def is_on_free_plane(self) -> bool:
        """Whether the map is a plane of components, which can be turned without harm."""
        return self.layout == "pca" and not self.trail and self.axes.are_components


@dataclass(frozen=True)
class Bookmark:
    name: str
    state: State
    """Without bookmarks of its own."""
