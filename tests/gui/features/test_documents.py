import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import wvexplorer as wv
from tests.gui.pages import drag, figures, go
from wvexplorer.gui.features.documents.matrix_page import DocumentSource
from wvexplorer.gui.features.words.panel import WordsPanel
from wvexplorer.spaces.key import Key


def test_short_and_long_texts_are_far_by_distance_and_close_by_angle(app):
    app.open("example:library")
    page = go(app, "documents-plot")
    assert "astronomy" in page.legend.text() and page.chart.width() > 0.6 * page.width()
    app.type_into(page.words[0], "Water")
    app.type_into(page.words[1], "light")
    (left, right), (bottom, top) = page.chart.box.viewRange()
    assert -3 < left < 0 and -3 < bottom < 0 and right > 15 and top > 14
    app.choose(page.documents[1], "astronomy/a-star.txt")
    drag(app, page.chart, (3, 14))
    assert [each.text() for each in page.counts] == ["(0, 2)", "(3, 14)"]
    angle, _, distance = figures(app, page.measures)[:, 0]
    assert (angle, distance) == pytest.approx((np.degrees(np.arctan(3 / 14)), 153**0.5), abs=1e-3)
    app.choose(page.documents[1], "sailing/low-tide.txt")
    assert figures(app, page.measures)[:, 0] == pytest.approx([90, 0, 8**0.5], abs=1e-3)
    app.type_into(page.words[0], "watr")
    assert "watr" in app.banner and page.words[0].text() == "water"


def test_the_plot_of_documents_keeps_its_range_and_one_scale_when_resized(app):
    app.open("example:library")
    chart = go(app, "documents-plot").chart
    ranges = []
    for size in ((1280, 720), (1600, 620), (1280, 720)):
        app.window.resize(*size)
        app.settle()
        across, up = chart.box.viewPixelSize()
        assert across == pytest.approx(up, rel=0.01)
        ranges.append(np.array(chart.box.viewRange()))
    assert ranges[2] == pytest.approx(ranges[0], rel=0.03)


def test_documents_and_sentences_are_measured_like_words(app):
    app.open("example:library")
    page = go(app, "documents-map")
    app.type_into(page.sentence, "Star light")
    embedding = app.scene.embedding
    assert app.scene.focus.vector == pytest.approx((embedding["star"] + embedding["light"]) / 2)
    name, cosine = app.shown(page.nearest)[0]
    assert name in ("a-star", "reading-the-sky")
    app.click_row(page.nearest, 0, double=True)
    assert app.state.selection == ("“Star light”", f"[{name}]")
    assert app.shown(app.window.findChild(WordsPanel).measures)[0][1] == cosine
    on_their_map = wv.documents("example:library").neighbors(name, 11)
    assert [line[0] for line in app.shown(page.nearest)] == [near.word for near in on_their_map]
    app.choose(page.pooling, "Sum")
    assert app.scene.selected[0].vector == pytest.approx(embedding["star"] + embedding["light"])
    app.type_into(page.sentence, "xyzzy")
    assert "None of the words" in app.banner
    app.press("Remove all", page)
    assert (app.state.points, app.state.selection, app.state.axes.kind) == ((), (), "all")


def test_the_matrix_of_a_table_by_rows_and_by_labels(app, pick_file, tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text(
        "label,text\ngood,a fine film and a fine cast\nbad,a dull film\ngood,fine music all along\n"
    )
    app.open(str(path))
    app.store.switch(
        "label", Key(replace(app.state.source, label_column="label"), app.state.recipe)
    )
    app.settle()
    page = go(app, "documents-matrix")
    app.search("fine")
    assert page.heat.tile.values[0].tolist() == [2, 0, 1]
    app.choose(app.window.views.findChild(DocumentSource).unit, "category")
    assert page.heat.tile.values[0].tolist() == [3, 0]
    QTest.keyClick(page.heat, Qt.Key.Key_Down)
    assert "“fine” is 3 of the 11 counted words in good" in app.texts(page)
    pick_file(tmp_path / "out.csv")
    app.press("Export", page)
    lines = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert lines[0] == ["word", "good", "bad"] and ["film", "1", "1"] in lines
    app.press("Make vectors", page)
    assert app.scene.space.build.counts.columns == ["good", "bad"]


def test_documents_have_a_map_of_their_own(app, tmp_path):
    app.open("example:library")
    go(app, "documents-matrix")
    app.press("Map the documents")
    picture = app.window.map.picture
    assert "a-star" in app.labels
    assert set(picture.colours.categories) == {"astronomy", "cooking", "gardening", "sailing"}
    app.search("astronomy")
    assert app.scene.drawn.passing.sum() == 3
    app.act("undo")
    app.act("undo")
    assert app.scene.drawn is app.scene
    (path := tmp_path / "one.txt").write_text("The cat sat on the mat. " * 9, "utf-8")
    app.open(path)
    app.act("map-documents")
    assert "a single line" in app.banner
    assert not app.state.trail
