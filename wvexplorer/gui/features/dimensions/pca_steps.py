"""What each step of PCA says, lists, and does to the points."""

import math

from wvexplorer.gui.widgets.basic import number
from wvexplorer.gui.widgets.table import TableColumn, TableRow
from wvexplorer.model.arrays import Floats
from wvexplorer.model.explain.worked_steps import WorkedPca

STEPS = {
    "points": ("Points", "The words on two of their dimensions."),
    "centre": ("Centre", "Subtract the mean from every point."),
    "covariance": ("Covariance", "How the two dimensions vary, alone and together."),
    "eigenvectors": ("Eigenvectors", "The directions of the most and the least variance."),
    "project": ("Project", "Use the eigenvectors as the new axes."),
}
_LISTED = 200


def in_frame(step: str, pca: WorkedPca, points: Floats) -> Floats:
    """Points in the coordinates that this step draws."""
    if step == "project":
        return pca.components.project(points)
    return points if step == "points" else points - pca.components.mean


def to_angle(step: str, pca: WorkedPca, spot: Floats) -> float:
    """The angle of the line through the mean and a spot in this step's picture."""
    offset = spot - in_frame(step, pca, pca.components.mean)
    x, y = (offset @ pca.components.directions if step == "project" else offset).tolist()
    return round(math.degrees(math.atan2(y, x)), 1) % 180


def explanation(step: str, pca: WorkedPca) -> str:
    mean = ", ".join(number(value) for value in pca.components.mean.tolist())
    share = pca.components.variances[0] / (pca.components.total_variance or 1)
    return {
        "points": "Each word is a point. Turn the line, and watch how far the words spread along "
        "it. PCA finds the direction in which they spread most.",
        "centre": f"Subtract the mean, ({mean}), from every point. The cloud keeps its shape and "
        "now lies around the origin.",
        "covariance": "Multiply the centred coordinates in pairs, add up over the words, and "
        f"divide by n − 1 = {len(pca.points) - 1:,}. The ellipse is two standard deviations out.",
        "eigenvectors": "The covariance matrix's eigenvectors are the ellipse's axes, and each "
        f"eigenvalue is the variance along one. The peak is at {pca.best_angle:.1f}°.",
        "project": "A word's new coordinates are its centred point's dot products with the "
        f"eigenvectors. The first alone keeps {share:.0%} of the variance.",
    }[step]


def numbers(
    step: str, pca: WorkedPca, names: list[str], titles: list[str]
) -> tuple[list[TableColumn], list[TableRow]]:
    if step == "covariance":
        first, lines = "Covariance", list(zip(titles, pca.covariance.tolist(), strict=True))
    elif step == "eigenvectors":
        first, components = "", pca.components
        lines = [*zip(titles, components.directions.T.tolist(), strict=True)]
        lines.append(("Eigenvalue", components.variances.tolist()))
    else:
        spots = in_frame(step, pca, pca.points[:_LISTED]).tolist()
        first, lines = "Word", list(zip(names, spots, strict=False))
    headers = ["PC1", "PC2"] if step in ("eigenvectors", "project") else titles
    columns = [TableColumn(first), *(TableColumn(title, decimals=4) for title in headers)]
    return columns, [TableRow((name, *values)) for name, values in lines]
