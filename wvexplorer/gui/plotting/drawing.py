"""The base of small pictures that are painted by hand, and export like any chart."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.widgets.basic import plain_tip
from wvexplorer.gui.widgets.figure import offer_figure_menu
from wvexplorer.model.arrays import Floats

LEFT, CENTRE, RIGHT = (
    Qt.AlignmentFlag.AlignLeft,
    Qt.AlignmentFlag.AlignHCenter,
    Qt.AlignmentFlag.AlignRight,
)


class Drawing(QWidget):
    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.figure_name = name
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(tip))

    def draw(self, painter: QPainter, look: theme.Theme, size: QSize) -> None:
        """Draw from the origin. An export may ask for another `size` than the widget's."""
        raise NotImplementedError

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        look = theme.current()
        painter.save()
        painter.fillRect(area, QColor(look.canvas))
        painter.translate(area.topLeft())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(look.font(11))
        self.draw(painter, look, area.size().toSize())
        painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_figure(painter, QRectF(self.rect()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        offer_figure_menu(self, event)


def write(
    painter: QPainter, box: QRectF, text: str, colour: str, side: Qt.AlignmentFlag = LEFT
) -> None:
    painter.setPen(QColor(colour))
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter, fitted)


def paint_cells(painter: QPainter, box: QRectF, values: Floats) -> None:
    """A matrix of values from -1 to 1, in the theme's diverging colours."""
    steps = ((values.clip(-1, 1) + 1) * 127).round().astype(int)
    pixels = theme.gradient(theme.current().diverging, 255)[steps].tobytes()
    height, width = values.shape
    image = QImage(pixels, width, height, 3 * width, QImage.Format.Format_RGB888)
    # Enlarged here, since viewers of SVG and PDF would blur the cells.
    painter.drawImage(box, image.scaled((box.size() * 3).toSize()))
