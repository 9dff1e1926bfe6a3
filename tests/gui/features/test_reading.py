import shutil
from pathlib import Path

from tests.formats.corpus.samples import MARKED_UP, pdf
from wvexplorer.gui.features.settings import SourcePanel
from wvexplorer.gui.features.settings.recipe import RecipePanel

# Saved by the release that wrote version 1, from a folder with this text.
OLD = Path(__file__).parents[2] / "workspace" / "storage" / "version-1-mill.wvx"
MILL = (
    "Header\n*** START OF THE PROJECT GUTENBERG EBOOK MILL ***\nThe ﬁrst mil-\nler met the first "
    "miller.\n*** END OF THE PROJECT GUTENBERG EBOOK MILL ***\nLicence\n"
)


def test_tags_among_the_commonest_tokens_bring_a_question(app, tmp_path):
    (tmp_path / "t.txt").write_text("The cat <seg id=7> sat on a mat </seg> by a dog. " * 30)
    app.open(tmp_path / "t.txt")
    assert "seg" in app.banner and "How should this text be read?" in app.banner
    app.press("Without them")
    assert "cat" in app.scene.embedding and "seg" not in app.scene.embedding
    assert "commonest" not in app.banner


def test_markup_can_be_kept(app, tmp_path):
    (tmp_path / "a.txt").write_text(MARKED_UP["penn.txt"], "utf-8")
    app.open(tmp_path / "a.txt")
    assert "word tags" in app.banner and "nn" not in app.scene.embedding
    app.unfold("Details")
    app.press("Keep markup")
    assert "nn" in app.scene.embedding


def test_the_language_parts_words_and_picks_stop_words(app, tmp_path):
    (tmp_path / "a.txt").write_text("L'eau coule, l'homme boit eau froide.", "utf-8")
    app.open(tmp_path / "a.txt")
    app.unfold("Details")
    assert not app.window.findChild(SourcePanel).keep_markup.isVisible()
    controls = app.window.findChild(RecipePanel).controls
    app.press("More")
    app.choose(controls["language"], "English")
    assert "l'eau" in app.scene.embedding
    app.choose(controls["language"], "French")
    app.choose(controls["stopwords"], "By language")
    assert list(app.scene.embedding.words) == ["eau", "coule", "homme", "boit", "froide"]
    assert controls["stopwords"].currentText() == "By language"


def test_a_version_1_workspace_finds_its_text_unchanged(app, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "mill.txt").write_text(MILL, "utf-8")
    (tmp_path / "texts" / "then skipped.pdf").write_bytes(pdf(["other words"]))
    app.open(shutil.copy(OLD, tmp_path))
    assert app.scene.space.build and "has changed" not in app.banner
    assert {"gutenberg", "ﬁrst", "ler"} <= set(app.scene.embedding.words)
    app.unfold("Details")
    app.press("Keep markup")
    assert "gutenberg" not in app.scene.embedding and "other" in app.scene.embedding
