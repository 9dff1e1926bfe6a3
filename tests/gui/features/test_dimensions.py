import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.decomposition import PCA

from tests.gui.pages import drag, figures, go
from wvexplorer.gui import theme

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


def test_dragging_the_cut_moves_the_map_and_is_undone_as_one(app):
    app.open("example:pets")
    page, factors = go(app, "dimensions-spectrum"), app.scene.space.build.factors
    drag(app, page.values, (5.5, 1), (4.5, 1), (2.5, 1))
    assert app.scene.embedding.dim == 2 and app.scene.space.build.factors is factors
    assert page.map.picture.layout is app.scene.layout
    squares = np.linalg.svd(PETS, compute_uv=False) ** 2
    assert f"{squares[:2].sum() / squares.sum():.1%}" in page.summary.text()
    assert "No cut is suggested" in page.advice.text()
    app.act("undo")
    assert app.scene.embedding.dim == page.cut.slider.value() == 7


def test_a_suggested_cut_is_one_click_away(app):
    app.open("example:library")
    page = go(app, "dimensions-spectrum")
    suggested = int(page.rules[0].text().split()[-1])
    app.press("Above the noise", page)
    values = app.scene.space.build.factors.singular_values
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
    assert "the,0.0,2.0,0.0,2.0" in (tmp_path / "svd.csv").read_text("utf-8")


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
    assert "60 or fewer" in app.texts(page)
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


def test_matrices_that_must_scroll_still_fit_across(app):
    app.open("example:weather")
    grids = go(app, "dimensions-matrices").grids
    for height in range(720, 400, -10):  # where scrolling begins depends on the font
        app.window.resize(1800, height)
        app.settle()
        if grids.minimumHeight() > grids.parentWidget().height():
            break
    assert grids.minimumHeight() > grids.parentWidget().height()
    assert grids.minimumWidth() <= grids.parentWidget().width()
