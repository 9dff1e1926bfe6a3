"""Watching, stopping and replaying training, in a strip under the map."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QBoxLayout

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.training.strip import TrainingStrip

_LATER_MS = 80


def install(context: Context, under_map: QBoxLayout) -> None:
    store = context.store
    strip: TrainingStrip | None = None

    def is_trained() -> bool:
        built = store.scene.space.build if store.scene else None
        return bool(built and built.training)

    def can_play() -> bool:
        has_epochs = store.scene is not None and len(store.scene.space.epochs) > 1
        return has_epochs and is_trained() and not store.is_training

    def play() -> None:
        store.look(view="map")
        if strip:
            strip.toggle_play()

    def follow() -> None:
        if store.is_loading:  # a new map and new charts in one turn would stall the window
            QTimer.singleShot(_LATER_MS, context.parent, update)
        else:
            update()

    def update() -> None:
        nonlocal strip
        if strip is None and (store.wanted[1].method != "svd" or is_trained()):
            strip = TrainingStrip(context)
            under_map.addWidget(strip)
        if strip is not None:
            strip.setVisible(is_trained())

    context.changed.connect(follow)
    menu = context.menus.section("Analyse/Training", 69, can_play)
    menu.add("play-training", "&Play or pause", "Replay training, epoch by epoch", play)
    menu = context.menus.section("Analyse/Training", 69, lambda: store.is_training)
    tip = "End training now, and use the vectors as they are"
    menu.add("keep-training", "&Stop and keep", tip, store.keep_interim)
