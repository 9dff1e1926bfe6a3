"""The Scores tab: how many analogy questions and similarity ratings come out right."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.widgets import dialogs


def install(context: Context, views: Pages) -> None:
    def create() -> QWidget:
        from wvexplorer.gui.features.scores.view import ScoresView

        return ScoresView(context)

    def score(path: str = "") -> None:
        scoring = replace(context.store.state.scoring, path=path, section="")
        context.store.set("score", scoring=scoring, view="scores")

    def choose(folder: bool = False) -> None:
        ask = dialogs.open_folder if folder else dialogs.open_path
        if path := ask(context.parent, "Questions to score"):
            score(str(path))

    views.add("scores", "Scores", "How many analogies come out right", create)
    menu = context.menus.section("Analyse/Score", 10)
    tip = "Ask each of their pairs against each other one"
    menu.add("score-ready-made", "The ready-made relations", tip, score)
    tip = "Score a file of analogy questions or of similarity ratings"
    menu.add("score-file", "A file…", tip, choose)
    tip = "Score a folder of analogy files, such as BATS"
    menu.add("score-folder", "A folder…", tip, partial(choose, folder=True))
