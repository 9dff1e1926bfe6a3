import zipfile

import pytest
from PySide6 import __version_info__
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QListView, QPlainTextEdit

from tests.gui.driver import TEXT
from wvexplorer.gui.features.opening.preview import PreviewForm
from wvexplorer.gui.features.settings import SourcePanel
from wvexplorer.gui.features.words.panel import WordsPanel

VECTORS = "paris 1 0 0\nfrance 1 1 0\n<b>bold</b> 0 1 1\n&amp; 0 0 1\n=1+1 1 0 1\n"


def drop(app, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    place = QPointF(600, 300) if __version_info__ >= (6, 12) else QPoint(600, 300)
    QApplication.sendEvent(app.window, QDragEnterEvent(place, *how))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(600, 300), *how))
    app.settle()


def test_a_dropped_text_opens_and_undo_goes_back(atlas, text_file):
    drop(atlas, text_file)
    assert "9 words" in atlas.texts() and "pets.txt" in atlas.window.windowTitle()
    assert {"cat", "dog"} <= {label.text for label in atlas.window.map.renderer.labels}
    atlas.keys("Ctrl+Z")
    assert "World atlas" in atlas.window.windowTitle()


def test_a_folder_opens_and_lists_what_it_skipped(app, text_file, pick_file):
    (text_file.parent / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(99))
    pick_file(text_file.parent)
    app.act("open-folder")
    app.unfold("Details")
    assert (
        "skipped (1)" in app.banner
        and "photo.png" in app.window.findChild(SourcePanel).details.text()
    )


def test_pasted_text_opens(app):
    QApplication.clipboard().setText(TEXT)
    app.keys("Ctrl+V")
    assert app.dialog().findChild(QPlainTextEdit).toPlainText() == TEXT
    app.press("Map it")
    assert "chased" in app.scene.embedding


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"word", "one word"), (b"%PDF-1.7\n\x00\xff", "PDF"), (None, "bad.txt")],
)
def test_bad_input_is_one_sentence_and_keeps_the_map(atlas, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.txt").write_bytes(content)
    before = atlas.state
    atlas.open(tmp_path / "bad.txt")
    assert cause in atlas.banner and atlas.state == before
    atlas.search("paris")
    assert atlas.window.findChild(WordsPanel).neighbours.table.isVisible()


def test_unspaced_text_is_cut_into_words(app, tmp_path):
    (tmp_path / "zh.txt").write_text("我们今天去学校看书，他们明天去公园看花。" * 3, "utf-8")
    app.open(tmp_path / "zh.txt")
    assert "学校" in app.scene.embedding and "with a dictionary" in app.banner


def test_a_zip_of_several_vector_files_asks_which(app, tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        archive.writestr("glove.2d.txt", "a 1 0\nb 0.5 1\nc 0.1 2\n")
        archive.writestr("glove.3d.txt", "a 1 0 0\nb 0.5 1 1\nc 0.1 2 0\n")
    app.open(tmp_path / "glove.zip")
    members = app.dialog().findChild(QListView)
    members.setCurrentIndex(members.model().index(1, 0))
    app.press("OK", app.dialog())
    assert app.scene.embedding.dim == 3


def test_markup_and_formulas_stay_text(app, tmp_path, pick_file):
    (tmp_path / "v.txt").write_text(VECTORS)
    app.open(tmp_path / "v.txt")
    app.search("<b>bold</b>")
    table = app.window.findChild(WordsPanel).neighbours.table
    assert {"<b>bold</b>", "&amp;", "=1+1"} <= {
        each.text for each in app.window.map.renderer.labels
    }
    assert {"&amp;", "=1+1"} <= {row[0] for row in app.shown(table)}
    holders = [each for each in app.window.findChildren(QLabel) if "<b>bold" in each.text()]
    assert holders and all(each.textFormat() == Qt.TextFormat.PlainText for each in holders)
    assert not any("<b>bold" in each.toolTip() for each in holders)
    pick_file(tmp_path / "out.csv")
    table.export()
    assert "\n'=1+1," in (tmp_path / "out.csv").read_text("utf-8-sig")


def test_a_model_is_asked_for_by_one_name(atlas, monkeypatch):
    opened = []
    monkeypatch.setattr(atlas.window.opener, "open", lambda source, **_: opened.append(source))
    atlas.act("download-other")
    box = atlas.dialog().findChild(QLineEdit)
    atlas.type_into(box, "two words")
    assert "Type one name" in atlas.texts(atlas.dialog()) and not opened
    atlas.type_into(box, " hf:some/model ")
    assert [source.locations for source in opened] == [("hf:some/model",)]


def test_the_preview_changes_a_tables_text_column(app, tmp_path):
    (tmp_path / "t.csv").write_text(f"title,text\nRed fish swim,{TEXT}\nBlue fish dive,{TEXT}\n")
    app.open(tmp_path / "t.csv")
    app.act("preview")
    form = app.dialog().findChild(PreviewForm)
    assert form.tokens.toPlainText().startswith("the · cat · sat")
    app.choose(form.text_column, "title")
    assert form.tokens.toPlainText().startswith("red · fish · swim")
    app.press("Use these", app.dialog())
    assert "fish" in app.scene.embedding.words
