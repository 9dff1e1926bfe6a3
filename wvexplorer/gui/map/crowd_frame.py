"""The crowd in one frame. While a huge one is panned, its image is shifted and not drawn again."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from wvexplorer.gui.map.crowd import MOST_DOTS, Crowd, crowd_image, crowd_in
from wvexplorer.gui.map.crowd_labels import CANDIDATES
from wvexplorer.gui.map.picture import Picture
from wvexplorer.gui.plotting.viewport import Viewport
from wvexplorer.gui.theme import Theme
from wvexplorer.model.cached import cached_property

_HUGE = 150_000
_FRONT = 3 * CANDIDATES // 2


class CrowdFrame:
    def __init__(self, picture: Picture, viewport: Viewport, theme: Theme) -> None:
        self._picture, self._viewport, self._theme = picture, viewport, theme
        self._images: dict[float, tuple[QImage, float]] = {}
        self._wider: CrowdFrame | None = None

    def followed_by(self, picture: Picture, viewport: Viewport, theme: Theme) -> "CrowdFrame":
        """The next frame, which shares what it can with this one."""
        frame, own = CrowdFrame(picture, viewport, theme), self._viewport
        if frame._inputs != self._inputs:
            return frame
        if viewport == own:
            return self
        is_same_size = (viewport.width, viewport.height) == (own.width, own.height)
        if len(picture.words) > _HUGE and is_same_size and math.isclose(viewport.scale, own.scale):
            frame._wider = self._wider
            if not (self._wider and self._wider._covers(viewport)):
                twice = replace(viewport, width=2 * viewport.width, height=2 * viewport.height)
                frame._wider = CrowdFrame(picture, twice, theme)
        return frame

    @cached_property
    def whole(self) -> Crowd:
        ranking = self._picture.space.embedding.ranking
        rows = None if ranking.is_row_order else ranking.rows
        return crowd_in(self._picture.layout.coordinates, self._viewport, rows)

    @cached_property
    def featured(self) -> Crowd | None:
        """The words that stand out, if the whole crowd is only their backdrop."""
        layout = self._picture.layout
        if layout.foreground is None:
            return None
        return crowd_in(layout.coordinates, self._viewport, layout.foreground)

    @cached_property
    def front(self) -> Crowd:
        """As much of the crowd as painting and labels need: all, or plenty of the commonest."""
        picture, viewport = self._picture, self._viewport
        choosers = picture.layout.presence, picture.labelled_only
        if not self._wider or any(chooser is not None for chooser in choosers):
            return self.whole
        near, count = self._wider.whole.rows, _FRONT
        while True:
            seen = crowd_in(picture.layout.coordinates, viewport, near[:count])
            if len(seen.rows) >= _FRONT or count >= len(near):
                return seen
            count = int(1.2 * count * _FRONT / max(len(seen.rows), _FRONT / 20))

    def paint(self, painter: QPainter, ratio: float, ink: float) -> None:
        drawn = self._wider if self._wider and len(self.front.rows) > MOST_DOTS else self
        if ratio not in drawn._images:
            drawn._images[ratio] = crowd_image(
                drawn.front, drawn._viewport, self._picture, self._theme, ratio, ink
            )
        (image, cell), (left, top) = drawn._images[ratio], drawn._corner_in(self._viewport)
        size = image.width() * cell, image.height() * cell
        painter.drawImage(QRectF(round(left), round(top), *size), image)

    @property
    def _inputs(self) -> object:
        picture = self._picture
        masks = id(picture.selected), id(picture.labelled_only)  # the picture keeps them alive
        return picture.layout, picture.colours, masks, picture.has_arrows, self._theme

    def _corner_in(self, viewport: Viewport) -> tuple[float, float]:
        own = self._viewport
        x, y = viewport.pixel((own.x, own.y))
        return x - own.width / 2, y - own.height / 2

    def _covers(self, viewport: Viewport) -> bool:
        """Whether every word in that view is in this one."""
        own, seen = self._viewport, QRectF(0, 0, viewport.width, viewport.height)
        if QRectF(*self._corner_in(viewport), own.width, own.height).contains(seen):
            return True
        return len(self.whole.rows) == self._drawable

    @cached_property
    def _drawable(self) -> int:
        return int(np.count_nonzero(np.isfinite(self._picture.layout.coordinates[0])))
