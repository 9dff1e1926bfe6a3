"""The report shown for an exception that nobody expected."""

import platform
import traceback

import PySide6
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from wvexplorer.gui.widgets.basic import boxed, column, label
from wvexplorer.gui.widgets.dialogs import FormDialog
from wvexplorer.version import __version__


def report_text(error: BaseException) -> str:
    return (
        f"wvexplorer {__version__}, Python {platform.python_version()}, "
        f"PySide6 {PySide6.__version__}, {platform.platform()}\n\n"
        + "".join(traceback.format_exception(error))
    )


def show_report(parent: QWidget, text: str) -> None:
    view = QPlainTextEdit(text, readOnly=True)
    view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    content = boxed(column(label("This is a fault in wvexplorer, not in your work.", "hint"), view))
    copy = QApplication.clipboard().setText
    dialog = FormDialog(parent, "Error report", content, lambda: copy(text), "Copy report")
    dialog.resize(720, 420)
    dialog.open()
