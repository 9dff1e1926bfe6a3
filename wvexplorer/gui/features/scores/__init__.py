"""The Evaluate tab: analogy questions and ratings, bias tests, and words along an axis."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.widgets import dialogs

_PAGES = {
    "questions": (
        "Analogies and similarity",
        "How many analogies and similarity ratings come out right",
    ),
    "bias": ("Bias (WEAT)", "Do two groups of words lean towards different attributes?"),
    "axis": ("Along an axis", "Rank words from one meaning to another"),
}


def install(context: Context, views: Pages) -> None:
    def create() -> QWidget:
        from wvexplorer.gui.features.scores.axis import AxisPage
        from wvexplorer.gui.features.scores.bias import BiasPage
        from wvexplorer.gui.features.scores.questions import QuestionsPage

        pages = Pages(context, "scoring.page")
        kinds = QuestionsPage, BiasPage, AxisPage
        for (name, (title, tip)), kind in zip(_PAGES.items(), kinds, strict=True):
            pages.add(name, title, tip, partial(kind, context))
        return pages

    def show(page: str) -> None:
        context.store.look_in("scoring", page=page)
        context.store.look(view="scores")

    def score(path: str = "") -> None:
        scoring = replace(
            context.store.state.scoring, page="questions", path=path, section="", columns=()
        )
        context.store.set("score", scoring=scoring, view="scores")

    def choose(folder: bool = False) -> None:
        ask = dialogs.open_folder if folder else dialogs.open_path
        if path := ask(context.parent, "Questions to score"):
            score(str(path))

    views.add("scores", "Evaluate", "Test the vectors on analogies, similarity and bias", create)
    menu = context.menus.section("Analyse/Evaluate", 10)
    tip = "Make an analogy question of every two of their pairs"
    menu.add("score-ready-made", "On the ready-made relations", tip, score)
    tip = "Score a file of analogy questions or of similarity ratings"
    menu.add("score-file", "On a file…", tip, choose)
    tip = "Score a folder of analogy files, such as BATS"
    menu.add("score-folder", "On a folder…", tip, partial(choose, folder=True))
    menu = context.menus.section("Analyse/Evaluate", 20)
    for page in ("bias", "axis"):
        menu.add(f"score-{page}", *_PAGES[page], partial(show, page))
