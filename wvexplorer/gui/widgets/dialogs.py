"""Asking for a file or for some text."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QDir, QSettings, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from wvexplorer.formats.files.folders import settings_folder
from wvexplorer.gui.theme import MARGIN
from wvexplorer.gui.widgets.basic import boxed, column, label, say
from wvexplorer.gui.widgets.boxes import TextBox
from wvexplorer.model.errors import InputError
from wvexplorer.spaces.key import HUB, Source

ANY_FILE = "All files (*)"


def open_paths(parent: QWidget, title: str, kinds: str = ANY_FILE) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, _last_folder(), kinds)
    return [path for name in names if (path := _remembered(name))]


def open_path(parent: QWidget, title: str, kinds: str = ANY_FILE) -> Path | None:
    return _remembered(QFileDialog.getOpenFileName(parent, title, _last_folder(), kinds)[0])


def open_folder(parent: QWidget, title: str) -> Path | None:
    return _remembered(QFileDialog.getExistingDirectory(parent, title, _last_folder()))


def save_path(
    parent: QWidget,
    title: str,
    suggestion: str,
    kinds: str,
    take_kind: Callable[[str], object] = lambda _: None,
) -> Path | None:
    """A name typed without a suffix gets the suggestion's. Several `kinds` have ";;" between."""
    dialog = QFileDialog(parent, title, _last_folder(), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(suggestion).suffix)
    dialog.selectFile(re.sub(r'[\\/:*?"<>|]', "-", suggestion))
    chosen = dialog.selectedFiles()[0] if dialog.exec() else ""
    take_kind(dialog.selectedNameFilter())
    dialog.deleteLater()
    return _remembered(chosen)


def ask_to_save(parent: QWidget, question: str, detail: str = "") -> int:
    """The answer is QMessageBox's Save, Discard or Cancel."""
    answer = QMessageBox.StandardButton
    buttons = answer.Save | answer.Discard | answer.Cancel
    box = QMessageBox(QMessageBox.Icon.Question, "wvexplorer", question, buttons, parent)
    box.setInformativeText(detail)
    given = box.exec()
    box.deleteLater()
    return given


def room_on_screen(window: QWidget) -> QSize:
    """The most that it can take with its frame, whose size is unknown until it is shown."""
    return window.screen().availableSize() - QSize(20, 60)


def window_settings() -> QSettings:
    return QSettings(str(settings_folder() / "window.ini"), QSettings.Format.IniFormat)


def _last_folder() -> str:
    folder = str(window_settings().value("folder", ""))
    return folder if QDir(folder).exists() else ""


def _remembered(name: str) -> Path | None:
    """The next dialog starts beside what was chosen, also after a restart."""
    if not name:
        return None
    window_settings().setValue("folder", str(Path(name).parent))
    return Path(name)


class FormDialog(QDialog):
    """Calls `take` on OK. If that raises InputError, it says why and keeps what was typed."""

    def __init__(
        self, parent: QWidget, title: str, content: QWidget, take: Callable[[], object], ok: str
    ) -> None:
        super().__init__(parent)
        self._take = take
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.problem = label(kind="warning")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = buttons.addButton(ok, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._try_taking)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(content, self.problem, buttons, margin=MARGIN))
        self.ok.setDefault(True)  # only lasts once the button belongs to the dialog
        self.problem.hide()

    def showEvent(self, event: QShowEvent) -> None:
        self.resize(self.size().boundedTo(room_on_screen(self)))
        super().showEvent(event)

    def _try_taking(self) -> None:
        try:
            self._take()
        except InputError as error:
            say(self.problem, str(error))
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        else:
            self.accept()


def ask_text(
    parent: QWidget, title: str, hint: str, take: Callable[[str], object], ok: str, text: str = ""
) -> None:
    """Open a dialog for several lines of text, which go to `take`."""
    editor = TextBox(text)
    content = boxed(column(label(hint, "hint"), editor))
    dialog = FormDialog(parent, title, content, lambda: take(editor.toPlainText()), ok)
    dialog.resize(520, 360)
    dialog.open()
    editor.setFocus()


def ask_line(
    parent: QWidget, title: str, hint: str, take: Callable[[str], object], ok: str, text: str = ""
) -> None:
    """The same for one line."""
    box = QLineEdit(text)
    box.setAccessibleName(hint)
    box.setMinimumWidth(340)
    content = boxed(column(label(hint, "hint"), box))
    FormDialog(parent, title, content, lambda: take(box.text()), ok).open()
    box.setFocus()
    box.selectAll()


def ask_for_model(
    parent: QWidget,
    title: str,
    take: Callable[[Source], object],
    use: str = "Only its vector for each word is used.",
) -> None:
    def take_name(text: str) -> None:
        if len(text.split()) != 1:
            raise InputError("Type one name, such as openai-community/gpt2.")
        take(Source((HUB + text.strip().removeprefix(HUB),)))

    hint = f"A model on Hugging Face, as ORG/MODEL. {use}"
    ask_line(parent, title, hint, take_name, "Download")
