"""The bar above the views that holds a step's text and the way through the lesson."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from wvexplorer.gui.context import Context
from wvexplorer.gui.theme import GAP, MARGIN
from wvexplorer.gui.widgets.basic import (
    ElidedLabel,
    button,
    column,
    label,
    plain_tip,
    row,
    stretched,
)
from wvexplorer.workspace.background_results import BackgroundResults
from wvexplorer.workspace.lessons.player import Player
from wvexplorer.workspace.lessons.text import Figure, Filled, as_html, fill
from wvexplorer.workspace.scene.scene import Scene


class LessonBar(QFrame):
    def __init__(self, context: Context, player: Callable[[], Player | None]) -> None:
        super().__init__()
        self._store, self._player, run = context.store, player, context.menus.trigger
        self._results = BackgroundResults(self._store, self.refresh)
        self._step: object = None
        self.filled: Filled = ()
        self.setProperty("kind", "note")
        self.title, self.count = ElidedLabel("figure"), label(kind="hint", wrap=False)
        self.text = label()
        self.text.setTextFormat(Qt.TextFormat.RichText)
        self.back = button("Back", "The step before (Alt+Left)", partial(run, "previous-step"))
        self.next = button("Next", "The next step (Alt+Right)", partial(run, "next-step"))
        tip = "End the lesson and go back to your work"
        self.leave = button("Leave", tip, partial(run, "leave-lesson"))
        self.download = button("Download", "Fetch these vectors, and go on", self._download)
        self.question = label(kind="warning")
        top = stretched(row(self.title, self.count, self.back, self.next, self.leave), 1)
        asking = stretched(row(self.question, self.download), 1)
        layout = column(top, self.text, asking)
        layout.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        layout.setSpacing(GAP // 2)
        self.setLayout(layout)
        self.hide()
        context.changed.connect(self.refresh)

    def refresh(self) -> None:
        player = self._player()
        self.setVisible(player is not None)
        if player is None:
            self._results.clear()
            self._step = None
            return
        step, steps = player.step, len(player.lesson.steps)
        self.title.setText(": ".join(filter(None, (player.lesson.title, step.title))))
        self.count.setText(f"{player.number + 1} of {steps}")
        for each, can in ((self.back, player.number > 0), (self.next, player.number + 1 < steps)):
            if each.hasFocus() and not can:  # else one more Space would press the next button
                self.setFocus()
            each.setEnabled(can)
        asked = " and ".join(player.downloads)
        self.question.setText(f"This step needs {asked} from Hugging Face.")
        for widget in (self.question, self.download):
            widget.setVisible(bool(asked))
        self._follow_figures(player)

    def _follow_figures(self, player: Player) -> None:
        """Earlier figures of the same step stay until the new ones are there."""
        step, scene = player.step, self._scene_to_measure(player)
        if step is not self._step:
            self._step = step
            self._show(fill(step.text, None))
        if scene is None:
            self._results.clear()
            return
        inputs = step, scene.dataset, scene.layout, replace(scene.state, camera=None)
        filled = self._results.get("lesson figures", inputs, partial(fill, step.text, scene))
        if filled is not None and filled is not self.filled:
            self._show(filled)

    def _download(self) -> None:
        if player := self._player():
            player.agree_to_downloads()

    def _scene_to_measure(self, player: Player) -> Scene | None:
        """None while the window still shows what came before the step."""
        scene = self._store.scene
        if scene and not player.downloads and scene.dataset.key == self._store.wanted:
            return scene if player.has_arrived() else None
        return None

    def _show(self, filled: Filled) -> None:
        self.filled = filled
        self.text.setText(as_html(filled))
        problems = [each.problem for each in filled if isinstance(each, Figure) and each.problem]
        tip = " ".join(dict.fromkeys(problems)) or "The figures in bold follow what you change."
        self.text.setToolTip(plain_tip(tip))
