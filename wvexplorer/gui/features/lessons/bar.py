"""The bar above the views that holds a step's text and the way through the lesson."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.lessons.question import QuestionBox, rich_label, show_text
from wvexplorer.gui.theme import GAP, MARGIN
from wvexplorer.gui.widgets.basic import (
    ElidedLabel,
    boxed,
    button,
    column,
    label,
    plain_tip,
    row,
    scrolling,
    stretched,
)
from wvexplorer.model.progress import Progress, silent
from wvexplorer.workspace.background_results import BackgroundResults
from wvexplorer.workspace.lessons.lesson import Step
from wvexplorer.workspace.lessons.player import Player
from wvexplorer.workspace.lessons.question import Question, pose
from wvexplorer.workspace.lessons.text import Figure, Filled, fill
from wvexplorer.workspace.scene.scene import Scene

_Said = tuple[Filled, Question[Filled] | None]
_MOST_OF_THE_HEIGHT = 0.4


class LessonBar(QFrame):
    def __init__(self, context: Context, player: Callable[[], Player | None]) -> None:
        super().__init__()
        self._store, self._player, run = context.store, player, context.menus.trigger
        self._results = BackgroundResults(self._store, self.refresh)
        self._step: Step | None = None
        self._shown: tuple[_Said, bool, theme.Theme] | None = None
        self.filled: Filled = ()
        self.setProperty("kind", "note")
        self.title, self.count = ElidedLabel("figure"), label(kind="hint", wrap=False)
        self.text = rich_label()
        self.back = button("Back", "The step before (Alt+Left)", partial(run, "previous-step"))
        self.next = button("Next", "The next step (Alt+Right)", partial(run, "next-step"))
        tip = "End the lesson and go back to your work"
        self.leave = button("Leave", tip, partial(run, "leave-lesson"))
        self.question = QuestionBox(self._fit, self._offer_next)
        top = stretched(row(self.title, self.count, self.back, self.next, self.leave), 1)
        inside = column(self.text, self.question)
        inside.setSpacing(GAP // 2)
        self._content = boxed(inside)
        self.area = scrolling(self._content)
        self.area.setStyleSheet("QScrollArea { background: transparent }")
        for widget in (self._content, self.area.viewport()):
            widget.setAutoFillBackground(False)
        self._content.installEventFilter(self)
        layout = column(top, self.area)
        layout.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.hide()
        context.changed.connect(self.refresh)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._fit()
        return False

    def _fit(self) -> None:
        """As tall as its text; a long one scrolls, and leaves the view its room."""
        wanted = max(0, self._content.heightForWidth(self.area.width()))
        self.area.setFixedHeight(min(wanted, round(_MOST_OF_THE_HEIGHT * self.window().height())))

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
        self._follow_figures(player)

    def _follow_figures(self, player: Player) -> None:
        """Earlier figures of the same step stay until the new ones are there."""
        step, scene = player.step, self._scene_to_measure(player)
        if step != self._step:
            self._step = step
            self.question.clear()
            self._show(_said(step, None), is_ready=False)
        if scene is None:
            self._results.clear()
            return
        inputs = step, scene.space, scene.layout, replace(scene.state, camera=None)
        if said := self._results.get("lesson figures", inputs, partial(_said, step, scene)):
            self._show(said, is_ready=True)

    def _offer_next(self) -> None:
        """Which also gives the arrow keys back to a presentation."""
        (self.next if self.next.isEnabled() else self).setFocus()

    def _scene_to_measure(self, player: Player) -> Scene | None:
        """None while the window still shows what came before the step."""
        scene = self._store.scene
        if scene and scene.space.key == self._store.wanted:
            return scene if player.has_arrived() else None
        return None

    def _show(self, said: _Said, is_ready: bool) -> None:
        if (said, is_ready, theme.current()) == self._shown and is_ready:
            return
        self._shown = said, is_ready, theme.current()
        self.filled, posed = said
        show_text(self.text, self.filled)
        self.text.setVisible(bool(self.filled))
        problems = [p.problem for p in self.filled if isinstance(p, Figure) and p.problem]
        tip = " ".join(dict.fromkeys(problems)) or "The figures in bold follow what you change."
        self.text.setToolTip(plain_tip(tip))
        self.question.pose(posed, is_ready)
        self._fit()


def _said(step: Step, scene: Scene | None, progress: Progress = silent) -> _Said:
    posed = pose(step.question, scene, progress) if step.question else None
    return fill(step.text, scene, progress), posed
