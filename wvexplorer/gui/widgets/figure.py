"""What the map and the charts have in common: they can be saved as pictures."""

from typing import Protocol, runtime_checkable

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu, QWidget


@runtime_checkable
class Figure(Protocol):
    figure_name: str

    def size(self) -> QSize: ...

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        """Draw into `area` in the current theme, with text as text."""


def fit_into(painter: QPainter, area: QRectF, content: QRectF) -> None:
    """What is painted in `content` from now on is scaled to fit `area`, and centred in it."""
    scale = min(area.width() / content.width(), area.height() / content.height())
    painter.translate(area.center())
    painter.scale(scale, scale)
    painter.translate(-content.center())


def add_figure_actions(menu: QMenu, figure: QWidget) -> None:
    """The window's `figure_requested` carries the figure and "export" or "copy"."""
    requested = getattr(figure.window(), "figure_requested", None)
    if requested is not None:
        menu.addAction("Export figure…", lambda: requested.emit(figure, "export"))
        menu.addAction("Copy figure", lambda: requested.emit(figure, "copy"))
