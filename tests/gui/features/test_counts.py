from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.figures import exported_texts
from tests.gui.pages import go
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.key import Source


@pytest.fixture
def page(app):
    app.open("example:pets")
    app.act("live-text")
    return app.window.views.page("counts")


def explain(app, *words, **view):
    app.store.set("select", selection=words, counts=replace(app.state.counts, **view))
    app.act("panel-explain")
    return app.window.panels.page("explain")


def click_cell(app, heat, row, column):
    centre = heat.cell_layout.area(row, column).center().toPoint()
    QTest.mouseClick(heat.viewport(), Qt.MouseButton.LeftButton, pos=centre)
    app.settle()


def test_a_cell_tells_its_story_and_a_header_selects(app, page):
    click_cell(app, page.heat, 0, 3)
    assert "PPMI" not in page.story.toPlainText()
    app.choose(page.values, "PPMI")
    story = page.story.toPlainText()
    assert "log₂(0.1 / (0.25 × 0.2))) = 1" in story
    assert "The dog drinks water." in story
    QTest.keyClick(page.heat, Qt.Key.Key_Down)
    assert app.state.counts.cell == ("cat", "dog")
    click_cell(app, page.heat, 1, -1)
    assert app.state.selection == ("cat",)


def test_the_selected_rows_are_exported(app, page, pick_file, tmp_path):
    app.search("cat")
    app.choose(page.words, "Selected words")
    pick_file(tmp_path / "counts.csv")
    app.act("export-counts")
    assert (tmp_path / "counts.csv").read_text("utf-8-sig") == "word,the,drinks\ncat,2,1\n"


def test_typing_recounts_quietly_and_is_one_step_of_undo(app, page):
    box = page.editor.box
    original = box.toPlainText()
    box.selectAll()
    QTest.keyClicks(box, "owl")
    app.settle()
    assert (app.banner, box.toPlainText()) == ("", "owl")
    assert "Not counted yet" in app.texts(page)
    for key in " eats owl":
        QTest.keyClicks(box, key)
        app.settle()
        assert app.banner == ""
    assert page.heat.tile.values.tolist() == [[0, 2], [2, 0]]
    app.act("undo")
    assert box.toPlainText() == original


def test_the_cursor_shows_its_window_after_an_emoji(app, page):
    box = page.editor.box
    box.setPlainText("😀😀 one two three four")
    app.settle()
    for _ in range(8):
        QTest.keyClick(box, Qt.Key.Key_Right)
    marks = box.extraSelections()
    assert {mark.cursor.selectedText() for mark in marks} == {"one", "two", "three"}
    assert page.lit == {("two", "one"), ("two", "three")}


def test_typing_starts_on_a_new_line_with_no_cell_lit(app, page):
    assert not page.lit
    QTest.keyClicks(page.editor.box, "Owls hoot.")
    app.settle()
    assert app.state.source.text.endswith("the cat.\nOwls hoot.")


def test_a_table_with_no_lines_is_not_shown(app, page):
    panel = explain(app, "cat", "drinks")
    assert "share no context" in panel.note.text()
    assert panel.apart.isVisible() and not panel.main.isVisible()


def test_the_sentences_show_when_they_have_the_keyboard(app, page):
    unfocused = page.story.grab().toImage()
    page.heat.setFocus()
    app.keys("Tab")
    assert page.story.hasFocus() and page.story.grab().toImage() != unfocused


def test_documents_are_headed_by_folder_and_bare_name(app, pick_file, tmp_path):
    app.open("example:library")
    go(app, "documents-matrix")
    texts = exported_texts(app, pick_file, tmp_path, "words by documents")
    assert {"astronomy/", "reading-the-sky"} <= set(texts)


def test_editing_leaves_the_file_alone(app, page, tmp_path):
    (path := tmp_path / "a.txt").write_text("red fox runs")
    app.open(path)
    app.act("live-text")
    QTest.keyClicks(page.editor.box, "off")
    app.settle()
    assert (app.state.source.text, path.read_text()) == ("red fox runs\noff", "red fox runs")


def test_shared_contexts_lead_to_sentences(app, page):
    panel = explain(app, "cat", "dog")
    assert app.shown(panel.main) == [["the", "2", "2", "0.730"], ["drinks", "1", "1", "0.183"]]
    assert app.shown(panel.apart)[0] == ["chases", "0", "1"]
    app.click_row(panel.main, 1)
    assert "The cat drinks milk." in panel.text.toPlainText()
    app.choose(panel.topic, "Formulas")
    app.choose(panel.basis, "on the counts")
    assert "5 / (2.236 × 2.449) = 0.9129" in panel.text.toPlainText()


def test_probes_tell_ice_from_steam(atlas):
    panel = explain(atlas, "ice", "steam", explain="ratios")
    assert len(panel.main.rows) >= 6
    atlas.type_into(panel.probes, "Solid gas water zzz")
    solid, gas, water = (float(str(row.cells[3]).replace("∞", "inf")) for row in panel.main.rows)
    assert solid > 2 > water > 0.5 > gas
    assert "Not among the contexts: zzz" in atlas.texts(panel)


def test_ready_made_vectors_have_formulas_but_no_counts(app):
    app.window.opener.open_embedding(Embedding(["a", "b", "c"], [[3, 4], [4, 3], [0, 1]]))
    app.settle()
    panel = explain(app, "a", "b", formulas="counts", cell=("x", "y"))
    assert "3×4 + 4×3 = 24" in panel.text.toPlainText()
    app.act("view-counts")
    assert "no counts to show" in app.texts()
    app.act("live-text")
    assert app.window.views.page("counts").editor.isVisible()


def test_opening_the_source_again_replaces_a_draft(app, page):
    page.editor.box.clear()
    app.settle()
    app.open("example:pets")
    app.act("live-text")
    assert page.editor.box.toPlainText().startswith("The cat drinks milk.")


def test_live_text_takes_the_keyboard_even_if_it_has_to_open_a_text(atlas):
    atlas.act("live-text")
    assert atlas.window.views.page("counts").editor.box.hasFocus()


def test_a_draft_is_tried_again_with_the_next_recipe(app, page):
    app.store.change_recipe("rare words", min_count=2)
    app.settle()
    page.editor.box.setPlainText("red fox runs")
    app.settle()
    assert "Not counted yet" in app.texts(page)
    app.store.change_recipe("rare words", min_count=1)
    app.settle()
    assert list(page.heat.grid.rows) == ["red", "fox", "runs"]
    assert "Not counted yet" not in app.texts(page)


def test_lit_cells_come_into_view_in_a_wide_matrix(app, page):
    page.editor.box.setPlainText(" ".join(f"w{number}" for number in range(60)))
    app.settle()
    QTest.keyClick(page.editor.box, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    for _ in range(20):
        QTest.keyClick(page.editor.box, Qt.Key.Key_Left)
    frame, lit = page.heat.cell_layout, page.heat.marks.lit
    assert sorted(lit) == [(54, 53), (54, 55)]
    assert all(frame.room.contains(frame.area(*cell).center()) for cell in lit)


def test_a_dragged_matrix_follows_the_pointer(atlas):
    atlas.store.look(view="counts")
    atlas.settle()
    heat = atlas.window.views.page("counts").heat
    QTest.mousePress(heat.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(400, 200))
    for place in (QPoint(380, 190), QPoint(300, 150)):
        QTest.mouseMove(heat.viewport(), place)
    QTest.mouseRelease(heat.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert heat.cell_layout.offset.toPoint() == QPoint(100, 50) and heat.marks.cell is None


def test_typed_text_counts_as_by_hand_and_other_counts_say_that_they_are_weighted(app, text_file):
    app.window.opener.open(Source(text="A cat sat by a dog."))
    app.settle()
    app.act("view-counts")
    page = app.window.views.page("counts")
    assert set(app.scene.space.build.counts.matrix.data) == {1, 2}
    assert page.values.currentText() == "Raw counts"
    app.open(text_file)
    app.act("view-counts")
    assert page.values.currentText() == "Distance-weighted"
