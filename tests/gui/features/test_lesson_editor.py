import shutil
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QMenu, QMessageBox

from wvexplorer.formats.files.folders import RESOURCES
from wvexplorer.gui.features.lessons.controller import LessonController
from wvexplorer.gui.features.lessons.editor import LessonEditor
from wvexplorer.gui.shell.window import Window
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.lessons.lesson import read_lesson
from wvexplorer.workspace.lessons.text import as_plain

LESSON = """
version = 2
title = "Mine"
[[step]]
source = "example:pets"
[step.question]
kind = "number"
ask = "Cosine?"
answer = "{cosine cat dog}"
within = 0.02
hint = "Aim higher."
why = "They share *the*."
[[step]]
question = { kind = "choice", ask = "?", choices = ["milk", "dog"], answer = "{nearest cat}" }
[[step]]
text = "Third."
question = { kind = "hidden", ask = "Why?", answer = "Because." }
"""


@pytest.fixture
def playing(app, tmp_path):
    (tmp_path / "mine.toml").write_text(LESSON, "utf-8")
    app.open(tmp_path / "mine.toml")
    return app.window.findChild(LessonController).bar


def write(app, name, text):
    box = app.window.findChild(LessonEditor).form.boxes[name]
    box.setFocus()
    app.qtbot.keyClicks(box, text)
    app.settle()


def test_replies_are_judged_by_the_figures_of_the_moment(app, playing):
    box = playing.question
    assert "0.91" not in app.texts(playing)
    app.type_into(box.reply, "0,87")
    assert "Not quite" in box.verdict.text() and "Aim higher" in box.verdict.text()
    app.store.change_recipe("widen", window=2)
    app.settle()
    assert "Right" in box.verdict.text() and "<em>the</em>" in box.verdict.text()
    app.press("Next", playing)
    assert "Right" not in app.texts(playing)
    app.press("milk", playing)
    assert "Not quite" in box.verdict.text()
    app.press("dog", playing)
    assert "Right" in box.verdict.text()
    app.press("Next", playing)
    assert "Because" not in app.texts(playing)
    app.press("Show the answer", playing)
    assert "Because" in app.texts(playing)


def test_a_lesson_changed_on_disk_is_read_again_at_its_step(app, playing, tmp_path):
    def save(content):
        (tmp_path / "new").write_text(content, "utf-8")
        (tmp_path / "new").replace(tmp_path / "mine.toml")

    app.act("next-step")
    app.act("next-step")
    save(LESSON + "selct = 1")
    app.qtbot.waitUntil(lambda: "step 3" in app.banner)
    save(LESSON.replace('"Third."', '"Mended."\nselect = "cat"'))
    app.qtbot.waitUntil(lambda: as_plain(playing.filled) == "Mended.")
    assert (playing.count.text(), app.state.selection, app.banner) == ("3 of 3", ("cat",), "")


def test_a_lesson_written_in_the_window_plays_elsewhere(app, text_file, tmp_path, pick_file):
    app.open(text_file)
    app.search("cat dog")
    first, cosine = app.state, app.scene.embedding.distance("cat", "dog").cosine
    width = app.window.left.width()
    app.keys("Ctrl+Shift+A")
    editor, bar = app.window.findChild(LessonEditor), app.window.findChild(LessonController).bar
    app.keys("Ctrl+B")
    write(app, "text", "Cosine")
    app.keys("End")
    write(app, "text", " is ")
    editor.form.figures.findChild(QMenu).actions()[0].trigger()
    app.settle()
    assert f"<strong>Cosine</strong> is <b>{cosine:.2f}</b>" in bar.text.text()
    for text in ("Doomed", "Counts"):
        app.act("view-counts")
        app.press("Add this view", editor)
        write(app, "text", text)
    app.choose(editor.form.kind, "Ask for a word")
    write(app, "ask", "Who sat?")
    pick_file(tmp_path / "out" / "mine.toml")
    (tmp_path / "out").mkdir()
    app.press("Save", editor)
    assert "answer: It is missing" in editor.problem.text()
    write(app, "answer", "cat, dog")
    app.press("↑", editor)
    app.press("Next", bar)
    app.press("Delete", editor)
    app.press("Save", editor)
    assert app.banner == "Saved mine.toml. It holds a copy of pets.txt."
    app.press("Close", editor)
    assert (app.state, bar.isVisible(), app.window.left.width()) == (first, False, width)

    text_file.unlink()
    moved = shutil.move(tmp_path / "out" / "mine.toml", tmp_path)
    assert str(tmp_path.name) not in (tmp_path / "mine.toml").read_text("utf-8")
    app.open(moved)
    assert replace(app.state, source=first.source) == first
    assert (as_plain(bar.filled), bar.count.text()) == (f"Cosine is {cosine:.2f}", "1 of 2")
    app.press("Next", bar)
    app.type_into(bar.question.reply, "Dog")
    assert app.state.view == "counts" and "Right" in bar.question.verdict.text()


def test_a_step_shows_the_vectors_of_its_workspace(app, tmp_path, pick_file):
    vectors = np.float32([[1, 0], [3, 4], [0, 1]])
    app.window.opener.open_embedding(Embedding(["a", "b", "c"], vectors))
    app.act("add-step")
    assert "save a workspace" in app.banner
    pick_file(tmp_path / "mine.wvx")
    app.act("save")
    app.act("add-step")
    write(app, "text", "{cosine a b}")
    pick_file(tmp_path / "mine.toml")
    app.press("Save", editor := app.window.findChild(LessonEditor))
    assert "does not hold mine.wvx" in app.banner
    app.press("Close", editor)
    app.window.opener.open_embedding(Embedding(["a", "b", "c"], vectors[[0, 2, 1]]))
    app.open(tmp_path / "mine.toml")
    assert as_plain(app.window.findChild(LessonController).bar.filled) == "0.60"
    app.act("leave-lesson")
    assert app.scene.embedding.distance("a", "b").cosine == 0


def test_closing_asks_about_a_lesson_that_is_not_saved(
    app, playing, monkeypatch, tmp_path, pick_file
):
    app.act("edit-lesson")
    write(app, "title", "Changed")
    with monkeypatch.context() as patch:
        patch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Cancel)
        assert not app.window.close()
    pick_file(tmp_path / "copy.toml")
    app.press("Save", app.window.findChild(LessonEditor))
    before, after = (read_lesson(tmp_path / name).steps for name in ("mine.toml", "copy.toml"))
    assert after == (replace(before[0], title="Changed"), *before[1:])


def test_the_next_start_offers_to_carry_on_at_the_step(app, playing, atlas_space):
    app.act("next-step")
    again = type(app)(Window(), app.qtbot)
    again.window.show()
    again.store.loaded.emit(atlas_space)
    assert "“Mine” (a lesson)" in again.banner
    again.press("Carry on")
    assert again.window.findChild(LessonController).bar.count.text() == "2 of 3"
    (menu := again.window.menus.menu("File/Open/Recent")).aboutToShow.emit()
    assert menu.actions()[0].text() == "“Mine” (a lesson)"
    again.window.close()
    again.window.deleteLater()


def test_the_ending_scores_first_tries_and_leads_back(app, playing):
    app.type_into(playing.question.reply, "0.1")
    app.type_into(playing.question.reply, "0.91")
    app.press("Next", playing)
    app.press("dog", playing)
    app.press("Next", playing)
    app.press("Next", playing)
    assert "Right at the first try: 1 of 2." in app.texts(playing)
    assert not (playing.next.isEnabled() or playing.onward.isVisible())
    app.press("Back", playing)
    assert "Third." in app.texts(playing) and "first try" not in app.texts(playing)


def test_a_step_hides_the_controls_that_it_does_not_need(app):
    app.open(RESOURCES / "lessons" / "1-counting.toml")
    window, bar = app.window, app.window.findChild(LessonController).bar
    parts = window.left, window.toolbar, window.views.tabBar(), window.views.page("counts").words
    assert not any(part.isVisible() for part in parts)
    app.keys("F11")
    app.keys("F11")
    assert not any(part.isVisible() for part in parts)
    app.keys("Ctrl+F")
    assert window.search.hasFocus()
    app.press("All controls", bar)
    assert not any(part.isVisible() for part in parts)
    app.press("All controls", bar)
    assert all(part.isVisible() for part in parts)
    for _ in range(5):
        app.press("Next", bar)
    app.press("Next lesson", bar)
    assert bar.title.text().startswith("Cosine similarity") and bar.count.text() == "1 of 6"


def test_a_new_lesson_starts_from_the_view_and_can_be_exported(app, playing, tmp_path, pick_file):
    app.act("new-lesson")
    editor, exported = app.window.findChild(LessonEditor), []
    assert [step.state.source.title for step in editor.draft.steps] == ["Pets"]
    write(app, "text", "Mine.")
    app.press("Ending", editor)
    app.qtbot.keyClicks(editor.learnt, "Cats drink.")
    pick_file(tmp_path / "new.toml")
    app.press("Save", editor)
    assert read_lesson(tmp_path / "new.toml").learnt == ("Cats drink.",)
    app.window.menus.actions["export-page"].triggered.disconnect()
    app.window.menus.actions["export-page"].triggered.connect(lambda: exported.append(True))
    app.press("Export", editor)
    assert exported


def test_presses_move_word2vecs_points_and_slide_its_window(app):
    app.open(RESOURCES / "lessons" / "9-skipgram.toml")
    page = app.window.views.page("dimensions").page("skipgram")
    assert not page.tables[1].isVisible()
    app.press("Move the points", page)
    before, after = (app.shown(table) for table in page.tables)
    assert before[0] == ["drinks", "−0.40", "−0.20", "0.47", "0.62", "1", "0.49"]
    assert all(float(new[-1]) < float(old[-1]) for old, new in zip(before, after, strict=True))
    app.press("Slide the window", page)
    assert "Pair 4 of 20" in page.sentence.text() and not page.tables[1].isVisible()
