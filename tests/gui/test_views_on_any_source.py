"""Counts, Explain, Dimensions and Documents, on sources that they were not designed around."""

import csv
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from tests.gui.features.test_counts import explain
from tests.gui.pages import EVERY_PAGE, go
from wvexplorer.gui import theme
from wvexplorer.gui.features.exports.printout import Printout
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.widgets.figure import Figure
from wvexplorer.model.explain import matrix_tiles
from wvexplorer.model.recipe import recipe_from
from wvexplorer.spaces.key import Source

TEXTS = {
    "hindi": ("बिल्ली", "कुत्ता", "दूध", "पानी"),
    "arabic": ("قطة", "كلب", "حليب", "ماء"),
    "markup": ("<b>", "=1+1", "&amp;", "<i>x"),
}


def open_text(app, a, b, c, d, **settings):
    recipe = recipe_from({"preset": "textbook", "window": 1, "tokenizer": "spaces"} | settings)
    app.window.opener.open(Source(text=f"{a} {c} {a} {d}\n{b} {c}\n{b} {d} {b} {b}"), recipe)
    app.settle()
    app.store.change_recipe("lines", boundary="line")
    app.settle()


def exported_texts(app, folder):
    """Each chart in view as SVG and PNG; gives the texts of the SVG files by figure."""
    texts = {}
    for figure in app.window.views.findChildren(QWidget):
        if isinstance(figure, Figure) and figure.isVisible() and not isinstance(figure, MapView):
            drawing = Printout(figure.paint_figure, 400, 300, theme.current())
            drawing.save(folder / "figure.svg")
            image = drawing.image(1).convertToFormat(QImage.Format.Format_Grayscale8)
            assert np.mean(np.array(image.constBits()) < 230) > 0.005, figure.figure_name
            found = ElementTree.parse(folder / "figure.svg").iter()
            texts[figure.figure_name] = {each.text for each in found if each.tag.endswith("text")}
    return texts


@pytest.mark.parametrize("script", TEXTS)
def test_words_stay_as_written_in_every_view_and_figure(app, script, pick_file, tmp_path):
    a, b, c, _ = words = TEXTS[script]
    open_text(app, *words)
    panel = explain(app, a, b, cell=(a, c))
    assert [c, "2", "1"] in [line[:3] for line in app.shown(panel.main)]
    assert f"{a} {c} {a}" in panel.text.toPlainText()
    app.act("live-text")
    page = app.window.views.page("counts")
    assert f"{a} {c} {a}" in page.story.toPlainText()
    assert page.story.document().firstBlock().textDirection() == Qt.LayoutDirection.LeftToRight
    pick_file(tmp_path / "counts.csv")
    app.act("export-counts")
    header = next(csv.reader((tmp_path / "counts.csv").read_text("utf-8-sig").splitlines()))
    assert set(header[1:]) == {f"'{word}" if word[0] == "=" else word for word in words}
    texts = exported_texts(app, tmp_path)
    for action in EVERY_PAGE:
        go(app, action)
        texts |= exported_texts(app, tmp_path)
    assert len(texts) == 8 and all(texts.values())
    for name in ("counts", "svd", "words by documents"):
        assert set(words) <= texts[name]
    assert any(b in text for text in texts["documents on two words"])


def test_trained_vectors_have_counts_and_documents_but_no_cut(app):
    open_text(app, "a", "b", "c", "d", method="cbow", dim=4, epochs=2)
    assert explain(app, "a", "b").main.rows
    app.act("view-counts")
    assert app.window.views.page("counts").heat.tile.values.sum() == 14
    said = [app.texts(go(app, action)) for action in EVERY_PAGE]
    assert "trained without an SVD" in said[0] and "come from no SVD" in said[2]
    assert "Variance at 30.0°" in said[3] and "Words: 4. Documents: 3." in said[4]
    assert "weighted by tf-idf" in said[6]


def test_counts_by_document_lead_to_their_sentences(app):
    app.open("example:library")
    app.store.change_recipe("documents", context="document", weighting="tfidf")
    app.store.look(counts=replace(app.state.counts, cell=("light", "astronomy/a-star.txt")))
    app.act("view-counts")
    page = app.window.views.page("counts")
    assert "by 12 documents" in app.texts(page)
    (row, column), tile = page.heat.marks.cell, page.heat.tile
    assert tile.values[tile.rows.index(row), tile.columns.index(column)] == 2
    story = page.story.toPlainText()
    assert "2 times" in story and "TF-IDF = 2 ×" in story and story.count("+1 ") == 2
    QTest.keyClick(page.heat, Qt.Key.Key_Return)
    assert app.state.selection == ("light",)


def test_a_sentence_is_worked_through_the_formulas(app):
    app.open("example:pets")
    page = go(app, "documents-map")
    app.type_into(page.sentence, "cat dog")
    panel = explain(app, "“cat dog”", "milk", formulas="counts")
    # The mean of the rows of cat and dog is 2 for the, 1 for drinks and 0.5 for chases.
    assert "1 / (2.291 × 1) = 0.4364" in panel.text.toPlainText()
    assert not panel.basis.isVisible()


@pytest.mark.parametrize("values", ["Raw counts", "PPMI"])
def test_a_large_matrix_is_exported_cell_by_cell(app, values, monkeypatch, pick_file, tmp_path):
    app.open("example:pets")
    app.act("view-counts")
    app.choose(app.window.views.page("counts").values, values)
    pick_file(path := tmp_path / "counts.csv")
    app.act("export-counts")
    (_, *contexts), *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    cells = [
        [w, c, x] for w, *line in rows for c, x in zip(contexts, line, strict=True) if x != "0"
    ]
    monkeypatch.setattr(matrix_tiles, "MOST_TABLE_CELLS", 48)
    app.act("export-counts")
    lines = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert lines == [["word", "context", "value"], *cells] and len(cells) == 16
    assert "each line is one cell" in app.banner


def test_the_figure_of_a_small_matrix_is_whole_however_it_is_zoomed(app, tmp_path):
    app.open("example:weather")
    app.act("view-counts")
    app.press("+", page := app.window.views.page("counts"))
    assert len(page.heat.tile.rows) < 11
    assert set(app.scene.embedding.words) <= exported_texts(app, tmp_path)["counts"]
