"""Pictures of the window's tabs for a web page, drawn off screen from a store of their own."""

import gc
from collections.abc import Callable
from contextlib import closing

from PySide6.QtCore import QBuffer, QEventLoop, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QImageWriter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenuBar,
    QScrollBar,
    QTabBar,
    QTextEdit,
    QWidget,
)
from shiboken6 import isValid

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features import compare, counts, dimensions, documents, relations, scores
from wvexplorer.gui.features.exports.page.document import Page
from wvexplorer.gui.features.exports.page.views import Still
from wvexplorer.gui.features.senses.in_context import ContextPanel
from wvexplorer.gui.features.training import TrainingStrip
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.widgets.banner import Banner
from wvexplorer.gui.widgets.basic import OPTIONAL, boxed, column
from wvexplorer.gui.widgets.menus import Menus
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.history import History
from wvexplorer.workspace.store import Store

_SIZES = {
    "view": QSize(720, 560),
    "panel": QSize(340, 520),
    "comparing.training_chart": QSize(560, 170),
}
_WIDE = QSize(1160, 420)
"""For a view that would scroll sideways."""
_CONTROLS = QAbstractButton, QComboBox, QLineEdit, QAbstractSlider, QTabBar
_SHARPNESS = 2
_TURN_MS, _QUIET_TURNS = 15, 3


def take_stills(page: Page, goes_on: Callable[[], bool] = lambda: True) -> None:
    """On the GUI's thread, whose events it keeps handling for as long as it `goes_on`."""
    views = [view for _, view in page.views if view.wanted_stills]
    if not views:
        return
    before, collecting = theme.current(), gc.isenabled()
    gc.disable()  # a Qt object that is freed on a job's thread crashes
    theme.apply(page.look)
    try:
        with closing(_Tabs()) as tabs:
            for space in page.spaces:
                tabs.store.cache.put(space)
            for view in views:
                if goes_on():
                    view.stills = tabs.stills(view.whole, view.wanted_stills, goes_on)
    finally:
        theme.apply(before)
        if collecting:
            gc.collect()
            gc.enable()


class _Tabs(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.store = Store()
        self.store.changed.connect(self.changed.emit)
        unseen = boxed(under_word := column())
        unseen.setParent(self)
        unseen.hide()
        banner = Banner(unseen)
        menus = Menus(QMenuBar(unseen, nativeMenuBar=False), banner, lambda: self.store.scene)
        context = Context(self.store, self.changed, banner, menus, unseen)
        self._tabs = {field: Pages(context, field) for field in _SIZES}
        views, panels, charts = self._tabs.values()
        views.add("map", "Map", "", QWidget)  # the page draws that itself
        panels.add(
            "words", "Words", "", lambda: boxed(column(ContextPanel(context), None, margin=8))
        )
        charts.add("fit", "Training", "", lambda: TrainingStrip(context))
        relations.install(context, panels, under_word)
        counts.install(context, Opener(context), views, panels, under_word)
        dimensions.install(context, views)
        documents.install(context, views, under_word)
        scores.install(context, views)
        compare.install(context, views)
        for tabs in self._tabs.values():
            tabs.setParent(self)
        self.show()

    def stills(self, scene: Scene, fields: list[str], goes_on: Callable[[], bool]) -> list[Still]:
        for field, tabs in self._tabs.items():
            tabs.setVisible(field in fields)
            tabs.resize(_SIZES[field])
        self.store.restore(History(scene.state), scene.space.origin)
        self._settle(goes_on)
        bars = self._tabs["view"].findChildren(QScrollBar)
        if any(bar.isVisible() and bar.orientation() == Qt.Orientation.Horizontal for bar in bars):
            self._tabs["view"].resize(_WIDE)
        controls = [each for each in self.findChildren(QWidget) if _is_for_use(each)]
        for each in controls:
            each.hide()
        self._settle(goes_on)
        stills = [self._still(field) for field in fields if goes_on()]
        for each in filter(isValid, controls):  # the next scene may have something to say in one
            each.show()
        return stills

    def _settle(self, goes_on: Callable[[], bool]) -> None:
        """Returns once nothing more is being worked out, and no map is moving."""
        loop, quiet = QEventLoop(), 0
        while quiet < _QUIET_TURNS and goes_on():
            self.store.jobs.deliver()
            QTimer.singleShot(_TURN_MS, loop.quit)
            loop.exec()
            is_moving = any(each.is_gliding for each in self.findChildren(MapView))
            quiet = 0 if is_moving or self.store.jobs.is_running() else quiet + 1

    def _still(self, field: str) -> Still:
        tabs = self._tabs[field]
        shown = tabs.current_page()
        image = QImage(shown.size() * _SHARPNESS, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_SHARPNESS)
        image.fill(theme.current().window)
        shown.render(image)
        buffer = QBuffer()
        QImageWriter(buffer, b"png").write(image)
        title = f"The {tabs.tabText(tabs.currentIndex())} tab"
        return Still(title, shown.width(), bytes(buffer.data().data()))

    def close(self) -> bool:
        self.store.close()
        return super().close()


def _is_for_use(part: QWidget) -> bool:
    """Whether it would invite a click that a picture cannot take."""
    if not part.isVisible():
        return False
    if isinstance(part, QLabel):
        return isinstance(part.buddy(), QComboBox)
    if isinstance(part, QTextEdit):
        return not part.toPlainText()
    return isinstance(part, _CONTROLS) or part.objectName() == OPTIONAL
