"""A step's text and the way through the lesson: above the views, or beside them to present."""

import html
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from string import ascii_uppercase
from typing import Protocol

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QWidget,
)

from wvexplorer.gui import theme
from wvexplorer.gui.context import Context
from wvexplorer.gui.theme import GAP, MARGIN
from wvexplorer.gui.widgets.basic import (
    boxed,
    button,
    check_box,
    column,
    label,
    plain_tip,
    rich_label,
    row,
    scrolling,
    stretched,
)
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress, silent
from wvexplorer.workspace.background_results import BackgroundResults
from wvexplorer.workspace.lessons.lesson import LessonStep
from wvexplorer.workspace.lessons.player import Player
from wvexplorer.workspace.lessons.question import StepQuestion, is_right, pose, why_unanswerable
from wvexplorer.workspace.lessons.shipped import Listed, lesson_after
from wvexplorer.workspace.lessons.text import FigureValue, Filled, as_html, as_plain, escaped, fill
from wvexplorer.workspace.scene.scene import Scene

_MOST_IN_A_ROW = 44
"""Characters of all the choices together."""
_Said = tuple[Filled, StepQuestion[Filled] | None]
_MOST_OF_THE_HEIGHT = 0.3
_SHARE_OF_THE_WIDTH = 0.28
_LONGEST_LINE = 1150
_Direction = QBoxLayout.Direction


class Lessons(Protocol):
    """What the bar needs of its controller."""

    player: Player | None
    shows_all: bool

    @property
    def path(self) -> Path | None: ...

    def open(self, path: Path) -> None: ...

    def show_all(self, shows_all: bool) -> None: ...


def show_text(target: QLabel, filled: Filled, lead: str = "") -> None:
    """`lead` is our own HTML, put at the start of the first paragraph."""
    body = as_html(filled) or "<p></p>"
    body = body.replace("<p>", f"<p>{lead}", 1) if body.startswith("<p>") else lead + body
    target.setText("<style>p, ul, ol { margin-top: 3px; margin-bottom: 3px }</style>" + body)


class QuestionBox(QWidget):
    """The verdict is worked out again when the figures change, so it is never out of date."""

    judged = Signal(bool)
    """Whether a reply is right."""

    def __init__(
        self, changed: Callable[[], None], settled: Callable[[], None], before: QWidget
    ) -> None:
        """Tab leads from `before` to the answers."""
        super().__init__()
        self._changed, self._settled, self._before = changed, settled, before
        self._posed: StepQuestion[Filled] | None = None
        self._is_ready = self._is_revealed = False
        self._given: str | int | None = None
        """What was typed, or the number of the choice."""
        self._listed: list[str] = []
        self.ask, self.verdict, self.reply = rich_label(), rich_label(), QLineEdit()
        self.reply.setAccessibleName("Your answer")
        self.reply.returnPressed.connect(lambda: self._give(self.reply.text()))
        self._check = button("Check", "See whether it is right", self.reply.returnPressed.emit)
        self._reveal = button("Show the answer", "See the answer", self._show_answer)
        self._choices, self._beside, self._below = QWidget(self), row(), column()
        replying = row(self.reply, self._check, None)
        self._row = row(self._beside, replying, row(self._reveal, None), self.verdict)
        layout = column(self.ask, self._below, stretched(self._row, 0, 0, 0, 1))
        layout.setSpacing(theme.GAP // 2)
        self.setLayout(layout)

    def answers(self) -> list[QWidget]:
        """The controls that are showing, in the order in which Tab visits them."""
        return [each for each in self._controls() if each.isVisible()]

    def set_narrow(self, is_narrow: bool) -> None:
        way = QBoxLayout.Direction.TopToBottom if is_narrow else QBoxLayout.Direction.LeftToRight
        for layout in (self._row, self._choices.layout()):
            if isinstance(layout, QHBoxLayout):
                layout.setDirection(way)

    def _controls(self) -> list[QWidget]:
        return [*self._choices.findChildren(QPushButton), self.reply, self._check, self._reveal]

    def clear(self) -> None:
        self._given, self._is_revealed = None, False
        self.reply.clear()

    def pose(self, posed: StepQuestion[Filled] | None, is_ready: bool) -> None:
        """Until it `is_ready`, its figures are still to come."""
        self._posed, self._is_ready = posed, is_ready
        self.setVisible(posed is not None)
        if posed is None:
            return
        accent = theme.current().accent
        show_text(self.ask, posed.ask, f'<b style="color: {accent}">Question</b>&nbsp; ')
        self._list_choices([as_plain(choice) for choice in posed.choices])
        for widget in (self.reply, self._check):
            widget.setVisible(posed.kind in ("number", "word"))
        self.reply.setPlaceholderText(f"A {posed.kind}")
        self.reply.setFixedWidth(round(110 * theme.current().scale))
        self._judge(posed)
        for first, second in pairwise([self._before, *self._controls()]):
            QWidget.setTabOrder(first, second)

    def _list_choices(self, choices: list[str]) -> None:
        if choices == self._listed:
            return
        self._listed = choices
        self._choices.hide()
        self._choices.deleteLater()
        is_short = sum(map(len, choices)) <= _MOST_IN_A_ROW
        titles = choices if is_short else ascii_uppercase[: len(choices)]
        buttons = [button(t, "Choose this", partial(self._give, n)) for n, t in enumerate(titles)]
        if is_short:
            self._beside.addWidget(made := boxed(row(*buttons)))
        else:
            rows = zip(buttons, map(label, choices), strict=True)
            self._below.addWidget(made := boxed(column(*(stretched(row(*r), 0, 1) for r in rows))))
        self._choices = made
        made.setVisible(bool(choices))

    def _give(self, reply: str | int) -> None:
        if self._posed and reply != "":
            self._given, self._is_revealed = reply, False
            if self._judge(self._posed):
                self._settled()
            self._changed()

    def _show_answer(self) -> None:
        self._settled()  # before the button that has the keyboard goes
        self._is_revealed = True
        self.pose(self._posed, self._is_ready)
        self._changed()

    def _judge(self, posed: StepQuestion[Filled]) -> bool:
        look, given = theme.current(), self._given
        if isinstance(given, int):
            given = self._listed[given] if given < len(self._listed) else None
        lead, colour, right = "", look.warning, False
        said: Filled = ()
        if not self._is_ready or (given is None and not self._is_revealed):
            pass
        elif reason := why_unanswerable(posed):
            lead, said = "There is no answer here.", (escaped(reason),)
        elif self._is_revealed or given is None:
            lead, colour, right = "Answer:", look.accent, True
        else:
            try:
                right = is_right(posed, given)
                self.judged.emit(right)
                lead, colour = ("Right:", look.near) if right else ("Not quite.", colour)
                said = posed.hint
            except InputError as error:
                lead = str(error)
        if right:
            stop = "" if as_plain(posed.answer).endswith((".", "!", "?")) else "."
            said = (*posed.answer, f"{stop} ", *posed.why)
        show_text(self.verdict, said, f'<b style="color: {colour}">{lead}</b> ' if lead else "")
        self._reveal.setVisible(not right and (posed.kind == "hidden" or bool(lead)))
        return right


class LessonBar(QFrame):
    def __init__(self, context: Context, lessons: Lessons, around_views: QBoxLayout) -> None:
        super().__init__()
        self._around_views = around_views
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._store, self._lessons, run = context.store, lessons, context.menus.trigger
        self._results = BackgroundResults(self._store, self.refresh)
        self._step: LessonStep | None = None
        self._shown: tuple[_Said, bool, theme.Theme] | None = None
        self.filled: Filled = ()
        self.setProperty("kind", "note")
        self.title, self.count = label(kind="figure"), label(kind="hint", wrap=False)
        self.text = rich_label()
        self.back = button("Back", "The step before (Alt+Left)", partial(run, "previous-step"))
        self.next = button("Next", "The next step (Alt+Right)", partial(run, "next-step"))
        tip = "End the lesson and go back to your work"
        self.leave = button("Leave", tip, partial(run, "leave-lesson"))
        self.question = QuestionBox(self._fit, self._offer_next, self.next)
        self.question.judged.connect(self._note_try)
        tip = "Show the whole window, and not only what this step needs"
        self.all_controls = check_box("All controls", tip, lessons.show_all)
        self.aim, self.ending = label(kind="hint"), rich_label()
        self._following: Listed | None = None
        self.onward = button("Next lesson", "Go on with the course", self._open_following)
        self._onward = boxed(row(self.onward, None))
        buttons = row(self.all_controls, self.leave, None, self.count, self.back, self.next)
        self._top = stretched(row(self.title, buttons), 1)
        self._inside = column(self.aim, self.text, self.question, self.ending, self._onward, None)
        self._content = boxed(self._inside)
        self.area = scrolling(self._content)
        self.area.setStyleSheet("QScrollArea { background: transparent }")
        for widget in (self._content, self.area.viewport()):
            widget.setAutoFillBackground(False)
        # Resized in the middle of Qt's own laying out, it would keep its old layout.
        self._later = QTimer(self, singleShot=True, interval=0)
        self._later.timeout.connect(self._fit)
        for watched in (self._content, context.parent):
            watched.installEventFilter(self)
        layout = stretched(column(self._top, self.area), 0, 1)
        layout.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        layout.setSpacing(GAP // 3)
        self.setLayout(layout)
        around_views.insertWidget(0, self)
        self.hide()
        context.changed.connect(self.refresh)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._later.start()
        return False

    def focusNextPrevChild(self, is_next: bool) -> bool:
        """The bar itself has the keyboard in a presentation, and at the last step."""
        if is_next and self.hasFocus() and (answers := self.question.answers()):
            answers[0].setFocus(Qt.FocusReason.TabFocusReason)
            return True
        return super().focusNextPrevChild(is_next)

    def _fit(self) -> None:
        """A long text scrolls, and leaves the view its room."""
        look, window = theme.current(), self.window()
        self._content.setMaximumWidth(round(_LONGEST_LINE * look.scale))
        self.question.set_narrow(look.is_presenting)
        self._inside.setSpacing(2 * MARGIN if look.is_presenting else GAP // 2)
        if look.is_presenting:
            self._around_views.setDirection(_Direction.LeftToRight)
            self._top.setDirection(_Direction.BottomToTop)
            self.setFixedWidth(round(_SHARE_OF_THE_WIDTH * window.width()))
            self.area.setMinimumHeight(0)
            self.area.setMaximumHeight(window.maximumHeight())
        else:
            self._around_views.setDirection(_Direction.TopToBottom)
            self._top.setDirection(_Direction.LeftToRight)
            self.setMinimumWidth(0)
            self.setMaximumWidth(window.maximumWidth())
            width = min(self.area.width(), self._content.maximumWidth())
            wanted = max(0, self._content.heightForWidth(width))
            self.area.setFixedHeight(min(wanted, round(_MOST_OF_THE_HEIGHT * window.height())))

    def refresh(self) -> None:
        player = self._lessons.player
        self.setVisible(player is not None)
        if player is None:
            self._results.clear()
            self._step = None
            return
        lesson, step, steps = player.lesson, player.step, len(player.lesson.steps)
        title = "what you learnt" if player.is_at_ending else step.title
        self.title.setText(": ".join(filter(None, (lesson.title, title))))
        self.count.setText("" if player.is_at_ending else f"{player.number + 1} of {steps}")
        self.aim.setText(f"Aim: {lesson.summary.rstrip('.')}. About {lesson.minutes} minutes.")
        is_start = player.number == 0 and not player.is_at_ending
        self.aim.setVisible(is_start and bool(lesson.summary and lesson.minutes))
        is_presenting = theme.current().is_presenting
        self.all_controls.setVisible(step.controls is not None and not is_presenting)
        self.all_controls.setChecked(self._lessons.shows_all)
        for each, can in ((self.back, not is_start), (self.next, player.can_go_on)):
            if each.hasFocus() and not can:  # else one more Space would press the next button
                self.setFocus()
            each.setEnabled(can)
        if player.is_at_ending:
            self._show_ending(player)
        else:
            self.ending.hide()
            self._onward.hide()
            self._follow_figures(player)
        self._fit()

    def _show_ending(self, player: Player) -> None:
        self._step = self._shown = None
        self.text.hide()
        self.question.hide()
        learnt = "".join(f"• {html.escape(each)}<br>" for each in player.lesson.learnt)
        self.ending.setText(f"{learnt}<b>{player.score()}</b>".removesuffix("<br><b></b>"))
        if self.ending.isHidden():
            self.ending.show()
            self._following = following = lesson_after(self._lessons.path)
            if following:
                self.onward.setToolTip(plain_tip(f"{following.title}, {following.minutes} minutes"))
                self._onward.show()
                self.onward.setFocus()
        if self._following:  # beside a presentation there is no room for its title
            title = "" if theme.current().is_presenting else f": {self._following.title}"
            self.onward.setText(f"Next lesson{title}")

    def _open_following(self) -> None:
        if self._following:
            self._lessons.open(self._following.path)

    def _note_try(self, was_right: bool) -> None:
        if player := self._lessons.player:
            player.first_tries.setdefault(player.number, was_right)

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
        if scene and scene.state.key == self._store.wanted:
            return scene if player.has_arrived() else None
        return None

    def _show(self, said: _Said, is_ready: bool) -> None:
        if (said, is_ready, theme.current()) == self._shown and is_ready:
            return
        self._shown = said, is_ready, theme.current()
        self.filled, posed = said
        show_text(self.text, self.filled)
        self.text.setVisible(bool(self.filled))
        problems = [p.problem for p in self.filled if isinstance(p, FigureValue) and p.problem]
        tip = " ".join(dict.fromkeys(problems)) or "The figures in bold follow what you change."
        self.text.setToolTip(plain_tip(tip))
        self.question.pose(posed, is_ready)


def _said(step: LessonStep, scene: Scene | None, progress: Progress = silent) -> _Said:
    posed = pose(step.question, scene, progress) if step.question else None
    return fill(step.text, scene, progress), posed
