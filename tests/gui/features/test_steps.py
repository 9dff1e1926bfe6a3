import gc
import weakref

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPlainTextEdit

import wvexplorer as wv
from tests.model.vectors.test_translation import languages, pairs
from wvexplorer.gui.features.compare.pages import TablePage
from wvexplorer.gui.features.dimensions.shape import ShapePage
from wvexplorer.gui.features.steps import StepsPanel
from wvexplorer.gui.features.steps.translation import Rotation, Translations
from wvexplorer.spaces.steps.transforms import DropTop, Whiten
from wvexplorer.workspace.scene.neighbour_layout import neighbour_map_name
from wvexplorer.workspace.state import edits
from wvexplorer.workspace.storage.wvx import save_workspace


def scripted(app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app.act("copy-python")
    names = {}
    exec(QApplication.clipboard().text(), names)
    return names["e"]


def test_steps_are_listed_changed_taken_out_and_undone(atlas):
    raw, panel = atlas.scene.embedding, atlas.window.findChild(StepsPanel)
    stored, plain_map = raw.vectors.copy(), neighbour_map_name(atlas.scene)
    atlas.act("drop-top")
    first = weakref.ref(atlas.scene.space)
    atlas.type_into(panel.lines[0].count, "2")
    atlas.act("whiten")
    assert atlas.state.steps == (DropTop(2), Whiten())
    assert atlas.scene.space.parent.embedding is raw
    assert neighbour_map_name(atlas.scene) != plain_map
    expected = raw.drop_top(2).whiten().vectors
    np.testing.assert_allclose(atlas.scene.embedding.vectors, expected, atol=0.01)
    gc.collect()
    assert first() is None
    atlas.qtbot.mouseClick(panel.lines[0].remove, Qt.MouseButton.LeftButton)
    atlas.settle()
    assert atlas.state.steps == (Whiten(),) and not panel.lines[1].isVisible()
    for _ in range(4):
        atlas.act("undo")
    assert atlas.scene.embedding is raw
    np.testing.assert_array_equal(raw.vectors, stored)


def test_before_stands_beside_after(atlas):
    atlas.act("drop-top")
    before = atlas.scene.embedding.geometry()
    atlas.act("whiten")
    atlas.press("Before and after")
    rows = {row[0]: row for row in atlas.window.findChild(TablePage).table.cells()}
    assert rows["Figure"][2:] == ["SVD, Remove top 3", "SVD, Remove top 3, Whiten"]
    assert rows["Worst hub's share"][2] == before.hubs[0].share
    assert atlas.window.store.resolver.at_hand(atlas.state.key) is atlas.scene.space


def test_the_shape_and_the_baseline(atlas):
    mean = f"{atlas.scene.embedding.geometry().mean_cosine:.2f}"
    atlas.search("king")
    assert f"Two random words have a cosine of {mean}." in atlas.texts()
    atlas.window.store.look_in("geometry", page="shape")
    atlas.window.store.look(view="dimensions")
    atlas.settle()
    page = atlas.window.findChild(ShapePage)
    assert mean in page.summary.text() and len(page.hubs.rows) == 20


def test_debiasing_is_checked_scripted_and_saved(atlas, tmp_path, monkeypatch):
    raw = atlas.scene.embedding
    atlas.act("remove-direction")
    for typed in ("xyzzy plugh", "man woman"):
        atlas.dialog().findChild(QPlainTextEdit).setPlainText(typed)
        atlas.press("Remove", atlas.dialog())
    atlas.press("Is the bias gone?")
    with pytest.warns(UserWarning):
        expected = wv.debias(raw, [("man", "woman")], "careers-and-gender")
    assert f"{expected.accuracy:.0%}" in atlas.texts()
    assert f"Effect size before: {expected.effect_before:.2f}" in atlas.texts()
    assert ("The bias remains" in atlas.texts()) == ("lean more to" in atlas.texts())
    atlas.window.store.set_in("scoring", "axis", page="axis", ends=("man", "woman"))
    atlas.settle()
    assert "“Remove man–woman” took this direction away" in atlas.texts()
    atlas.act("undo")
    shown = atlas.scene.embedding.vectors
    np.testing.assert_allclose(scripted(atlas, tmp_path, monkeypatch).vectors, shown, atol=1e-4)
    save_workspace(tmp_path / "w.wvx", atlas.state, atlas.scene.space)
    np.testing.assert_array_equal(wv.load(tmp_path / "w.wvx").vectors, shown)


def test_two_languages_share_the_map(app, tmp_path, pick_file, monkeypatch):
    for each, name in zip(languages(dims=(8, 10)), ("alpha", "beta"), strict=True):
        wv.save(each, tmp_path / f"{name}.vec")
    app.open(tmp_path / "alpha.vec")
    pick_file(tmp_path / "beta.vec")
    app.act("translate")
    panel = app.window.findChild(Rotation)
    assert "needs a dictionary" in app.texts(panel)
    assert app.scene.colours.categories == ("alpha", "beta")

    (tmp_path / "pairs.csv").write_text("\n".join(map(",".join, pairs(60))))
    pick_file(tmp_path / "pairs.csv")
    app.choose(panel.dictionary, "A dictionary file…")
    assert panel.finding.figure.text() == "100%"
    lines = app.window.map.picture.lines
    assert lines and all(line.start[1:] == line.end[1:] for line in lines)
    app.qtbot.mouseClick(panel.replay, Qt.MouseButton.LeftButton)
    assert app.window.map.is_gliding
    app.search("b99")
    assert app.shown(app.window.findChild(Translations).table)[0][0] == "a99"
    both = app.scene.embedding
    assert both.analogy("a1", "b1", "a99")[0].word == "b99"
    for question, initials in {"a1 b1 a9": "b", "b1 a1 b9": "a", "a1 a2 b9": "b"}.items():
        assert {each.word[0] for each in both.analogy(*question.split())} == {initials}
    assert {each.word[0] for each in both.analogy("a1", "a2", "a9")} == {"a", "b"}

    shown = app.scene.embedding
    assert scripted(app, tmp_path, monkeypatch).words == shown.words
    store = app.window.store
    save_workspace(
        tmp_path / "w.wvx", app.state, app.scene.space, others=store.spaces_of(app.scene)[1:]
    )
    for name in ("pairs.csv", "beta.vec"):
        (tmp_path / name).unlink()
    np.testing.assert_array_equal(wv.load(tmp_path / "w.wvx").vectors, shown.vectors)

    app.keys("Esc")
    app.keys("Esc")
    store.edit("draw", lambda state: edits.add_pairs(state, [("b7", "a7"), *pairs(3)]))
    app.choose(panel.dictionary, "My arrows")
    assert app.state.steps[0].pairs == (("a7", "b7"), *pairs(3))
    assert "too small" in app.texts(panel)


def test_a_downloaded_model_opens_without_its_top_components(atlas, monkeypatch):
    opened = []
    monkeypatch.setattr(atlas.window.opener, "open", lambda _, steps: opened.append(steps))
    for title in ("GPT-2", "GloVe 6B"):
        atlas.act(f"download-{title}")
    assert opened == [(DropTop(3),), ()]
