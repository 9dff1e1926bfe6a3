"""Each way in which work was once lost, or seemed to be."""

import itertools
import shutil
import threading

import numpy as np
import psutil
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QMessageBox, QPlainTextEdit

from tests.gui.driver import TEXT, Driver
from wvexplorer.formats.files import atomic
from wvexplorer.gui.features.lessons.editor import LessonEditor
from wvexplorer.gui.features.workspace_files.autosave import Autosave
from wvexplorer.gui.shell.window import Window
from wvexplorer.spaces import worker
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Point
from wvexplorer.workspace.storage import wvx

ARROW, OTHER_ARROW = ("cat", "dog"), ("mat", "rug")
WORDS = ["".join(letters) for letters in itertools.product("bdklmnst", "aeiou", "bdklmnprstvz")]
VECTORS = "3 2\ncat 1 0\ndog 0.5 1\nmat 0 1\n"


def draw(app, pair=ARROW):
    app.store.edit("draw", lambda state: edits.add_pairs(state, [pair], "mine"))


def saved_arrows(path):
    return wvx.open_workspace(path)[0].active_pairs


def click(app, title):
    """A button of the banner, without waiting for what it starts."""
    next(each for each in app.window.banner.buttons if title in each.text()).click()


@pytest.fixture
def new_window(app, qtbot):
    windows = []

    def start(*locations):
        windows.append(window := Window())
        window.show()
        (driver := Driver(window, qtbot)).open(*locations)
        return driver

    yield start
    for window in windows:
        assert window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def crash(private_folders, qtbot):
    """Leaves a window's copy of its work as a killed process would, perhaps before its vectors."""

    def leave(app, vectors=True):
        qtbot.waitUntil(lambda: any(private_folders.rglob("vectors.wvx")))
        app.settle()
        (folder,) = (each.parent for each in private_folders.rglob("state.json"))
        left = shutil.copytree(folder, folder.with_name("1-1-killed"))
        if not vectors:
            (left / "vectors.wvx").unlink()
        assert app.window.close()

    return leave


def gate(monkeypatch, module, name, when=lambda *_: True):
    """Calls of this function wait until the event is set."""
    event, real = threading.Event(), getattr(module, name)

    def held(*arguments):
        assert not when(*arguments) or event.wait(30)
        return real(*arguments)

    monkeypatch.setattr(module, name, held)
    return event


@pytest.fixture
def slow_disk(monkeypatch, tmp_path):
    event = gate(monkeypatch, atomic, "_remove_abandoned", lambda path: path.parent == tmp_path)
    yield event
    event.set()


@pytest.fixture
def pets(app, text_file):
    app.open(text_file)
    draw(app)
    return app


@pytest.fixture
def saved(pets, pick_file, tmp_path):
    pick_file(path := tmp_path / "w.wvx")
    pets.act("save")
    return path


def test_a_cancelled_restore_leaves_the_copy_and_offers_it_again(
    pets, text_file, crash, new_window, monkeypatch, private_folders, qtbot
):
    pets.store.change_recipe("window", window=9)
    pets.settle()
    crash(pets, vectors=False)
    app = new_window(text_file)
    rebuild = gate(monkeypatch, worker, "load")
    click(app, "Restore")
    qtbot.wait(100)
    app.window.status.cancel.click()
    rebuild.set()
    app.settle()
    copies = [each.read_text("utf-8") for each in private_folders.rglob("state.json")]
    assert any('"mine"' in each for each in copies)
    app.press("Restore")
    assert (app.state.recipe.window, app.state.active_pairs) == (9, (ARROW,))
    assert not app.store.history.past  # or Undo would drop the only copy
    assert [each.parent.name for each in private_folders.rglob("state.json")] != ["1-1-killed"]


def test_restored_settings_count_as_unsaved(pets, saved, text_file, crash, new_window):
    pets.store.set("remove", relations=())
    pets.store.change_recipe("window", window=9)
    crash(pets)
    (app := new_window(text_file)).press("Restore")
    assert app.state.recipe.window == 9 and app.window.isWindowModified()


def test_a_lesson_that_was_being_written_is_restored(app, text_file, crash, new_window, qtbot):
    app.open(text_file)
    app.act("add-step")
    editor = app.window.findChild(LessonEditor)
    qtbot.keyClicks(editor.form.boxes["text"], "Half a {cosine")
    written = editor.draft.copy()
    app.window.findChild(Autosave)._timer.timeout.emit()
    crash(app)
    (app := new_window(text_file)).press("Restore")
    editor = app.window.findChild(LessonEditor)
    assert editor.draft == written and editor.isVisible()
    assert "Half a {cosine" in editor.steps.item(0).text()


def test_the_title_names_the_workspace(pets, saved):
    assert pets.window.windowTitle().startswith("w.wvx")
    pets.open("example:weather")
    assert "w.wvx" not in pets.window.windowTitle()


def test_recovery_asks_where_a_missing_source_is(pets, text_file, crash, new_window, pick_file):
    crash(pets, vectors=False)
    pick_file(moved := text_file.rename(text_file.with_name("moved.txt")))
    app = new_window(text_file)
    app.settle()
    assert "does not exist" in app.banner
    app.press("Restore")
    assert "Where is pets.txt?" in app.banner
    app.press("Choose files")
    assert (app.state.source.paths, app.state.active_pairs) == ([moved], (ARROW,))


def test_writes_queue_and_quitting_waits_for_them(pets, slow_disk, pick_file, tmp_path):
    names = {
        "a.wvx": "save-as",
        "b.wvx": "save-as",
        "a.csv": "export-words",
        "b.csv": "export-words",
    }
    for name, action in names.items():
        pick_file(tmp_path / name)
        pets.window.menus.trigger(action)
    threading.Timer(0.1, slow_disk.set).start()
    pets.window.close()
    was_waiting = pets.window.isVisible() and "Waiting" in pets.banner
    pets.settle()
    assert {path.name for path in tmp_path.iterdir()} == {"pets.txt", *names}
    assert was_waiting and not pets.window.isVisible()


def test_a_cancelled_save_says_so_and_stops_the_quitting(pets, slow_disk, pick_file, tmp_path):
    pick_file(tmp_path / "w.wvx")
    pets.window.menus.trigger("save")
    assert not pets.window.close()
    pets.window.status.cancel.click()
    slow_disk.set()
    pets.settle()
    assert "not written" in pets.banner and pets.window.isWindowModified()
    assert not (tmp_path / "w.wvx").exists()


def test_two_windows_do_not_overwrite_each_other(pets, saved, new_window, monkeypatch):
    draw(second := new_window(saved), OTHER_ARROW)
    second.act("save")
    draw(pets, ("the", "a"))
    pets.act("save")
    assert saved_arrows(saved) == (ARROW, OTHER_ARROW)
    assert "changed by another window" in pets.banner
    pets.press("Replace it")
    pets.act("save")
    assert saved_arrows(saved) == (ARROW, ("the", "a")) and pets.banner == "Saved w.wvx."
    with monkeypatch.context() as patch:  # what the second saved is now in no file
        patch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Cancel)
        assert not second.window.close()


def test_a_workspace_that_goes_while_it_is_opened_counts_as_unsaved(saved, new_window, monkeypatch):
    def read_and_delete(path, *arguments):
        contents = read(path, *arguments)
        path.unlink()
        return contents

    read = wvx.read_workspace
    monkeypatch.setattr(wvx, "read_workspace", read_and_delete)
    second = new_window(saved)
    assert second.state.active_pairs == (ARROW,) and second.window.isWindowModified()


def test_a_read_only_workspace_is_not_replaced(pets, saved, pick_file, tmp_path):
    saved.chmod(0o444)
    draw(pets, OTHER_ARROW)
    pets.act("save")
    assert saved_arrows(saved) == (ARROW,) and "read-only" in pets.banner
    pick_file(tmp_path / "copy.wvx")
    pets.press("Save as")
    assert saved_arrows(tmp_path / "copy.wvx") == (ARROW, OTHER_ARROW)


def test_an_export_does_not_replace_the_corpus(pets, text_file, pick_file):
    pick_file(text_file)
    pets.act("export-vectors")
    pets.press("Export", pets.dialog())
    assert text_file.read_text("utf-8") == TEXT and "one of the inputs" in pets.banner


def test_output_in_the_corpus_folder_is_not_read_as_text(app, text_file, pick_file, tmp_path):
    app.open(tmp_path)
    words = list(app.scene.embedding.words)
    for name, action in [("w.wvx", "save"), ("words.csv", "export-words")] * 2:
        pick_file(tmp_path / name)
        app.act(action)
        assert app.banner == f"Saved {name}."
    app.act("reload")
    assert list(app.scene.embedding.words) == words


@pytest.mark.parametrize("method", ["svd", "glove"])
def test_documents_are_on_the_map_again(app, text_file, pick_file, tmp_path, new_window, method):
    app.open(text_file)
    app.store.change_recipe("method", method=method)
    app.settle()
    app.store.set("place", points=(Point("pets", "document", "pets.txt"),))
    pick_file(tmp_path / "w.wvx")
    app.act("save")
    again = new_window(tmp_path / "w.wvx")
    np.testing.assert_array_equal(again.scene.term("pets").vector, app.scene.term("pets").vector)
    first, second = (each.scene.space.build for each in (app, again))
    assert second.plan == first.plan
    assert method == "svd" or second.training.losses == first.training.losses
    assert not (again.window.isWindowModified() or again.store.history.past)


@pytest.mark.parametrize("sources_come_along", [True, False])
def test_a_comparison_moves(app, pick_file, tmp_path, new_window, sources_come_along):
    (old := tmp_path / "old" / "texts").mkdir(parents=True)
    (old / "pets.txt").write_text(TEXT)
    (old / "v.vec").write_text(VECTORS)
    app.open(old / "pets.txt")
    pick_file(old / "v.vec")
    app.act("compare-file")
    pick_file(old.parent / "w.wvx")
    app.act("save")
    new = old.parent.rename(tmp_path / "new")
    if not sources_come_along:
        pick_file((new / "texts").rename(tmp_path / "elsewhere"))
    again = new_window(new / "w.wvx")
    assert "3 shared words" in again.texts()
    if not sources_come_along:
        again.press("Choose a folder")
    assert again.state.comparing.other[0].paths[0].read_text() == VECTORS
    assert again.scene.space.build and not again.banner


def test_a_text_that_changed_since_saving_is_named_when_rebuilt(saved, text_file, new_window):
    text_file.write_text(TEXT + " The end.")
    app = new_window(saved)
    app.window.banner.hide()
    app.store.change_recipe("case", keep_case=True)
    app.settle()
    assert "has changed since this workspace was saved" in app.banner


def test_no_setting_goes_on_with_the_old_text(pets, text_file):
    text_file.write_text(TEXT)  # saved again as it was
    pets.store.change_recipe("window", window=3)
    pets.settle()
    assert "changed" not in pets.banner
    text_file.write_text(TEXT + " The end.")
    pets.act("compare-seed")
    assert "Read again" in pets.banner
    pets.store.undo()
    pets.store.change_recipe("window", window=2)
    pets.settle()
    assert "pets.txt has changed" in pets.banner and "end" in pets.scene.embedding
    pets.act("undo")
    assert "end" in pets.scene.embedding


def test_the_status_line_follows_the_active_relation(pets):
    draw(pets, OTHER_ARROW)
    pets.store.edit("draw", lambda s: edits.add_pairs(s, [("the", "a"), ("on", "sat")], "more"))
    pets.store.set("choose", active_relation="mine")
    assert "consistency of mine" in pets.window.status.caption.text()


def test_a_home_that_cannot_be_written_is_named_once(tmp_path, monkeypatch, text_file, new_window):
    monkeypatch.setenv("WVEXPLORER_HOME", str(text_file))  # no folder can be made in a file
    draw(app := new_window(text_file))
    app.settle()
    assert "save it often" in app.banner and "state.json" not in app.banner
    app.window.banner.hide()
    draw(app, OTHER_ARROW)
    app.settle()
    assert not app.banner


def test_a_figure_is_written_off_the_window_s_thread(pets, slow_disk, pick_file, tmp_path):
    pick_file(tmp_path / "map.png")
    pets.act("export-figure")
    pets.dialog().ok.click()
    assert not (tmp_path / "map.png").exists()
    slow_disk.set()
    pets.settle()
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_a_very_long_line_is_pasted_whole_but_not_laid_out(pets):
    QApplication.clipboard().setText(text := f"{TEXT} " * 500)
    pets.act("paste")
    box = pets.dialog().findChild(QPlainTextEdit)
    assert box.document().characterCount() < 2_000
    box.setFocus()
    pets.keys("Backspace")
    box.insertPlainText("Before.  After.")
    for _ in " After.":
        pets.keys("Left")
    box.paste()
    QApplication.clipboard().clear()
    pets.press("Map it", pets.dialog())
    assert pets.state.source.text == f"Before. {text} After."


@pytest.mark.parametrize("leaving", ["reset-step", "leave-lesson"])
def test_arrows_drawn_while_a_lesson_is_written_are_never_dropped(
    app, text_file, crash, new_window, leaving
):
    app.open(text_file)
    app.act("add-step")
    editor = app.window.findChild(LessonEditor)
    assert app.window.isWindowModified()
    draw(app)
    drawn = app.state.relations
    assert "in no step" in editor.problem.text()
    app.act(leaving)
    assert not app.state.relations and not editor.problem.isVisible()
    app.press("Add them as a step")
    assert app.state.relations == drawn and len(editor.draft.steps) == 2
    draw(app, OTHER_ARROW)
    drawn = app.state.relations
    app.window.findChild(Autosave)._timer.timeout.emit()
    crash(app)
    app = new_window(text_file)
    assert "on a lesson, from" in app.banner
    app.press("Restore")
    assert app.window.findChild(LessonEditor).draft.steps[2].state.relations == drawn


def test_save_writes_the_lesson_that_is_being_written(app, text_file, qtbot, pick_file, tmp_path):
    app.open(text_file)
    app.act("add-step")
    qtbot.keyClicks(app.window.findChild(LessonEditor).form.boxes["text"], "Look.")
    pick_file(tmp_path / "mine.toml")
    app.act("save")
    assert "Look." in (tmp_path / "mine.toml").read_text("utf-8")
    assert not app.window.isWindowModified()


@pytest.fixture
def questions(monkeypatch):
    """Each is cancelled, until the test ends."""
    asked = []
    with monkeypatch.context() as patch:
        cancel = QMessageBox.StandardButton.Cancel
        patch.setattr(
            QMessageBox, "exec", lambda box: asked.append(box.informativeText()) or cancel
        )
        yield asked


def train(app, text_file, epochs):
    app.open(text_file)
    assert app.scene, app.banner
    app.store.change_recipe("train", method="glove", epochs=epochs, dim=4)


def test_trained_vectors_are_work(app, text_file, questions, pick_file, tmp_path):
    train(app, text_file, 2)
    app.settle()
    assert not app.window.close() and "Trained vectors" in questions.pop()
    app.open("example:pets")
    assert questions.pop() and app.state.source.paths == [text_file]
    pick_file(tmp_path / "w.wvx")
    app.act("save")
    app.open("example:pets")
    assert not questions and not app.state.source.paths


def test_the_epochs_so_far_outlast_a_quit_a_crash_and_the_worker(
    app, text_file, questions, private_folders, qtbot, monkeypatch
):
    text_file.write_text(" ".join(np.random.default_rng(0).choice(WORDS, 60_000)))
    train(app, text_file, 1000)
    qtbot.waitUntil(lambda: app.scene.space.epochs_done > 1, timeout=120_000)
    assert not app.window.close() and "Trained vectors" in questions.pop()
    qtbot.waitUntil(lambda: any(private_folders.rglob("vectors.wvx")))
    (copy,) = private_folders.rglob("vectors.wvx")
    assert "Trained for" in wvx.read_workspace(copy).active.unfinished
    for child in psutil.Process().children():
        child.kill()
    app.settle()
    assert app.state.recipe.method == "svd" and "stopped from outside" in app.banner
    click(app, "finished epochs")
    assert app.state.recipe.method == "glove" and app.scene.space.epochs_done > 1


def write_a_step(app):
    app.act("add-step")
    app.qtbot.keyClicks(app.window.findChild(LessonEditor).form.boxes["text"], "Look.")


def test_a_lesson_that_was_left_is_not_saved_over_another_edit(pets, pick_file, tmp_path):
    write_a_step(pets)
    pick_file(path := tmp_path / "lesson.toml")
    pets.act("save")
    pets.act("leave-lesson")
    path.write_text(theirs := path.read_text("utf-8") + "# A colleague's remark\n", "utf-8")
    pets.press("Save", pets.window.findChild(LessonEditor))
    assert "changed by another" in pets.banner and path.read_text("utf-8") == theirs
    click(pets, "Replace it")
    pets.settle()
    assert "colleague" not in path.read_text("utf-8")


def test_a_lesson_carries_no_hidden_arrows_from_another_source(pets, pick_file, tmp_path):
    pets.open("example:weather")
    write_a_step(pets)
    pick_file(path := tmp_path / "lesson.toml")
    pets.act("save")
    assert "mine" not in path.read_text("utf-8")
    pets.act("leave-lesson")
    assert pets.state.relation("mine").pairs == (ARROW,)
