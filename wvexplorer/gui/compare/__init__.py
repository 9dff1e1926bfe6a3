"""Watching training, and comparing embeddings."""

from typing import TYPE_CHECKING

from wvexplorer.gui.compare import commands
from wvexplorer.gui.feature import Action, Feature, Page

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from wvexplorer.gui.window import Window


def _create_view(window: "Window") -> "QWidget":
    from wvexplorer.gui.compare.view import CompareView

    return CompareView(window)


def _install(window: "Window") -> None:
    strip: QWidget | None = None

    def follow() -> None:
        nonlocal strip
        if strip is None and commands.is_trained(window):
            from wvexplorer.gui.compare.strip import TrainingStrip  # loads pyqtgraph

            strip = TrainingStrip(window)
            window.map_column.addWidget(strip)
        if strip is not None:
            strip.setVisible(commands.is_trained(window))

    window.changed.connect(follow)


FEATURE = Feature(
    actions=(
        Action(
            "compare-file",
            "Analyse",
            "Compare with a file…",
            "Put another text or file of vectors beside this one.",
            commands.compare_with_file,
            section=60,
        ),
        Action(
            "compare-methods",
            "Analyse",
            "Compare all four methods",
            "Build SVD, skip-gram, CBOW and GloVe on this text, and compare them in one table.",
            commands.compare_methods,
            section=61,
            enabled=commands.has_text,
        ),
        Action(
            "compare-drop-files",
            "Analyse",
            "Remove scored files from the comparison",
            "Leave your files of questions out of the comparison's table.",
            commands.drop_files,
            section=62,
            enabled=lambda window: window.store.state.comparing.questions,
        ),
        Action(
            "keep-training",
            "Analyse",
            "Stop training and keep",
            "End training now, and use the vectors as they are.",
            lambda window: window.store.keep_interim(),
            section=63,
            enabled=commands.can_keep,
        ),
    ),
    views=(Page("compare", "Compare", "Two embeddings side by side", _create_view),),
    install=_install,
)
