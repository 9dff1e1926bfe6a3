"""Asking whether a workspace or a lesson may read what did not come with it."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from wvexplorer.formats.files.remote import is_address
from wvexplorer.spaces.gate import remember, wanted
from wvexplorer.spaces.key import HUB

_Answer = QMessageBox.StandardButton
_MOST_LISTED = 12


def ask_to_allow(parent: QWidget, name: str, digest: str, locations: Iterable[str]) -> list[str]:
    """Gives the withheld locations that the user allowed. This machine remembers them."""
    asked = wanted(locations)
    if not asked:
        return []
    lines = [f"• {' '.join(_described(each).split())}" for each in asked]
    question = f"{name} wants to use something that did not come with it:"
    buttons = _Answer.Yes | _Answer.No
    box = QMessageBox(QMessageBox.Icon.Question, "wvexplorer", question, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.button(_Answer.Yes).setText("Allow")
    box.button(_Answer.No).setText("Don't allow")
    box.setDefaultButton(_Answer.No)
    if len(lines) > _MOST_LISTED:
        box.setDetailedText("\n".join(lines))
        lines[_MOST_LISTED:] = [f"… and {len(lines) - _MOST_LISTED:,} more, under Show Details"]
    warning = (
        "Whatever you allow can end up in files that you save or export, and you will not be "
        f"asked again for {name}."
    )
    box.setInformativeText("\n".join([*lines, "", warning]))
    answer = box.exec()
    box.deleteLater()
    if answer != _Answer.Yes:
        return []
    remember(digest, asked)
    return asked


def _described(location: str) -> str:
    if location.startswith(HUB):
        return f"a download of {location.removeprefix(HUB)} from Hugging Face"
    if is_address(location):
        return f"a download from {location}, with any credentials that you have for it"
    return f"your file {location}"
