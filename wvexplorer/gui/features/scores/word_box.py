"""A box to type or paste a list of words into."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

from wvexplorer.gui.widgets.basic import plain_tip

_TIP = "Words with spaces or commas between, perhaps after a name and a colon. Enter measures them."


class WordBox(QPlainTextEdit):
    """Calls `take` with its text on Enter, or when it is left."""

    def __init__(self, name: str, hint: str, take: Callable[[str], object]) -> None:
        super().__init__()
        self._take, self._shown = take, ""
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setToolTip(plain_tip(_TIP))
        self.setTabChangesFocus(True)
        self.setMinimumSize(60, 40)

    def show_text(self, text: str) -> None:
        """What is being typed stays, unless the text has changed from elsewhere."""
        if text != self._shown:
            self._shown = text
            self.setPlainText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._finish()

    def _finish(self) -> None:
        if (text := self.toPlainText()) != self._shown:
            self._shown = text
            self._take(text)
