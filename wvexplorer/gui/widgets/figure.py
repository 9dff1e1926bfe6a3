"""What the map and the charts have in common: they can be saved as pictures."""

from typing import Protocol, runtime_checkable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QPainter
from PySide6.QtWidgets import QMenu, QWidget


@runtime_checkable
class Figure(Protocol):
    figure_name: str

    def size(self) -> QSize: ...

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        """Draw into `area` in the current theme, with text as text."""


def offer_figure_menu(figure: QWidget, event: QContextMenuEvent) -> None:
    """The window's `figure_requested` carries the figure and "export" or "copy"."""
    requested = getattr(figure.window(), "figure_requested", None)
    if requested is not None:
        menu = QMenu(figure)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Export figure…", lambda: requested.emit(figure, "export"))
        menu.addAction("Copy figure", lambda: requested.emit(figure, "copy"))
        menu.popup(event.globalPos())
