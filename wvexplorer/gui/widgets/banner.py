"""The message that floats over the status line, where it moves nothing and covers no control."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import button, label, row, tool_button
from wvexplorer.model.errors import InputError
from wvexplorer.model.wording import clipped, isolated

Offer = tuple[str, Callable[[], object]]
_MOST_CHARACTERS = 700
_MOST_OF_THE_LINE = 0.72
"""The rest is left for the progress of any work, and its Cancel button."""
_EDGE = 2


class Banner(QFrame):
    toggled = Signal(bool)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._line = window
        # Resized in the middle of Qt's own laying out, it would keep its old layout.
        self._later = QTimer(self, singleShot=True, interval=0)
        self._later.timeout.connect(self._place)
        self.message = label()
        self.buttons: list[QPushButton] = []
        self.topic = ""
        close = tool_button("✕", "Dismiss this message", self.hide)
        self._offers = row()
        layout = row(self.message, self._offers, close)
        layout.setStretch(0, 1)
        layout.setContentsMargins(MARGIN, _EDGE, _EDGE, _EDGE)
        self.setLayout(layout)
        self.hide()

    def float_over(self, line: QWidget) -> None:
        self._line = line
        for each in (line, self.window(), self):
            each.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._later.start()
        if watched is self and event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self.toggled.emit(self.isVisible())
        return False

    def note(self, text: str, offers: Sequence[Offer] = (), topic: str = "") -> None:
        self._show("note", text, offers, topic)

    def problem(self, text: str, offers: Sequence[Offer] = (), topic: str = "") -> None:
        self._show("problem", text, offers, topic)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Within this, an InputError ends the block and appears here."""
        try:
            yield
        except InputError as error:
            self.problem(str(error))

    def saved(self, path: Path, *notes: str) -> None:
        self.note(" ".join((f"Saved {path.name}.", *notes)), topic="saved")

    def dismiss(self, topic: str) -> None:
        """Hide the message if it is about `topic`, which has been settled."""
        if self.topic == topic:
            self.hide()

    def _show(self, kind: str, text: str, offers: Sequence[Offer], topic: str) -> None:
        self.topic = topic
        self.setProperty("kind", kind)
        self.style().polish(self)
        self.message.setText(isolated(clipped(text, _MOST_CHARACTERS)))
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [button(title, title, partial(self._take, run)) for title, run in offers]
        for new in self.buttons:
            self._offers.addWidget(new)
            new.show()
        self.show()
        self._place()

    def _place(self) -> None:
        """In the bottom left corner. A long message grows upwards."""
        if self.isHidden():
            return
        on_one_line = self.message.fontMetrics().horizontalAdvance(self.message.text())
        least = self.minimumSizeHint().width()
        room = max(round(_MOST_OF_THE_LINE * self._line.width()), least + 200)
        width = min(least + on_one_line, room, self.window().width() - 2 * _EDGE)
        height = self.heightForWidth(width)
        self.setGeometry(_EDGE, self.window().height() - height - _EDGE, width, height)
        self.raise_()

    def _take(self, run: Callable[[], object]) -> None:
        self.hide()
        run()
