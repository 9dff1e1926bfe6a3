"""What each tab beside the map is set to."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from wvexplorer.model.recipe import Method, Recipe
from wvexplorer.spaces.key import Key, Location


@dataclass(frozen=True)
class CountsSettings:
    weighted: bool = False
    """Show the recipe's weights (PPMI if it has none) in place of the raw counts."""
    words: Literal["all", "selected"] = "all"
    """The rows: every word, or the selected ones against their strongest contexts."""
    cell: tuple[str, str] | None = None
    """The word and the context (a word, or a document's name) whose cell is worked through."""
    editor: bool = True
    """Whether a short text stands beside its matrix, to be edited."""
    formulas: Literal["vectors", "counts"] = "vectors"
    """What Explain works the formulas on: the final vectors, or the rows of raw counts."""
    explain: Literal["contexts", "formulas", "ratios"] = "contexts"
    """What Explain shows for two words."""
    probes: tuple[str, ...] = ()
    """The words k in the table of P(k | a) / P(k | b). With none, telling ones are found."""


@dataclass(frozen=True)
class GeometrySettings:
    page: Literal["spectrum", "shape", "ends", "matrices", "pca", "skipgram"] = "spectrum"
    """The page of the Dimensions view. The cut itself is the recipe's `dim`."""
    dimension: int = 0
    """The one whose two ends are listed in full, counted from 0."""

    pca_step: Literal["points", "centre", "covariance", "eigenvectors", "project"] = "points"
    pca_dimensions: tuple[int, int] = (0, 1)
    """The two dimensions of the vectors that PCA is worked through on, counted from 0."""
    pca_angle: float = 30.0
    """Of the line that the user turns, in degrees anticlockwise from the horizontal."""

    skipgram_presses: int = 0
    """How far word2vec has been worked by hand: two for each pair, to move and to slide on."""

    documents_page: Literal["matrix", "plot", "map"] = "matrix"
    """The word-by-document matrix, documents on two words' counts, or documents on the map."""
    document_unit: Literal["auto", "file", "chapter", "paragraph", "line", "row", "category"] = (
        "auto"
    )
    """What counts as one document; `auto` follows the recipe."""
    axis_words: tuple[str, ...] = ()
    """The words whose counts are the plot's x and y. Any that is missing is chosen to suit."""
    compared: tuple[str, ...] = ()
    """The two documents measured on that plot, by name, such as `astronomy/a-star.txt`."""
    pooling: Literal["mean", "sum"] = "mean"
    """How the vectors of its words make the vector of a document or a sentence."""


@dataclass(frozen=True)
class ScoreSettings:
    page: Literal["questions", "bias", "axis"] = "questions"
    path: Location = ""
    """A file or folder of questions or ratings; empty for the ready-made relations."""
    top: int | None = None
    """Only this many of the first words are known, or can be an answer."""
    method: Literal["3cosadd", "3cosmul", "euclidean"] = "3cosadd"
    section: str = ""
    """The one whose wrong answers are listed."""
    columns: tuple[str, ...] = ()
    """The file's columns of two words and a rating, or of four words, if the user chose them."""
    match_case: bool = False
    """Whether words count only as written, here and in Compare."""

    lists: tuple[str, str, str, str] | None = None
    """X, Y, A and B of the bias test, as typed. None is the first ready-made test."""
    ends: tuple[str, str] | None = None
    """The words at the axis's two ends, as typed. None follows the map's axes of meaning."""
    relation: str = ""
    """The relation whose mean offset is the axis, in place of `ends`."""
    ranked: str = ""
    """The words to rank along it, as typed. With none, the first of the table are."""


@dataclass(frozen=True)
class CompareSettings:
    others: tuple[Key, ...] = ()
    """The spaces that the active one is compared with."""
    page: Literal["maps", "neighbours", "table", "change"] = "maps"
    """Two maps; the focus's neighbours and the words that changed; figures; or slices."""
    all_methods: bool = False
    """Whether the table has SVD, skip-gram, CBOW and GloVe on this text, in place of the two."""
    questions: tuple[Location, ...] = ()
    """Absolute paths of analogy and similarity files that the table also scores."""
    training_chart: Literal["consistency", "fit"] = "consistency"
    """Beside the loss, under the map: the arrows' consistency by epoch, or GloVe's fit."""

    by: str = ""
    """The column that slices the text. Without one, `others` are the slices, if any."""
    cuts: tuple[str, ...] = ()
    """Where each period but the first begins, as typed."""
    only: tuple[str, ...] = ()
    """The categories that are slices. With neither these nor cuts, they are chosen to suit."""
    group: str | None = "auto"
    """The column whose groups are shuffled whole. With None, single documents are."""
    word_page: Literal["path", "neighbours", "pair"] = "path"
    quoted: tuple[str, str, str] | None = None
    """The word, the slice, and perhaps a second word, whose sentences are listed."""

    @property
    def other(self) -> Key | None:
        """The one shown beside the active one."""
        return self.others[0] if self.others else None


@lru_cache(32)  # menus ask at every change
def with_method(recipe: Recipe, method: Method) -> Recipe:
    """The same recipe for another method, which gets its own epochs and learning rate."""
    if method == recipe.method:
        return recipe
    return replace(recipe, method=method, context="word", learning_rate=None, epochs=None)
