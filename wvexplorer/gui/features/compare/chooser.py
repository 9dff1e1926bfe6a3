"""The menu in which the other embedding is chosen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.formats.hub.catalogue import DOWNLOADS
from wvexplorer.gui import dialogs
from wvexplorer.gui.feature import Action
from wvexplorer.gui.features.compare import commands
from wvexplorer.model.recipe import Recipe
from wvexplorer.workspace.state.source import EXAMPLE, Source
from wvexplorer.workspace.state.tab_settings import METHODS, with_method

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window

MENU = "Analyse/Compare with"


def _recipe(name: str, title: str, tip: str, vary: Callable[[Recipe], Recipe] | None) -> Action:
    """This text by a recipe that `vary` makes of the current one, or else by that very one."""

    def run(window: "Window") -> None:
        state = window.store.state
        commands.compare_with(window, (state.source, vary(state.recipe) if vary else state.recipe))

    def enabled(window: "Window") -> bool:
        recipe = window.store.state.recipe
        return commands.has_text(window) and not (vary and vary(recipe) == recipe)

    return Action(name, MENU, title, tip, run, section=60, enabled=enabled)


def _source(name: str, title: str, tip: str, source: Source, section: int) -> Action:
    run = partial(commands.compare_with_source, source=source)
    return Action(name, MENU, title, tip, run, section=section)


def _ask_for_model(window: "Window") -> None:
    dialogs.ask_for_model(
        window, "Compare with a model", partial(commands.compare_with_source, window)
    )


ACTIONS = (
    *(
        _recipe(
            f"compare-methods-{method}",
            f"{title} on this text",
            "Keep the text and the other settings, and change the method",
            partial(with_method, method=method),
        )
        for method, title in METHODS.items()
    ),
    _recipe(
        "compare-textbook",
        "The textbook recipe",
        "Raw counts and a plain SVD, on this text",
        lambda recipe: Recipe("textbook", window=recipe.window),
    ),
    _recipe(
        "compare-seed",
        "Another seed",
        "See how much is due to chance",
        lambda recipe: replace(recipe, seed=int(not recipe.seed)),
    ),
    _recipe(
        "compare-recipe",
        "This recipe, while I change it",
        "Keep these vectors on the right, then change the recipe",
        None,
    ),
    Action(
        "compare-file",
        MENU,
        "A &file of text or vectors…",
        "Put another text or file of vectors beside this one",
        commands.compare_with_file,
        section=70,
    ),
    *(
        _source(
            f"compare-example-{each.name}",
            f"Example: {each.title}",
            "Put this example beside the current vectors",
            Source((EXAMPLE + each.name,)),
            70,
        )
        for each in EXAMPLES.values()
    ),
    *(
        _source(
            f"download-to-compare-{each.title}",
            f"Download: {each.title} ({each.size})",
            "Download these vectors, unless that was done before, and compare with them",
            Source(
                (each.location,),
                member="glove.6B.100d.txt" if each.location.endswith("glove.6B.zip") else None,
            ),
            80,
        )
        for each in DOWNLOADS
    ),
    Action(
        "download-to-compare-other",
        MENU,
        "Download another model…",
        "Download the token table of any model on Hugging Face, and compare with it",
        _ask_for_model,
        section=80,
    ),
)
