"""A picture laid out for one size and camera: ready to paint, and to say what is under a pixel.

The same code paints the window and exported figures.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEngine, QPainter

from wvexplorer.gui.map import marks
from wvexplorer.gui.map.cameras import resting_camera
from wvexplorer.gui.map.crowd import Crowd, CrowdFrame, code_colours, crowd_codes, crowd_image
from wvexplorer.gui.map.crowd_labels import FEW_WORDS, CrowdLabeller, Places
from wvexplorer.gui.map.legend import Legend, NamedRegion, place_region_names
from wvexplorer.gui.map.mark_labels import MarkLabeller
from wvexplorer.gui.map.picture import ORIGIN, Line, Picture
from wvexplorer.gui.plotting.labels import (
    AROUND,
    ON_TOP,
    Label,
    LabelPlacer,
    paint_labels,
    typeface,
)
from wvexplorer.gui.plotting.painting import paint_dots, write
from wvexplorer.gui.plotting.viewport import Spot, Viewport
from wvexplorer.gui.theme import Theme, translucent
from wvexplorer.model.arrays import Ints
from wvexplorer.workspace.scene.layout import Layout
from wvexplorer.workspace.state.state import Camera, Pair

_PICKING_REACH = 9
_MOST_VECTOR_DOTS = 3_000
_MOST_MARK_LABELS = 300
_BACKDROP_ZOOMS, _BACKDROP_OPACITIES = (1, 4), (0.17, 0.55)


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
        self.picture, self.area, self.given_theme = picture, area, theme
        self.theme = theme = marks.with_own_highlights(theme, picture)
        self.plot = picture.plot_in(area, theme)
        self.region_names: dict[Label, NamedRegion] = {}
        self.viewport = Viewport.showing(camera or resting_camera(picture, area, theme), self.plot)
        self.pixels = {name: self.viewport.pixel(spot) for name, spot in picture.spots.items()}
        self._marks = [
            mark for mark in picture.marks if self.viewport.holds(self.pixels[mark.name])
        ]
        self._last_labelled: tuple[Places, float, Layout | None] = {}, 0, None
        """The crowd's labels, and the scale and layout for which they were placed."""
        if last_frame:
            self._last_labelled = last_frame._last_labelled
        frame = last_frame.crowd_frame.followed_by if last_frame else CrowdFrame
        self.crowd_frame: CrowdFrame = frame(picture, self.viewport, theme)
        self._front = self.crowd_frame.front
        words = [self.pixels[mark.name] for mark in self._marks]
        labelled = self.crowd_frame.featured or self._front
        if len(labelled.rows) <= FEW_WORDS:
            words += zip(labelled.x.tolist(), labelled.y.tolist(), strict=True)
        self.legend: Legend = Legend(
            picture.colours,
            picture.relations,
            self.viewport,
            theme,
            np.array(words).reshape(-1, 2),
            last_frame.legend if last_frame else None,
        )

    @property
    def crowd(self) -> Crowd:
        return self.crowd_frame.whole

    def paint(self, painter: QPainter) -> None:
        theme, picture = self.theme, self.picture
        painter.save()
        picture.axes.paint(painter, self.plot, self.viewport, theme)
        self._paint_notes(painter)
        painter.setClipRect(self.plot)
        painter.translate(self.plot.topLeft())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_crowd(painter)
        marks.paint_guides(painter, picture.layout.fit, self.viewport, theme)
        self._paint_crowd_labels(painter)
        if picture.angle:
            marks.paint_angle(painter, *self._angle_corners, theme)
        for line in picture.lines:
            start, end = self.pixels[line.start], self.pixels[line.end]
            marks.paint_link(painter, line, start, end, self.viewport, theme)
        names = list(self.region_names)
        paint_labels(painter, names, theme)
        for mark in reversed(self._marks):
            marks.paint_mark(painter, mark, self.pixels[mark.name], theme)
        others = [label for label in self.labels if label.row is None and label not in names]
        paint_labels(painter, others, theme)
        self.legend.paint(painter)
        painter.restore()

    def term_at(self, pixel: Spot) -> tuple[str, Spot] | None:
        """The term that a click here means, with its pixel: a mark, else a label, else a dot."""
        if self.legend.box.contains(*pixel):
            return None
        reach = _PICKING_REACH * self.theme.scale
        named = [mark.name for mark in self._marks if not mark.name.startswith("\0")]
        name = min(named, key=lambda name: math.dist(pixel, self.pixels[name]), default=None)
        if name is not None and math.dist(pixel, self.pixels[name]) <= reach * 0.8:
            return name, self.pixels[name]
        for label in self.labels:
            if label.box.contains(*pixel) and (label.row is not None or label.name in self.pixels):
                name = label.name if label.row is None else self.picture.words[label.row]
                return name, label.point
        if self.region_at(pixel):
            return None
        featured = self.crowd_frame.featured
        row = featured.nearest(pixel, reach) if featured else None
        if row is None:
            row = self.crowd.nearest(pixel, reach / 2 if featured else reach)
        return None if row is None else (self.picture.words[row], self.pixel_of_row(row))

    def rows_inside(self, outline: list[Spot]) -> Ints:
        """Commonest first. Of a backdrop, only the words that have labels are caught."""
        rows, foreground = self.crowd.inside(outline), self.picture.layout.foreground
        if foreground is None:
            return rows
        labelled = [label.row for label in self.labels if label.row is not None]
        marked = [mark.row for mark in self._marks if mark.row is not None]
        return rows[np.isin(rows, [*foreground.tolist(), *labelled, *marked])]

    def region_at(self, pixel: Spot) -> NamedRegion | None:
        named = self.region_names.items() if self.labels else ()
        return next((region for label, region in named if label.box.contains(*pixel)), None)

    def category_at(self, pixel: Spot) -> tuple[str, str] | None:
        """The column and the value of an entry of the legend, or of a name on the map."""
        colours, region = self.picture.colours, self.region_at(pixel)
        if region:
            column = self.picture.regions[0][0].column
            return (column, region.name) if column else None
        value = self.legend.category_at(pixel)
        return (colours.column, value) if colours and colours.column and value else None

    def pair_at(self, pixel: Spot, reach: float = 5) -> Pair | None:
        distances = {
            line.pair: marks.distance_to_segment(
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

    @property
    def _angle_corners(self) -> tuple[Spot, Spot, Spot]:
        a, b = self.picture.layout.fit.focus
        return self.pixels[ORIGIN], self.pixels[a], self.pixels[b]

    @cached_property
    def labels(self) -> list[Label]:
        """Regions' names first, so that no click moves them; then marks' labels, the figures on
        lines, and the crowd's in the room left."""
        theme, picture, placer = self.theme, self.picture, LabelPlacer(self.viewport)
        before, scale, layout = self._last_labelled
        is_steady = layout is picture.layout and math.isclose(scale, self.viewport.scale)
        placer.take(self.legend.box)
        self.region_names = place_region_names(picture, self.viewport, placer, theme)
        named = [m for m in self._marks[:_MOST_MARK_LABELS] if m.name != ORIGIN]
        for mark in self._marks[:_MOST_MARK_LABELS]:
            (x, y), radius = self.pixels[mark.name], marks.mark_radius(mark, theme) - 1.5
            placer.take(QRectF(x - radius, y - radius, 2 * radius, 2 * radius))
        fit = picture.layout.fit
        centre = self.viewport.pixel((0, 0)) if fit.rings else None
        labeller = MarkLabeller(
            picture.lines, self.pixels, placer, theme, centre, bool(centre or picture.headline)
        )
        placed = labeller.place([mark for mark in named if mark.role != "near"])
        lines = picture.lines[:100]
        # A figure may stand on its own line, but must not hide another or an arrow's head.
        self._take_lines([line for line in lines if not line.text], placer)
        for text, pixel in self._figures():
            label = Label(text, pixel, typeface(theme, 13, True), theme.accent)
            if placer.place(label, (ON_TOP, *AROUND), 8, range(5)):
                placed.append(label)
        self._take_lines([line for line in lines if line.text], placer)
        if centre or not picture.space.holds_items:  # ten sentences would bury the map
            placed += labeller.place([mark for mark in named if mark.role == "near"])
        placed += self.region_names
        placed += marks.guide_labels(fit, self.viewport, placer, theme)
        crowd = CrowdLabeller(picture, self.viewport, placer, theme, before, is_steady)
        crowd.label(self._front, self.crowd_frame.featured)
        self._last_labelled = crowd.places, self.viewport.scale, picture.layout
        return placed + [label for label, _ in crowd.places.values()]

    def _take_lines(self, lines: list[Line], placer: LabelPlacer) -> None:
        for line in lines:
            start, end = self.pixels[line.start], self.pixels[line.end]
            steps = int(min(400, 2 + (abs(end[0] - start[0]) + abs(end[1] - start[1])) / 8))
            placer.take_points(np.linspace(start, end, steps).tolist())

    def _figures(self) -> Iterator[tuple[str, Spot]]:
        if self.picture.angle:
            yield self.picture.angle, marks.angle_spot(*self._angle_corners, self.theme)
        for line in self.picture.lines:
            if line.text:
                (x0, y0), (x1, y1) = self.pixels[line.start], self.pixels[line.end]
                yield line.text, ((x0 + x1) / 2, (y0 + y1) / 2)

    def _paint_notes(self, painter: QPainter) -> None:
        theme, line = self.theme, 20 * self.theme.scale
        room = self.area.adjusted(line / 2, 0, -line / 2, 0)
        notes = [] if theme.is_presenting else [(self.picture.footer, 12.0, room.bottom() - line)]
        if headline := self.picture.headline:
            notes += [
                (headline[0], 17, room.top() + line / 3),
                (headline[1], 12, room.top() + 1.4 * line),
            ]
        for text, size, top in notes:
            painter.setFont(theme.font(size, bold=size > 12))
            if (share := room.width() / (painter.fontMetrics().horizontalAdvance(text) + 9)) < 1:
                painter.setFont(theme.font(int(size * max(share, 0.85)), bold=size > 12))
            box = QRectF(room.left(), top, room.width(), line)
            colour = theme.text if size > 12 else theme.muted
            if size > 12 or painter.fontMetrics().horizontalAdvance(text) < room.width():
                write(painter, box, text, colour)
            else:
                words, half = text.split(), painter.fontMetrics().height() * 0.45
                middle = len(words) // 2
                write(painter, box.translated(0, -half - 2), " ".join(words[:middle]), colour)
                write(painter, box.translated(0, half - 2), " ".join(words[middle:]), colour)

    def _paint_crowd(self, painter: QPainter) -> None:
        ink = 0.45 if self.picture.has_arrows else 0.8
        if len(self._front.rows) > 5000:
            ink = 0.7 if self.picture.has_arrows else 1
        raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        # In SVG and PDF a large crowd is one image too, which keeps the file small.
        ratio = min(painter.deviceTransform().m11(), 6) if raster else 3
        featured = self.crowd_frame.featured
        if featured:
            zoom = self.picture.zoom(self.viewport)
            painter.setOpacity(np.interp(zoom, _BACKDROP_ZOOMS, _BACKDROP_OPACITIES))
        if not raster and len(self._front.rows) <= _MOST_VECTOR_DOTS:
            self._paint_vector_dots(painter, self._front, ink)
        else:
            self.crowd_frame.paint(painter, ratio, ink)
        painter.setOpacity(1)
        if featured and len(featured.rows) <= (FEW_WORDS if raster else _MOST_VECTOR_DOTS):
            self._paint_vector_dots(painter, featured, ink)
        elif featured:
            image, cell = crowd_image(featured, self.viewport, self.picture, self.theme, ratio, ink)
            painter.drawImage(QRectF(0, 0, image.width() * cell, image.height() * cell), image)

    def _paint_vector_dots(self, painter: QPainter, crowd: Crowd, ink: float) -> None:
        colours = self.picture.colours
        palette, radius = code_colours(self.theme, colours), crowd.dot_radius(self.theme)
        codes = crowd_codes(crowd.rows, self.picture, self.theme)
        codes = np.zeros_like(crowd.rows) if codes is None else codes
        inks = np.where(codes, 0.95, ink)
        if (presence := self.picture.layout.presence) is not None:
            inks = np.round(inks * crowd.opacities(presence), 1)
        for code, alpha in sorted(set(zip(codes.tolist(), inks.tolist(), strict=True))):
            pixels = np.column_stack([crowd.x, crowd.y])[(codes == code) & (inks == alpha)]
            paint_dots(painter, pixels.tolist(), radius, translucent(palette[code], alpha))

    def _paint_crowd_labels(self, painter: QPainter) -> None:
        """A darker dot shows which point a label means."""
        colours, radius = self.picture.colours, max(self._front.dot_radius(self.theme), 2.2)
        codes = colours.codes if colours else None
        palette = (self.theme.muted, *code_colours(self.theme, colours)[1:])
        labels = [label for label in self.labels if label.row is not None]
        paint_labels(painter, labels, self.theme)
        points = defaultdict(list)
        for label in labels:
            points[palette[0 if codes is None else codes[label.row]]].append(label.point)
        for colour, pixels in points.items():
            paint_dots(painter, pixels, radius, colour)
