"""What each step of PCA says and lists, and its two pictures."""

import math

import numpy as np

from wvexplorer.gui import theme
from wvexplorer.gui.plotting.chart import Chart
from wvexplorer.gui.plotting.shapes import Curve, Dots, Name, Names, Shape, Strokes, arrow
from wvexplorer.gui.theme import translucent
from wvexplorer.gui.widgets.basic import number
from wvexplorer.gui.widgets.table import TableColumn, TableRow
from wvexplorer.model.arrays import Floats
from wvexplorer.model.explain.worked_steps import WorkedPca, direction
from wvexplorer.workspace.reports.pca_steps import DRAWN, Cloud

STEPS = {
    "points": ("Points", "The words on two of their dimensions."),
    "centre": ("Centre", "Subtract the mean from every point."),
    "covariance": ("Covariance", "How the two dimensions vary, alone and together."),
    "eigenvectors": ("Eigenvectors", "The directions of the most and the least variance."),
    "project": ("Project", "Use the eigenvectors as the new axes."),
}
_LISTED = 200
_LABELLED, _FEW = 15, 60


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


class PcaCharts:
    """`draw_cloud` prepares what stands still, and `draw_line` shows it with the line."""

    def __init__(self) -> None:
        tip = "Drag to turn the line through the mean."
        self.cloud = Chart("PCA step by step", tip, "around")
        self.curve = Chart("variance by angle", "The variance along the line at each angle.")
        self._under_line: list[Shape] = []
        self._labels: list[Shape | Names] = []
        self._reach = 1.0

    def draw_cloud(self, found: Cloud, step: str, titles: list[str], stressed: list[str]) -> None:
        pca, names = found.pca, found.names
        across, up = ("Component 1", "Component 2") if step == "project" else titles
        look = self.cloud.begin(across, up)
        spots = in_frame(step, pca, pca.points[:DRAWN])
        centre = in_frame(step, pca, pca.components.mean)
        held = np.vstack([spots, (0, 0)])
        self._reach = 10 * (float(np.abs(held).max()) or 1)
        shapes: list[Shape] = [
            Dots(spots, translucent(look.crowd, 0.8), 8 if len(spots) <= _FEW else 4)
        ]
        labels = [Name("mean", centre, look.text)] * (step == "points")
        spread = pca.components.directions * np.sqrt(pca.components.variances)[:, None]
        axes = in_frame(step, pca, pca.components.mean + 2 * spread)
        if step not in ("points", "centre"):
            ring = np.array([direction(angle) for angle in range(0, 361, 4)]) @ axes
            shapes.append(Curve(ring, look.near, 1))
            held = np.vstack([held, ring])
        if step in ("eigenvectors", "project"):
            shapes += [arrow(tip, look.near, 2.5) for tip in axes]
            labels += [Name(f"PC{place}", tip, look.near) for place, tip in enumerate(axes, 1)]
            held = np.vstack([held, np.linspace(0, axes, 30).reshape(-1, 2)])
        outermost = np.argsort(-np.hypot(*(spots - centre).T), kind="stable")[:_LABELLED].tolist()
        picked = [names.index(name) for name in stressed if name in names]
        labels += [Name(names[n], spots[n], look.accent) for n in picked]
        labels += [Name(names[n], spots[n], look.text) for n in outermost if n not in picked]
        self._under_line = shapes
        self._labels = [Names(labels, held), Dots(centre[None], look.text, 7)]
        room = 0.1 * (float(np.ptp(held, axis=0).max()) or 1)
        self.cloud.show_range(held.min(axis=0) - room, held.max(axis=0) + room)
        self._draw_curve(pca)

    def draw_line(self, pca: WorkedPca, step: str, angle: float) -> None:
        colour, along, mean = theme.current().warning, direction(angle), pca.components.mean
        points = pca.points[:DRAWN]
        feet = mean + np.outer((points - mean) @ along, along)
        line = in_frame(step, pca, mean + self._reach * np.array([-along, along]))
        are_few = len(points) <= _FEW
        self.cloud.shapes = [*self._under_line, Strokes(line, colour, 1.5)]
        if are_few:
            drops = in_frame(step, pca, np.hstack([points, feet]).reshape(-1, 2))
            self.cloud.draw(Strokes(drops, translucent(colour, 0.35)))
        self.cloud.draw(Dots(in_frame(step, pca, feet), colour, 6 if are_few else 4), *self._labels)
        now = np.array([(angle, pca.variance_along(angle))])
        del self.curve.shapes[2:]
        self.curve.draw(Dots(now, colour, 10))

    def _draw_curve(self, pca: WorkedPca) -> None:
        ticks = {float(angle): f"{angle}°" for angle in range(0, 181, 45)}
        look, highest = self.curve.begin("", "Variance", ticks), pca.components.variances[0]
        curve = np.array([(angle, pca.variance_along(angle)) for angle in range(181)])
        peak = np.array([(pca.best_angle, 0), (pca.best_angle, highest)])
        self.curve.draw(Curve(curve, look.crowd, 2), Strokes(peak, look.near, dashed=True))
        self.curve.show_range((-8, 0), (195, 1.12 * (highest or 1)))
