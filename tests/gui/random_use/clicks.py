"""Random clicks, keys and menu choices all over the window."""

from functools import cache

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from tests.gui.driver import LEFT
from wvexplorer.model.recipe import SETTINGS

# These leave the window or the work, use the network or take seconds; they have their own tests.
SKIPPED = (
    "quit",
    "about",
    "download-",
    "example-atlas",
    "compare-example-atlas",
    "restore",
    "help",
)
SLOW_CHOICES = ("MiniLM", "GPT-2", "GloVe 6B", "Hugging Face", "atlas", "Get real")
SLOW_CHOICES += ("Restore", "Discard")  # the user answers these
ODD_TEXTS = ("", " ", "<b>x</b>", "=1+1", "nan", "0", "1", "2", "3", "7", "(", "a,b", "世界", "-")
CONTROLS = (
    *(QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit, QPlainTextEdit),
    *(QAbstractItemView, QTabBar, QSlider, QGraphicsView),
)


class Clicker:
    def __init__(self, app, random, note):
        self.app, self.random, self.note = app, random, note
        self.actions = [n for n in app.window.menus.actions if not n.startswith(SKIPPED)]

    def step(self):
        if dialog := open_dialog():
            self.use_control(dialog)
        else:
            moves = (
                self.choose_action,
                self.use_map,
                self.search,
                self.use_control,
                self.use_control,
            )
            self.random.choice(moves)()

    def text(self):
        a, b, c = self.random.choices(self.app.scene.embedding.words, k=3)
        usual = a, b, f"{a} {b}", f"{a} - {b} + {c}", f"{a},{b}\n{c},{a}", f"{a} {b} {c}. {c} {a}."
        return self.random.choice(self.random.choice((usual, usual, ODD_TEXTS)))

    def spot(self, widget):
        return QPoint(*(self.random.randrange(max(n, 1)) for n in widget.size().toTuple()))

    def choose_action(self):
        name = self.random.choice(self.actions)
        if self.app.window.menus.actions[name].isEnabled():
            self.note(name)
            self.app.act(name)

    def search(self):
        self.app.search(self.text().replace("\n", " "))

    def use_map(self):
        app, view = self.app, self.app.window.map
        if not view.isVisible():
            return self.use_control()
        words = [
            label.name if label.row is None else view.renderer.picture.words[label.row]
            for label in view.renderer.labels
            if label.row is not None or label.name in view.renderer.pixels
        ] or [self.spot(view)]
        a, b = self.random.choices(words, k=2)
        self.random.choice(
            (
                lambda: app.click(a),
                lambda: app.click(self.spot(view)),
                lambda: app.drag(a, self.spot(view), b),
                lambda: app.wheel(a, self.random.randint(-9, 9)),
            )
        )()

    def use_control(self, within=None):
        controls = [
            each
            for each in (within or self.app.window).findChildren(QWidget)
            if is_control(type(each)) and each.isVisible() and each.isEnabled()
            if not isinstance(each.parent(), QAbstractSpinBox)
        ]
        control = self.random.choice(controls)
        self.note(getattr(control, "text", control.accessibleName)() or type(control).__name__)
        if isinstance(control, QComboBox):
            titles = map(control.itemText, range(control.count()))
            if quick := [title for title in titles if is_quick(title)]:
                self.app.choose(control, self.random.choice(quick))
        elif isinstance(control, QAbstractSpinBox):
            self.app.type_into(control, self.random.choice(ODD_TEXTS))
        elif isinstance(control, QLineEdit):
            if control.accessibleName() != SETTINGS["scheduler"].title:  # which would connect
                self.app.type_into(control, self.text().replace("\n", " "))
        elif isinstance(control, QPlainTextEdit):
            control.insertPlainText(f" {self.text()}")
        elif isinstance(control, QAbstractButton):
            if is_quick(control.text()) and not (hasattr(control, "menu") and control.menu()):
                QTest.mouseClick(control, LEFT, pos=QPoint(8, control.height() // 2))
        else:
            surface = control.viewport() if hasattr(control, "viewport") else control
            self.random.choice((QTest.mouseClick, double_click))(
                surface, LEFT, pos=self.spot(surface)
            )


def open_dialog():
    window = QGuiApplication.modalWindow()
    return window and QWidget.find(window.winId())


@cache
def is_control(kind):
    is_figure = hasattr(kind, "paint_figure")
    return (is_figure or issubclass(kind, CONTROLS)) and not issubclass(kind, QHeaderView)


def is_quick(title):
    return not any(slow in title for slow in SLOW_CHOICES)


def double_click(widget, button, pos):
    QTest.mouseClick(widget, button, pos=pos)
    QTest.mouseDClick(widget, button, Qt.KeyboardModifier.NoModifier, pos)
    QTest.mouseRelease(widget, button, pos=pos)
