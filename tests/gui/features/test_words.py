import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.metrics.pairwise import cosine_similarity, euclidean_distances

from wvexplorer.analyses.stability import stable_neighbors
from wvexplorer.gui.features.words.panel import WordsPanel
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import Source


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
    listed = app.shown(panel.neighbours.table)
    assert len(listed) == 20 and listed[0][0] in lit

    app.click("paris")
    pair = np.array([app.scene.embedding[word] for word in ("france", "paris")], float)
    cosine = cosine_similarity(pair)[0, 1]
    shown = {name: float(value.replace("−", "-")) for name, value in app.shown(panel.measures)}
    assert shown == pytest.approx(
        {
            "Cosine similarity": cosine,
            "Of two random words": app.scene.embedding.mean_cosine,
            "Cosine distance": 1 - cosine,
            "Angle in degrees": np.degrees(np.arccos(cosine)),
            "Euclidean, as stored": euclidean_distances(pair)[0, 1],
            "Euclidean, at length 1": np.sqrt(2 - 2 * cosine),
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
        atlas.choose(panel.neighbours.measure, title)
        texts = panel.matrix.placed[0].matrix.texts
        shown = [[float(cell.replace("−", "-")) for cell in line] for line in texts]
        np.testing.assert_allclose(shown, reference(vectors), atol=6e-3)


def test_neighbours_sort_copy_and_select(atlas):
    table = atlas.window.findChild(WordsPanel).neighbours.table
    atlas.search("king")
    QTest.mouseClick(
        table.horizontalHeader().viewport(), Qt.MouseButton.LeftButton, pos=QPoint(30, 8)
    )
    words = [row[0] for row in atlas.shown(table)]
    assert words == sorted(words)

    atlas.click_row(table, 2)
    atlas.keys("Ctrl+C")
    header, row = QApplication.clipboard().text().splitlines()
    assert header == "Word\tCosine\tCount" and row.startswith(words[2] + "\t")

    atlas.click_row(table, 2, double=True)
    assert atlas.state.selection == (words[2],)


def test_two_words_on_one_spot_still_show_their_cosine(first_start):
    first_start.act("present")
    first_start.window.search.search_for("cat dog")
    first_start.settle()
    assert any("cosine" in label.text for label in first_start.window.map.renderer.labels)


def test_selecting_the_end_of_an_arrow_keeps_the_labels_beside_it(first_start):
    first_start.click("paris")
    labelled = {label.text for label in first_start.window.map.renderer.labels}
    assert {"berlin", "paris", "stockholm", "lisbon"} <= labelled


def test_stability_is_filled_in_on_request_and_serves_every_word(app):
    library = Source(("example:library",))
    app.store.open(library, Recipe(dim=10, max_words=80))
    app.settle()
    built, panel = app.scene.space.build, app.window.findChild(WordsPanel).neighbours
    first, last = built.embedding.words[0], built.embedding.words[-1]
    app.search(first)
    assert panel.table.cells()[0][-1] == "Count" and "too rare" not in app.texts(panel)
    seen = set()
    app.store.activity.connect(lambda: seen.add(panel.status.text()))
    app.press("Check stability")
    assert any("7 of 20 rebuilds" in text for text in seen)
    app.search(last)
    expected = [[n.word, n.cosine, n.count, n.share] for n in stable_neighbors(built, last)]
    assert panel.table.cells()[1:11] == expected and "too rare" in app.texts(panel)
    app.store.open(library, Recipe(dim=5, max_words=80))
    app.settle()
    app.search(first)
    assert panel.table.cells()[0][-1] == "Count" and panel.check.isVisible()


def test_a_text_too_short_to_resample_says_so(app, text_file):
    app.open(text_file)
    app.search("cat")
    app.press("Check stability")
    assert "too short to resample" in app.texts()


def test_every_column_of_the_matrix_is_in_view_even_beside_a_long_formula(atlas):
    atlas.search("(paris + london + berlin + madrid + moscow) / 5 - france")
    atlas.store.set("select", selection=(*atlas.scene.embedding.words[:10], *atlas.state.selection))
    atlas.settle()
    matrix = atlas.window.findChild(WordsPanel).matrix
    layout = matrix.placed[0].layout
    assert layout.shape == (11, 11) and layout.cell.width() > 14
    assert layout.room.right() <= matrix.width() and len(matrix.table()) == 12
