"""Watching training, and comparing embeddings."""

from typing import TYPE_CHECKING

from wvexplorer.gui.feature import Action, Feature, Page
from wvexplorer.gui.features.compare import chooser, commands, training

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from wvexplorer.gui.shell.window import Window

_TABLE = "Analyse/Comparison table"


def _create_view(window: "Window") -> "QWidget":
    from wvexplorer.gui.features.compare.view import CompareView

    return CompareView(window)


FEATURE = Feature(
    actions=(
        *chooser.ACTIONS,
        Action(
            "compare-methods",
            _TABLE,
            "&All four methods",
            "Build SVD, skip-gram, CBOW and GloVe on this text, and compare them in one table",
            commands.compare_methods,
            section=61,
            enabled=commands.has_text,
        ),
        Action(
            "compare-score-files",
            _TABLE,
            "&Score files…",
            "Add scores on files of analogy questions or similarity ratings",
            commands.score_files,
            section=61,
            enabled=commands.is_comparing,
        ),
        Action(
            "compare-drop-files",
            _TABLE,
            "&Remove scored files",
            "Leave your files of questions out of the table",
            commands.drop_files,
            section=61,
            enabled=lambda window: window.store.state.comparing.questions,
        ),
        *training.ACTIONS,
    ),
    views=(Page("compare", "Compare", "Two embeddings side by side", _create_view),),
    install=training.install,
)
