"""Painting a figure into a PNG, SVG or PDF file. No display or window is needed."""

import html
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFontInfo,
    QFontMetricsF,
    QImage,
    QImageWriter,
    QPageSize,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator

from wvexplorer.formats.files.atomic import atomic_write
from wvexplorer.gui import theme
from wvexplorer.gui.map.compose import picture_of
from wvexplorer.gui.map.renderer import MapRenderer
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import require_memory
from wvexplorer.workspace.reports.provenance import figure_caption
from wvexplorer.workspace.scene.scene import Scene

SIDES = (100, 10_000)
SCREEN_DPI = 96
_MOST_PIXELS_A_SIDE = 32_000
_WRAPPED = Qt.TextFlag.TextWordWrap
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Printout:
    """A figure at a size in screen pixels. A caption makes it taller."""

    paint_figure: Callable[[QPainter, QRectF], None]
    width: int
    height: int
    look: theme.Theme
    caption: str = ""
    title: str = ""

    def __post_init__(self) -> None:
        if not all(SIDES[0] <= side <= SIDES[1] for side in (self.width, self.height)):
            raise InputError(f"Width and height must be from {SIDES[0]} to {SIDES[1]:,}.")

    @property
    def size(self) -> QSize:
        if not self.caption:
            return QSize(self.width, self.height)
        metrics = QFontMetricsF(self.look.font(12))
        text = metrics.boundingRect(self._caption_area, _WRAPPED, self.caption)
        return QSize(self.width, self.height + math.ceil(text.height()) + 2 * theme.MARGIN)

    def save(self, path: Path, scale: float = 1) -> None:
        """The suffix picks the format; `scale` is a PNG's pixels for each one on screen."""
        writers = {".png": lambda to: self._png(to, scale), ".svg": self._svg, ".pdf": self._pdf}
        suffix = path.suffix.lower()
        if suffix not in writers:
            raise InputError(f"A figure's name must end in .png, .svg or .pdf, unlike {path.name}.")
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writers[suffix](buffer)
        data = bytes(buffer.data().data())
        if suffix == ".svg":
            data = self._portable(data.decode(errors="replace")).encode()
        with atomic_write(path) as file:
            file.write(data)

    def image(self, scale: float) -> QImage:
        size = self.size
        shortest, longest = sorted((size.width() * scale, size.height() * scale))
        if not 1 <= shortest <= longest <= _MOST_PIXELS_A_SIDE:
            raise InputError(
                f"A PNG has 1 to {_MOST_PIXELS_A_SIDE:,} pixels a side: choose another scale."
            )
        require_memory(12 * shortest * longest, "This picture", "choose a lower scale")
        image = QImage(size * scale, QImage.Format.Format_RGB32)
        image.fill(QColor(self.look.canvas))
        image.setDevicePixelRatio(scale)
        with QPainter(image) as painter:
            self._paint(painter)
        image.setDevicePixelRatio(1)
        per_metre = round(SCREEN_DPI * scale / 0.0254)
        image.setDotsPerMeterX(per_metre)
        image.setDotsPerMeterY(per_metre)
        return image

    @property
    def _caption_area(self) -> QRectF:
        margin = theme.MARGIN
        return QRectF(margin, self.height + margin, self.width - 2 * margin, SIDES[1])

    def _paint(self, painter: QPainter) -> None:
        painter.fillRect(0, 0, self.width, self.size.height(), QColor(self.look.canvas))
        painter.save()
        self.paint_figure(painter, QRectF(0, 0, self.width, self.height))
        painter.restore()
        if self.caption:
            painter.setFont(self.look.font(12))
            painter.setPen(QColor(self.look.text))
            painter.drawText(self._caption_area, _WRAPPED, self.caption)

    def _png(self, buffer: QBuffer, scale: float) -> None:
        writer = QImageWriter(buffer, b"png")
        if not writer.write(self.image(scale)):
            raise InputError(f"The picture could not be made: {writer.errorString()}.")

    def _svg(self, buffer: QBuffer) -> None:
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny, the default, cannot clip
        svg.setOutputDevice(buffer)
        svg.setResolution(SCREEN_DPI)
        svg.setSize(self.size)
        svg.setViewBox(QRectF(0, 0, self.width, self.size.height()))
        svg.setTitle(self.title)
        svg.setDescription(self.caption or self.title)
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
        pdf.setTitle(self.title)
        pdf.setCreator("wvexplorer")
        with QPainter(pdf) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            self._paint(painter)


def save_figure(
    scene: Scene,
    path: Path,
    *,
    width: int,
    height: int,
    scale: float,
    dark: bool = False,
    caption: bool = False,
) -> None:
    """Save the map of `scene`. There must be an application, if only a headless one."""
    look, picture = theme.DARK if dark else theme.LIGHT, picture_of(scene)

    def paint(painter: QPainter, area: QRectF) -> None:
        MapRenderer(picture, scene.state.camera, area, look).paint(painter)

    text = figure_caption(scene) if caption else ""
    Printout(paint, width, height, look, text, scene.state.source.title).save(path, scale)
