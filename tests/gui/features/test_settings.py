from PySide6.QtWidgets import QScrollArea

from wvexplorer.gui.features.settings import SourcePanel
from wvexplorer.gui.features.settings.recipe import RecipePanel

VECTORS = "paris 1 0 0\nfrance 1 1 0\n<b>bold</b> 0 1 1\n&amp; 0 0 1\n=1+1 1 0 1\n"


def test_the_recipe_shows_what_is_used_and_a_change_keeps_the_selection(app, text_file):
    app.open(text_file)
    app.search("cat")
    app.unfold()
    controls = app.window.findChild(RecipePanel).controls
    assert (controls["window"].text(), controls["weighting"].currentText()) == ("5", "PPMI")
    tokens = app.scene.space.build.tokens
    app.choose(controls["preset"], "Textbook")
    app.type_into(controls["dim"], "3")
    assert controls["weighting"].currentText() == "None" and "3 dimensions" in app.texts()
    assert app.scene.space.build.tokens is tokens and app.state.selection == ("cat",)

    app.press("More")
    app.choose(controls["stopwords"], "English")
    assert "the" not in app.scene.embedding
    app.type_into(controls["min_count"], "50")
    assert "lower min_count" in app.banner and controls["min_count"].text() == "1"


def test_memory_and_a_cluster_are_typed_and_a_bad_one_changes_nothing(app, text_file):
    app.open(text_file)
    controls = app.window.findChild(RecipePanel).controls
    app.unfold("More")
    app.type_into(controls["memory"], "500 MB")
    app.type_into(controls["memory"], "plenty")
    assert "such as 500MB" in app.banner and controls["memory"].text() == "500 MB"
    assert app.state.recipe.memory == "500 MB" and controls["scheduler"].isVisible()


def test_vectors_can_be_limited_or_read_as_text(app, tmp_path):
    (tmp_path / "v.txt").write_text(VECTORS)
    app.open(tmp_path / "v.txt")
    panel = app.window.findChild(SourcePanel)
    app.unfold()
    app.type_into(panel.limit, "2")
    assert list(app.scene.embedding.words) == ["paris", "france"]
    app.choose(panel.kind, "Text")
    assert "bold" in app.scene.embedding and app.scene.space.build


def test_more_needs_no_sideways_scrolling(atlas):
    atlas.unfold("More")
    area = atlas.window.left.findChild(QScrollArea)
    assert area.verticalScrollBar().isVisible() and not area.horizontalScrollBar().isVisible()
