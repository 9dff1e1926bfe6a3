import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.metrics.pairwise import cosine_similarity, euclidean_distances

from wvexplorer.gui.features.settings.recipe import RecipePanel
from wvexplorer.gui.features.words.panel import WordsPanel


@pytest.fixture
def first_start(app):
    app.open("example:atlas")
    return app


def test_first_start_shows_labelled_arrows_and_says_what_the_axes_fit(first_start):
    app = first_start
    renderer = app.window.map.renderer
    assert ("france", "paris") in [line.pair for line in renderer.picture.lines]
    assert {word for pair in app.state.visible_pairs for word in pair} <= {
        label.text for label in renderer.labels
    }
    assert "fitted to the 20 arrow words" in app.window.status.caption.text()
    assert "capital" in app.banner
    assert "Model-written" in app.texts()


def test_two_clicks_give_the_distances(first_start):
    app, panel = first_start, first_start.window.findChild(WordsPanel)
    app.click("france")
    lit = {mark.name for mark in app.window.map.picture.marks}
    listed = app.shown(panel.neighbours)
    assert len(listed) == 20 and listed[0][0] in lit

    app.click("paris")
    pair = np.array([app.scene.embedding[word] for word in ("france", "paris")], float)
    cosine = cosine_similarity(pair)[0, 1]
    shown = {name: float(value.replace("−", "-")) for name, value in app.shown(panel.measures)}
    assert shown == pytest.approx(
        {
            "Cosine similarity": cosine,
            "Cosine distance": 1 - cosine,
            "Angle in degrees": np.degrees(np.arccos(cosine)),
            "Euclidean distance": euclidean_distances(pair)[0, 1],
            "Dot product": pair[0] @ pair[1],
        },
        abs=6e-4,
    )
    assert [line.kind for line in app.window.map.picture.lines].count("measure") == 1

    app.click(QPoint(100, 12))
    assert app.state.selection == () and not panel.measures.isVisible()


def test_three_words_give_a_matrix_of_either_measure(atlas):
    panel = atlas.window.findChild(WordsPanel)
    atlas.search("cat dog paris")
    vectors = np.array([atlas.scene.embedding[word] for word in ("cat", "dog", "paris")], float)
    for title, reference in (
        ("by cosine", cosine_similarity),
        ("by Euclidean", euclidean_distances),
    ):
        atlas.choose(panel.measure, title)
        shown = [
            [float(cell.replace("−", "-")) for cell in row[1:]] for row in atlas.shown(panel.matrix)
        ]
        np.testing.assert_allclose(shown, reference(vectors), atol=6e-3)


def test_neighbours_sort_copy_and_select(atlas):
    table = atlas.window.findChild(WordsPanel).neighbours
    atlas.search("king")
    QTest.mouseClick(
        table.horizontalHeader().viewport(), Qt.MouseButton.LeftButton, pos=QPoint(30, 8)
    )
    words = [row[0] for row in atlas.shown(table)]
    assert words == sorted(words)

    atlas.click_row(table, 2)
    atlas.keys("Ctrl+C")
    header, row = QApplication.clipboard().text().splitlines()
    assert header == "Word\tCosine\tEuclidean" and row.startswith(words[2] + "\t")

    atlas.click_row(table, 2, double=True)
    assert atlas.state.selection == ("king", words[2])


def test_search_completes_and_goes_to_the_word(atlas):
    box, whole = atlas.window.search, atlas.window.map.renderer.viewport
    box.setFocus()
    QTest.keyClicks(box, "Germ")
    popup = box.suggester.popup()
    offered = box.suggester.model().stringList()
    assert popup.isVisible() and "germany" in offered
    for _ in range(offered.index("germany") + 1):
        QTest.keyClick(popup, Qt.Key.Key_Down)
    QTest.keyClick(popup, Qt.Key.Key_Return)
    atlas.settle()
    renderer = atlas.window.map.renderer
    assert atlas.state.selection == ("germany",) and box.text() == ""
    assert renderer.viewport.scale > whole.scale
    assert renderer.pixels["germany"] == pytest.approx((whole.width / 2, whole.height / 2), abs=1)


def test_an_unknown_word_gets_near_spellings_and_an_offer_of_real_vectors(atlas):
    atlas.search("germny")
    assert "'germny' is not in the vocabulary" in atlas.banner
    assert "Get real vectors" in [button.text() for button in atlas.window.banner.buttons]
    atlas.press("germany")
    assert atlas.state.selection == ("germany",) and not atlas.banner


def test_a_rare_word_is_explained_and_can_be_kept(app):
    app.open("example:weather")
    app.window.findChild(RecipePanel).fold.set_open(True)
    app.type_into(app.window.findChild(RecipePanel).controls["min_count"], "2")
    rare = app.scene.dataset.build.tokens.types[-1]
    app.search(rare)
    assert "is in the text once, but is too rare to keep" in app.banner
    app.press("Lower it to 1")
    assert rare in app.scene.embedding


def test_arithmetic_is_a_point_that_is_measured_like_a_word(atlas):
    atlas.search("king - man + woman")
    assert atlas.shown(atlas.window.findChild(WordsPanel).neighbours)[0][0] == "queen"
    atlas.search("queen")
    score = atlas.scene.embedding.analogy("man", "king", "woman")[0].score
    assert atlas.shown(atlas.window.findChild(WordsPanel).measures)[0][1] == f"{score:.3f}"
    atlas.search("king - (man")
    assert atlas.banner and len(atlas.state.selection) == 2


def test_undo_after_a_search_undoes_the_selection(atlas):
    atlas.search("cat")
    assert atlas.window.search.hasFocus() and atlas.state.selection == ("cat",)
    atlas.keys("Ctrl+Z")
    assert atlas.state.selection == () and not atlas.window.search.text()


def test_two_words_on_one_spot_still_show_their_cosine(first_start):
    first_start.act("present")
    first_start.window.search.search_for("cat dog")
    first_start.settle()
    assert any(label.text.startswith("cosine") for label in first_start.window.map.renderer.labels)


def test_selecting_the_end_of_an_arrow_keeps_the_labels_beside_it(first_start):
    first_start.click("paris")
    labelled = {label.text for label in first_start.window.map.renderer.labels}
    assert {"berlin", "paris", "stockholm", "lisbon"} <= labelled
