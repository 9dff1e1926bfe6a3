from dataclasses import replace

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMessageBox, QPlainTextEdit

from tests.gui.pages import go
from wvexplorer.gui import theme
from wvexplorer.gui.features.lessons.controller import LessonController
from wvexplorer.gui.features.workspace_files.workspace_file import WorkspaceFile
from wvexplorer.gui.widgets.table import TableView
from wvexplorer.workspace.lessons.text import as_plain
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Bookmark

LESSON = """
version = 1
title = "Mine"
[[step]]
text = "<b>Cosine</b> {cosine cat dog}."
source = "example:pets"
[[step]]
text = "Count {count cat the}."
view = "counts"
panel = "explain"
[[step]]
text = "Words {words}."
source = "hf:some/model"
"""


@pytest.fixture
def play(atlas, tmp_path, pick_file):
    def start(content=LESSON):
        (tmp_path / "mine.toml").write_text(content, "utf-8")
        pick_file(tmp_path / "mine.toml")
        atlas.act("open")
        return atlas.window.findChild(LessonController).bar

    return start


def draw(app):
    app.store.edit("draw", lambda state: edits.draw_arrow(state, "man", "woman"))
    return app.store.history


def test_figures_follow_the_users_changes_and_markup_stays_text(atlas, play):
    bar = play()
    assert bar.text.text().endswith("<p>&lt;b&gt;Cosine&lt;/b&gt; <b>0.91</b>.</p>")
    atlas.store.change_recipe("widen", window=2)
    atlas.settle()
    assert "0.87" in bar.text.text()
    atlas.act("reset-step")
    assert "0.91" in bar.text.text()
    assert not atlas.window.menus.actions["undo"].isEnabled()


@pytest.mark.parametrize("button", ["", "Open the pets example"])
def test_a_view_that_opens_an_example_ends_the_lesson(atlas, play, button):
    bar = play(LESSON.replace("example:pets", "example:atlas"))
    if button:
        go(atlas, "dimensions-matrices")
    else:
        atlas.act("live-text")
    if button:
        atlas.press(button)
    assert atlas.state.source.title == "Pets" and not bar.isVisible()
    assert atlas.state.view == ("dimensions" if button else "counts")


def test_leaving_gives_back_the_work_its_history_and_the_panel(atlas, play):
    history, space = draw(atlas), atlas.scene.space
    atlas.act("right-panel")
    play()
    bar = play()
    atlas.keys("Alt+Right")
    assert (atlas.state.view, atlas.window.right.isVisible()) == ("counts", True)
    atlas.store.cache = type(atlas.store.cache)()
    atlas.press("Leave", bar)
    assert (atlas.store.history, atlas.scene.space) == (history, space)
    assert not bar.isVisible()
    assert not atlas.window.right.isVisible()


def test_a_faulty_lesson_says_where_and_changes_nothing(atlas, play):
    history = draw(atlas)
    bar = play(LESSON.replace('"counts"', '"count"'))
    assert atlas.banner.startswith("mine.toml, step 2, view: ")
    assert (atlas.store.history, bar.isVisible()) == (history, False)


def test_a_source_that_fails_gives_no_figures_from_another(atlas, play, tmp_path):
    (tmp_path / "empty.txt").write_text("")
    bar = play(LESSON.replace("example:pets", "empty.txt"))
    assert atlas.banner
    assert as_plain(bar.filled).endswith("….")


def test_a_lesson_opens_like_any_file_and_ends_when_another_does(app, tmp_path):
    (tmp_path / "mine.toml").write_text(LESSON, "utf-8")
    app.open(tmp_path / "mine.toml")
    bar = app.window.findChild(LessonController).bar
    assert "0.91" in bar.text.text()
    app.open("example:weather")
    assert (bar.isVisible(), app.state.source.title) == (False, "Weather")


def test_saving_a_step_leaves_the_users_file_alone(atlas, play, tmp_path, pick_file):
    own = tmp_path / "own.wvx"
    pick_file(own)
    atlas.act("save")
    saved = own.read_bytes()
    bar = play(LESSON.replace("pets", "atlas"))
    pick_file(tmp_path / "step.wvx")
    atlas.act("save")
    atlas.press("Leave", bar)
    assert (tmp_path / "step.wvx").exists()
    assert (own.read_bytes(), atlas.window.findChild(WorkspaceFile).path) == (saved, own)


def test_closing_asks_about_the_users_own_work(atlas, play, monkeypatch):
    history, seen = draw(atlas), []
    play()
    with monkeypatch.context() as patch:
        cancel = QMessageBox.StandardButton.Cancel
        patch.setattr(QMessageBox, "exec", lambda _: seen.append(atlas.store.history) or cancel)
        assert not atlas.window.close()
    assert seen == [history]


def test_presenting_steps_by_keys_searches_and_comes_back(atlas, play):
    window, bar = atlas.window, play()
    around = window.menuBar(), window.toolbar, window.left, window.right
    atlas.keys("F11")
    assert window.isFullScreen()
    assert theme.current().scale > 1
    assert not any(each.isVisible() for each in around)
    for forward, back in (("Right", "Left"), ("PgDown", "PgUp")):
        atlas.keys(forward)
        assert (bar.count.text(), window.right.isVisible()) == ("2 of 3", True)
        if back == "PgUp":  # a clicker works even while the text is being edited
            next(e for e in window.findChildren(QPlainTextEdit) if e.isVisible()).setFocus()
        atlas.keys(back)
        assert (bar.count.text(), window.right.isVisible()) == ("1 of 3", False)
    atlas.keys("Ctrl+F")
    box = window.findChild(LessonController).strip.search
    assert box.hasFocus()
    atlas.qtbot.keyClicks(box, "milk")
    atlas.settle()
    atlas.keys("Return")
    assert (atlas.state.selection, box.hasFocus()) == (("milk",), False)
    atlas.keys("Esc")
    assert (window.isFullScreen(), theme.current().scale) == (False, 1)
    assert all(each.isVisible() for each in (*around, bar))
    atlas.keys("Esc")
    atlas.keys("Esc")
    assert atlas.state.selection == atlas.state.trail == ()


def test_without_a_lesson_escape_goes_back_before_it_ends_the_presentation(atlas):
    atlas.search("dog")
    atlas.keys("F11")
    atlas.window.map.setFocus()
    atlas.keys("Esc")
    assert atlas.state.trail == () and atlas.window.isFullScreen()
    atlas.keys("Esc")
    assert not atlas.window.isFullScreen()


def test_without_a_lesson_the_keys_step_through_bookmarks(atlas):
    marks = tuple(
        Bookmark(word, replace(atlas.state, selection=(word,))) for word in ("cat", "ice")
    )
    atlas.store.set("mark", bookmarks=marks)
    atlas.keys("F11")
    seen = []
    for key in ("Right", "Right", "Right", "Left"):
        atlas.keys(key)
        seen += atlas.state.selection
    assert (seen, atlas.state.bookmarks) == (["cat", "ice", "ice", "cat"], marks)
    assert "cat (1 of 2)" in atlas.texts()


def test_the_presentations_layout_is_not_remembered(atlas):
    window = atlas.window
    atlas.keys("F11")
    assert window.close()
    kept = QSettings(window.settings.fileName(), QSettings.Format.IniFormat)
    again = type(window)()
    assert kept.value("geometry") is not None
    assert not any(each.isHidden() for each in (again.left, again.right, again.toolbar))
    assert (again.isFullScreen(), theme.current().scale) == (False, 1)
    again.close()
    again.deleteLater()


def test_a_tables_numbers_still_fit_in_large_type(atlas, play):
    play(LESSON.replace('panel = "explain"', 'panel = "explain"\nselect = "cat"'))
    atlas.act("next-step")
    table = next(each for each in atlas.window.right.findChildren(TableView) if each.isVisible())
    before = table.columnWidth(1), table.rowHeight(0)
    atlas.keys("F11")
    assert table.columnWidth(1) > before[0]
    assert table.rowHeight(0) > before[1]
