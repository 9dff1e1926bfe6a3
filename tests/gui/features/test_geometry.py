import csv
import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.decomposition import PCA

from tests.gui.driver import LEFT, PLAIN
from wvexplorer.gui import theme
from wvexplorer.gui.features.dimensions import DIMENSION_PAGES
from wvexplorer.gui.features.documents import DOCUMENT_PAGES
from wvexplorer.gui.features.exports.printout import Printout
from wvexplorer.gui.features.words.panel import WordsPanel
from wvexplorer.gui.plotting.shapes import Name, Names
from wvexplorer.gui.plotting.viewport import Viewport
from wvexplorer.workspace.state.tab_settings import GeometrySettings

# By hand, for the, cat, drinks, dog, milk, water and chases.
PETS = np.array(
    [
        [0, 2, 0, 2, 0, 0, 1],
        [2, 0, 1, 0, 0, 0, 0],
        [0, 1, 0, 1, 1, 1, 0],
        [2, 0, 1, 0, 0, 0, 1],
        [0, 0, 1, 0, 0, 0, 0],
        [0, 0, 1, 0, 0, 0, 0],
        [1, 0, 0, 1, 0, 0, 0],
    ]
)
EVERY_PAGE = [
    *(f"dimensions-{name}" for name, _, _ in DIMENSION_PAGES),
    *(f"documents-{name}" for name, _, _ in DOCUMENT_PAGES),
]


def go(app, action):
    app.act(action)
    return app.window.views.current_page().current_page()


def drag(app, chart, *path):
    pixels = [chart.pixel(*point) for point in path]
    QTest.mousePress(chart.viewport(), LEFT, pos=pixels[0].toPoint())
    for pixel in pixels[1:]:
        move = QMouseEvent(
            QEvent.Type.MouseMove, pixel, pixel, Qt.MouseButton.NoButton, LEFT, PLAIN
        )
        QApplication.sendEvent(chart.viewport(), move)
    QTest.mouseRelease(chart.viewport(), LEFT, pos=pixels[-1].toPoint())
    app.settle()


def figures(app, table):
    return np.array([[float(c.replace("−", "-")) for c in line[1:]] for line in app.shown(table)])


def test_dragging_the_cut_moves_the_map_and_is_undone_as_one(app):
    app.open("example:pets")
    page, factors = go(app, "dimensions-spectrum"), app.scene.dataset.build.factors
    drag(app, page.values, (5.5, 1), (4.5, 1), (2.5, 1))
    assert app.scene.embedding.dim == 2 and app.scene.dataset.build.factors is factors
    assert page.map.picture.layout is app.scene.layout
    squares = np.linalg.svd(PETS, compute_uv=False) ** 2
    assert f"{squares[:2].sum() / squares.sum():.1%}" in page.summary.text()
    assert "No cut is suggested" in page.advice.text()
    app.act("undo")
    assert app.scene.embedding.dim == page.cut.slider.value() == 7


def test_small_values_keep_their_scale_when_a_chart_is_drawn_again(app, tmp_path):
    app.open("example:library")
    page = go(app, "dimensions-pca")
    for step in ("Centre", "Project"):
        app.press(step, page)
    assert page.curve.box.viewRange()[1][1] < 1
    Printout(page.curve.paint_figure, 400, 300, theme.current()).save(tmp_path / "curve.svg")
    assert re.search(r">0\.\d+</text>", (tmp_path / "curve.svg").read_text("utf-8"))


def test_a_suggested_cut_is_one_click_away(app):
    app.open("example:library")
    page = go(app, "dimensions-spectrum")
    suggested = int(page.rules[0].text().split()[-1])
    app.press("Gavish", page)
    values = app.scene.dataset.build.factors.singular_values
    assert app.scene.embedding.dim == suggested
    assert suggested == pytest.approx(np.sum(values > 2.858 * np.median(values)), abs=2)


def test_the_matrices_and_both_errors_can_be_checked(app, pick_file, tmp_path):
    app.open("example:pets")
    page = go(app, "dimensions-matrices")
    QTest.keyClick(page.cut.slider, Qt.Key.Key_Home)
    QTest.keyClick(page.cut.slider, Qt.Key.Key_Right)
    app.settle()
    (whole, rebuilt), (left, values, right) = page.grids.lines
    u, s, vt = np.linalg.svd(PETS)
    assert (whole.values == PETS).all()
    assert (left.values * values.values.T) @ right.values == pytest.approx(PETS)
    assert rebuilt.values == pytest.approx((u[:, :2] * s[:2]) @ vt[:2])
    assert (left.values * values.values.T)[:, :2] == pytest.approx(app.scene.embedding.vectors)
    for power in (1, 2):
        assert f"{np.linalg.norm(s[2:] ** power):.3f}" in page.errors.text()
    pick_file(tmp_path / "svd.csv")
    app.press("Export", page)
    assert "the,0.0,2.0,0.0,2.0" in (tmp_path / "svd.csv").read_text()


def test_the_matrices_of_the_weather_example_need_no_scrolling(app):
    app.open("example:weather")
    grids = go(app, "dimensions-matrices").grids
    assert grids.parentWidget().rect().contains(grids.geometry())


def test_the_matrices_fit_in_a_wider_font_too(app, monkeypatch):
    def spaced(look, *size, usual=theme.Theme.font, **weight):
        font = usual(look, *size, **weight)
        font.setLetterSpacing(font.SpacingType.AbsoluteSpacing, 0.7)
        return font

    app.open("example:weather")
    monkeypatch.setattr(theme.Theme, "font", spaced)
    grids = go(app, "dimensions-matrices").grids
    assert grids.parentWidget().rect().contains(grids.geometry())


def test_a_large_matrix_offers_a_small_example(app):
    app.open("example:library")
    page = go(app, "dimensions-matrices")
    assert "up to 60 × 60" in app.texts(page)
    app.press("Open the pets example", page)
    assert page.grids.isVisible()


def test_the_ends_of_a_dimension_lead_to_their_words(app):
    app.open("example:library")
    page, embedding = go(app, "dimensions-ends"), app.scene.embedding
    app.click_row(page.overview, 2)
    assert app.shown(page.lowest)[0][0] == embedding.words[embedding.vectors[:, 2].argmin()]
    app.click_row(page.highest, 0, double=True)
    assert app.state.selection == (embedding.words[embedding.vectors[:, 2].argmax()],)


def test_pca_step_by_step(app):
    app.open("example:weather")
    page = go(app, "dimensions-pca")
    app.type_into(page.dimensions[1], "3")
    points = app.scene.embedding.vectors[:, [0, 2]].astype(float)
    reference, close = PCA().fit(points), {"abs": 1e-4}
    app.press("Centre", page)
    assert figures(app, page.table) == pytest.approx(points - points.mean(axis=0), **close)
    drag(app, page.cloud, (1, 0), (-1, 1))
    assert app.state.geometry.pca_angle == pytest.approx(135, abs=1.5)
    app.press("Covariance", page)
    assert figures(app, page.table) == pytest.approx(np.cov(points.T), **close)
    app.press("Eigenvectors", page)
    assert figures(app, page.table)[2] == pytest.approx(reference.explained_variance_, **close)
    app.press("Peak", page)
    assert f"{reference.explained_variance_[0]:.4f}" in page.variance.text()
    app.press("Project", page)
    assert abs(figures(app, page.table)) == pytest.approx(abs(reference.transform(points)), **close)
    drag(app, page.cloud, (0, 1))
    assert f"{reference.explained_variance_[1]:.2f}" in page.variance.text()


def test_short_and_long_texts_are_far_by_distance_and_close_by_angle(app):
    app.open("example:library")
    page = go(app, "documents-plot")
    assert app.shown(page.legend)[0] == ["● astronomy"]
    app.type_into(page.words[0], "Water")
    app.type_into(page.words[1], "light")
    (left, right), (bottom, top) = page.chart.box.viewRange()
    assert -3 < left < 0 and -3 < bottom < 0 and right > 15 and top > 14
    app.choose(page.documents[1], "astronomy/a-star.txt")
    drag(app, page.chart, (3, 14))
    assert figures(app, page.counts).tolist() == [[0, 2], [3, 14]]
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


def test_labels_keep_off_each_other_and_off_obstacles(qapp):
    viewport = Viewport(200, 200, 1, 400, 400)
    spot = np.array([200.0, 200.0])
    to_the_right = np.mgrid[200:300:4, 150:250:4].reshape(2, -1).T
    labels = [Name(f"word {number}", spot, "black", minor=number > 2) for number in range(6)]
    boxes = [label.box for label in Names(labels, to_the_right).place(viewport, theme.LIGHT)]
    assert len(boxes) == 3 and boxes[0].right() < 200 and boxes[1].right() < 200
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))


def test_a_charts_lines_grow_with_the_resolution_and_need_no_svg_extras(app, tmp_path):
    app.open("example:weather")
    chart = go(app, "dimensions-pca").cloud
    printout = Printout(chart.paint_figure, chart.width(), chart.height(), theme.current())

    def share_of_line(scale):
        image = printout.image(scale)
        blue, _, red, _ = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).T.astype(int)
        return (red - blue).clip(0).mean()

    assert share_of_line(4) == pytest.approx(share_of_line(1), rel=0.15)
    printout.save(tmp_path / "pca.svg")
    svg = (tmp_path / "pca.svg").read_text("utf-8")
    assert "<image" not in svg
    assert not re.search(r'<polyline[^>]*vector-effect="non-scaling-stroke"', svg)


def test_matrices_that_must_scroll_get_the_largest_type_that_fits_across(app):
    app.open("example:weather")
    grids = go(app, "dimensions-matrices").grids
    smallest = grids.minimumWidth()
    for height in range(720, 400, -10):  # where scrolling begins depends on the font
        app.window.resize(1800, height)
        app.settle()
        if grids.minimumHeight() > grids.parentWidget().height():
            break
    assert grids.minimumHeight() > grids.parentWidget().height()
    assert 1.15 * smallest < grids.minimumWidth() <= grids.parentWidget().width()


def test_documents_and_sentences_are_measured_like_words(app):
    app.open("example:library")
    page = go(app, "documents-map")
    app.press("Add documents", page)
    assert sum(mark.role == "point" for mark in page.map.picture.marks) == 12
    app.type_into(page.sentence, "Star light")
    embedding = app.scene.embedding
    assert app.scene.focus.vector == pytest.approx((embedding["star"] + embedding["light"]) / 2)
    name, cosine, _ = app.shown(page.nearest)[0]
    assert name in ("a-star.txt", "reading-the-sky.txt")
    app.click_row(page.nearest, 0, double=True)
    assert app.state.selection == ("“Star light”", f"[{name}]")
    assert app.shown(app.window.findChild(WordsPanel).measures)[0][1] == cosine
    assert name not in [line[0] for line in app.shown(page.nearest)]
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
    app.store.switch("label", (replace(app.state.source, label_column="label"), app.state.recipe))
    app.settle()
    page = go(app, "documents-matrix")
    app.search("fine")
    assert page.heat.tile.values[0].tolist() == [2, 0, 1]
    app.choose(app.window.views.current_page().cornerWidget().unit, "category")
    assert page.heat.tile.values[0].tolist() == [3, 0]
    QTest.keyClick(page.heat, Qt.Key.Key_Down)
    assert "“fine” is 3 of the 11 counted words in good" in app.texts(page)
    pick_file(tmp_path / "out.csv")
    app.press("Export", page)
    lines = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert lines[0] == ["word", "good", "bad"] and ["film", "1", "1"] in lines
    app.press("Make vectors", page)
    assert app.scene.dataset.build.counts.columns == ["good", "bad"]


def test_ready_made_vectors_show_what_they_can(app, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(40, 12))
    lines = (f"w{row} " + " ".join(map(str, each)) for row, each in enumerate(vectors))
    (tmp_path / "made.vec").write_text("\n".join(["40 12", *lines]))
    app.open(str(tmp_path / "made.vec"))
    page = go(app, "dimensions-spectrum")
    assert "no cut to move" in app.texts(page) and not page.cut.isVisible()
    for action in ("dimensions-matrices", "documents-matrix", "documents-plot", "documents-map"):
        page = go(app, action)
        assert "no text behind" in app.texts(page)
    app.type_into(page.sentence, "w1 zebra w2")
    assert "zebra" in app.banner and "w1" not in app.banner
    assert app.scene.focus.vector == pytest.approx(vectors[1:3].mean(axis=0), abs=1e-6)


@pytest.mark.parametrize("settings", [{}, {"dim": 1}, {"max_words": 2, "dim": 2}])
def test_a_state_that_has_outlived_its_source_is_still_shown(app, settings):
    app.open("example:pets")
    app.store.change_recipe("change", **settings)
    app.settle()
    stale = GeometrySettings(
        dimension=99, pca_dimensions=(-4, -4), pca_angle=1e9, pca_step="project"
    )
    for unit in ("auto", "file", "category"):
        view = replace(stale, document_unit=unit, axis_words=("gone",), compared=("gone", "line 2"))
        app.store.look(geometry=view)
        for action in EVERY_PAGE:
            assert app.texts(go(app, action)) and not app.banner
            assert app.window.width() == 1280 and app.window.height() == 720
