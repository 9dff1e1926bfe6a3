"""The actions for watching training, and the strip's place under the map."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from wvexplorer.gui.feature import Action

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from wvexplorer.gui.shell.window import Window

_LATER_MS = 80


def is_trained(window: "Window") -> bool:
    scene = window.store.scene
    return bool(scene and scene.dataset.build and scene.dataset.build.training)


def can_keep(window: "Window") -> bool:
    store = window.store
    dataset = store.scene.dataset if store.scene else None
    return bool(store.is_loading and dataset and dataset.epochs and dataset.key == store.wanted)


def _can_play(window: "Window") -> bool:
    scene = window.store.scene
    has_epochs = scene is not None and len(scene.dataset.epochs) > 1
    return has_epochs and is_trained(window) and not can_keep(window)


def _play(window: "Window") -> None:
    from wvexplorer.gui.features.compare.strip import TrainingStrip

    window.store.look(view="map")
    if strip := window.findChild(TrainingStrip):
        strip.toggle_play()


def install(window: "Window") -> None:
    strip: QWidget | None = None

    def follow() -> None:
        if window.store.is_loading:  # a new map and new charts in one turn would stall the window
            QTimer.singleShot(_LATER_MS, window, update)
        else:
            update()

    def update() -> None:
        nonlocal strip
        if strip is None and (window.store.wanted[1].method != "svd" or is_trained(window)):
            from wvexplorer.gui.features.compare.strip import TrainingStrip  # loads pyqtgraph

            strip = TrainingStrip(window)
            window.map_column.addWidget(strip)
        if strip is not None:
            strip.setVisible(is_trained(window))

    window.changed.connect(follow)


ACTIONS = (
    Action(
        "play-training",
        "Analyse/Training",
        "&Play or pause",
        "Replay training, epoch by epoch",
        _play,
        section=69,
        enabled=_can_play,
    ),
    Action(
        "keep-training",
        "Analyse/Training",
        "&Stop and keep",
        "End training now, and use the vectors as they are",
        lambda window: window.store.keep_interim(),
        section=69,
        enabled=can_keep,
    ),
)
