import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.figures import exported_texts
from wvexplorer.gui.features.compare import commands
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import Key, Source
from wvexplorer.workspace.state import edits

WORDS = [f"w{letter}" for letter in "abcdefghijklmnopqrst"]
TEXT = Source(text=" ".join(np.random.default_rng(0).choice(WORDS, 600)))


def write_vectors(path, words, vectors):
    rows = (" ".join([word, *map(str, row)]) for word, row in zip(words, vectors, strict=True))
    path.write_text(f"{len(words)} {vectors.shape[1]}\n" + "\n".join(rows), "utf-8")
    return path


@pytest.fixture
def rotated(app, tmp_path, pick_file):
    """Random vectors beside themselves in reverse order, turned into more dimensions."""
    random = np.random.default_rng(1)
    vectors = random.normal(size=(20, 4))
    turn = np.linalg.qr(random.normal(size=(6, 6)))[0][:4]
    app.open(write_vectors(tmp_path / "a.vec", WORDS, vectors))
    pick_file(write_vectors(tmp_path / "b.vec", WORDS[::-1], (vectors @ turn)[::-1]))
    app.act("compare-file")
    return app.window.views.page("compare")


def test_a_rotated_copy_lands_on_the_same_map_and_shares_the_selection(app, rotated):
    first, second = rotated.maps.first, rotated.maps.second
    layout = second.picture.layout
    assert np.allclose(layout.coordinates[:, ::-1], first.picture.layout.coordinates, atol=1e-4)
    projected = layout.fit.plane.project_words(second.other[0].embedding)
    assert np.allclose(projected, layout.coordinates, atol=1e-4)
    assert "Mismatch here: 0%" in app.texts(rotated)
    x, y = second.renderer.pixel_of_row(0)
    spot = second.renderer.plot.translated(x, y).topLeft().toPoint()
    QTest.mouseClick(second.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert app.state.selection == (WORDS[-1],)


def test_neighbours_and_distances_of_a_rotated_copy_agree(app, rotated):
    QTest.keyClick(rotated.tabs, Qt.Key.Key_Right)
    app.settle()
    app.click_row(rotated.neighbours.most, 0)
    assert "10 of 10 neighbours" in app.texts(rotated)
    app.store.set("select", selection=("wa", "wb"))
    QTest.keyClick(rotated.tabs, Qt.Key.Key_Right)
    app.settle()
    rows = {row[0]: row[2:] for row in app.shown(rotated.figures.table)}
    assert rows["Dimensions"] == ["4", "6"]
    assert len(set(rows["wa – wb: cosine"])) == 1


def test_nothing_in_common_is_said_and_can_be_tried_again(app, rotated):
    commands.compare_with_source(app.window.context, Source(("example:pets",)))
    app.settle()
    assert "no word in common" in app.banner
    assert rotated.retry.isVisible()


def test_one_click_fills_a_column_for_each_method(app):
    app.store.open(TEXT, Recipe(method="cbow", epochs=2, dim=4))
    app.settle()
    app.act("compare-methods")
    header, *rows = app.window.views.page("compare").figures.table.cells()
    assert header[2:] == ["SVD", "Skip-gram", "CBOW", "GloVe"]
    assert min(next(row for row in rows if row[0] == "Seconds to build")[2:]) > 0


def test_the_maps_export_together_and_each_with_its_own_caption(app, rotated, pick_file, tmp_path):
    both = exported_texts(app, pick_file, tmp_path, "both maps", caption=True)
    assert all(f"{name}.vec: 20 words" in " ".join(" ".join(both).split()) for name in "ab")
    assert {"a.vec", "b.vec"} <= set(both) and both.count("wa") == 2
    assert "Mismatch here: 0%" in " ".join(" ".join(both).split())
    right = exported_texts(app, pick_file, tmp_path, "right map", caption=True)
    assert "b.vec: 20 words in 6 dimensions" in " ".join(right)


def test_an_outlier_of_the_right_map_starts_in_view(app, rotated, pick_file, tmp_path):
    vectors = np.random.default_rng(2).normal(size=(20, 4)) + np.array([30, 0, 0, 0])
    vectors[3] *= -1
    pick_file(write_vectors(tmp_path / "c.vec", WORDS, vectors))
    app.act("compare-file")
    maps = rotated.maps.first, rotated.maps.second
    app.qtbot.waitUntil(lambda: not any(each.is_gliding for each in maps))
    assert maps[0].renderer.viewport.camera == maps[1].renderer.viewport.camera
    for each in maps:
        view = each.renderer.viewport
        x, y = view.pixels(each.picture.layout.coordinates)
        assert 0 < x.min() < x.max() < view.width and 0 < y.min() < y.max() < view.height


def test_arrows_are_in_view_on_the_right_whatever_their_case(app, rotated, pick_file, tmp_path):
    vectors = np.random.default_rng(3).normal(size=(20, 4))
    pick_file(write_vectors(tmp_path / "c.vec", [word.upper() for word in WORDS], vectors))
    app.act("compare-file")
    app.store.edit("show", lambda s: edits.show_relation(s, "r", [("wa", "wb"), ("wc", "wd")]))
    app.settle()
    picture = rotated.maps.second.picture
    x, y = np.array([picture.spots[word] for word in ("WA", "WB", "WC", "WD")]).T
    assert (picture.home.x, picture.home.y) == pytest.approx(
        ((x.min() + x.max()) / 2, (y.min() + y.max()) / 2), abs=1e-5
    )


def test_score_files_add_up_and_a_bad_one_can_be_removed(app, rotated, pick_file, tmp_path):
    words = app.scene.embedding
    ratings = [f"wa,{word},{words.distance('wa', word).cosine:.6f}" for word in WORDS[1:]]
    best, second = (each.word for each in words.analogy("wa", "wb", "wc", 2))
    files = {"r.csv": "\n".join(ratings), "q.txt": f": s\nwa wb wc {best}\nwa wb wc {second}"}
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
        pick_file(tmp_path / name)
        app.act("compare-score-files")
    rows = {row[0]: row[1:] for row in app.shown(rotated.figures.table)}
    assert rows["r.csv: Spearman"] == ["19 of 19 pairs", "1.000", "1.000"]
    assert rows["q.txt: accuracy"] == ["2 of 2 questions", "0.500", "0.500"]
    pick_file(tmp_path / "gone.txt")
    app.press("Score files", rotated)
    assert "gone.txt" in app.banner
    app.press("Remove scored files", rotated)
    assert not app.state.comparing.questions and not rotated.retry.isVisible()


def test_the_choices_are_in_the_menu_bar(app):
    app.store.open(TEXT, Recipe(dim=4))
    app.settle()
    assert not app.window.menus.actions["compare-methods-svd"].isEnabled()
    app.act("compare-recipe")
    app.store.change_recipe("change", dim=3)
    app.settle()
    titles = app.window.views.page("compare").maps.titles
    assert "dim 3" in titles[0].text() and "dim 4" in titles[1].text()


def test_chance_stands_beside_the_overlap_and_no_neighbour_is_hidden(app):
    source = Source(("example:library",))
    app.store.open(source, Recipe(dim=10, max_words=80))
    app.settle()
    commands.compare_with(app.window.context, Key(source, Recipe(dim=10, max_words=30)))
    app.store.look_in("comparing", page="neighbours")
    app.settle()
    page = app.window.views.page("compare").neighbours
    assert "Builds of the same text keep" in page.overall.text()
    header, *rows = page.most.cells()
    assert header == ["Changed most", "Score", "Overlap", "Same text"] and rows[0][1] > rows[1][1]
    app.click_row(page.most, 0)
    own = [near.word for near in app.scene.neighbours[:10]]
    listed = [row[0] for row in app.shown(page.lists[0])]
    assert [text.split()[0] for text in listed[:10]] == own and "(only here)" in "".join(listed)
