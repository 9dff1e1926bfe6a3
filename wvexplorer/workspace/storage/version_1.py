"""The state as version 1 of workspaces and lessons has it. Released: never change this file."""

from typing import Annotated

from msgspec import Meta, Struct

Number = Annotated[float, Meta(ge=-1e30, le=1e30)]
Size = Annotated[float, Meta(gt=0, le=1e30)]
Count = Annotated[int, Meta(ge=1)]
Dimension = Annotated[int, Meta(ge=0, lt=32_768)]
Location = Annotated[str, Meta(pattern=r"^[^\x00]+$")]
Words = tuple[str, ...]
Pairs = tuple[tuple[str, str], ...]


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    """A choice is plain text here; the state that it becomes refuses an unknown one."""


class Source(Record, frozen=True):
    locations: tuple[Location, ...] = ()
    text: str | None = None
    kind: str = "auto"
    limit: Count | None = None
    member: str | None = None
    all_tokens: bool = False
    text_column: str | None = None
    label_column: str | None = None
    encoding: str | None = None


class Recipe(Record, frozen=True):
    preset: str = "default"
    method: str = "svd"
    tokenizer: str = "words"
    keep_case: bool = False
    phrases: bool = False
    context: str = "word"
    document: str = "auto"
    window: int | None = None
    direction: str = "both"
    decay: str | None = None
    boundary: str = "auto"
    min_count: int | None = None
    max_words: int | None = None
    max_contexts: int | None = None
    stopwords: str | Words = ()
    subsample: float | None = None
    weighting: str | None = None
    dim: int | None = None
    rank: int | None = None
    power: float | None = None
    epochs: int | None = None
    negative: int | None = None
    learning_rate: float | None = None
    x_max: float | None = None
    alpha: float | None = None
    threads: int | None = None
    seed: int = 0


class Relation(Record, frozen=True):
    name: str
    pairs: Annotated[Pairs, Meta(max_length=5_000)] = ()
    colour: Annotated[int, Meta(ge=0)] = 0
    visible: bool = True


class Point(Record, frozen=True):
    name: str
    kind: str
    text: str
    unit: str = "file"
    pooling: str = "mean"


class Meaning(Record, frozen=True):
    negative: str = ""
    positive: str = ""
    relation: str = ""


class Axes(Record, frozen=True):
    kind: str = "all"
    terms: Words = ()
    components: tuple[Dimension, Dimension] = (0, 1)
    x: Meaning = Meaning()
    y: Meaning = Meaning()


class Camera(Record, frozen=True):
    x: Number
    y: Number
    width: Size
    height: Size


class Group(Record, frozen=True):
    name: str
    words: Words


class Colouring(Record, frozen=True):
    by: str = "none"
    column: str = ""


class Counts(Record, frozen=True):
    weighted: bool = False
    words: str = "all"
    cell: tuple[str, str] | None = None
    editor: bool = True
    formulas: str = "vectors"
    explain: str = "contexts"
    probes: Words = ()


class Geometry(Record, frozen=True):
    page: str = "spectrum"
    dimension: Dimension = 0
    pca_step: str = "points"
    pca_dimensions: tuple[Dimension, Dimension] = (0, 1)
    pca_angle: Number = 30.0
    documents_page: str = "matrix"
    document_unit: str = "auto"
    axis_words: Words = ()
    compared: Words = ()
    pooling: str = "mean"


class Comparing(Record, frozen=True):
    other: tuple[Source, Recipe] | None = None
    page: str = "maps"
    all_methods: bool = False
    questions: Words = ()
    training_chart: str = "consistency"


class Scoring(Record, frozen=True):
    path: str = ""
    top: int | None = None
    method: str = "3cosadd"
    section: str = ""


class State(Record, frozen=True):
    source: Source = Source()
    recipe: Recipe = Recipe()
    epoch: Annotated[int, Meta(ge=0, le=10_000)] | None = None
    selection: Words = ()
    points: tuple[Point, ...] = ()
    metric: str = "cosine"
    relations: tuple[Relation, ...] = ()
    active_relation: str = ""
    selected_pairs: Pairs = ()
    analogy_method: str = "3cosadd"
    axes: Axes = Axes()
    unit: bool = True
    camera: Camera | None = None
    isolated: tuple[Words, ...] = ()
    commonest: Count | None = None
    colouring: Colouring = Colouring()
    groups: tuple[Group, ...] = ()
    tool: str = "select"
    view: str = "map"
    panel: str = "words"
    counts: Counts = Counts()
    geometry: Geometry = Geometry()
    comparing: Comparing = Comparing()
    scoring: Scoring = Scoring()
    bookmarks: tuple["Bookmark", ...] = ()


class Bookmark(Record, frozen=True):
    name: str
    state: State
