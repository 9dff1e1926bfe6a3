"""A long seeded run of random clicks, keys and menu choices all over the window."""

import os
import random
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QGraphicsView,
    QHeaderView,
    QInputDialog,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from tests.gui.driver import LEFT
from wvexplorer.gui.widgets.figure import Figure
from wvexplorer.workspace.state.state import State

ACTIONS = 2000
SEED = int(os.environ.get("RANDOM_USE_SEED", "0"))
# These leave the window, use the network, or train for seconds; they have tests of their own.
SKIPPED = ("quit", "about", "download-", "compare-methods", "lesson-", "present", "example-atlas")
SLOW_CHOICES = ("Skip-gram", "CBOW", "GloVe", "MiniLM", "GPT-2", "atlas", "four", "Get real")
ODD_TEXTS = ("", " ", "<b>x</b>", "=1+1", "nan", "0", "1", "2", "3", "7", "(", "a,b", "世界", "-")
CONTROLS = (
    *(QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit, QPlainTextEdit),
    *(QAbstractItemView, QTabBar, QSlider, QGraphicsView, Figure),
)


class RandomUser:
    def __init__(self, app):
        self.app, self.random = app, random.Random(SEED)
        self.actions = [n for n in app.window.menus.actions if not n.startswith(SKIPPED)]

    def step(self):
        dialogs = [each for each in self.app.window.findChildren(QDialog) if each.isVisible()]
        if dialogs:
            self.use_control(dialogs[-1])
        else:
            moves = (
                self.choose_action,
                self.use_map,
                self.search,
                self.use_control,
                self.use_control,
            )
            self.random.choice(moves)()
        self.app.settle()

    def text(self):
        a, b, c = self.random.choices(self.app.scene.embedding.words, k=3)
        usual = a, b, f"{a} {b}", f"{a} - {b} + {c}", f"{a},{b}\n{c},{a}", f"{a} {b} {c}. {c} {a}."
        return self.random.choice(self.random.choice((usual, usual, ODD_TEXTS)))

    def spot(self, widget):
        return QPoint(*(self.random.randrange(max(n, 1)) for n in widget.size().toTuple()))

    def choose_action(self):
        name = self.random.choice(self.actions)
        if self.app.window.menus.actions[name].isEnabled():
            self.app.act(name)

    def search(self):
        self.app.search(self.text().replace("\n", " "))

    def use_map(self):
        app, view = self.app, self.app.window.map
        if not view.isVisible():
            return self.use_control()
        words = [
            label.name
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
            if each.isVisible() and each.isEnabled() and isinstance(each, CONTROLS)
            if not isinstance(each, QHeaderView) and not isinstance(each.parent(), QAbstractSpinBox)
        ]
        control = self.random.choice(controls)
        if isinstance(control, QComboBox):
            titles = map(control.itemText, range(control.count()))
            if quick := [title for title in titles if is_quick(title)]:
                self.app.choose(control, self.random.choice(quick))
        elif isinstance(control, QAbstractSpinBox):
            self.app.type_into(control, self.random.choice(ODD_TEXTS))
        elif isinstance(control, QLineEdit):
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


def is_quick(title):
    return not any(slow in title for slow in SLOW_CHOICES)


def double_click(widget, button, pos):
    QTest.mouseClick(widget, button, pos=pos)
    QTest.mouseDClick(widget, button, Qt.KeyboardModifier.NoModifier, pos)
    QTest.mouseRelease(widget, button, pos=pos)


def edited_part(state):
    """Where the user looks is not undone."""
    looks = ("camera", "tool", "view", "panel", "counts", "geometry", "scoring", "comparing")
    return replace(state, **{name: getattr(State(), name) for name in looks})


@pytest.mark.timeout(540)
def test_random_use_then_save_open_and_undo_to_the_start(app, pick_file, tmp_path, monkeypatch):
    monkeypatch.setattr(QInputDialog, "getInt", lambda *_: (5, True))
    monkeypatch.setattr("wvexplorer.gui.widgets.dialogs.open_paths", lambda *_: [])
    monkeypatch.setattr("wvexplorer.gui.widgets.dialogs.open_path", lambda *_: None)
    monkeypatch.setattr("wvexplorer.gui.widgets.dialogs.open_folder", lambda *_: None)
    monkeypatch.setattr(
        "wvexplorer.gui.widgets.dialogs.save_path",
        lambda _, __, name, ___: tmp_path / name.replace("/", "-"),
    )
    app.open("example:weather")
    start, user = app.state, RandomUser(app)
    for number in range(ACTIONS):
        user.step()
        assert not app.banner.startswith("Something unexpected"), f"at action {number}"
    for dialog in app.window.findChildren(QDialog):
        dialog.reject()

    pick_file(tmp_path / "random.wvx")
    app.act("save-as")
    saved, vectors = app.state, app.scene.embedding.vectors
    assert len(app.store.history.past) > ACTIONS / 10
    while app.store.history.past:
        app.act("undo")
    assert edited_part(app.state) == edited_part(start)

    app.open(tmp_path / "random.wvx")
    assert app.state == saved
    np.testing.assert_array_equal(app.scene.embedding.vectors, vectors)
