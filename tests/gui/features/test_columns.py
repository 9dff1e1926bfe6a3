from PySide6.QtWidgets import QComboBox

from tests.formats.vectors.samples import TABLES, WORDS
from tests.gui.features.test_scores import score
from wvexplorer.gui.widgets.column_roles import ColumnRoles
from wvexplorer.workspace.storage.wvx import open_workspace, save_workspace


def give(app, row, role):
    app.click_row(app.dialog().findChild(ColumnRoles).table, row)
    app.press(role, app.dialog())


def test_a_columns_role_is_changed_saved_and_undone(app, tmp_path):
    (path := tmp_path / "v.csv").write_text(TABLES["a count"], "utf-8")
    app.open(path)
    assert "Not taken as dimensions: 'n'" in app.banner and app.scene.embedding.dim == 4
    app.press("Columns…")
    shown = app.shown(app.dialog().findChild(ColumnRoles).table)
    assert shown[:2] == [
        ["word", "Label", *WORDS[:4]],
        ["n", "Metadata", "9000", "4500", "3000", "2250"],
    ]
    give(app, 0, "Ignored")
    app.press("Use these")
    assert "role Label" in app.dialog().problem.text()
    give(app, 1, "Label")
    give(app, 2, "Metadata")
    app.press("Use these")
    assert (app.scene.embedding.words[0], app.scene.embedding.dim) == ("9000", 3)
    save_workspace(tmp_path / "w.wvx", app.state, app.scene.space, link=True)
    assert list(open_workspace(tmp_path / "w.wvx")[1].metadata) == ["V1"]
    app.keys("Ctrl+Z")
    assert app.scene.embedding.words == WORDS


def test_the_encoding_of_vectors_is_chosen(app, tmp_path):
    (path := tmp_path / "v.txt").write_text("żal 1 0\nłąka 0 1\nsól 1 1\n", "cp1250")
    app.open(path)
    app.act("columns")
    app.choose(app.dialog().findChild(QComboBox), "Central European (Windows-1250)")
    app.press("Use these")
    assert app.scene.embedding.words == ["żal", "łąka", "sól"]


def test_a_text_of_numbers_can_be_read_as_text(app, tmp_path):
    (path := tmp_path / "n.txt").write_text("12/13/14/15/16/17 x\n" * 9)
    app.open(path)
    assert "mostly numbers" in app.banner
    app.press("Read as text")
    assert "13" in app.scene.embedding


def test_the_column_of_ratings_is_changed(atlas, pick_file, tmp_path):
    text = "word1,word2,id,score\nking,king,1,9\nparis,rome,2,5\nparis,ice,3,1\n"
    view = score(atlas, pick_file, tmp_path / "r.csv", text)
    assert view.title.text().endswith(" 1.000") and "'score'" in view.reading.text()
    atlas.press("Columns…", view)
    give(atlas, 2, "Rating")
    atlas.press("Use these")
    assert view.title.text().replace("−", "-").endswith("-1.000") and "'id'" in view.reading.text()
