"""The status bar: what the axes were fitted to, and the progress of any work."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar

from wvexplorer.gui.context import Context
from wvexplorer.gui.panel import Panel
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import ElidedLabel, boxed, button, label, row
from wvexplorer.workspace.scene.caption import describe_plane
from wvexplorer.workspace.scene.scene import Scene


class Status(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.caption, self.stage = ElidedLabel(), label(wrap=False)
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setFixedWidth(130)
        self.cancel = button(
            "Cancel", "Stop this work and keep the map as it was.", self.store.cancel
        )
        self.work = boxed(row(self.stage, self.bar, self.cancel))
        layout = row(self.caption, self.work)
        layout.setContentsMargins(MARGIN, 0, 0, 0)
        layout.setStretch(0, 1)
        layout.setAlignment(self.work, Qt.AlignmentFlag.AlignRight)  # also without the caption
        self.setLayout(layout)
        self.work.hide()
        self.store.activity.connect(self._show_progress)

    def depends_on(self, scene: Scene) -> object:
        state = scene.state
        return scene.drawn.layout, state.visible_pairs, state.active_relation, _shows_slices(scene)

    def redraw(self, scene: Scene) -> None:
        self.caption.setText("" if _shows_slices(scene) else describe_plane(scene.drawn))
        self.setMinimumHeight(self.cancel.sizeHint().height() + 2)  # or work would shift the map

    def _show_progress(self) -> None:
        tasks = list(self.store.jobs.shown().values())
        if tasks:
            self.stage.setText(tasks[-1].stage or "Starting")
            self.bar.setValue(round(1000 * tasks[-1].done))
        self.work.setVisible(bool(tasks))


def _shows_slices(scene: Scene) -> bool:
    """Their picture is not the map, so the map's caption would be false of it."""
    return scene.state.view == "compare" and scene.state.comparing.page == "change"
