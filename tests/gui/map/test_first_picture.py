"""A source opens on its commonest words, all labelled, with themes and things to try."""

from itertools import combinations

import numpy as np
import pytest
import wordfreq
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.decomposition import PCA

import wvexplorer as wv
from wvexplorer.gui.features.map_controls.map_bar import MapBar
from wvexplorer.gui.features.words.start import Start
from wvexplorer.model.text.stopwords import ENGLISH
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Group


@pytest.fixture(scope="module")
def alphabetical():
    words, random = sorted(wordfreq.top_n_list("en", 900)), np.random.default_rng(0)
    themes = random.normal(size=(12, 20))[random.integers(12, size=len(words))]
    return wv.Embedding(words, themes + random.normal(0, 0.7, themes.shape))


@pytest.fixture
def opened(app, alphabetical):
    app.window.resize(1280, 720)
    app.settle()
    app.window.opener.open_embedding(alphabetical)
    app.settle()
    return app


def featured(scene):
    return [scene.embedding.words[row] for row in scene.layout.featured]


def test_the_commonest_content_words_are_fitted_and_all_labelled(opened, alphabetical):
    words = featured(opened.scene)
    assert len(words) == 120 and set(opened.labels) == set(words)
    assert {"people", "world", "year"} <= set(words) and ENGLISH.isdisjoint(words)
    assert not any(a.intersects(b) for a, b in combinations(opened.labels.values(), 2))
    rows = opened.scene.layout.featured
    expected = (
        PCA(2).fit(alphabetical.unit_rows(rows)).transform(alphabetical.unit_rows(slice(None)))
    )
    np.testing.assert_allclose(abs(opened.scene.layout.coordinates.T), abs(expected), atol=1e-3)

    assert featured(wv.plot(alphabetical)._scene) == words
    everything = wv.plot(alphabetical, axes="all")._scene.layout.coordinates.T
    np.testing.assert_allclose(everything, alphabetical.layout("pca").points, atol=1e-6)


def test_other_words_are_labelled_on_zooming_or_once_they_are_in_a_group(opened):
    words = set(featured(opened.scene))
    opened.wheel("people", 6)
    assert len(set(opened.labels) - words) > 10
    opened.act("fit")
    opened.store.edit("groups", lambda state: edits.set_groups(state, [Group("mine", ("movie",))]))
    opened.settle()
    assert set(opened.labels) == words | {"movie"}


def test_the_slider_glides_from_fewer_words_to_all_and_undoes_as_one(opened):
    bar = opened.window.findChild(MapBar)
    QTest.keyClick(bar.count.slider, Qt.Key.Key_Home)
    assert opened.window.map.is_gliding
    opened.settle()
    assert len(opened.labels) == 20 and bar.here.text() == "The 20 commonest words"
    QTest.keyClick(bar.count.slider, Qt.Key.Key_End)
    opened.settle()
    assert "all 900 words" in opened.window.status.caption.text()
    opened.act("undo")
    assert len(opened.labels) == 120


def test_a_small_window_opens_on_fewer_words(app, alphabetical):
    app.window.map.setFixedSize(520, 450)
    app.window.opener.open_embedding(alphabetical)
    app.settle()
    assert set(app.labels) == set(featured(app.scene)) and 40 <= len(app.labels) < 100


def test_a_click_moves_no_name_and_few_labels(opened):
    before = opened.labels
    opened.click(opened.label("people"))
    assert sum(opened.labels.get(word) == box for word, box in before.items()) > 80
    opened.keys("Esc")
    opened.store.set("all", featured=None)
    opened.settle()
    names = {name: box for name, box in opened.labels.items() if ", " in name}
    opened.store.edit("select", lambda state: edits.select(state, ["world"]))
    assert len(names) > 5 and all(opened.labels[name] == box for name, box in names.items())


def test_each_thing_to_try_and_each_theme_is_one_click(opened):
    start = opened.window.findChild(Start)
    theme = start.themes.item(0).text()
    spot = start.themes.visualItemRect(start.themes.item(0)).center()
    QTest.mouseClick(start.themes.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    opened.settle()
    assert set(theme.split(", ")) <= set(opened.labels) and len(opened.state.isolated[0]) < 200
    opened.press("All words")
    for place, shows in enumerate(("rings", "from_origin", "focus")):
        QTest.mouseClick(start.tries[place], Qt.MouseButton.LeftButton)
        opened.settle()
        assert getattr(opened.scene.layout.fit, shows)
        opened.act("undo")


def test_two_typed_words_are_drawn_at_their_true_angle(opened, alphabetical):
    opened.search("man woman")
    a, b = (np.array(opened.window.map.picture.spots[word]) for word in ("man", "woman"))
    drawn = a @ b / np.linalg.norm(a) / np.linalg.norm(b)
    assert drawn == pytest.approx(alphabetical.distance("man", "woman").cosine, abs=1e-5)


def test_tsne_is_not_carried_to_the_next_source_and_an_arrow_asks_for_a_third_word(opened):
    opened.store.set("layout", layout="tsne", featured=20)
    opened.settle()
    opened.open("example:atlas")
    assert opened.state.layout == "pca"
    opened.act("arrow")
    opened.drag("france", "rome")
    assert "click a third word" in opened.window.findChild(MapBar).here.text()
