import os
import subprocess
import sys

import psutil
import pytest
from PySide6.QtWidgets import QApplication

from wvexplorer.formats.examples.catalogue import example_documents
from wvexplorer.gui.features.settings.recipe import RecipePanel
from wvexplorer.jobs import process
from wvexplorer.jobs.spawn import spawn
from wvexplorer.spaces import worker


@pytest.fixture
def heavy(atlas, tmp_path, monkeypatch):
    """A text that is built in a process of its own, with a preview."""
    monkeypatch.setattr(worker, "HEAVY_BYTES", 1000)
    monkeypatch.setattr(worker, "SAMPLE_BYTES", 3000)
    path = tmp_path / "long.txt"
    path.write_text("\n".join(document.text for document in example_documents("atlas")), "utf-8")
    return path


def start(app, path):
    """Open `path`, and return its worker once the system has finished starting it."""
    workers = []

    def spawn_and_note(*arguments):
        workers.append(spawn(*arguments))
        return workers[-1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(process, "spawn", spawn_and_note)
        app.window.opener.open_locations([path])
        app.qtbot.waitUntil(lambda: bool(workers))
    return psutil.Process(workers[0].pid)


def test_a_marked_preview_gives_way_to_the_same_vectors_as_a_build_in_this_process(atlas, heavy):
    whole = atlas.scene.embedding
    worker = start(atlas, heavy)
    worker.suspend()
    atlas.qtbot.waitUntil(lambda: "Preview" in atlas.texts(), timeout=20_000)
    assert len(atlas.scene.embedding) < len(whole) and atlas.window.status.bar.isVisible()
    worker.resume()
    atlas.settle()
    assert "Preview" not in atlas.texts() and not atlas.window.status.bar.isVisible()
    assert atlas.scene.embedding.words == whole.words
    assert atlas.scene.embedding.distance("cat", "dog").cosine == pytest.approx(
        whole.distance("cat", "dog").cosine, abs=1e-4
    )
    assert len(atlas.store.history.past) == 1


def test_cancel_kills_the_worker_and_goes_back_from_the_preview(atlas, heavy):
    before, worker = atlas.store.history, start(atlas, heavy)
    worker.suspend()
    atlas.qtbot.waitUntil(lambda: "Preview" in atlas.texts(), timeout=20_000)
    atlas.press("Cancel", atlas.window.status)
    atlas.qtbot.waitUntil(lambda: not worker.is_running())
    assert atlas.store.history == before and "World atlas" in atlas.texts()


def test_a_killed_worker_leaves_the_last_good_map(atlas, heavy):
    start(atlas, heavy).kill()
    atlas.settle()
    assert "stopped from outside" in atlas.banner and "World atlas" in atlas.texts()


def test_a_source_deleted_while_it_loads_is_named(atlas, heavy):
    worker = start(atlas, heavy)
    worker.suspend()
    heavy.unlink()
    worker.resume()
    atlas.settle()
    assert "long.txt" in atlas.banner and "World atlas" in atlas.texts()


def test_closing_during_a_job_leaves_no_process(atlas, heavy):
    worker = start(atlas, heavy)
    atlas.window.close()
    assert not worker.is_running()


def test_of_twenty_quick_changes_the_last_wins(app):
    app.open("example:library")
    for window in range(1, 21):
        app.store.change_recipe("change window", window=window)
    app.settle()
    assert app.scene.space.build.plan.counting.window == 20
    app.unfold()
    assert app.window.findChild(RecipePanel).controls["window"].text() == "20"
    assert len(app.store.history.past) == 1


def test_an_unexpected_exception_gives_a_report_and_loses_nothing(atlas, monkeypatch):
    atlas.search("cat")
    before = atlas.state
    monkeypatch.setattr(worker, "load", lambda *_: 1 / 0)
    atlas.open("example:pets")
    atlas.press("Show report")
    atlas.press("Copy report")
    assert "ZeroDivisionError" in QApplication.clipboard().text() and atlas.state == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("settings", [{}, {"QT_QPA_PLATFORM": "absent"}])
def test_without_a_display_it_says_so(settings):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    command = [sys.executable, "-m", "wvexplorer"]
    ended = subprocess.run(command, env=environment | settings, capture_output=True, text=True)
    assert ended.returncode == 1 and "display" in ended.stderr
    assert len(ended.stderr.splitlines()) == 1


FAILING_TO_PAINT = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLabel, QWidget
from wvexplorer.gui.shell import app

class Faulty(QWidget):
    def paintEvent(self, event):
        QTimer.singleShot(0, leave)
        [][0]

    def event(self, event):
        return super().event(event)

def leave():
    print(*(each.text() for each in QApplication.allWidgets() if isinstance(each, QLabel)))
    QApplication.exit()

def start(opener):
    start.faulty = Faulty()
    QTimer.singleShot(0, start.faulty.show)

app.run(start)
"""


def test_an_exception_inside_qt_gives_a_report_and_no_crash():
    ended = subprocess.run([sys.executable, "-c", FAILING_TO_PAINT], capture_output=True, text=True)
    assert ended.returncode == 0 and "unexpected went wrong (IndexError)" in ended.stdout
