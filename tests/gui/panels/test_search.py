import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from wvexplorer.gui.features.settings.recipe import RecipePanel
from wvexplorer.gui.features.words.panel import WordsPanel


def test_search_completes_and_goes_to_the_word(atlas):
    box = atlas.window.search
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
    whole = renderer.viewport
    assert renderer.pixels["germany"] == pytest.approx((whole.width / 2, whole.height / 2), abs=1)


def test_an_unknown_word_gets_near_spellings_and_an_offer_of_real_vectors(atlas):
    atlas.search("germny")
    assert "'germny' is not in the vocabulary" in atlas.banner
    assert "Get real vectors" in [button.text() for button in atlas.window.banner.buttons]
    atlas.press("germany")
    assert atlas.state.selection == ("germany",) and not atlas.banner


def test_a_lists_known_words_are_shown_and_the_others_named(atlas):
    atlas.search("king xyzzy woman plugh")
    assert atlas.state.selection == ("king", "woman")
    assert "xyzzy" in atlas.banner and "plugh" in atlas.banner
    atlas.window.search.clear()
    atlas.search("cat + xyzzy")
    assert atlas.state.selection == ("king", "woman")


def test_a_rare_word_is_explained_and_can_be_kept(app):
    app.open("example:weather")
    app.window.findChild(RecipePanel).fold.set_open(True)
    app.type_into(app.window.findChild(RecipePanel).controls["min_count"], "2")
    rare = app.scene.space.build.tokens.types[-1]
    app.search(rare)
    assert "is in the text once, but is too rare to keep" in app.banner
    app.press("Lower it to 1")
    assert rare in app.scene.embedding


def test_arithmetic_is_a_point_that_is_measured_like_a_word(atlas):
    atlas.search("king - man + woman")
    assert not atlas.window.findChild(WordsPanel).neighbours.isVisible()  # the answers say it all
    atlas.click(atlas.label("queen"))
    score = atlas.scene.embedding.analogy("man", "king", "woman")[0].score
    assert atlas.shown(atlas.window.findChild(WordsPanel).measures)[0][1] == f"{score:.3f}"
    atlas.search("king - (man")
    assert atlas.banner and len(atlas.state.selection) == 2


def test_undo_after_a_search_undoes_the_selection(atlas):
    atlas.search("cat")
    assert atlas.window.search.hasFocus() and atlas.state.selection == ("cat",)
    atlas.keys("Ctrl+Z")
    assert atlas.state.selection == () and not atlas.window.search.text()
