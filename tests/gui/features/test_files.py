import csv
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

import wvexplorer as wv
from wvexplorer.gui import theme
from wvexplorer.gui.features.exports.figure_dialog import ExportForm
from wvexplorer.gui.features.exports.printout import save_figure
from wvexplorer.gui.features.opening.preview import PreviewForm
from wvexplorer.gui.features.workspace_files.autosave import KEEP_AFTER_MS
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.loading.dataset import Dataset, Reading
from wvexplorer.workspace.loading.load import Request, load
from wvexplorer.workspace.reports.provenance import python_script
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.source import Source, source_at
from wvexplorer.workspace.state.state import Camera, Relation, State
from wvexplorer.workspace.storage.autosave import AutosaveFolder
from wvexplorer.workspace.storage.wvx import open_workspace, save_workspace

TEXT = "The cat sat on the mat. The dog sat on the rug. A cat saw a dog."
PAIRS = (("france", "paris"), ("japan", "tokyo"), ("italy", "rome"))
Answer = QMessageBox.StandardButton


def draw_arrows(app):
    app.store.set("arrows", relations=(Relation("mine", PAIRS),), active_relation="mine")
    app.settle()


def svg_texts(path):
    texts = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return [each.text for each in texts]


def scene_of(words, dim=3):
    vectors = np.random.default_rng(0).normal(size=(len(words), dim))
    source, reading = Source(("memory:test",)), Reading(is_corpus=False)
    return Scene(State(source), Dataset(source, Recipe(), Embedding(words, vectors), reading))


@pytest.fixture
def moved_text(app, tmp_path):
    """Opens a workspace whose text has moved, and whose vectors a rebuild would not give."""
    (text := tmp_path / "pets.txt").write_text(TEXT)
    built = load(Request(source_at([text]), Recipe()))
    own = Embedding(built.embedding.words, built.embedding.vectors + 1)
    save_workspace(tmp_path / "w.wvx", State(built.source), replace(built, embedding=own))
    moved = text.rename(tmp_path / "moved.txt")
    app.open(tmp_path / "w.wvx")
    return moved


def test_a_saved_workspace_comes_back(atlas, pick_file, tmp_path):
    draw_arrows(atlas)
    atlas.search("paris")
    atlas.store.look(camera=Camera(0, 0, 1, 1))
    saved = atlas.state
    assert atlas.window.isWindowModified()
    pick_file(tmp_path / "demo.wvx")
    atlas.keys("Ctrl+S")
    assert atlas.banner == "Saved demo.wvx."
    assert not atlas.window.isWindowModified()
    atlas.window.opener.open(Source(text=TEXT))
    atlas.settle()
    atlas.act("open")
    assert atlas.state == saved
    assert atlas.scene.dataset.build  # an example's text needs no asking


def test_a_damaged_workspace_keeps_the_map(atlas, tmp_path):
    (tmp_path / "bad.wvx").write_text("not a zip")
    atlas.open(tmp_path / "bad.wvx")
    assert "bad.wvx is damaged" in atlas.banner
    assert atlas.state.source.title == "World atlas"


def test_moved_text_is_asked_for_and_the_saved_vectors_stay(app, moved_text, pick_file):
    vectors = app.scene.embedding.vectors.copy()
    app.act("find-text")
    assert "Where is pets.txt?" in app.banner
    pick_file(moved_text)
    app.press("Choose files")
    assert app.state.source.paths == [moved_text]
    assert app.scene.dataset.build.tokens.frequency("the") == 4
    assert np.array_equal(app.scene.embedding.vectors, vectors)


def test_changed_text_is_noticed(app, moved_text, pick_file):
    moved_text.write_text(TEXT + " The end.")
    app.store.change_recipe("window", window=1)
    app.settle()
    pick_file(moved_text)
    app.press("Choose files")
    assert "has changed" in app.banner
    assert app.scene.dataset.build is None
    app.press("Rebuild")
    assert "end" in app.scene.embedding.words


def test_closing_asks_only_about_real_work(app, monkeypatch, pick_file, tmp_path):
    app.open("example:atlas")
    app.search("paris")
    assert not app.window.isWindowModified()
    draw_arrows(app)
    monkeypatch.setattr(QMessageBox, "exec", lambda _: Answer.Cancel)
    assert not app.window.close()
    monkeypatch.setattr(QMessageBox, "exec", lambda _: Answer.Save)
    pick_file(tmp_path / "last.wvx")
    app.act("quit")
    assert not app.window.isVisible()
    assert open_workspace(tmp_path / "last.wvx")[0].active_pairs == PAIRS


def test_unsaved_work_is_kept_but_not_offered_to_a_second_copy(atlas, private_folders, qtbot):
    draw_arrows(atlas)
    qtbot.waitUntil(
        lambda: bool(list(private_folders.rglob("vectors.wvx"))), timeout=5 * KEEP_AFTER_MS
    )
    assert AutosaveFolder().abandoned() == []
    assert atlas.window.close()
    assert not list(private_folders.rglob("vectors.wvx"))


def test_work_is_offered_back_after_a_crash(app, private_folders):
    lost = scene_of(["a", "b", "c"])
    state = replace(lost.state, relations=(Relation("mine", (("a", "b"),)),))
    AutosaveFolder().keep(state, lost.dataset)
    folder = next(private_folders.rglob("state.json")).parent
    folder = folder.rename(folder.with_name(folder.name.split("-")[0] + "-1-earlier"))
    app.window.opener.open(Source(text=TEXT))
    app.settle()
    assert "unsaved work" in app.banner
    app.press("Restore")
    assert app.state == state
    assert np.array_equal(app.scene.embedding.vectors, lost.embedding.vectors)
    assert not folder.exists()
    assert len(list(private_folders.rglob("state.json"))) == 1


def test_a_bookmark_is_in_the_menu(atlas):
    atlas.search("paris")
    atlas.act("add-bookmark")
    atlas.type_into(atlas.dialog().findChild(QLineEdit), "R&D")
    atlas.act("escape")
    menu = atlas.window.menus.menu("View/Bookmarks")
    menu.aboutToShow.emit()
    assert menu.actions()[-1].text() == "R&&D"
    menu.actions()[-1].trigger()
    assert (atlas.state.selection, len(atlas.state.bookmarks)) == (("paris",), 1)


def test_a_png_in_print_style_from_a_dark_window(atlas, pick_file, tmp_path):
    atlas.act("dark")
    pick_file(tmp_path / "map.png")
    atlas.keys("Ctrl+E")
    form = atlas.dialog().findChild(ExportForm)
    form.across.setValue(500)
    atlas.press("Export", atlas.dialog())
    image = QImage(str(tmp_path / "map.png"))
    assert (image.width(), image.pixelColor(1, 1).name()) == (1500, theme.LIGHT.canvas)
    assert theme.current().name == "dark"
    atlas.act("copy-figure")
    assert QApplication.clipboard().image().width() == 2 * atlas.window.map.width()
    QApplication.clipboard().clear()


def test_a_chart_exports_with_its_text_and_a_caption(atlas, pick_file, tmp_path):
    atlas.act("view-dimensions")
    pick_file(tmp_path / "chart.svg")
    atlas.act("export-figure")
    atlas.press("Caption", atlas.dialog())
    atlas.press("Export", atlas.dialog())
    text = " ".join(svg_texts(tmp_path / "chart.svg"))
    assert "Singular value" in text or "Cumulative share" in text
    assert "PC1" not in text  # the chart, not the map beside it
    assert "Recipe: method svd" in text


def test_words_stay_text_in_figures(qapp, tmp_path):
    scene = scene_of(["<b>", "&amp;", "=1+1", "bell\x07"])
    for suffix in ("svg", "pdf"):
        save_figure(scene, tmp_path / f"f.{suffix}", width=800, height=600, scale=1, caption=True)
    assert {"<b>", "&amp;", "=1+1"} <= set(svg_texts(tmp_path / "f.svg"))
    assert 'sans-serif"' in (tmp_path / "f.svg").read_text("utf-8")
    if not shutil.which("pdftotext"):
        pytest.skip("reading the PDF needs pdftotext")
    text = subprocess.check_output(["pdftotext", tmp_path / "f.pdf", "-"], text=True)
    assert "&amp;" in text
    assert "4 words in 3 dimensions" in text


def test_400_000_words_make_small_files(qapp, tmp_path):
    scene = scene_of([f"w{number}" for number in range(400_000)], dim=8)
    for path in (tmp_path / "f.svg", tmp_path / "f.pdf"):
        save_figure(scene, path, width=1000, height=700, scale=1)
        assert path.stat().st_size < 2_000_000


def test_visible_words_and_vectors_are_exported(atlas, pick_file, tmp_path):
    x, y = atlas.scene.position(atlas.scene.term("paris")).tolist()
    atlas.store.look(camera=Camera(x, y, 0.05, 0.05))
    atlas.settle()
    pick_file(tmp_path / "words.csv")
    atlas.act("export-words")
    lines = (tmp_path / "words.csv").read_text("utf-8-sig").splitlines()
    rows = {row["word"]: (float(row["x"]), float(row["y"])) for row in csv.DictReader(lines)}
    assert rows["paris"] == pytest.approx((x, y), abs=1e-5)
    assert np.abs(np.array(list(rows.values())) - (x, y)).max() < 0.05
    pick_file(tmp_path / "out.vec")
    atlas.act("export-vectors")
    atlas.press("Export", atlas.dialog())
    assert np.array_equal(wv.load(tmp_path / "out.vec").vectors, atlas.scene.embedding.vectors)


def test_the_copied_script_gives_the_same_figures(atlas, capsys):
    draw_arrows(atlas)
    atlas.store.set("ask", selection=("spain",), selected_pairs=PAIRS[:1])
    atlas.act("copy-python")
    exec(QApplication.clipboard().text(), made := {})
    QApplication.clipboard().clear()
    assert made["r"].consistency == pytest.approx(atlas.scene.embedding.relation(PAIRS).consistency)
    assert "madrid" in capsys.readouterr().out


def test_the_script_holds_typed_text_and_the_recipe():
    state = State(Source(text=TEXT + ' It\'s "quoted".\n'), Recipe(window=1, stopwords=("a",)))
    scene = Scene(state, load(Request(state.source, state.recipe)))
    exec(python_script(scene), made := {})
    assert np.allclose(made["e"].vectors, scene.embedding.vectors)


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
