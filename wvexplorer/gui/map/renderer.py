"""A picture laid out for one size and camera: ready to paint, and to say what is under a pixel.

The same code paints the window and exported figures.
"""

import math
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter

from wvexplorer.gui.map import shapes
from wvexplorer.gui.map.crowd import Crowd, code_colours, crowd_codes, crowd_image, crowd_in
from wvexplorer.gui.map.frame import paint_axes, plotting_area
from wvexplorer.gui.map.framing import resting_camera
from wvexplorer.gui.map.labels import (
    AROUND,
    FEW_WORDS,
    ON_TOP,
    CrowdLabeller,
    Label,
    Space,
    typeface,
)
from wvexplorer.gui.map.legend import Legend
from wvexplorer.gui.map.mark_labels import MarkLabeller
from wvexplorer.gui.map.picture import ORIGIN, Picture
from wvexplorer.gui.map.viewport import Spot, Viewport
from wvexplorer.gui.theme import Theme, translucent
from wvexplorer.workspace.state.state import Camera, Pair

_PICKING_REACH = 9
_MOST_VECTOR_DOTS = 3_000
_MOST_MARK_LABELS = 300


class MapRenderer:
    def __init__(
        self,
        picture: Picture,
        camera: Camera | None,
        area: QRectF,
        theme: Theme,
        last_frame: "MapRenderer | None" = None,
    ) -> None:
        """Given the `last_frame`, labels hold still and an unchanged crowd is not drawn again."""
        self.picture, self.area, self.theme = picture, area, theme
        self.plot = plotting_area(area, theme)
        self.viewport = Viewport.showing(
            camera or resting_camera(picture, area, theme), self.plot.width(), self.plot.height()
        )
        self.pixels = {name: self.viewport.pixel(spot) for name, spot in picture.spots.items()}
        self._marks = [
            mark for mark in picture.marks if self.viewport.holds(self.pixels[mark.name])
        ]
        self.labeller: CrowdLabeller = last_frame.labeller if last_frame else CrowdLabeller()
        # With arrows on the map, the crowd steps back.
        self._has_arrows = any(line.kind != "measure" for line in picture.lines)
        self._crowd_inputs: object = (
            picture.layout,
            picture.colours,
            self.viewport,
            theme,
            self._has_arrows,
        )
        same = last_frame if last_frame and last_frame._crowd_inputs == self._crowd_inputs else None
        same = same if same and same.picture.selected is picture.selected else None
        self.crowd: Crowd = (
            same.crowd if same else crowd_in(picture.layout.coordinates, self.viewport)
        )
        self._images: dict[float, tuple[QImage, float]] = same._images if same else {}
        words = [self.pixels[mark.name] for mark in self._marks]
        if len(self.crowd.rows) <= FEW_WORDS:
            words += zip(self.crowd.x.tolist(), self.crowd.y.tolist(), strict=True)
        self.legend: Legend = Legend(
            picture.colours,
            picture.relations,
            self.viewport,
            theme,
            np.array(words).reshape(-1, 2),
            last_frame.legend if last_frame else None,
        )

    def paint(self, painter: QPainter) -> None:
        theme, picture = self.theme, self.picture
        painter.save()
        painter.fillRect(self.area, QColor(theme.canvas))
        paint_axes(painter, self.plot, self.viewport, picture.layout.fit.titles, theme)
        painter.setClipRect(self.plot)
        painter.translate(self.plot.topLeft())
        self._paint_crowd(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_labels(painter, [label for label in self.labels if label.row is not None])
        self._paint_anchors(painter)
        if picture.angle:
            shapes.paint_angle(painter, *self._angle_corners, theme)
        for line in picture.lines:
            start, end = self.pixels[line.start], self.pixels[line.end]
            shapes.paint_line(painter, line, start, end, self.viewport, theme)
        for mark in reversed(self._marks):
            shapes.paint_mark(painter, mark, self.pixels[mark.name], theme)
        self._paint_labels(painter, [label for label in self.labels if label.row is None])
        self.legend.paint(painter)
        painter.restore()

    def term_at(self, pixel: Spot) -> tuple[str, Spot] | None:
        """The term that a click here means, with its pixel: a mark, else a label, else a dot."""
        reach = _PICKING_REACH * self.theme.scale
        named = [mark.name for mark in self._marks if not mark.name.startswith("\0")]
        name = min(named, key=lambda name: math.dist(pixel, self.pixels[name]), default=None)
        if name is not None and math.dist(pixel, self.pixels[name]) <= reach * 0.8:
            return name, self.pixels[name]
        label = next((each for each in self.labels if each.box.contains(QPointF(*pixel))), None)
        if label and label.name:
            return (
                self._word(label.row)
                if label.row is not None
                else (label.name, self.pixels[label.name])
            )
        nearest = self.crowd.nearest(pixel, reach)
        return self._word(nearest[0]) if nearest else None

    def pair_at(self, pixel: Spot, reach: float = 5) -> Pair | None:
        distances = {
            line.pair: shapes.distance_to_segment(
                pixel, self.pixels[line.start], self.pixels[line.end]
            )
            for line in self.picture.lines
            if line.pair
        }
        pair = min(distances, key=distances.__getitem__, default=None)
        return pair if pair and distances[pair] <= reach * self.theme.scale else None

    def pixel_of_row(self, row: int) -> Spot:
        x, y = self.picture.layout.coordinates[:, row].tolist()
        return self.viewport.pixel((x, y))

    def _word(self, row: int) -> tuple[str, Spot]:
        return self.picture.words[row], self.pixel_of_row(row)

    @property
    def _angle_corners(self) -> tuple[Spot, Spot, Spot]:
        a, b = self.picture.layout.fit.focus
        return self.pixels[ORIGIN], self.pixels[a], self.pixels[b]

    @cached_property
    def labels(self) -> list[Label]:
        """Marks' labels first, then the figures on lines, then the crowd's in the room left."""
        theme, space = self.theme, Space(self.viewport)
        if not (legend := self.legend.box).isEmpty():
            space.take(legend.left(), legend.top(), legend.width(), legend.height())
        named = [m for m in self._marks[:_MOST_MARK_LABELS] if not m.name.startswith("\0")]
        for mark in self._marks[:_MOST_MARK_LABELS]:
            (x, y), radius = self.pixels[mark.name], shapes.mark_radius(mark, theme) - 1.5
            space.take(x - radius, y - radius, 2 * radius, 2 * radius)
        labeller = MarkLabeller(self.picture.lines, self.pixels, space, theme)
        placed = labeller.place([mark for mark in named if mark.role != "near"])
        placed += filter(None, (self._label_figure(*figure, space) for figure in self._figures()))
        for line in self.picture.lines[:100]:
            space.take_line(self.pixels[line.start], self.pixels[line.end])
        placed += labeller.place([mark for mark in named if mark.role == "near"])
        face, words = typeface(theme, 12 if self._has_arrows else 13), self.picture.words
        marked = {mark.row for mark in self._marks if mark.row is not None}
        reach = max(self.crowd.dot_radius(theme), 2.2) + 1
        colour = theme.muted if self.picture.marks else theme.text
        in_crowd = self.labeller.place(
            self.crowd, self.viewport, space, face, self.picture, marked, reach, self._has_arrows
        )
        placed += [
            Label(words[row], text, at, box, face.font, colour, row, tethered)
            for row, text, at, box, tethered in in_crowd
        ]
        return placed

    def _figures(self) -> list[tuple[str, Spot]]:
        figures = []
        if self.picture.angle:
            figures.append(
                (self.picture.angle, shapes.angle_spot(*self._angle_corners, self.theme))
            )
        for line in self.picture.lines:
            if line.text:
                (x0, y0), (x1, y1) = self.pixels[line.start], self.pixels[line.end]
                figures.append((line.text, ((x0 + x1) / 2, (y0 + y1) / 2)))
        return figures

    def _label_figure(self, text: str, pixel: Spot, space: Space) -> Label | None:
        face = typeface(self.theme, 13, True)
        size = face.measure(text)[1], face.height
        for step in range(5):
            if found := space.place(pixel, size, (ON_TOP, *AROUND), 8 + step * face.height):
                return Label(
                    "", text, pixel, found[0], face.font, self.theme.accent, None, step > 0
                )
        return None

    def _paint_crowd(self, painter: QPainter) -> None:
        ink = 0.45 if self._has_arrows else 0.8
        if len(self.crowd.rows) > 5000:
            ink = 0.7 if self._has_arrows else 1
        raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        if not raster and len(self.crowd.rows) <= _MOST_VECTOR_DOTS:
            self._paint_vector_dots(painter, ink)
            return
        # In SVG and PDF a large crowd is one image too, which keeps the file small.
        ratio = min(painter.deviceTransform().m11(), 6) if raster else 3
        if ratio not in self._images:
            self._images[ratio] = crowd_image(
                self.crowd, self.viewport, self.picture, self.theme, ratio, ink
            )
        image, cell = self._images[ratio]
        painter.drawImage(QRectF(0, 0, image.width() * cell, image.height() * cell), image)

    def _paint_vector_dots(self, painter: QPainter, ink: float) -> None:
        crowd, colours = self.crowd, self.picture.colours
        palette, radius = code_colours(self.theme, colours), crowd.dot_radius(self.theme)
        codes = crowd_codes(crowd.rows, self.picture, self.theme)
        codes = np.zeros_like(crowd.rows) if codes is None else codes
        painter.setPen(Qt.PenStyle.NoPen)
        for code in sorted(set(codes.tolist())):
            painter.setBrush(translucent(palette[code], 0.95 if code else ink))
            for x, y in zip(
                crowd.x[codes == code].tolist(), crowd.y[codes == code].tolist(), strict=True
            ):
                painter.drawEllipse(QPointF(x, y), radius, radius)

    def _paint_anchors(self, painter: QPainter) -> None:
        """Show which point a label means: a darker dot in the crowd, and a line if far off."""
        colours, radius = self.picture.colours, max(self.crowd.dot_radius(self.theme), 2.2)
        codes = colours.codes if colours else None
        palette = (self.theme.muted, *code_colours(self.theme, colours)[1:])
        for label in self.labels:
            (x, y), box = label.point, label.box
            if label.row is not None:
                colour = palette[0 if codes is None else codes[label.row]]
                shapes.paint_dot(painter, label.point, radius, colour)
            if label.tethered:
                nearest = min(max(x, box.left()), box.right()), min(max(y, box.top()), box.bottom())
                painter.setPen(translucent(self.theme.muted, 0.7))
                painter.drawLine(QPointF(x, y), QPointF(*nearest))

    def _paint_labels(self, painter: QPainter, chosen: list[Label]) -> None:
        backing = translucent(self.theme.canvas, 0.82)
        for label in chosen:
            painter.fillRect(label.box.toRect(), backing)
        style = None
        for label in chosen:
            if style != (style := (id(label.font), label.colour)):
                painter.setFont(label.font)
                painter.setPen(QColor(label.colour))
            box = label.box
            painter.drawText(
                round(box.left()) + 2, round(box.top() + box.height() * 0.8), label.text
            )
