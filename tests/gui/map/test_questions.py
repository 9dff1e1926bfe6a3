"""What is in view, and labelled, once a question has been asked."""

import math
import re
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from wvexplorer.formats.lists.pairs import shipped_relations
from wvexplorer.gui.features.map_controls.map_bar import MapBar
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.state.state import Axes, Meaning


def trail(app):
    bar = app.window.findChild(MapBar)
    # By their tips, since a wide font shortens their text.
    tips = (link.toolTip() for link in bar.links if link.isVisible())
    return [re.search(r"Back to (.*)\. Esc", tip)[1] for tip in tips] + [bar.here.text()]


def test_a_word_stands_among_its_thirty_nearest_at_their_true_distances(atlas):
    atlas.search("dog")
    renderer, nearest = atlas.window.map.renderer, atlas.scene.embedding.neighbors("dog", 30)
    assert {"dog", *(near.word for near in nearest)} <= set(atlas.labels)
    assert not any(a.intersects(b) for a, b in combinations(atlas.labels.values(), 2))
    for near in nearest:
        pixels = math.dist(renderer.pixels["dog"], renderer.pixels[near.word])
        assert pixels / renderer.viewport.scale == pytest.approx(1 - near.cosine, abs=1e-4)
    assert any(text.startswith("cosine 0.") for text in atlas.labels)


def test_a_click_moves_nothing_a_double_click_walks_on_and_the_trail_leads_back(atlas):
    atlas.wheel("dog", 2)
    whole = atlas.window.map.renderer.viewport
    atlas.search("dog")
    next_word = atlas.scene.embedding.neighbors("dog", 30)[-1].word
    place = atlas.at(next_word)
    atlas.click(next_word)
    assert atlas.at(next_word) == place and atlas.state.selection == ("dog", next_word)
    atlas.double_click(next_word)
    assert trail(atlas) == ["All words", "Around dog", f"Around {next_word}"]
    atlas.keys("Esc")
    assert atlas.at(next_word) == place and atlas.state.selection == ("dog",)
    atlas.press("All words")
    assert trail(atlas) == ["All words"] and atlas.window.map.renderer.viewport == whole


def test_several_words_are_all_labelled_and_those_far_off_their_plane_are_not(atlas):
    words = ["cat", "dog", "cow", "paris", "rome", "france", "bread", "apple"]
    atlas.search(", ".join(words))
    renderer, scene = atlas.window.map.renderer, atlas.scene
    assert set(words) <= set(atlas.labels)
    plane, unit = scene.layout.fit.plane, scene.embedding.unit_rows(slice(None))
    off = np.linalg.norm(unit - plane.origin - plane.project(unit) @ plane.directions, axis=1)
    assert all(off[label.row] < np.median(off) for label in renderer.labels if label.row)
    assert scene.layout.presence[off > np.median(off) + 1e-4].max() == 0


@pytest.mark.parametrize(
    "text",
    ["paris - france + japan", "France is to Paris as Japan is to", "france : paris :: japan : ?"],
)
def test_an_analogy_fills_the_view_whatever_the_axes_were(app, text):
    app.open("example:atlas")
    app.search(text)
    renderer = app.window.map.renderer
    corners = np.array([renderer.pixels[word] for word in ("france", "paris", "japan", "tokyo")])
    assert min(math.dist(a, b) for a, b in combinations(corners, 2)) > 40
    assert (np.ptp(corners, axis=0) / (renderer.plot.width(), renderer.plot.height())).max() > 0.5
    assert math.dist(renderer.pixels["paris - france + japan"], renderer.pixels["tokyo"]) < 30
    assert {"france", "paris", "japan", "tokyo"} <= set(app.labels)
    (gap,) = (each for each in renderer.labels if each.name.endswith("° apart"))
    assert gap.name == f"{app.scene.solution.gap.angle:.0f}° apart"
    shaft = np.linspace(renderer.pixels["japan"], renderer.pixels["paris - france + japan"], 50)
    assert not any(gap.box.contains(x, y) for x, y in shaft)
    assert renderer.picture.headline[0] == "france is to paris as japan is to tokyo"
    assert "fitted to these words" in renderer.picture.headline[1]


def test_the_predicted_point_of_a_failed_analogy_is_in_view(app):
    vectors = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0.9, 0, 0.4]])
    app.window.opener.open_embedding(Embedding(["man", "doctor", "woman", "doctors"], vectors))
    app.settle()
    app.search("doctor - man + woman")
    renderer = app.window.map.renderer
    assert renderer.viewport.holds(renderer.pixels["doctor - man + woman"], 5)


def test_a_bracket_is_drawn_as_the_arrow(atlas):
    atlas.search("Russia + (Washington - USA)")
    lines = {(line.start, line.end, line.kind) for line in atlas.window.map.picture.lines}
    assert ("usa", "washington", "vector") in lines and "moscow" in atlas.labels


def test_an_arrow_and_a_clicked_word_offer_their_analogy(app):
    app.open("example:atlas")
    place = app.at("india")
    app.click((app.at("usa") + app.at("washington")) / 2)
    app.click("india")
    assert app.at("india") == place
    app.press("Show this analogy")
    assert (
        trail(app)[-1] == "usa : washington :: india : ?"
        and "russia" not in app.labels.keys() & app.window.map.renderer.pixels.keys()
    )


def test_an_added_arrow_joins_a_relation_that_it_fits_or_a_new_one(app):
    app.open("example:atlas")
    capitals, place = app.state.active_pairs, app.at("paris")
    app.search("king - man + woman")
    app.press("Draw this arrow")
    assert [(r.name, r.pairs) for r in app.state.relations] == [
        ("capital", capitals),
        ("My arrows", (("woman", "queen"),)),
    ]
    app.keys("Esc")
    assert (app.at("paris") - place).manhattanLength() <= 2
    app.search("paris - france + japan")
    app.press("Draw this arrow")
    assert app.state.relation("capital").pairs == (*capitals, ("japan", "tokyo"))
    app.store.look(tool="arrow", trail=(), selection=())
    app.settle()
    app.drag("india", "moscow")
    assert app.state.relation("my capital").pairs[-1] == ("india", "moscow")
    app.act("relation-capital")
    assert set(app.state.relation("capital").pairs) <= {
        (a.lower(), b.lower()) for a, b in shipped_relations()["capital"]
    }


def test_axes_of_meaning_stay_for_typed_and_isolated_words(atlas):
    axes = Axes("meaning", x=Meaning("man", "woman"), y=Meaning("boy", "man"))
    atlas.store.edit("axes", lambda state: edits.fit_axes(state, axes))
    atlas.search("king queen prince princess")
    atlas.act("isolate")
    assert atlas.window.map.picture.axes.across.high == "woman"
    assert {"king", "queen", "prince", "princess"} <= set(atlas.labels)


def test_the_empty_search_box_lists_what_can_be_typed(atlas):
    box = atlas.window.search
    QTest.mouseClick(box, Qt.MouseButton.LeftButton)
    examples = box.suggester.model().stringList()
    assert box.suggester.popup().isVisible() and len(examples) == 6
    box.suggester.popup().hide()
    for example in examples:
        atlas.search(example)
        assert not atlas.banner and not box.text()


@pytest.mark.parametrize(
    "vectors",
    [[[1, 0], [0, 1]], [[1, 1]] * 4, [[0, 0], [1, 2], [2, 1]], [[1], [2], [-3]], [[1, 2]]],
)
def test_odd_tables_give_a_picture_or_a_reason(app, vectors):
    words = ["aaa", "bbb", "ccc", "ddd"][: len(vectors)]
    app.window.opener.open_embedding(Embedding(words, vectors))
    drawn = {word for word, vector in zip(words, vectors, strict=True) if any(vector)}
    for layout in ("tsne", "3d", "pca"):
        app.act(f"layout-{layout}")
        assert drawn <= set(app.labels)
    for text in (*words, " ".join(words), f"{words[0]} - {words[-1]} + {words[len(words) // 2]}"):
        app.search(text)
        assert app.banner or drawn & set(app.labels)


def test_a_search_in_another_tab_selects_and_leaves_the_map_alone(atlas):
    atlas.act("view-counts")
    atlas.search("cat dog")
    atlas.act("view-map")
    assert atlas.state.selection == ("cat", "dog") and trail(atlas) == ["All words"]
