"""The three layouts of a whole vocabulary, its regions, and what each says that it keeps."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from wvexplorer.gui import theme
from wvexplorer.gui.features.map_controls.map_bar import MapBar
from wvexplorer.model.projection import tsne
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Group


@pytest.fixture
def themes(app):
    """Twelve themes of 100 words, `t0w0` to `t11w99`, that no plane can keep apart."""
    random = np.random.default_rng(0)
    vectors = np.tile(np.eye(12, 40), (100, 1)) + random.normal(0, 0.12, (1200, 40))
    words = [f"t{n % 12}w{n // 12}" for n in range(1200)]
    app.window.opener.open_embedding(Embedding(["the", "of", *words[2:]], vectors))
    app.store.set("all", featured=None)
    app.settle()
    return app


def region_names(app):
    assert app.labels
    return [label.name for label in app.window.map.renderer.region_names]


def test_a_poor_pca_says_so_and_tsne_keeps_more(themes):
    def footer():
        return themes.window.map.picture.footer

    kept = themes.scene.embedding.layout("pca").kept
    assert kept < 0.1 and footer().startswith(f"This map keeps {10 * kept:.1f} of each word's 10 ")
    themes.act("layout-tsne")
    expected, picture = themes.scene.embedding.layout("tsne"), themes.window.map.picture
    np.testing.assert_array_equal(picture.layout.coordinates.T, expected.points)
    assert f"keeps {10 * expected.kept:.1f} of" in footer() and expected.kept > 0.25
    assert picture.axes.across is picture.axes.up is None
    assert not {"the", "of"} & set(themes.labels)


def test_regions_are_named_in_every_layout_and_finer_when_closer(themes):
    for layout in ("pca", "3d", "tsne"):
        themes.act(f"layout-{layout}")
        assert len(region_names(themes)) >= 8
    coarse = region_names(themes)
    assert len(coarse) == 12
    assert all(len({word.split("w")[0] for word in name.split(", ")}) == 1 for name in coarse)
    themes.wheel(themes.label(coarse[0]), 5)
    assert region_names(themes) and not set(region_names(themes)) & set(coarse)
    themes.act("fit")
    themes.click(themes.label(coarse[0]))
    shown = {themes.scene.embedding.words[row] for row in themes.window.map.renderer.crowd.rows}
    assert set(coarse[0].split(", ")) <= shown and 90 <= len(shown) <= 110
    assert themes.window.findChild(MapBar).here.text() == f"{coarse[0]} and {len(shown) - 3} more"


def test_the_neighbour_map_settles_in_view_and_can_be_cancelled(themes, monkeypatch):
    settle, may_go_on = tsne.settle, threading.Event()

    def held(*arguments):
        for step, points in enumerate(settle(*arguments)):
            if step == 60:
                may_go_on.wait(30)
            yield points

    monkeypatch.setattr(tsne, "settle", held)
    themes.window.menus.actions["layout-tsne"].trigger()
    themes.qtbot.waitUntil(lambda: not themes.window.map.picture.layout.is_settled, timeout=60_000)
    QTest.mouseClick(themes.window.status.cancel, Qt.MouseButton.LeftButton)
    may_go_on.set()
    themes.settle()
    assert themes.state.layout == "pca" and themes.window.map.picture.axes.across


def test_the_slider_pulls_groups_apart(themes):
    def spread_within_a_theme():
        return themes.window.map.picture.layout.coordinates[:, 2::12].std(axis=1).sum()

    themes.act("layout-tsne")
    before = spread_within_a_theme()
    QTest.keyClick(themes.window.findChild(MapBar).separation.slider, Qt.Key.Key_End)
    themes.settle()
    assert themes.state.separation == 4 and spread_within_a_theme() < before / 2


def test_a_click_beside_the_track_pulls_and_a_heap_is_explained(app):
    vectors = np.random.default_rng(0).normal(size=(1500, 40))
    app.window.opener.open_embedding(Embedding([f"w{n}" for n in range(1500)], vectors))
    app.settle()
    app.act("layout-tsne")
    assert "Pull less" not in app.window.map.picture.footer
    slider = app.window.findChild(MapBar).separation.slider
    beside = QPoint(slider.width() - 3, slider.height() // 2 + 5)
    QTest.mouseClick(slider, Qt.MouseButton.LeftButton, pos=beside)
    app.settle()
    assert app.state.separation > 1
    QTest.keyClick(slider, Qt.Key.Key_End)
    app.settle()
    assert app.window.map.picture.footer.endswith("Pull less to keep more.")


def test_sums_lie_among_their_nearest_words_and_arrows_leave_tsne(themes):
    themes.act("layout-tsne")
    themes.search("(t3w1 + t3w2) / 2")
    themes.keys("Esc")
    renderer = themes.window.map.renderer
    row = renderer.crowd.nearest(renderer.pixels["(t3w1 + t3w2) / 2"], 20)
    assert renderer.picture.words[row].startswith("t3w")
    themes.store.edit("draw", lambda state: edits.draw_arrow(state, "t3w1", "t4w1"))
    assert themes.window.map.picture.layout.fit.plane and themes.state.layout == "pca"
    themes.act("layout-tsne")
    assert "direction means nothing" in themes.window.status.caption.text()


def test_three_components_turn_under_the_hand_and_can_be_picked(themes):
    themes.act("layout-3d")
    before, scale = themes.at("t5w5"), themes.window.map.renderer.viewport.scale
    themes.drag(QPoint(20, 20), QPoint(60, 30), QPoint(170, 60))
    renderer = themes.window.map.renderer
    assert themes.at("t5w5") != before and renderer.viewport.scale == scale
    assert sum(text.startswith("PC") for text in themes.labels) >= 2
    presence = renderer.picture.layout.presence
    assert presence.min() < 0.3 and presence.max() == 1
    word = next(label.name for label in renderer.labels if label.row is not None)
    themes.click(themes.label(word))
    assert themes.state.selection == (word,)


@pytest.mark.parametrize("count", [1, 3, 8])
def test_highlights_take_no_colour_of_the_legend(atlas, count):
    groups = [Group(word, (word,)) for word in atlas.scene.embedding.words[:count]]
    atlas.store.edit("groups", lambda state: edits.set_groups(state, groups))
    atlas.click("king")
    used = atlas.window.map.renderer.theme
    expected = (theme.LIGHT.accent, theme.LIGHT.near) if count == 1 else (theme.LIGHT.text,) * 2
    assert (used.accent, used.near) == expected


def test_the_first_screen_shows_the_capitals_figures_until_a_word_is_clicked(app):
    app.open("example:atlas")
    assert "consistency: 1 if" in app.texts(app.window.right)
    app.click("paris")
    assert "Nearest to paris" in app.texts(app.window.right)
