"""The strip above the map in which hints and problems appear."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QPushButton, QToolButton

from wvexplorer.gui.theme import GAP, MARGIN
from wvexplorer.gui.widgets.basic import button, label, row
from wvexplorer.model.errors import InputError
from wvexplorer.model.explain.formulas import isolated

Offer = tuple[str, Callable[[], object]]
_MOST_CHARACTERS = 700


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.message = label()
        self.buttons: list[QPushButton] = []
        self.topic = ""
        close = QToolButton()
        close.setText("✕")
        close.setToolTip("Dismiss this message")
        close.clicked.connect(self.hide)
        self._offers = row()
        layout = row(self.message, self._offers, close)
        layout.setStretch(0, 1)
        layout.setContentsMargins(MARGIN, GAP // 2, GAP, GAP // 2)
        self.setLayout(layout)
        self.hide()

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
        shortened = text[:_MOST_CHARACTERS] + "…" * (len(text) > _MOST_CHARACTERS)
        self.message.setText(isolated(shortened))
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [button(title, title, partial(self._take, run)) for title, run in offers]
        for new in self.buttons:
            self._offers.addWidget(new)
        self.show()

    def _take(self, run: Callable[[], object]) -> None:
        self.hide()
        run()
