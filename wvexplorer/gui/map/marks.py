"""How the map's marks, lines and angle look, and the rings or spokes that stand in for axes."""

import math
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from wvexplorer.gui.map.picture import Line, Mark, Picture
from wvexplorer.gui.plotting.labels import AROUND, ON_TOP, Label, LabelPlacer, typeface
from wvexplorer.gui.plotting.painting import paint_dots, paint_line, pen
from wvexplorer.gui.plotting.viewport import Spot, Viewport
from wvexplorer.gui.theme import Theme, translucent
from wvexplorer.workspace.scene.layout import Fit

_RADII = {"selected": 6.0, "answer": 5.5, "predicted": 5.0, "origin": 2.5}
_DASHES = {"offset": [4.0, 2.5], "side": [4.0, 4.0], "gap": [1.0, 2.0]}
_WIDTHS = {"arrow": 1.9, "offset": 2.2, "side": 1.0, "gap": 1.8, "measure": 1.6, "vector": 2.2}
_LARGEST_RING = 20_000
_RING_LABEL_ANGLES = (90, 270, 80, 100, 260, 280, 60, 120, 240, 300, 20, 160, 200, 340)


def with_own_highlights(theme: Theme, picture: Picture) -> Theme:
    """Highlights are drawn in ink if their colour could be taken for one that has a meaning."""
    used = [theme.category(colour) for _, colour in picture.relations]
    if (colours := picture.colours) and colours.codes is not None:
        if not colours.categories:
            return replace(theme, accent=theme.text, near=theme.text)
        used += theme.categories[: len(colours.categories)]

    def own(colour: str) -> str:
        turns = (abs(QColor(colour).hue() - QColor(other).hue()) for other in used)
        return theme.text if any(min(turn, 360 - turn) < 30 for turn in turns) else colour

    return replace(theme, accent=own(theme.accent), near=own(theme.near))


def mark_radius(mark: Mark, theme: Theme) -> float:
    return _RADII.get(mark.role, 4.2) * theme.scale


def mark_colour(mark: Mark, theme: Theme) -> str:
    if mark.colour is not None:
        return theme.category(mark.colour)
    if mark.role in ("selected", "predicted"):
        return theme.accent
    return theme.near if mark.role in ("near", "answer") else theme.text


def paint_mark(painter: QPainter, mark: Mark, pixel: Spot, theme: Theme) -> None:
    """Words are discs, other points are diamonds, and a prediction is a ring."""
    centre, radius = QPointF(*pixel), mark_radius(mark, theme)
    colour, canvas = QColor(mark_colour(mark, theme)), QColor(theme.canvas)
    hollow = mark.role == "predicted"
    if mark.role == "selected":
        paint_dots(painter, [pixel], 1.9 * radius, translucent(colour.name(), 0.16))
    painter.setPen(QPen(colour if hollow else canvas, (1.8 if hollow else 1.2) * theme.scale))
    painter.setBrush(canvas if hollow else colour)
    if mark.row is None and mark.role in ("selected", "point"):
        corners = ((1, 0), (0, 1), (-1, 0), (0, -1))
        painter.drawPolygon(QPolygonF([centre + QPointF(*to) * radius * 1.4 for to in corners]))
    else:
        painter.drawEllipse(centre, radius, radius)


def line_colour(line: Line, theme: Theme) -> str:
    named = {"side": theme.muted, "gap": theme.near}.get(line.kind, theme.accent)
    return named if line.colour is None else theme.category(line.colour)


def paint_link(
    painter: QPainter, line: Line, start: Spot, end: Spot, viewport: Viewport, theme: Theme
) -> None:
    colour = line_colour(line, theme)
    width, head = _WIDTHS[line.kind] * theme.scale * (1.5 if line.selected else 1), 0.0
    if line.kind in ("arrow", "offset", "vector"):
        short = min(5 * theme.scale / (math.dist(start, end) or 1), 0.25)  # of the word's dot
        end = end[0] + (start[0] - end[0]) * short, end[1] + (start[1] - end[1]) * short
        head = 4 * theme.scale + 3.6 * width
    if line.selected:
        glow = QPen(translucent(colour, 0.22), width * 3.6, c=Qt.PenCapStyle.RoundCap)
        paint_line(painter, start, end, viewport, glow)
    paint_line(painter, start, end, viewport, pen(colour, width, _DASHES.get(line.kind, ())), head)


def _arc(origin: Spot, a: Spot, b: Spot, theme: Theme) -> tuple[float, float, float]:
    """The radius, start and sweep of the arc from `a` round to `b`."""
    first, second = (QLineF(QPointF(*origin), QPointF(*end)) for end in (a, b))
    radius = min(60 * theme.scale, first.length() / 2, second.length() / 2)
    return radius, first.angle(), (first.angleTo(second) + 180) % 360 - 180


def paint_angle(painter: QPainter, origin: Spot, a: Spot, b: Spot, theme: Theme) -> None:
    radius, start, sweep = _arc(origin, a, b, theme)
    painter.setPen(QPen(QColor(theme.accent), 1.4 * theme.scale))
    painter.setBrush(translucent(theme.accent, 0.12))
    box = QRectF(origin[0] - radius, origin[1] - radius, 2 * radius, 2 * radius)
    painter.drawPie(box, round(start * 16), round(sweep * 16))


def angle_spot(origin: Spot, a: Spot, b: Spot, theme: Theme) -> Spot:
    """Where the figure for an angle belongs."""
    radius, start, sweep = _arc(origin, a, b, theme)
    middle = QLineF.fromPolar(radius + 26 * theme.scale, start + sweep / 2)
    return origin[0] + middle.dx(), origin[1] + middle.dy()


def distance_to_segment(pixel: Spot, start: Spot, end: Spot) -> float:
    run, rise = end[0] - start[0], end[1] - start[1]
    along = ((pixel[0] - start[0]) * run + (pixel[1] - start[1]) * rise) / (run**2 + rise**2 or 1)
    along = min(1, max(0, along))
    return math.dist(pixel, (start[0] + run * along, start[1] + rise * along))


def paint_guides(painter: QPainter, fit: Fit, viewport: Viewport, theme: Theme) -> None:
    centre = viewport.pixel((0, 0))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(theme.line, theme.scale))
    for cosine in fit.rings:
        if (radius := (1 - cosine) * viewport.scale) < _LARGEST_RING:
            painter.drawEllipse(QPointF(*centre), radius, radius)
    for _, x, y in fit.spokes:
        ink, end = pen(translucent(theme.muted, 0.7), 1.2 * theme.scale), viewport.pixel((x, y))
        paint_line(painter, centre, end, viewport, ink, 9 * theme.scale)
        behind = pen(translucent(theme.muted, 0.4), theme.scale, (2, 3))
        paint_line(painter, centre, viewport.pixel((-x, -y)), viewport, behind)


def guide_labels(fit: Fit, viewport: Viewport, placer: LabelPlacer, theme: Theme) -> list[Label]:
    face, placed = typeface(theme, 12), []
    for name, x, y in fit.spokes:
        label = Label(name, viewport.pixel((x, y)), face, theme.muted)
        if viewport.holds(label.point) and placer.place(label, AROUND, 4):
            placed.append(label)
    for cosine in fit.rings:
        for angle in _RING_LABEL_ANGLES:
            spoke = QLineF.fromPolar(1 - cosine, -angle)
            text = f"cosine {cosine:zg}".replace("-", "−")
            label = Label(text, viewport.pixel((spoke.dx(), spoke.dy())), face, theme.muted)
            if placer.place(label, (ON_TOP,), 0):
                placed.append(label)
                break
    return placed
