"""Painting a figure into a PNG, SVG or PDF file. No display or window is needed."""

import html
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFontInfo, QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from wvexplorer.formats.files.atomic import atomic_write
from wvexplorer.gui import theme
from wvexplorer.gui.map.cameras import beside_legend
from wvexplorer.gui.map.compose import picture_of
from wvexplorer.gui.map.picture import Picture
from wvexplorer.gui.map.renderer import MapRenderer
from wvexplorer.gui.plotting.labels import typeface
from wvexplorer.gui.plotting.viewport import camera_around
from wvexplorer.gui.theme import Theme
from wvexplorer.model.arrays import Floats, Mask
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import require_memory
from wvexplorer.workspace.reports.provenance import figure_caption
from wvexplorer.workspace.scene.exported import exported
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Camera

SIDES = (100, 10_000)
FONT_SIZES = (4, 72)
SCREEN_DPI = 96
SCREEN_FONT_SIZE = 9.75
"""In points: the 13 pixels of an ordinary label."""
_MOST_PIXELS_A_SIDE = 32_000
_MOST_FOR_TEXT = 0.3
"""Of the height, for the title and for the caption."""
_WRAPPED = Qt.TextFlag.TextWordWrap
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Paint = Callable[[QPainter, QRectF], None]
_AIR = 18
"""Pixels between the outermost words and the edge."""
_MOST_FOR_LABELS = 0.5


@dataclass(frozen=True)
class Printout:
    """A figure on a page of a size in screen pixels, which also holds its title and caption."""

    paint_figure: Paint
    width: int
    height: int
    look: theme.Theme
    caption: str = ""
    name: str = ""
    """For the file's metadata."""
    title: str = ""
    font_size: float = SCREEN_FONT_SIZE
    """Markers and lines keep their proportion to the type."""

    def __post_init__(self) -> None:
        if not all(SIDES[0] <= side <= SIDES[1] for side in (self.width, self.height)):
            raise InputError(f"Width and height must be from {SIDES[0]} to {SIDES[1]:,}.")
        if not FONT_SIZES[0] <= self.font_size <= FONT_SIZES[1]:
            raise InputError("The font size must be from {} to {} points.".format(*FONT_SIZES))

    @property
    def size(self) -> QSize:
        return QSize(self.width, self.height)

    def save(self, path: Path, scale: float = 1) -> None:
        """The suffix picks the format; `scale` is a PNG's pixels for each one on screen."""
        self.painted_for(path, scale)()

    def painted_for(self, path: Path, scale: float) -> Callable[[], None]:
        """Paint now. What is returned compresses and writes, and may run on any thread."""
        suffix = path.suffix.lower()
        if suffix == ".png":
            image = self.image(scale)
            return lambda: _write(path, _png(image))
        if suffix not in (".svg", ".pdf"):
            raise InputError(f"A figure's name must end in .png, .svg or .pdf, unlike {path.name}.")
        data = _written_by(self._svg if suffix == ".svg" else self._pdf)
        if suffix == ".svg":
            data = self._portable(data.decode(errors="replace")).encode()
        return partial(_write, path, data)

    def image(self, scale: float) -> QImage:
        shortest, longest = sorted((self.width * scale, self.height * scale))
        if not 1 <= shortest <= longest <= _MOST_PIXELS_A_SIDE:
            raise InputError(
                f"A PNG has 1 to {_MOST_PIXELS_A_SIDE:,} pixels a side: choose another scale."
            )
        require_memory(12 * shortest * longest, "This picture", "choose a lower scale")
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        image.fill(QColor(self.look.canvas))
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self._paint(painter)
        per_metre = round(SCREEN_DPI * scale / 0.0254)
        image.setDotsPerMeterX(per_metre)
        image.setDotsPerMeterY(per_metre)
        return image

    def _paint(self, painter: QPainter) -> None:
        painter.fillRect(0, 0, self.width, self.height, QColor(self.look.canvas))
        zoom = self.font_size / SCREEN_FONT_SIZE
        painter.scale(zoom, zoom)
        page = QRectF(0, 0, self.width / zoom, self.height / zoom)
        room = page.adjusted(theme.MARGIN, theme.GAP, -theme.MARGIN, -theme.GAP)
        painter.setPen(QColor(self.look.text))
        above = self._write_text(painter, room, self.title, 19, Qt.AlignmentFlag.AlignTop)
        below = self._write_text(painter, room, self.caption, 12, Qt.AlignmentFlag.AlignBottom)
        painter.translate(0, above)
        self.paint_figure(painter, page.adjusted(0, 0, 0, -above - below))

    def _write_text(
        self, painter: QPainter, room: QRectF, text: str, size: int, side: Qt.AlignmentFlag
    ) -> float:
        """In smaller type if it would crowd out the picture. Returns the height that it takes."""
        if not text:
            return 0
        for fitted in range(size, 0, -1):
            painter.setFont(self.look.font(fitted, bold=side == Qt.AlignmentFlag.AlignTop))
            needed = painter.boundingRect(room, _WRAPPED, text)
            if needed.height() <= _MOST_FOR_TEXT * room.height() and needed.width() <= room.width():
                break
        painter.drawText(room, side | _WRAPPED, text)
        return math.ceil(needed.height()) + 2 * theme.GAP

    def _svg(self, buffer: QBuffer) -> None:
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny, the default, cannot clip
        svg.setOutputDevice(buffer)
        svg.setResolution(SCREEN_DPI)
        svg.setSize(self.size)
        svg.setViewBox(QRectF(0, 0, self.width, self.height))
        svg.setTitle(self.title or self.name)
        svg.setDescription(self.caption or self.name)
        with QPainter(svg) as painter:
            self._paint(painter)

    def _portable(self, svg: str) -> str:
        """Qt writes control characters, which XML forbids, and font aliases that only it knows."""
        font = self.look.font(12)
        families = html.escape(f"'{QFontInfo(font).family()}', sans-serif")
        named = svg.replace(f'font-family="{font.family()}"', f'font-family="{families}"')
        return _NOT_XML.sub("\ufffd", named)

    def _pdf(self, buffer: QBuffer) -> None:
        pdf = QPdfWriter(buffer)
        pdf.setResolution(SCREEN_DPI)
        inches = QSizeF(self.size) / SCREEN_DPI
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exactly))
        pdf.setPageMargins(QMarginsF())
        pdf.setTitle(self.title or self.name)
        pdf.setCreator("wvexplorer")
        with QPainter(pdf) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            self._paint(painter)


def _written_by(write: Callable[[QBuffer], None]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def _png(image: QImage) -> bytes:
    def write(buffer: QBuffer) -> None:
        writer = QImageWriter(buffer, b"png")
        if not writer.write(image):
            raise InputError(f"The picture could not be made: {writer.errorString()}.")

    return _written_by(write)


def _write(path: Path, data: bytes) -> None:
    with atomic_write(path) as file:
        file.write(data)


def save_figure(
    scene: Scene,
    path: Path,
    *,
    width: int,
    height: int,
    scale: float,
    dark: bool = False,
    caption: bool = False,
    title: str = "",
    font_size: float | None = None,
    only_my_words: bool = False,
) -> None:
    """Save the map of `scene`. There must be an application, if only a headless one."""
    look = theme.DARK if dark else theme.LIGHT
    paint = map_painter(scene, scene.state.camera, look, only_my_words)
    text, name = figure_caption(exported(scene)) if caption else "", scene.state.source.title
    size = SCREEN_FONT_SIZE if font_size is None else font_size
    Printout(paint, width, height, look, text, name, title or "", size).save(path, scale)


def map_painter(
    scene: Scene, camera: Camera | None, look: Theme, only_my_words: bool = False
) -> Callable[[QPainter, QRectF], None]:
    scene = exported(scene).drawn
    camera = camera if scene.state.camera else None  # without hidden rows, it may be another plane
    picture = picture_of(scene)
    if only_my_words:
        picture = _with_only(my_words(scene), picture)

    def paint(painter: QPainter, area: QRectF) -> None:
        MapRenderer(picture, _filling(picture, camera, area, look), area, look).paint(painter)

    return paint


def my_words(scene: Scene) -> Mask:
    """Those that the user has selected, joined by an arrow, grouped or kept on the map."""
    state = scene.state
    lists = state.selection, *state.visible_pairs, *state.isolated[-1:]
    return scene.embedding.lexicon.mask_of(chain(*lists, *(each.words for each in state.groups)))


def _with_only(mine: Mask, picture: Picture) -> Picture:
    """Around a word, its neighbours are what was asked for. Regions go with their names."""
    marks = [mark for mark in picture.marks if mark.role != "near" or picture.layout.fit.rings]
    colours = None if picture.regions else picture.colours
    return replace(picture, marks=marks, regions=[], colours=colours, labelled_only=mine)


def in_view(points: Floats, camera: Camera) -> Mask:
    x, y = points
    across, up = abs(x - camera.x) <= camera.width / 2, abs(y - camera.y) <= camera.height / 2
    return np.asarray(across & up)


def tight_camera(picture: Picture, camera: Camera | None) -> Camera | None:
    """Without the empty margins that a view has from the window's shape. None if it has none."""
    fit = picture.layout.fit
    points = np.array(list(picture.spots.values()), np.float32).reshape(-1, 2).T
    if camera or not fit.focus:
        points = np.hstack([points, picture.layout.coordinates])
    points = points[:, in_view(points, camera or picture.home)]
    return None if fit.radius or points.shape[1] < 2 else camera_around(points, 1)


def _filling(picture: Picture, camera: Camera | None, area: QRectF, look: Theme) -> Camera | None:
    if not (tight := tight_camera(picture, camera)):
        return camera
    plot = picture.plot_in(area, look)
    width, height, face = max(plot.width(), 1), max(plot.height(), 1), typeface(look, 14, True)

    def wide_enough(x: float, room: float) -> float:
        return 2 * abs(x - tight.x) / (1 - min(2 * room / width, _MOST_FOR_LABELS))

    widths = [
        wide_enough(x, face.measure(name)[1] + _AIR)
        for name, (x, y) in picture.spots.items()
        if in_view(np.array([x, y]), camera or picture.home)
    ]
    widths.append(wide_enough(tight.x + tight.width / 2, _AIR))
    taller = 1 / (1 - min(2 * _AIR / height, _MOST_FOR_LABELS))
    filled = replace(tight, width=max(widths), height=tight.height * taller)
    return beside_legend(filled, picture, area, look)
