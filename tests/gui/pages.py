"""Going to the pages of the Dimensions and Documents tabs, and using their charts."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driver import LEFT, PLAIN
from wvexplorer.gui.features.dimensions import DIMENSION_PAGES
from wvexplorer.gui.features.documents import DOCUMENT_PAGES

EVERY_PAGE = [
    *(f"dimensions-{name}" for name, _, _ in DIMENSION_PAGES),
    *(f"documents-{name}" for name, _, _ in DOCUMENT_PAGES),
]


def go(app, action):
    app.act(action)
    return app.window.views.current_page().current_page()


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
