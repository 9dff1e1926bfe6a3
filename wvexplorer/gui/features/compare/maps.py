"""Two maps with one selection and one view, which also export as one figure."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGridLayout, QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.plotting.painting import write
from wvexplorer.gui.widgets.basic import ElidedLabel, label
from wvexplorer.spaces.space import Space
from wvexplorer.workspace.reports.comparison import AlignedMap
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Camera

_LEGEND_SHARE = 0.1
_MISMATCH_TIP = (
    "Mismatch is what the best turn, mirroring and scale (Procrustes) leave unexplained: 0% for "
    "the same shape, 100% for nothing in common."
)


class LinkedMap(MapView):
    """It rests where the words of all the `linked` maps are in view."""

    def __init__(self, context: Context, name: str) -> None:
        self.other: tuple[Space, AlignedMap] | None = None
        """What it draws in place of the current embedding, under the same state."""
        self.linked: Sequence[MapView] = ()
        super().__init__(context)
        self.figure_name = name

    def scene_to_draw(self, scene: Scene) -> Scene:
        if self.other is None:
            return scene
        drawn = Scene(replace(scene.state, epoch=None), self.other[0], waits=False)
        drawn.layout, drawn.fitted_layout = self.other[1].layout, self.other[1].fitted
        return drawn

    def home(self, area: QRectF) -> Camera | None:
        homes = [home for each in self.linked if (home := MapView.home(each, area))]
        if not homes:
            return None
        centres = np.array([(home.x, home.y) for home in homes])
        halves = np.array([(home.width, home.height) for home in homes]) / 2
        low, high = (centres - halves).min(axis=0), (centres + halves).max(axis=0)
        if self.picture and self.picture.relations:  # in so narrow a map, the legend hides words
            high[1] += _LEGEND_SHARE * (high[1] - low[1])
        return Camera(*((low + high) / 2).tolist(), *(high - low).tolist())


class MapsPage(QWidget):
    figure_name = "both maps"

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.first, self.second = LinkedMap(context, "left map"), LinkedMap(context, "right map")
        self.titles = ElidedLabel("figure"), ElidedLabel("figure")
        self.planes = label(kind="aside"), label(kind="aside")
        self.caption = label(tip=_MISMATCH_TIP)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(theme.MARGIN)
        for place, view in enumerate((self.first, self.second)):
            view.linked = self.first, self.second
            view.setMinimumWidth(180)
            self.planes[place].setAlignment(Qt.AlignmentFlag.AlignTop)
            for line, part in enumerate((self.titles[place], view, self.planes[place])):
                grid.addWidget(part, line, place)
            grid.setColumnStretch(place, 1)
        grid.addWidget(self.caption, 3, 0, 1, 2)
        grid.setRowStretch(1, 1)
        self._names: Sequence[str] = "", ""

    def draw(self, names: Sequence[str], other: Space, beside: AlignedMap) -> None:
        self._names = names
        for place in (0, 1):
            self.titles[place].setText(names[place])
            self.planes[place].setText(beside.planes[place])
        self.caption.setText(beside.caption)
        if self.second.other != (other, beside):
            self.second.other = other, beside
            self.second.refresh()
            self.first.refresh()  # where it rests depends on the second

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        look, margin = theme.current(), theme.MARGIN
        area = area.adjusted(margin, 0, -margin, -theme.GAP)
        width, title = (area.width() - margin) / 2, 26 * look.scale
        whole = _write_at_foot(painter, area, self.caption.text(), look.text)
        area.setBottom(area.bottom() - whole - theme.GAP)
        halves = [
            QRectF(left, area.top(), width, area.height())
            for left in (area.left(), area.right() - width)
        ]
        foot = max(
            _write_at_foot(painter, half, plane.text(), look.muted)
            for half, plane in zip(halves, self.planes, strict=True)
        )
        for half, name, view in zip(halves, self._names, (self.first, self.second), strict=True):
            painter.setFont(look.font(14, bold=True))
            write(painter, QRectF(half.left(), half.top(), width, title), name, look.text)
            if (room := half.adjusted(0, title, 0, -foot)).isValid():
                view.paint_figure(painter, room)


def _write_at_foot(painter: QPainter, box: QRectF, text: str, colour: str) -> float:
    """Returns the height of the wrapped text."""
    flags = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignBottom
    painter.setFont(theme.current().font(12))
    painter.setPen(QColor(colour))
    painter.drawText(box, flags, text)
    return painter.boundingRect(box, flags, text).height()
