"""A box for several lines of text, into which a whole book can be pasted."""

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

_LONGEST_LINE = 20_000
_SHOWN = 1_000


class TextBox(QPlainTextEdit):
    """Qt takes seconds to lay out a very long line, so only the start of such a text is shown."""

    def __init__(self, text: str = "") -> None:
        super().__init__()
        self._whole = self._before = ""
        self.setTabChangesFocus(True)
        self.setPlainText(text)

    def toPlainText(self) -> str:
        return self._whole or super().toPlainText()

    def setPlainText(self, text: str) -> None:
        self._whole, self._before = text if _has_long_line(text) else "", ""
        self.setReadOnly(bool(self._whole))
        note = f"[{len(text):,} characters, too long to edit here. Backspace takes them out.]"
        super().setPlainText(f"{note}\n\n{text[:_SHOWN]}…" if self._whole else text)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if not _has_long_line(source.text()):
            super().insertFromMimeData(source)
            return
        before, head, tail = self.toPlainText(), self.textCursor(), self.textCursor()
        head.setPosition(head.selectionStart())
        head.movePosition(QTextCursor.MoveOperation.Start, QTextCursor.MoveMode.KeepAnchor)
        tail.setPosition(tail.selectionEnd())
        tail.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        self.setPlainText(source.text().join(c.selection().toPlainText() for c in (head, tail)))
        self._before = before

    def keyPressEvent(self, event: QKeyEvent) -> None:
        undoes = event.key() == Qt.Key.Key_Backspace or event.matches(QKeySequence.StandardKey.Undo)
        if self._whole and undoes:
            self.setPlainText(self._before)
        else:
            super().keyPressEvent(event)


def _has_long_line(text: str) -> bool:
    return len(text) > _LONGEST_LINE and max(map(len, text.split("\n"))) > _LONGEST_LINE
