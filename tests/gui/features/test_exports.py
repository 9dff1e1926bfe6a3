import csv
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog

import wvexplorer as wv
from tests.gui.figures import greys, pixels_of
from wvexplorer.gui import theme
from wvexplorer.gui.features.exports.figure_dialog import ExportForm
from wvexplorer.gui.features.exports.printout import save_figure
from wvexplorer.gui.widgets import dialogs
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.key import Source
from wvexplorer.spaces.load import Request, load
from wvexplorer.spaces.space import Reading, Space
from wvexplorer.workspace.reports.provenance import python_script
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Camera, Colouring, Group, Relation, State

TEXT = "The cat sat on the mat. The dog sat on the rug. A cat saw a dog."
PAIRS = (("france", "paris"), ("japan", "tokyo"), ("italy", "rome"))


def draw_arrows(app):
    app.store.set("arrows", relations=(Relation("mine", PAIRS),), active_relation="mine")
    app.settle()


def svg_texts(path):
    texts = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return [each.text for each in texts]


def scene_of(words, dim=3):
    vectors = np.random.default_rng(0).normal(size=(len(words), dim))
    source, reading = Source(("memory:test",)), Reading(is_corpus=False)
    return Scene(State(source), Space(source, Recipe(), Embedding(words, vectors), reading))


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


def test_a_slide_has_the_size_and_the_look_that_the_dialog_gave(atlas, pick_file, tmp_path):
    pick_file(tmp_path / "slide.png")
    atlas.act("export-figure")
    form = atlas.dialog().findChild(ExportForm)
    atlas.choose(form.preset, "16:9 slide")
    form.dpi.setValue(120)
    atlas.qtbot.waitUntil(lambda: form.preview.pixmap().height() == 360)
    untitled = form.preview.pixmap().toImage()
    form.caption.setChecked(True)
    form.title.setText("Countries " * 9)
    atlas.qtbot.waitUntil(lambda: form.preview.pixmap().toImage() != untitled)
    preview = form.preview.pixmap().toImage()
    assert form.outcome.text() == "33.9 × 19.1 cm, 1,600 × 900 pixels"
    atlas.press("Export", atlas.dialog())
    image = QImage(str(tmp_path / "slide.png"))
    assert image.size().toTuple() == (1600, 900)
    near, far = (np.abs(greys(image) - greys(other)).mean() for other in (preview, untitled))
    assert near < far / 2


def test_a_chart_in_print_style_gives_the_window_its_theme_back(atlas):
    atlas.act("dark")
    atlas.act("view-dimensions")
    atlas.act("export-figure")
    form = atlas.dialog().findChild(ExportForm)
    atlas.qtbot.waitUntil(lambda: not form.preview.pixmap().isNull())
    assert form.preview.pixmap().toImage().pixelColor(1, 1).name() == theme.LIGHT.canvas
    atlas.press("Cancel", atlas.dialog())
    assert theme.current().name == "dark"


@pytest.mark.parametrize("mine", [False, True])
def test_only_my_words_are_labelled_under_a_title(qapp, tmp_path, mine):
    words = [f"w{number}" for number in range(300)]
    scene = scene_of(words)
    state = replace(scene.state, selection=("w7",), groups=(Group("mine", ("w250",)),))
    options = {"width": 900, "height": 600, "scale": 1, "title": "<My> words"}
    save_figure(Scene(state, scene.space), tmp_path / "f.svg", only_my_words=mine, **options)
    texts = set(svg_texts(tmp_path / "f.svg"))
    assert "<My> words" in texts
    assert (texts & set(words) == {"w7", "w250"}) == mine


def test_the_words_fill_the_page_and_larger_type_leaves_room_for_fewer(qapp, tmp_path):
    scene = scene_of([f"w{number}" for number in range(300)])
    scene = Scene(replace(scene.state, camera=Camera(0, 0, 30, 10)), scene.space)
    save_figure(scene, tmp_path / "f.png", width=600, height=600, scale=1)
    pixels = pixels_of(QImage(str(tmp_path / "f.png")))
    rows, columns = np.nonzero(np.ptp(pixels[..., :3], axis=2) > 60)  # the regions' colours
    assert min(np.ptp(rows), np.ptp(columns)) > 450
    counts = []
    for size in (7, 20):
        save_figure(scene, tmp_path / "f.svg", width=600, height=600, scale=1, font_size=size)
        counts.append(len(svg_texts(tmp_path / "f.svg")))
    assert counts[0] > 2 * counts[1]


def test_dialogs_start_in_the_last_folder(app, monkeypatch, tmp_path):
    starts = []

    def choose(_parent, _title, folder, _kinds):
        starts.append(folder)
        return str(tmp_path / "a.txt"), ""

    monkeypatch.setattr(QFileDialog, "getOpenFileName", choose)
    monkeypatch.setattr(QFileDialog, "exec", lambda box: starts.append(box.directory().path()))
    dialogs.open_path(app.window, "Open")
    dialogs.save_path(app.window, "Save", "map.png", "PNG (*.png)")  # cancelled
    dialogs.open_path(app.window, "Open")
    assert [Path(each) for each in starts[1:]] == [tmp_path, tmp_path]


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


def test_the_copied_script_gives_the_same_figures(atlas, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draw_arrows(atlas)
    atlas.store.set("ask", selection=("spain",), selected_pairs=PAIRS[:1])
    atlas.act("copy-python")
    exec(QApplication.clipboard().text(), {})
    QApplication.clipboard().clear()
    printed = capsys.readouterr().out
    assert str(atlas.scene.embedding.relation(PAIRS)) in printed and "madrid" in printed


def test_the_copied_script_draws_the_same_map(first_start, tmp_path, monkeypatch, capsys):
    app = first_start
    monkeypatch.chdir(tmp_path)
    app.store.set("colour", colouring=Colouring("frequency"))
    app.search("king - man + woman")
    app.wheel("queen", -2)
    size = {"width": app.window.map.width(), "height": app.window.map.height()}
    save_figure(app.scene, tmp_path / "window.svg", scale=1, **size)
    app.act("score-bias")
    app.act("copy-python")
    exec(QApplication.clipboard().text(), {})
    QApplication.clipboard().clear()
    assert (tmp_path / "wvexplorer-map.svg").read_bytes() == (tmp_path / "window.svg").read_bytes()
    assert "effect_size" in capsys.readouterr().out


def test_the_script_holds_typed_text_and_the_recipe(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    state = State(Source(text=TEXT + ' It\'s "quoted".\n'), Recipe(window=1, stopwords=("a",)))
    scene = Scene(state, load(Request(state.source, state.recipe)))
    exec(python_script(scene), made := {})
    assert np.allclose(made["e"].vectors, scene.embedding.vectors)
