"""What takes the place of axes: rings of cosines around a word, and the spokes of a 3D map."""

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from wvexplorer.gui.plotting.labels import AROUND, ON_TOP, Label, LabelPlacer, typeface
from wvexplorer.gui.plotting.painting import paint_line, pen
from wvexplorer.gui.plotting.viewport import Viewport
from wvexplorer.gui.theme import Theme, translucent
from wvexplorer.workspace.scene.layout import Fit

_LARGEST_RING = 20_000
_RING_LABEL_ANGLES = (90, 270, 80, 100, 260, 280, 60, 120, 240, 300, 20, 160, 200, 340)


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
