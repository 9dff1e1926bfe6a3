"""A step's question, the way to reply, and the verdict."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from string import ascii_uppercase

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel, QLineEdit, QPushButton, QWidget

from wvexplorer.gui import theme
from wvexplorer.gui.widgets.basic import boxed, button, column, label, row, stretched
from wvexplorer.model.errors import InputError
from wvexplorer.workspace.lessons.question import Question, is_right, why_unanswerable
from wvexplorer.workspace.lessons.text import Filled, as_html, as_plain, escaped

_MOST_IN_A_ROW = 44
"""Characters of all the choices together."""


def rich_label() -> QLabel:
    made = label()
    made.setTextFormat(Qt.TextFormat.RichText)
    return made


def show_text(target: QLabel, filled: Filled, lead: str = "") -> None:
    """`lead` is our own HTML, put at the start of the first paragraph."""
    body = as_html(filled) or "<p></p>"
    body = body.replace("<p>", f"<p>{lead}", 1) if body.startswith("<p>") else lead + body
    target.setText("<style>p, ul, ol { margin-top: 3px; margin-bottom: 3px }</style>" + body)


class QuestionBox(QWidget):
    """The verdict is worked out again when the figures change, so it is never out of date."""

    def __init__(
        self, changed: Callable[[], None], settled: Callable[[], None], before: QWidget
    ) -> None:
        """Tab leads from `before` to the answers."""
        super().__init__()
        self._changed, self._settled, self._before = changed, settled, before
        self._posed: Question[Filled] | None = None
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

    def pose(self, posed: Question[Filled] | None, is_ready: bool) -> None:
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

    def _judge(self, posed: Question[Filled]) -> bool:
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
                lead, colour = ("Right:", look.near) if right else ("Not quite.", colour)
                said = posed.hint
            except InputError as error:
                lead = str(error)
        if right:
            stop = "" if as_plain(posed.answer).endswith((".", "!", "?")) else "."
            said = (*posed.answer, f"{stop} ", *posed.why)
        show_text(self.verdict, said, f'<b style="color: {colour}">{lead}</b> ' * bool(lead))
        self._reveal.setVisible(not right and (posed.kind == "hidden" or bool(lead)))
        return right
