from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.figures import exported_texts
from wvexplorer.gui.features import training
from wvexplorer.model.recipe import Recipe
from wvexplorer.spaces.key import Key, Source

WORDS = [f"w{letter}" for letter in "abcdefghijklmnopqrst"]
TEXT = Source(text=" ".join(np.random.default_rng(0).choice(WORDS, 600)))


def test_training_is_scrubbed_and_replayed(app, monkeypatch, pick_file, tmp_path):
    monkeypatch.setattr(training, "STEP_MS", 1)
    app.store.open(TEXT, Recipe(method="glove", epochs=3, dim=4))
    app.settle()
    shown = app.window.findChild(training.TrainingStrip)
    assert "Epoch 3 of 3" in app.texts(shown)
    QTest.keyClick(shown.slider, Qt.Key.Key_Left)
    assert "Epoch 2 of 3" in app.texts(shown)
    assert np.array_equal(app.scene.embedding.vectors, app.scene.space.epochs[2].vectors)
    app.press("Play", shown)
    app.qtbot.waitUntil(lambda: app.state.epoch is None)
    app.act("view-scores")
    seen = set()
    app.store.changed.connect(lambda: seen.add(app.state.epoch))
    app.act("play-training")
    app.qtbot.waitUntil(lambda: seen == {0, 1, 2, None})
    assert "Loss" in exported_texts(app, pick_file, tmp_path, "loss")
    app.choose(shown.which, "Fit")
    assert "Log count" in exported_texts(app, pick_file, tmp_path, "training")
    app.store.change_recipe("change", method="skipgram", learning_rate=1000.0)
    app.settle()
    assert "diverged" in app.banner
    assert app.state.recipe.learning_rate is None
    app.store.switch("change", Key(TEXT, replace(app.state.recipe, method="svd")))
    app.settle()
    assert not shown.isVisible()


def test_stop_and_keep_ends_a_long_run_whose_frames_are_dropped(app):
    frames = set()
    app.store.changed.connect(lambda: frames.add(app.scene and app.scene.space))
    app.store.open(TEXT, Recipe(method="skipgram", epochs=1000, dim=1000, negative=50))
    app.qtbot.waitUntil(lambda: bool(app.scene and app.scene.space.epochs[2:]), timeout=60_000)
    app.press("Stop and keep")
    kept = app.scene.space
    assert len(frames - {None}) < len(kept.epochs) < 1000
    assert app.store.cache.get(kept.key) is kept
    assert f"Trained for {kept.epochs[-1].number} of 1000" in app.texts()
