"""All the words in view as one image: dots while they are few, density once they are many."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from wvexplorer.gui.map.picture import Picture
from wvexplorer.gui.plotting.viewport import Spot, Viewport
from wvexplorer.gui.theme import Theme, gradient
from wvexplorer.model.arrays import Floats, Ints, Mask
from wvexplorer.model.cached import cached_property
from wvexplorer.workspace.scene.colours import STEPS, Colours

MOST_DOTS = 12_000
CANDIDATES = 40_000
"""So many of the commonest words in view may get a label."""
_DENSITY_CELL = 2
_FULL_DENSITY = 255
_FAINTEST = 0.16
_HUGE = 150_000
_FRONT = 3 * CANDIDATES // 2


@dataclass(frozen=True, eq=False)
class Crowd:
    """The rows of the words in view, commonest first, and their pixels."""

    rows: Ints
    x: Floats
    y: Floats

    def only(self, wanted: Mask | Ints) -> "Crowd":
        return Crowd(self.rows[wanted], self.x[wanted], self.y[wanted])

    def opacities(self, presence: Floats) -> Floats:
        return _FAINTEST + (1 - _FAINTEST) * presence[self.rows]

    def nearest(self, pixel: Spot, reach: float) -> int | None:
        """The row of the word closest to `pixel`, if within `reach`."""
        x, y = pixel
        close = np.flatnonzero(
            (self.x >= x - reach)
            & (self.x <= x + reach)
            & (self.y >= y - reach)
            & (self.y <= y + reach)
        )
        distances = np.hypot(self.x[close] - x, self.y[close] - y)
        if not len(close) or distances.min() > reach:
            return None
        return int(self.rows[close[distances.argmin()]])

    def inside(self, outline: list[Spot]) -> Ints:
        """The rows within a polygon, by the even-odd rule."""
        low, high = np.min(outline, axis=0), np.max(outline, axis=0)
        boxed = (self.x >= low[0]) & (self.x <= high[0]) & (self.y >= low[1]) & (self.y <= high[1])
        # In order of height, the points that an edge can pass are one slice.
        places = np.flatnonzero(boxed)
        places = places[np.argsort(self.y[places])]
        x, y = self.x[places], self.y[places]
        within = np.zeros(len(places), bool)
        for (x0, y0), (x1, y1) in zip(outline, outline[1:] + outline[:1], strict=True):
            if y0 != y1:
                part = slice(*np.searchsorted(y, np.array(sorted((y0, y1)), y.dtype)))
                within[part] ^= x[part] < x0 + (y[part] - y0) * ((x1 - x0) / (y1 - y0))
        return self.rows[np.sort(places[within])]

    def dot_radius(self, theme: Theme) -> float:
        return theme.scale * float(
            np.interp(len(self.rows), (60, 100, 1500, MOST_DOTS), (4, 3, 2.5, 1.4))
        )


def crowd_in(coordinates: Floats, viewport: Viewport, rows: Ints | None = None) -> Crowd:
    """Those in view of `rows`, in their order; by default, of all the table's."""
    x, y = viewport.pixels(coordinates if rows is None else coordinates.take(rows, axis=1))
    seen = np.flatnonzero((x >= 0) & (x < viewport.width) & (y >= 0) & (y < viewport.height))
    if len(seen) < len(x):
        x, y = x[seen], y[seen]
    return Crowd(seen if rows is None else rows[seen], x, y)


def code_colours(theme: Theme, colours: Colours | None) -> tuple[str, ...]:
    """The colour of each of `Colours.codes`, and then that of selected words."""
    if colours and colours.ends:
        steps = ("#" + bytes(step).hex() for step in gradient(theme.ramp, STEPS))
        return theme.crowd, *steps, theme.accent
    is_of_regions = colours and not colours.title
    return theme.crowd, *(theme.regions if is_of_regions else theme.categories), theme.accent


def readable_colours(theme: Theme, colours: Colours | None) -> list[str]:
    """`code_colours` for text: darker on a light canvas, and lighter on a dark one."""
    shades = map(QColor, code_colours(theme, colours)[1:])
    darker = 125 if colours and colours.categories else 190
    inks = (each.lighter(115) if theme.name == "dark" else each.darker(darker) for each in shades)
    return [theme.text, *(ink.name() for ink in inks)]


def crowd_codes(rows: Ints, picture: Picture, theme: Theme) -> Ints | None:
    """For these words, places in `code_colours`; None if all are plain."""
    colours = picture.colours
    codes = colours.codes[rows] if colours and colours.codes is not None else None
    if picture.selected is None:
        return codes
    accent = np.uint8(len(code_colours(theme, colours)) - 1)
    return np.where(picture.selected[rows], accent, 0 if codes is None else codes)


def crowd_image(
    crowd: Crowd,
    viewport: Viewport,
    picture: Picture,
    theme: Theme,
    ratio: float,
    ink: float,
) -> tuple[QImage, float]:
    """The image, and the size of one of its pixels on the map. `ink` is the dots' opacity."""
    colours, codes = picture.colours, crowd_codes(crowd.rows, picture, theme)
    presence, shades = picture.layout.presence, _shades(theme, colours, ink)
    fading = None if presence is None else crowd.opacities(presence)
    if len(crowd.rows) > MOST_DOTS:
        cell = _DENSITY_CELL / max(1, ratio / 2)
        pixels = _density(crowd, viewport, cell, codes, shades, fading)
    else:
        cell = 1 / ratio
        radius = crowd.dot_radius(theme) * ratio
        pixels = _dots(crowd, viewport, ratio, radius, codes, shades, fading)
    height, width = pixels.shape
    return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied), cell


def _shades(theme: Theme, colours: Colours | None, ink: float) -> Ints:
    return _premultiplied(code_colours(theme, colours), ink, bool(colours and colours.categories))


@lru_cache(maxsize=8)
def _premultiplied(colours: tuple[str, ...], ink: float, fade_uncoloured: bool) -> Ints:
    """Codes x 256 opacities, as pixels."""
    channels = np.array([[255, *bytes.fromhex(colour[1:])] for colour in colours], np.float64)
    inks = np.full(len(colours), 0.95)
    inks[0] = ink * (0.5 if fade_uncoloured else 1)
    opacities = inks[:, None, None] * np.linspace(0, 1, 256)[None, :, None]
    shades: Ints = (channels[:, None, :] * opacities).astype(np.uint32) << np.array(
        [24, 16, 8, 0], np.uint32
    )
    return np.asarray(shades.sum(axis=2), np.uint32)


def _density(
    crowd: Crowd,
    viewport: Viewport,
    cell: float,
    codes: Ints | None,
    shades: Ints,
    fading: Floats | None,
) -> Ints:
    width, height = int(viewport.width / cell) + 1, int(viewport.height / cell) + 1
    cells = (crowd.y * (1 / cell)).astype(np.int32)
    cells *= width
    cells += (crowd.x * (1 / cell)).astype(np.int32)
    counts = np.zeros(width * height, np.int32)
    np.add.at(counts, cells, np.int32(1))
    fullest = int(np.clip(counts.max(), 4, _FULL_DENSITY))
    # A lone word must stay visible, so opacity starts well above nothing.
    levels = np.zeros(fullest + 1, np.uint8)
    levels[1:] = 110 + 145 * np.log(np.arange(1, fullest + 1)) / np.log(fullest)
    if codes is None and fading is None:
        return np.take(shades.take(levels), counts.reshape(height, width), mode="clip")
    inks = levels.take(counts, mode="clip")
    if fading is not None:
        strongest = np.zeros(width * height, np.float32)
        np.maximum.at(strongest, cells, fading)
        inks = (inks * strongest).astype(np.uint8)
    if codes is None:
        return shades.take(inks).reshape(height, width)
    # A cell takes the colour of its commonest coloured word.
    if not codes.all():
        cells, codes = cells[codes > 0], codes[codes > 0]
    top = np.zeros(width * height, np.uint16)
    top[cells[::-1].astype(np.intp)] = codes[::-1].astype(np.uint16)
    top <<= 8
    top |= inks
    return shades.take(top).reshape(height, width)


def _dots(
    crowd: Crowd,
    viewport: Viewport,
    ratio: float,
    radius: float,
    codes: Ints | None,
    shades: Ints,
    fading: Floats | None,
) -> Ints:
    """Stamp soft-edged discs with numpy: Qt takes ten times as long to draw as many circles."""
    width, height = int(viewport.width * ratio) + 1, int(viewport.height * ratio) + 1
    steps = np.arange(int(2 * radius + 2), dtype=np.int32)
    x, y = crowd.x * ratio, crowd.y * ratio
    columns = np.clip(np.floor(x - radius).astype(np.int32) + steps[:, None], 0, width - 1)
    lines = np.clip(np.floor(y - radius).astype(np.int32) + steps[:, None], 0, height - 1)
    across, down = (
        (whole.astype(np.float32) + 0.5 - exact) ** 2 for whole, exact in ((columns, x), (lines, y))
    )
    cover = np.clip(radius + 0.5 - np.sqrt(down[:, None] + across), 0, 1)
    levels = (cover * (255 if fading is None else 255 * fading)).astype(np.uint16)
    if codes is not None:
        levels |= codes.astype(np.uint16) << 8
    pixels = np.zeros(width * height, np.uint32)
    # Opacity is a pixel's top byte, so where discs overlap the more opaque one wins.
    np.maximum.at(pixels, (lines[:, None] * width + columns).ravel(), shades.take(levels.ravel()))
    return pixels.reshape(height, width)


class CrowdFrame:
    """The crowd in one frame. While a huge one is panned, its image is shifted, not drawn again."""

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
