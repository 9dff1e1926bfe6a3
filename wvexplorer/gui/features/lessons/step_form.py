"""The boxes in which one step's text and question are written."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFormLayout, QMenu, QPlainTextEdit, QToolButton, QWidget

from wvexplorer.gui.theme import GAP
from wvexplorer.gui.widgets.basic import Choice, check_box, column, menu_button, row, tool_button
from wvexplorer.workspace.lessons.draft import DraftStep
from wvexplorer.workspace.lessons.figures import FIGURES
from wvexplorer.workspace.lessons.text import suggested, written
from wvexplorer.workspace.state.state import State

_KINDS = {
    "": "No question",
    "choice": "Ask for a choice",
    "number": "Ask for a number",
    "word": "Ask for a word",
    "hidden": "Hide an answer",
}
_EXACT = QTextDocument.FindFlag.FindCaseSensitively
# Each with its title, its lines, and what stands in it while it is empty.
_BOXES = {
    "title": ("", 1, "The step's title"),
    "text": ("", 5, "What the step says. A blank line starts a paragraph."),
    "ask": ("Question", 2, "What do you expect?"),
    "choices": ("Choices", 3, "One on each line"),
    "answer": ("Answer", 1, "Typed, or a figure"),
    "within": ("Within", 1, "0"),
    "hint": ("Hint", 2, "After a wrong reply"),
    "why": ("Why", 2, "With the answer"),
}


class StepForm(QWidget):
    def __init__(self, edit: Callable[..., None], state: Callable[[], State]) -> None:
        """`edit` gets the fields that the user changes."""
        super().__init__()
        self._edit, self._state, self._is_filling = edit, state, False
        self._keys: dict[str, Callable[[], None]] = {}
        self.boxes = {name: self._box(name) for name in _BOXES}
        self._last = self.boxes["text"]
        """The box that figures and emphasis go into."""
        self.kind = Choice(
            "The answer is checked against the figures of the moment.",
            lambda kind: edit(kind=kind),
            [(title, kind) for kind, title in _KINDS.items()],
        )
        tip = "Show the panel on the right with this step, also in a presentation."
        self._panel = check_box("Right panel", tip, lambda on: edit(needs_panel=on))
        self.figures = QMenu(self)
        menus: dict[str, QMenu] = {}
        for name, figure in FIGURES.items():
            if figure.heading not in menus:
                menus[figure.heading] = QMenu(figure.heading, self.figures)
                self.figures.addMenu(menus[figure.heading])
            menus[figure.heading].addAction(figure.title, partial(self._insert_figure, name))
        tip = "Insert a figure that follows the student's changes, about the selected words"
        tools = row(
            self._tool("Bold", "Ctrl+B", partial(self._wrap, "**")),
            self._tool("Italic", "Ctrl+I", partial(self._wrap, "*")),
            self._tool("List", "", self._make_list),
            None,
            menu_button("Figure", tip, self.figures),
        )
        tools.setSpacing(0)
        self._form = QFormLayout()
        self._form.setSpacing(GAP)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name, (title, *_) in _BOXES.items():
            if title:
                self._form.addRow(title, self.boxes[name])
        asking = row(self.kind, self._panel)
        self.setLayout(column(self.boxes["title"], tools, self.boxes["text"], asking, self._form))

    def show_step(self, step: DraftStep) -> None:
        self._is_filling = True
        for name, box in self.boxes.items():
            if box.toPlainText() != getattr(step, name):
                box.setPlainText(getattr(step, name))
            if _BOXES[name][0]:
                owner = {"choices": "choice", "within": "number"}.get(name, step.kind)
                is_unused = name == "hint" and step.kind == "hidden"
                self._form.setRowVisible(box, step.kind == owner != "" and not is_unused)
        self._is_filling = False
        self.kind.show_value(step.kind)
        self._panel.setChecked(step.needs_panel)
        if self._last.isHidden():
            self._last = self.boxes["text"]

    def eventFilter(self, box: QObject, event: QEvent) -> bool:
        takes_figures = box not in (self.boxes["title"], self.boxes["within"])
        if event.type() == QEvent.Type.FocusIn and takes_figures:
            assert isinstance(box, QPlainTextEdit)
            self._last = box
        # In these boxes the keys are for emphasis, and not the window's shortcuts.
        if isinstance(event, QKeyEvent) and takes_figures:
            key = QKeySequence(event.keyCombination()).toString()
            if key and key in self._keys:
                if event.type() == QEvent.Type.KeyPress:
                    self._keys[key]()
                event.accept()
                return True
        return False

    def showEvent(self, event: object) -> None:
        for name, box in self.boxes.items():  # by now they have the theme's type
            box.setFixedHeight(_BOXES[name][1] * box.fontMetrics().lineSpacing() + 2 * GAP)
            box.installEventFilter(self)

    def _box(self, name: str) -> QPlainTextEdit:
        title, lines, hint = _BOXES[name]
        box = QPlainTextEdit()
        box.setPlaceholderText(hint)
        box.setAccessibleName(title or hint)
        box.setTabChangesFocus(True)
        if lines == 1:
            box.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        box.textChanged.connect(partial(self._take, name))
        return box

    def _take(self, name: str) -> None:
        if not self._is_filling:
            self._edit(**{name: self.boxes[name].toPlainText()})

    def _tool(self, title: str, key: str, run: Callable[[], None]) -> QToolButton:
        self._keys[key] = run
        return tool_button(title, f"{title} ({key})" if key else "Make these lines a list", run)

    def _insert(self, text: str, selected: str = "") -> None:
        """In place of the selection, and then select the first `selected` in it."""
        cursor = self._last.textCursor()
        start = cursor.selectionStart()
        cursor.insertText(text)
        if selected:
            cursor = self._last.document().find(selected, start, _EXACT)
        if not cursor.isNull():
            self._last.setTextCursor(cursor)
        self._last.setFocus()

    def _selected(self) -> str:
        return self._last.textCursor().selection().toPlainText()

    def _wrap(self, mark: str) -> None:
        """Markdown's marks must touch the words."""
        text = self._selected() if self._selected().strip() else "words"
        self._insert(text.replace(words := text.strip(), f"{mark}{words}{mark}", 1), words)

    def _make_list(self) -> None:
        cursor = self._last.textCursor()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        cursor.setPosition(start)
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        self._last.setTextCursor(cursor)
        self._insert("\n".join(f"- {line}" for line in self._selected().split("\n")))

    def _insert_figure(self, name: str) -> None:
        figure = suggested(name, self._state())
        lacking = (each for each in figure.arguments if each in FIGURES[name].arguments)
        text = written((figure,))
        self._insert(text, next(lacking, ""))
