"""What the Dimensions and Documents views are set to."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class GeometryView:
    page: Literal["spectrum", "ends", "matrices", "pca"] = "spectrum"
    """The page of the Dimensions view. The cut itself is the recipe's `dim`."""
    dimension: int = 0
    """The one whose two ends are listed in full, counted from 0."""

    pca_step: Literal["points", "centre", "covariance", "eigenvectors", "project"] = "points"
    pca_dimensions: tuple[int, int] = (0, 1)
    """The two dimensions of the vectors that PCA is worked through on, counted from 0."""
    pca_angle: float = 30.0
    """Of the line that the user turns, in degrees anticlockwise from the horizontal."""

    documents_page: Literal["matrix", "plot", "map"] = "matrix"
    """The word-by-document matrix, documents on two words' counts, or documents on the map."""
    document_unit: Literal["auto", "file", "line", "row", "category"] = "auto"
    """What counts as one document; `auto` follows the recipe."""
    axis_words: tuple[str, ...] = ()
    """The words whose counts are the plot's x and y. Any that is missing is chosen to suit."""
    compared: tuple[str, ...] = ()
    """The two documents measured on that plot, by name, such as `astronomy/a-star.txt`."""
    pooling: Literal["mean", "sum"] = "mean"
    """How the vectors of its words make the vector of a document or a sentence."""
