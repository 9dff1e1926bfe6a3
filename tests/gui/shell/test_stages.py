"""The card that shows a long build's stages and workers."""

import queue
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QCursor

from tests.gui.shell.test_calm import SMALL, controls, places
from wvexplorer.gui.shell import stages
from wvexplorer.model.progress import on_workers


def follow(reports, task):
    while report := reports.get(timeout=30):
        task(*report)


def test_stages_and_workers_show_and_move_nothing(atlas, qtbot, monkeypatch):
    window, card, reports = atlas.window, atlas.window.status.card, queue.SimpleQueue()
    window.resize(SMALL)
    atlas.settle()
    QCursor.setPos(window.mapToGlobal(QPoint()))
    before = places(window), [*controls(window), "Cancel"]

    def report(stage, done):
        reports.put((stage, done))
        qtbot.waitUntil(lambda: window.status.bar.value() == 1000 * done)
        card.refresh()

    monkeypatch.setattr(stages, "LONG_SECONDS", 1000)
    atlas.store.run("long", partial(follow, reports), lambda _: None)
    report("Reading text", 1)
    report("Finding words", 0.5)
    assert not card.isVisible()
    monkeypatch.setattr(stages, "LONG_SECONDS", 0)
    qtbot.waitUntil(card.isVisible)
    assert not card.workers.isVisible()

    threads = {f"tcp://node-{n:02}.example:1": 4 for n in range(64)}
    report(on_workers("Counting pairs", threads), 0.25)
    assert card.workers.text().startswith("64 workers\n256 threads at node-00.example, node-01")
    del threads["tcp://node-00.example:1"]
    report(on_workers("Counting pairs", threads), 0.75)
    assert card.workers.text().startswith("63 workers, down from 64\n252 threads at node-01")
    assert card.names.text().split("\n") == ["Reading text", "Finding words", "Counting pairs"]
    assert ["%" in line for line in card.figures.text().split("\n")] == [False, False, True]
    assert "75%" in card.figures.text()
    assert (places(window), sorted(controls(window))) == (before[0], sorted(before[1]))
    assert window.size() == SMALL
    assert card.parentWidget().rect().contains(card.geometry())

    QCursor.setPos(card.mapToGlobal(card.rect().center()))
    qtbot.waitUntil(card.isHidden)
    QCursor.setPos(window.mapToGlobal(QPoint()))
    qtbot.waitUntil(card.isVisible)
    reports.put(None)
    qtbot.waitUntil(lambda: card.isHidden() and not card.timer.isActive())
