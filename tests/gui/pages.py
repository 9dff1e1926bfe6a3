"""Going to the pages of the Dimensions and Documents tabs, and using their charts."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driver import LEFT, PLAIN
from wvexplorer.gui.panels.pages import Pages

EVERY_PAGE = [
    *(f"dimensions-{name}" for name in ("spectrum", "ends", "matrices", "pca")),
    *(f"documents-{name}" for name in ("matrix", "plot", "map")),
]


def go(app, page):
    """Click the tabs that lead to a page such as "dimensions-pca"."""
    tabs = app.window.views
    for name in page.split("-"):
        index = [heading[0] for heading in tabs.headings].index(name)
        QTest.mouseClick(tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(index).center())
        app.settle()
        shown = tabs.current_page()
        tabs = shown if isinstance(shown, Pages) else shown.findChild(Pages)
    return shown


def drag(app, chart, *path):
    pixels = [chart.pixel(*point) for point in path]
    QTest.mousePress(chart.viewport(), LEFT, pos=pixels[0].toPoint())
    for pixel in pixels[1:]:
        move = QMouseEvent(
            QEvent.Type.MouseMove, pixel, pixel, Qt.MouseButton.NoButton, LEFT, PLAIN
        )
        QApplication.sendEvent(chart.viewport(), move)
    QTest.mouseRelease(chart.viewport(), LEFT, pos=pixels[-1].toPoint())
    app.settle()


def figures(app, table):
    return np.array([[float(c.replace("−", "-")) for c in line[1:]] for line in app.shown(table)])
