"""Drives a window the way a user does: with mouse and key events."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
TEXT = "The cat sat on the mat. The dog sat on the rug. A cat chased a dog."


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.store, self.qtbot = window, window.store, qtbot

    @property
    def state(self):
        return self.store.state

    @property
    def scene(self):
        return self.store.scene

    @property
    def banner(self):
        """The banner's text, or "" if it is hidden."""
        return self.window.banner.message.text() if self.window.banner.isVisible() else ""

    def settle(self, timeout=120_000):
        """Wait until no job runs and the map has come to rest."""

        def at_rest():
            QApplication.processEvents()
            return not (self.store.jobs.is_running() or self.window.map.is_gliding)

        if not at_rest():
            self.qtbot.waitUntil(at_rest, timeout=timeout)
        # With no window manager, a popup that has closed is still the active window.
        if not (QApplication.activePopupWidget() or QApplication.activeModalWidget()):
            active = QApplication.activeWindow()
            if self.window.isVisible() and not (active and active.isVisible()):
                self.window.activateWindow()
        QApplication.processEvents()

    def open(self, *locations):
        self.window.opener.open_locations(locations)
        self.settle()

    def act(self, name):
        """Choose the menu item of an action."""
        action = self.window.menus.actions[name]
        assert action.isEnabled(), f"{name} is disabled"
        action.trigger()
        self.settle()

    def keys(self, sequence):
        QTest.keySequence(QApplication.focusWidget() or self.window, sequence)
        self.settle()

    def type_into(self, widget, text):
        """Replace a box's text and press Enter."""
        widget.setFocus()
        widget.selectAll()
        QTest.keyClick(widget, Qt.Key.Key_Delete)
        for character in text:
            QTest.sendKeyEvent(QTest.KeyAction.Click, widget, Qt.Key.Key_unknown, character, PLAIN)
        QTest.keyClick(widget, Qt.Key.Key_Return)
        self.settle()

    def search(self, text):
        self.type_into(self.window.search, text)

    def choose(self, combo, title):
        combo.showPopup()
        combo.view().setCurrentIndex(combo.model().index(combo.findText(title), 0))
        assert combo.view().currentIndex().isValid(), f"{title} is not on offer"
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        self.settle()

    def press(self, text, within=None):
        """Click the visible button whose text holds `text`."""
        buttons = (within or self.window).findChildren(QAbstractButton)
        found = next(each for each in buttons if text in each.text() and each.isVisible())
        QTest.mouseClick(found, LEFT, pos=QPoint(8, found.height() // 2))
        self.settle()

    def unfold(self, *titles):
        """Open Settings in the left panel, and then these folds within it."""
        for title in ("Settings", *titles):
            self.press(title, self.window.left)

    def dialog(self):
        return next(each for each in self.window.findChildren(QDialog) if each.isVisible())

    def texts(self, within=None):
        """All the text of the visible labels."""
        labels = (within or self.window).findChildren(QLabel)
        return "\n".join(each.text() for each in labels if each.isVisible())

    def shown(self, table):
        """A table's cells as they are displayed."""
        model = table.model()
        columns = range(model.columnCount())
        return [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]

    def click_row(self, table, row, double=False):
        index = table.model().index(row, 0)
        table.scrollTo(index)
        QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(index).center())
        if double:
            QTest.mouseDClick(table.viewport(), LEFT, pos=table.visualRect(index).center())
        self.settle()

    def at(self, word):
        """Where a word or point is in the map widget."""
        renderer = self.window.map.renderer
        pixel = renderer.pixels.get(word) or renderer.pixel_of_row(
            self.scene.drawn.embedding.index(word)
        )
        return (QPointF(*pixel) + renderer.plot.topLeft()).toPoint()

    @property
    def labels(self):
        """The boxes of the map's labels, by their text."""
        return {label.name: label.box for label in self.window.map.renderer.labels}

    def label(self, text):
        """Where a label is in the map widget."""
        return (self.labels[text].center() + self.window.map.renderer.plot.topLeft()).toPoint()

    def double_click(self, where):
        point = self._point(where)
        self.click(point)
        QTest.mouseDClick(self.window.map.viewport(), LEFT, PLAIN, point)
        QTest.mouseRelease(self.window.map.viewport(), LEFT, PLAIN, point)
        self.settle()

    def click(self, where, modifiers=PLAIN):
        """Click a word, or a QPoint, on the map."""
        QTest.mouseClick(self.window.map.viewport(), LEFT, modifiers, self._point(where))
        self.settle()

    def hover(self, where, buttons=Qt.MouseButton.NoButton, modifiers=PLAIN):
        point, none = QPointF(self._point(where)), Qt.MouseButton.NoButton
        move = QMouseEvent(
            QEvent.Type.MouseMove, point, self._on_screen(point), none, buttons, modifiers
        )
        QApplication.sendEvent(self.window.map.viewport(), move)

    def drag(self, *path, modifiers=PLAIN):
        points = [self._point(where) for where in path]
        QTest.mousePress(self.window.map.viewport(), LEFT, modifiers, points[0])
        for point in points[1:]:
            self.hover(point, LEFT, modifiers)
        QTest.mouseRelease(self.window.map.viewport(), LEFT, modifiers, points[-1])
        self.settle()

    def wheel(self, where, notches):
        point, turn = QPointF(self._point(where)), QPoint(0, 120 * notches)
        none, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(
            point, self._on_screen(point), QPoint(), turn, none, PLAIN, phase, False
        )
        QApplication.sendEvent(self.window.map.viewport(), event)
        self.settle()

    def _on_screen(self, point):
        return self.window.map.mapToGlobal(point)

    def _point(self, where):
        return self.at(where) if isinstance(where, str) else where
