"""A transformer in the window: a word in context, a corpus's uses, and search by meaning."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QPlainTextEdit

from tests.formats.hub.tiny import write_model
from wvexplorer.formats.hub.encoder import Encoder
from wvexplorer.gui.features.documents.search import SearchPanel
from wvexplorer.gui.features.senses import SensesPanel
from wvexplorer.gui.features.senses.in_context import ContextPanel
from wvexplorer.model.items import Marked
from wvexplorer.spaces import encoding
from wvexplorer.workspace.scene.exported import exported
from wvexplorer.workspace.state.state import Filter
from wvexplorer.workspace.storage.wvx import save_workspace

FOLDER = "A model's folder…"
TEXTS = [
    f"The {a} bit the {b} on the bank."
    for a in ("dog", "man", "mouse")
    for b in ("loan", "river", "cheque", "man")
]


@pytest.fixture
def model(tmp_path, monkeypatch):
    folder = write_model(tmp_path / "tiny")
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getExistingDirectory", lambda *_: folder)
    return folder


@pytest.fixture
def notes(app, tmp_path):
    lines = [f"{1990 + n},{text}" for n, text in enumerate(TEXTS)]
    (tmp_path / "notes.csv").write_text("\n".join(["year,text", *lines]))
    app.open(tmp_path / "notes.csv")
    return app


def reopen_without_the_model(app, model, path):
    save_workspace(path, app.state, app.scene.space)
    encoding.unload()
    shutil.rmtree(model)
    app.store.history = type(app.store.history)(type(app.state)(*app.state.key))
    app.open(path)


def test_a_word_parts_from_the_table_to_the_last_layer(atlas, model, tmp_path):
    atlas.act("in-context")
    dialog = atlas.dialog()
    atlas.choose(dialog.findChild(QComboBox), FOLDER)
    dialog.findChild(QPlainTextEdit).setPlainText(" ")
    atlas.press("Show", dialog)
    assert "Type 1 to 50 sentences" in atlas.texts(dialog)
    dialog.findChild(QPlainTextEdit).setPlainText("The river bank.\n\nA bank <b>cheque")
    atlas.press("Show", dialog)
    panel = atlas.window.findChild(ContextPanel)
    marked = [Marked("The river bank.", 10, 14), Marked("A bank <b>cheque", 2, 6)]
    a, b = Encoder(model).words(marked)[:, -1]
    cosine = f"{a @ b / np.linalg.norm(a) / np.linalg.norm(b):.2f}".replace("-", "−")
    assert panel.cosine.text() == f"Cosine {cosine}"
    assert "<b>" not in panel.sentences.text()
    first, second = atlas.scene.drawn.embedding.words
    assert atlas.at(first) != atlas.at(second)
    atlas.store.set("select", selection=(first,))
    assert {first, second} <= set(atlas.labels)
    QTest.keyClick(panel.layer.slider, Qt.Key.Key_Home)
    atlas.settle()
    assert (panel.cosine.text(), atlas.at(first)) == ("Cosine 1.00", atlas.at(second))
    panel.sentences.linkActivated.emit("1 10 16")
    atlas.settle()
    assert "[che + ##que]" in panel.sentences.text()
    shown = atlas.texts(panel)
    reopen_without_the_model(atlas, model, tmp_path / "work.wvx")
    assert atlas.texts(panel) == shown
    QTest.keyClick(panel.layer.slider, Qt.Key.Key_End)
    atlas.settle()
    assert "Layer 2 of 2" in atlas.texts(panel)
    atlas.store.set("filter", filters=(Filter(text="river"),))
    assert exported(atlas.scene).drawn.layout.coordinates.shape == (2, 1)


def test_uses_take_a_model_and_a_layer(notes, model):
    notes.search("bank")
    notes.press("Uses of this word")
    panel = notes.window.findChild(SensesPanel)
    assert not panel.layer.isVisible()
    notes.choose(panel.vectors, FOLDER)
    QTest.keyClick(panel.layer.slider, Qt.Key.Key_Left)
    assert notes.scene.drawn.senses  # the map stays while the next layer is worked out
    notes.settle()
    marked = [Marked(text, len(text) - 5, len(text) - 1) for text in TEXTS]
    expected = Encoder(model).words(marked)[:, 2]
    assert notes.scene.drawn.senses.found.uses.vectors == pytest.approx(expected, abs=1e-5)
    assert "Chance alone" in notes.texts(panel)
    assert "year" in notes.scene.drawn.space.metadata


def test_a_sentence_finds_passages_with_or_without_a_model(notes, model, tmp_path, monkeypatch):
    query = TEXTS[7].lower()
    notes.search(query)
    panel, name = notes.window.findChild(SearchPanel), f"“{query}”"

    def best():
        return panel.hits.text().split("</p>")[0]

    for part in ("1.00", TEXTS[7], "year 1997"):
        assert part in best()
    assert name in notes.labels
    assert set(notes.labels) - {name} <= set(TEXTS)
    assert len(notes.labels) > 1
    notes.choose(panel.unit, "One line each")
    assert "line 8" in best()
    notes.act("undo")
    notes.search("xyzzy plugh frob")
    assert "None of the words" in notes.banner
    assert notes.state.queries == [query]
    notes.search(query)
    monkeypatch.setattr(encoding, "_FIRST_CHARACTERS", 100)
    counts = set()
    notes.store.changed.connect(lambda: counts.add(int(notes.scene.drawn.embedding.usable.sum())))
    notes.choose(panel.vectors, FOLDER)
    assert {3, 12} <= counts  # rows appear as they are encoded
    expected = Encoder(model).texts(TEXTS)
    assert notes.scene.drawn.embedding.vectors == pytest.approx(expected, abs=1e-5)
    assert TEXTS[7] in best()
    hits = panel.hits.text()
    reopen_without_the_model(notes, model, tmp_path / "work.wvx")
    assert (panel.hits.text(), notes.state.sentence_model) == (hits, model)
    notes.search("the dog and the river")
    assert "no model folder" in notes.banner
    assert notes.state.queries == [query]
    assert notes.scene.drawn.embedding.vectors == pytest.approx(expected, abs=1e-5)


def test_a_download_waits_for_the_user_and_a_failure_leaves_the_map(notes, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr("wvexplorer.formats.hub.networks.download_size", lambda *_: 91e6)
    notes.act("map-documents")
    notes.choose(notes.window.findChild(SearchPanel).vectors, "MiniLM")
    assert notes.state.sentence_model == ""
    notes.press("Download 91 MB")
    assert "not downloaded yet" in notes.banner
    assert (notes.state.sentence_model, len(notes.scene.drawn.embedding)) == ("", 12)


def test_a_word_that_the_table_lacks_is_made_of_its_pieces(app, model):
    app.open(model)
    app.search("cheque")
    assert "The mean of its pieces: che + ##que." in app.texts()
    assert "cheque" in app.labels


def test_a_list_of_words_is_no_sentence(notes):
    for listed in ("dog man mouse", "the, dog, man"):
        notes.search(listed)
        assert (notes.state.trail[-1].kind, notes.state.points) == ("words", ())
