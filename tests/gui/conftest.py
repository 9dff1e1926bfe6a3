import gc
import os
import threading
from dataclasses import replace

import psutil
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from tests.gui.driver import TEXT, Driver
from wvexplorer.gui.map import view
from wvexplorer.gui.opener import ATLAS
from wvexplorer.gui.shell.window import Window
from wvexplorer.gui.widgets import dialogs
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.load import Request, load
from wvexplorer.workspace.state.state import State


@pytest.fixture(scope="session", autouse=True)
def usual_font(qapp):
    """Without fontconfig, the offscreen platform takes whichever font is first in its folder."""
    known = [name for name in ("Segoe UI", "DejaVu Sans") if QFontDatabase.hasFamily(name)]
    if known and os.name == "nt":
        qapp.setFont(QFont(known[0]))


@pytest.fixture
def app(qtbot, monkeypatch):
    """A driver of an empty 1280x720 window. Fails on a crash report or on anything left behind."""
    monkeypatch.setattr(view, "GLIDE_MS", 1)
    # Nobody is there to answer a blocking question; a test that expects one patches this again.
    monkeypatch.setattr(QMessageBox, "exec", lambda box: QMessageBox.StandardButton.Discard)
    gc.disable()  # as in the app: Qt objects must not be collected on a job's thread
    threads, processes = set(threading.enumerate()), set(psutil.Process().children())
    window = Window()
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1280, 720)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield Driver(window, qtbot)

    crashed = window.banner.topic == "crash" and window.banner.isVisible()
    assert window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    assert not crashed
    assert not [each for each in QApplication.topLevelWidgets() if each.isVisible()]
    left = set(threading.enumerate()) - threads
    assert not [thread for thread in left if not thread.name.startswith("pytest_timeout")]
    assert set(psutil.Process().children()) <= processes


@pytest.fixture(scope="session")
def atlas_space():
    return load(Request(ATLAS, Recipe()))


@pytest.fixture
def atlas(app, atlas_space):
    """The same, showing the atlas with no arrows and nothing to undo."""
    app.store.cache.put(replace(atlas_space, neighbour_maps={}))
    app.store.go_to("open", State(ATLAS))
    app.settle()
    return app


@pytest.fixture
def pick_file(monkeypatch):
    """`pick_file(path)` makes every file dialog answer with that path."""

    def pick(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        monkeypatch.setattr(dialogs, "save_path", lambda *_: path)

    return pick


@pytest.fixture
def first_start(app):
    app.open("example:atlas")
    return app


@pytest.fixture
def text_file(tmp_path):
    (tmp_path / "pets.txt").write_text(TEXT)
    return tmp_path / "pets.txt"
