from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from wvexplorer.gui.features.workspace_files.autosave import KEEP_AFTER_MS
from wvexplorer.gui.features.workspace_files.workspace_file import LINKED
from wvexplorer.model.recipe import Recipe
from wvexplorer.model.vectors.embedding import Embedding
from wvexplorer.spaces.key import Source, source_at
from wvexplorer.spaces.load import Request, load
from wvexplorer.spaces.space import Reading, Space
from wvexplorer.workspace.scene.scene import Scene
from wvexplorer.workspace.state.state import Camera, Relation, State
from wvexplorer.workspace.storage.autosave import AutosaveFolder, abandoned
from wvexplorer.workspace.storage.wvx import open_workspace, save_workspace

TEXT = "The cat sat on the mat. The dog sat on the rug. A cat saw a dog."
PAIRS = (("france", "paris"), ("japan", "tokyo"), ("italy", "rome"))
Answer = QMessageBox.StandardButton


def draw_arrows(app):
    app.store.set("arrows", relations=(Relation("mine", PAIRS),), active_relation="mine")
    app.settle()


def scene_of(words, dim=3):
    vectors = np.random.default_rng(0).normal(size=(len(words), dim))
    source, reading = Source(("memory:test",)), Reading(is_corpus=False)
    return Scene(State(source), Space(source, Recipe(), Embedding(words, vectors), reading))


@pytest.fixture
def moved_text(app, tmp_path):
    """Opens a workspace whose text has moved, and whose vectors a rebuild would not give."""
    (text := tmp_path / "pets.txt").write_text(TEXT)
    built = load(Request(source_at([text]), Recipe()))
    own = Embedding(built.embedding.words, built.embedding.vectors + 1)
    save_workspace(tmp_path / "w.wvx", State(built.source), replace(built, embedding=own))
    moved = text.rename(tmp_path / "moved.txt")
    app.open(tmp_path / "w.wvx")
    return moved


def test_a_saved_workspace_comes_back(atlas, pick_file, tmp_path):
    draw_arrows(atlas)
    atlas.search("paris")
    atlas.store.look(camera=Camera(0, 0, 1, 1))
    saved = atlas.state
    assert atlas.window.isWindowModified()
    pick_file(tmp_path / "demo.wvx")
    atlas.keys("Ctrl+S")
    assert atlas.banner == "Saved demo.wvx."
    assert not atlas.window.isWindowModified()
    atlas.window.opener.open(Source(text=TEXT))
    atlas.settle()
    atlas.act("open")
    assert atlas.state == saved
    assert atlas.scene.space.build  # an example's text needs no asking


def test_a_damaged_workspace_keeps_the_map(atlas, tmp_path):
    (tmp_path / "bad.wvx").write_text("not a zip")
    atlas.open(tmp_path / "bad.wvx")
    assert "bad.wvx is damaged" in atlas.banner
    assert atlas.state.source.title == "World atlas"


def test_moved_text_is_asked_for_and_the_saved_vectors_stay(app, moved_text, pick_file):
    vectors = app.scene.embedding.vectors.copy()
    app.act("find-text")
    assert "Where is pets.txt?" in app.banner
    pick_file(moved_text)
    app.press("Choose files")
    assert app.state.source.paths == [moved_text]
    assert app.scene.space.build.tokens.frequency("the") == 4
    assert np.array_equal(app.scene.embedding.vectors, vectors)


def test_changed_text_is_noticed(app, moved_text, pick_file):
    moved_text.write_text(TEXT + " The end.")
    app.store.change_recipe("window", window=1)
    app.settle()
    pick_file(moved_text)
    app.press("Choose files")
    assert "has changed" in app.banner
    assert app.scene.space.build is None
    app.press("Rebuild")
    assert "end" in app.scene.embedding.words


def test_closing_asks_only_about_real_work(app, monkeypatch, pick_file, tmp_path):
    app.open("example:atlas")
    app.search("paris")
    assert not app.window.isWindowModified()
    draw_arrows(app)
    monkeypatch.setattr(QMessageBox, "exec", lambda _: Answer.Cancel)
    assert not app.window.close()
    monkeypatch.setattr(QMessageBox, "exec", lambda _: Answer.Save)
    pick_file(tmp_path / "last.wvx")
    app.act("quit")
    assert not app.window.isVisible()
    assert open_workspace(tmp_path / "last.wvx")[0].active_pairs == PAIRS


def test_unsaved_work_is_kept_but_not_offered_to_a_second_copy(atlas, private_folders, qtbot):
    draw_arrows(atlas)
    qtbot.waitUntil(
        lambda: bool(list(private_folders.rglob("vectors.wvx"))), timeout=5 * KEEP_AFTER_MS
    )
    assert abandoned() == []
    assert atlas.window.close()
    assert not list(private_folders.rglob("vectors.wvx"))


def test_work_is_offered_back_after_a_crash(app, private_folders):
    lost = scene_of(["a", "b", "c"])
    state = replace(lost.state, relations=(Relation("mine", (("a", "b"),)),))
    (kept := AutosaveFolder()).keep_state(state)
    kept.keep_spaces([lost.space])
    folder = next(private_folders.rglob("state.json")).parent
    folder = folder.rename(folder.with_name(folder.name.split("-")[0] + "-1-earlier"))
    app.window.opener.open(Source(text=TEXT))
    app.settle()
    assert "unsaved work" in app.banner
    app.press("Restore")
    assert app.state == state
    assert np.array_equal(app.scene.embedding.vectors, lost.embedding.vectors)
    assert not folder.exists()
    assert len(list(private_folders.rglob("state.json"))) == 1


def test_one_save_offers_a_link_as_a_type_of_file(app, monkeypatch, tmp_path):
    rows = np.random.default_rng(0).normal(size=(200, 100)).round(4)
    text = "".join(f"w{n} {' '.join(map(str, row))}\n" for n, row in enumerate(rows))
    (tmp_path / "v.txt").write_text(text)
    app.open(tmp_path / "v.txt")

    def saves():
        (menu := app.window.menus.menu("File")).aboutToShow.emit()
        return [each.text() for each in menu.actions() if "Save" in each.text()]

    def choose(dialog):
        if (tmp_path / "copy.wvx").exists():
            dialog.selectNameFilter(LINKED)
            dialog.selectFile(str(tmp_path / "link.wvx"))
        else:
            dialog.selectFile(str(tmp_path / "copy.wvx"))
        return True

    monkeypatch.setattr(QFileDialog, "exec", choose)
    assert saves() == ["&Save"]
    app.act("save")
    assert saves() == ["&Save", "Save &as…"]
    app.act("save-as")
    assert (tmp_path / "link.wvx").stat().st_size < 8_000 < (tmp_path / "copy.wvx").stat().st_size
