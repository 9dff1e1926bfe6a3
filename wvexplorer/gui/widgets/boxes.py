"""Boxes to type in: one for a number that may be empty, and one that a whole book fits into."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor, QValidator, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QPlainTextEdit, QSizePolicy

from wvexplorer.gui.widgets.basic import plain_tip

_SETTLE_MS = 200
_LONGEST_LINE = 20_000
_SHOWN = 1_000


class NumberBox(QAbstractSpinBox):
    """Calls `run` with the number the user enters or steps to, or with None if they clear it.

    Qt's own spin boxes can be neither empty nor 1e-4.
    """

    def __init__(
        self,
        tip: str,
        run: Callable[[Any], object],
        bounds: tuple[float, float],
        whole: bool = True,
        empty: str = "",
    ) -> None:
        super().__init__()
        self._run, self._bounds, self._whole = run, bounds, whole
        self._shown: float | None = None
        self.setToolTip(plain_tip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(70)
        self.lineEdit().setPlaceholderText(empty)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self._send)
        self.editingFinished.connect(self._send)

    def show_value(self, value: float | None) -> None:
        self._shown = value
        if not (self._settling.isActive() or self.lineEdit().isModified()):
            self._write(value)

    def stepBy(self, steps: int) -> None:
        value = self._typed()
        if value is None:
            value = min(10_000, self._bounds[1]) if self._whole else self._bounds[0]
        elif self._whole:
            value += steps * 10 ** max(0, len(str(int(value) - (steps < 0))) - 2)
        else:
            value = value * 2.0**steps if 0 < value < 0.1 else round(value + steps * 0.05, 6)
        self._write(self._within_bounds(value))
        self._settling.start()

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        flag = QAbstractSpinBox.StepEnabledFlag
        return flag.StepUpEnabled | flag.StepDownEnabled

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        allowed = set("0123456789 ,_" if self._whole else "0123456789.,eE-")
        state = QValidator.State
        return state.Acceptable if set(text) <= allowed else state.Invalid, text, position

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not start a build

    def _write(self, value: float | None) -> None:
        pattern = "{:.0f}" if self._whole else "{:g}"
        self.lineEdit().setText("" if value is None else pattern.format(value))

    def _typed(self) -> float | None:
        text = self.text().replace(" ", "").replace(",", "" if self._whole else ".")
        try:
            value = float(text)
        except ValueError:
            return self._shown if text else None
        return self._within_bounds(value) if math.isfinite(value) else self._shown

    def _within_bounds(self, value: float) -> float:
        value = min(max(value, self._bounds[0]), self._bounds[1])
        return int(value) if self._whole else float(value)

    def _send(self) -> None:
        self._settling.stop()
        value = self._typed()
        self._write(value)
        if value != self._shown:
            self._shown = value
            self._run(value)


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
