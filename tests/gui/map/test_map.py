from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
import wordfreq
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QFontInfo
from PySide6.QtWidgets import QInputDialog, QPlainTextEdit
from scipy.optimize import isotonic_regression

from wvexplorer.gui import theme
from wvexplorer.gui.features.map_controls.colouring import ColourChoice
from wvexplorer.gui.map import crowd, view
from wvexplorer.gui.map.mark_labels import spread_out
from wvexplorer.gui.map.picture import PREDICTED
from wvexplorer.gui.map.renderer import MapRenderer
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Colouring


def boxes(app):
    return {label.name: label.box for label in app.window.map.renderer.labels}


def colour_at(app, point):
    return app.window.map.grab().toImage().pixelColor(point).name()


@pytest.fixture
def crowded(app):
    vectors = np.random.default_rng(0).normal(size=(30_000, 4))
    app.window.opener.open_embedding(Embedding([f"w{n}" for n in range(30_000)], vectors))
    app.store.look(colouring=Colouring("none"))
    app.settle()
    return app


@pytest.fixture
def countries(atlas):
    """A map of a few words, far enough apart to click."""
    atlas.search("france paris germany berlin japan tokyo usa washington")
    atlas.act("isolate")
    return atlas


def test_a_huge_crowd_that_is_shifted_looks_as_if_drawn_afresh(crowded, monkeypatch):
    def blurred():
        image = view.grab().toImage()
        small = image.scaled(24, 24, mode=Qt.TransformationMode.SmoothTransformation)
        return np.array([[small.pixelColor(x, y).red() for x in range(24)] for y in range(24)])

    monkeypatch.setattr(crowd, "_HUGE", 1_000)
    monkeypatch.setattr(crowd, "_FRONT", 13_000)
    view = crowded.window.map
    view.zoom(1.2)
    for step in [(3, 0), (90, 41), (-500, 0), (330, -60)]:
        view.pan(*step)
        shifted, renderer = blurred(), view.renderer
        front, rows = renderer.crowd_frame.front.rows, renderer.crowd.rows
        assert min(13_000, len(rows)) <= len(front) and (front == rows[: len(front)]).all()
        renderer.crowd_frame = crowd.CrowdFrame(renderer.picture, renderer.viewport, renderer.theme)
        assert np.abs(shifted - blurred()).max() < 12
    assert len(front) < len(rows)


def test_the_wheel_zooms_at_the_cursor_and_fit_goes_back(atlas):
    home, place = atlas.window.map.renderer.viewport, atlas.at("king")
    atlas.wheel(place, 5)
    assert atlas.window.map.renderer.viewport.scale == pytest.approx(home.scale * 1.25**5)
    assert (atlas.at("king") - place).manhattanLength() <= 4
    atlas.keys("Ctrl+0")
    assert atlas.window.map.renderer.viewport == home


def test_labels_never_overlap_and_more_words_get_one_when_closer(crowded):
    app, shares = crowded, []
    app.search("w29000")
    app.keys("Esc")
    for _ in range(4):
        placed = boxes(app)
        assert not any(a.intersects(b) for a, b in combinations(placed.values(), 2))
        assert "w29000" in placed and len(placed) > 20
        shares.append(len(placed) / len(app.window.map.renderer.crowd.rows))
        app.wheel("w29000", 4)
    assert shares == sorted(shares)


def test_the_labels_of_close_arrows_stand_in_order_beside_their_words(app):
    app.open("example:atlas")
    app.wheel("russia", -2)
    renderer, placed = app.window.map.renderer, boxes(app)
    for side, words in enumerate(zip(*app.state.visible_pairs, strict=True)):
        from_the_top = sorted(words, key=lambda word: renderer.pixels[word][1])
        assert all(placed[a].bottom() <= placed[b].top() for a, b in pairwise(from_the_top))
        for word in words:
            edge = placed[word].left() if side else placed[word].right()
            assert 0 < (edge - renderer.pixels[word][0]) * (1 if side else -1) < 20


def test_a_narrow_map_leaves_room_for_the_labels_of_its_arrows(app):
    if QFontInfo(theme.current().font(13)).family() != "DejaVu Sans":
        pytest.skip("what fits in so little room depends on the font")
    app.open("example:atlas")
    renderer = MapRenderer(app.window.map.picture, None, QRectF(0, 0, 440, 400), theme.current())
    labelled = {label.name for label in renderer.labels}
    assert {word for pair in app.state.visible_pairs for word in pair} <= labelled


@given(st.lists(st.floats(0, 200), min_size=1, max_size=12).map(sorted))
def test_labels_are_spread_out_as_isotonic_regression_would(heights):
    steps = 15 * np.arange(len(heights))
    expected = isotonic_regression(heights - steps).x + steps
    assert spread_out(heights, 15) == pytest.approx(expected, abs=1e-9)


def test_in_an_alphabetical_file_the_commoner_word_gets_the_label(app):
    words = sorted(wordfreq.top_n_list("en", 400))
    vectors = [[1, 0] if word in ("able", "world") else [-1, 0] for word in words]
    app.window.opener.open_embedding(Embedding(words, vectors))
    app.store.set("plain", colouring=Colouring("none"), featured=None)
    app.settle()
    assert "world" in boxes(app) and "able" not in boxes(app)


def test_words_on_one_spot_all_get_a_label(app):
    vectors = [[1, 0, 0]] * 3 + [[0, 1, 0], [0, 0, 1]]
    app.window.opener.open_embedding(Embedding(["cat", "dog", "cow", "the", "a"], vectors))
    app.settle()
    assert set(boxes(app)) == {"cat", "dog", "cow", "the", "a"}


def test_labels_hold_still_while_panning(crowded):
    app = crowded
    assert "w10" in boxes(app)
    app.wheel(QPoint(350, 280), 4)
    app.window.map.repaint()
    before = boxes(app)
    app.drag(QPoint(300, 300), QPoint(310, 305), QPoint(317, 311))
    after, view_size = boxes(app), app.window.map.renderer.viewport
    inner = {
        n: b
        for n, b in before.items()
        if b.right() < view_size.width - 30 and b.bottom() < view_size.height - 30
    }
    for name, box in inner.items():
        assert (after[name].topLeft() - box.topLeft()).toPoint() == QPoint(17, 11)
    assert app.state.selection == ()


def test_every_word_of_a_crowd_is_drawn_named_on_hover_and_clickable(crowded):
    app, renderer = crowded, crowded.window.map.renderer
    covered = list(boxes(app).values())
    free = (
        row
        for row in renderer.crowd.rows[np.argsort(renderer.crowd.x)]
        if not any(
            box.adjusted(-3, -3, 3, 3).contains(*renderer.pixel_of_row(row)) for box in covered
        )
    )
    word = f"w{next(free)}"
    around = {colour_at(app, app.at(word) + QPoint(x, y)) for x in (-1, 0) for y in (-1, 0)}
    assert around - {theme.LIGHT.canvas, theme.LIGHT.grid}
    app.hover(word)
    assert app.window.map.gestures.hovered[0] == word
    app.click(word)
    assert app.state.selection == (word,)
    assert colour_at(app, app.at(word)) == theme.LIGHT.accent


def test_arrows_are_drawn_by_dragging_or_clicking_then_deleted_and_restored(countries):
    app = countries
    app.press("Arrow", app.window.toolbar)
    app.drag("france", QPoint(300, 300), "paris")
    app.click("japan")
    app.click("tokyo")
    assert app.state.visible_pairs == (("france", "paris"), ("japan", "tokyo"))
    for country, capital in (("usa", "washington"), ("germany", "berlin")):  # these draw nothing
        app.click(country)
        assert app.scene.solution.answers[0].word == capital
    app.keys("Esc")

    middle = (app.at("france") + app.at("paris")) / 2
    app.click(middle)
    assert app.state.selected_pairs == (("france", "paris"),)
    assert QColor(colour_at(app, middle)).hue() == pytest.approx(
        QColor(theme.LIGHT.category(0)).hue(), abs=6
    )
    app.keys("Del")
    assert app.state.visible_pairs == (("japan", "tokyo"),)
    app.keys("Ctrl+Z")
    assert len(app.state.visible_pairs) == 2
    app.keys("Ctrl+Shift+Z")
    assert len(app.state.visible_pairs) == 1


def test_of_very_many_arrows_the_legend_says_how_many_are_drawn(crowded):
    pairs = [(f"w{n}", f"w{n + 1000}") for n in range(1000)]
    crowded.store.edit("add", lambda state: edits.show_relation(state, "many", pairs))
    crowded.settle()
    picture = crowded.window.map.picture
    assert picture.relations[0][0] == "many (200 of 1,000 drawn)" and len(picture.lines) == 200
    assert "the 2,000 arrow words" in crowded.window.status.caption.text()


def test_the_legend_keeps_off_the_arrows_and_stays_put_while_panning(app):
    words = {"a": (-1, 1), "b": (1.4, 1), "c": (-1, -1), "d": (0, -1)}
    app.window.opener.open_embedding(Embedding(words, list(words.values())))
    app.store.set("scaling", unit=False)
    app.store.edit(
        "arrows", lambda state: edits.show_relation(state, "r", [("a", "b"), ("c", "d")])
    )
    app.settle()
    renderer = app.window.map.renderer
    corner = renderer.legend.box.center() + renderer.plot.topLeft()
    app.drag("a", corner.toPoint())
    assert app.window.map.renderer.legend.box == renderer.legend.box
    app.store.look(camera=replace(app.state.camera, width=app.state.camera.width * 1.01))
    app.settle()
    moved = app.window.map.renderer
    assert moved.legend.box != renderer.legend.box
    assert not any(moved.legend.box.contains(*moved.pixels[word]) for word in words)


def test_the_map_shows_that_tab_has_reached_it(atlas):
    edge = QPoint(1, 200)
    assert colour_at(atlas, edge) != theme.current().accent
    atlas.window.views.tabBar().setFocus()
    for _ in range(40):
        if not atlas.window.map.hasFocus():
            atlas.keys("Tab")
    assert colour_at(atlas, edge) == theme.current().accent


def test_a_third_word_gets_the_same_offset(countries):
    app = countries
    app.act("arrow")
    app.drag("france", "paris")
    app.click("germany")
    spots = {name: np.array(spot) for name, spot in app.window.map.picture.spots.items()}
    np.testing.assert_allclose(
        spots[PREDICTED] - spots["germany"], spots["paris"] - spots["france"], atol=1e-5
    )
    assert app.scene.solution.answers[0].word == "berlin"


def test_lasso_isolate_and_step_out(atlas):
    atlas.act("lasso")
    atlas.drag(QPoint(60, 20), QPoint(700, 20), QPoint(60, 500))
    renderer = atlas.window.map.renderer
    x, y = renderer.crowd.x + renderer.plot.left(), renderer.crowd.y
    inside = renderer.crowd.rows[(x > 60) & (y > 20) & ((x - 60) / 640 + (y - 20) / 480 < 1)]
    assert set(atlas.state.selection) == {atlas.scene.embedding.words[row] for row in inside}

    atlas.act("isolate")
    assert len(atlas.window.map.renderer.crowd.rows) == len(inside) > 2
    assert f"the {len(inside):,} isolated words" in atlas.window.status.caption.text()
    atlas.press("All words")
    assert len(atlas.window.map.renderer.crowd.rows) == len(atlas.scene.embedding)


def test_a_lasso_round_thousands_lights_them_all(crowded):
    crowded.store.set("all", featured=None)
    crowded.settle()
    crowded.drag(
        QPoint(50, 5),
        QPoint(380, 5),
        QPoint(380, 540),
        QPoint(50, 540),
        modifiers=Qt.KeyboardModifier.ShiftModifier,
    )
    count, image = len(crowded.state.selection), crowded.window.map.grab().toImage()
    assert count > 10_000 and f"{count:,} selected" in crowded.texts()
    colours = (image.pixelColor(x, y) for x in range(200, 560, 2) for y in range(100, 460, 2))
    lit = np.array([colour.blue() - colour.red() > 70 for colour in colours]).reshape(180, 180)
    assert lit[:88].sum() > 5 * lit[92:].sum()  # the edges of letters are bluish too
    crowded.act("axes-words")
    assert set(crowded.state.selection) <= {
        f"w{row}" for row in crowded.window.map.renderer.crowd.rows
    }


def test_a_word_is_isolated_with_its_neighbours(atlas, monkeypatch):
    monkeypatch.setattr(QInputDialog, "getInt", lambda *_: (5, True))
    atlas.search("dog")
    atlas.act("isolate-neighbours")
    assert set(boxes(atlas)) == {
        "dog",
        *(near.word for near in atlas.scene.embedding.neighbors("dog", 5)),
    }


def test_the_view_glides_to_new_axes(atlas, monkeypatch):
    atlas.search("cat dog paris king")
    atlas.keys("Esc")
    monkeypatch.setattr(view, "GLIDE_MS", 300)
    start = atlas.at("cat")
    atlas.window.menus.actions["axes-words"].trigger()
    assert atlas.window.map.is_gliding and atlas.at("cat") == start
    atlas.settle()
    assert atlas.at("cat") != start
    assert "the 4 chosen words" in atlas.window.status.caption.text()


def test_typed_groups_colour_their_words(countries):
    app = countries
    app.choose(app.window.findChild(ColourChoice).colouring, "My groups")
    app.dialog().findChild(QPlainTextEdit).setPlainText("lands: usa japan narnia\ncities: tokyo")
    app.press("Colour them")
    app.store.look(selection=())
    assert "narnia" in app.banner
    shown = QColor(colour_at(app, app.at("tokyo")))
    assert shown.hue() == pytest.approx(QColor(theme.LIGHT.category(1)).hue(), abs=3)


def test_arrow_keys_pan_and_the_theme_switches(atlas):
    atlas.window.map.setFocus()
    place = atlas.at("king")
    atlas.keys(Qt.Key.Key_Left)
    assert atlas.at("king") - place == QPoint(60, 0)
    atlas.keys("Ctrl+D")
    assert colour_at(atlas, QPoint(1, 1)) == theme.DARK.canvas
    assert atlas.window.settings.value("theme") == "dark"


def test_a_large_tables_new_map_is_made_in_the_background(crowded, monkeypatch):
    monkeypatch.setattr("wvexplorer.workspace.map_jobs._SLOW_NUMBERS", 0)
    before = crowded.scene.layout
    crowded.window.menus.actions["unit"].trigger()
    assert crowded.scene.layout is before
    crowded.settle()
    assert "stored vectors" in crowded.window.status.caption.text()


@pytest.mark.parametrize("count", [8, 200])
def test_an_unsuitable_word_is_labelled_only_when_asked_for(app, count):
    words = ["Raped", "grapes", *(f"word{number}" for number in range(count))]
    vectors = np.random.default_rng(0).normal(size=(len(words), 5))
    app.window.opener.open_embedding(Embedding(words, vectors))
    app.settle()
    names = [name for grouping in app.scene.regions for name in grouping.names]
    assert "grapes" in " ".join([*app.labels, *names])
    assert "Raped" not in " ".join([*app.labels, *names])
    app.search("Raped")
    assert "Raped" in app.labels


def test_a_third_click_starts_a_new_pair_and_shift_adds(countries):
    countries.store.select()
    for word in ("france", "paris", "japan", "tokyo"):
        countries.click(word)
    assert countries.state.selection == ("japan", "tokyo")
    countries.click("berlin", Qt.KeyboardModifier.ShiftModifier)
    assert countries.state.selection == ("japan", "tokyo", "berlin")
