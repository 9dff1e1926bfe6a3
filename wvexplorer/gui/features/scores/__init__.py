"""Scoring analogy and similarity files."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from wvexplorer.gui import dialogs
from wvexplorer.gui.feature import Action, Feature, Page

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


def _create_view(window: "Window") -> QWidget:
    from wvexplorer.gui.features.scores.view import ScoresView

    return ScoresView(window)


def _score(window: "Window", path: str = "") -> None:
    scoring = replace(window.store.state.scoring, path=path, section="")
    window.store.set("score", scoring=scoring, view="scores")


def score_file(window: "Window", folder: bool = False) -> None:
    if path := (dialogs.open_folder if folder else dialogs.open_path)(window, "Questions to score"):
        _score(window, str(path))


FEATURE = Feature(
    actions=(
        Action(
            "score-ready-made",
            "Analyse/Score",
            "The ready-made relations",
            "Ask each of their pairs against each other one",
            _score,
            section=10,
        ),
        Action(
            "score-file",
            "Analyse/Score",
            "A file…",
            "Score a file of analogy questions or of similarity ratings",
            score_file,
            section=10,
        ),
        Action(
            "score-folder",
            "Analyse/Score",
            "A folder…",
            "Score a folder of analogy files, such as BATS",
            partial(score_file, folder=True),
            section=10,
        ),
    ),
    views=(Page("scores", "Scores", "How many analogies come out right", _create_view),),
)
