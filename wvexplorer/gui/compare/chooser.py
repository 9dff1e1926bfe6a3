"""The menu in which the other embedding is chosen."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from wvexplorer.formats.downloads import DOWNLOADS
from wvexplorer.formats.examples import EXAMPLES
from wvexplorer.gui import dialogs
from wvexplorer.gui.compare import commands
from wvexplorer.model.errors import InputError
from wvexplorer.model.recipe import Recipe
from wvexplorer.workspace.side_by_side import METHODS, with_method
from wvexplorer.workspace.source import EXAMPLE, HUB, Source

if TYPE_CHECKING:
    from wvexplorer.gui.window import Window


def fill_menu(menu: QMenu, window: "Window") -> None:
    menu.clear()
    source, recipe = window.store.state.source, window.store.state.recipe
    choose = partial(commands.compare_with, window)
    if commands.has_text(window):
        for method, title in METHODS.items():
            if method != recipe.method:
                key = source, with_method(recipe, method)
                menu.addAction(f"{title} on this text", partial(choose, key))
        if (textbook := Recipe("textbook", window=recipe.window)) != recipe:
            menu.addAction("The textbook recipe", partial(choose, (source, textbook)))
        reseeded = replace(recipe, seed=int(not recipe.seed))
        menu.addAction("Another seed", partial(choose, (source, reseeded)))
        menu.addAction("This recipe, while I change it", partial(choose, (source, recipe)))
        menu.addSeparator()
    menu.addAction("A file of text or vectors…", partial(commands.compare_with_file, window))
    menu.addSeparator()
    at = partial(commands.compare_with_source, window)
    for example in EXAMPLES.values():
        menu.addAction(f"Example: {example.title}", partial(at, Source((EXAMPLE + example.name,))))
    menu.addSeparator()
    for download in DOWNLOADS:
        member = "glove.6B.100d.txt" if download.location.endswith("glove.6B.zip") else None
        chosen = Source((download.location,), member=member)
        menu.addAction(f"Download: {download.title} ({download.size})", partial(at, chosen))
    menu.addAction("Download another model…", partial(_ask_for_model, window))


def _ask_for_model(window: "Window") -> None:
    def take(text: str) -> None:
        if len(text.split()) != 1:
            raise InputError("Type one name, such as openai-community/gpt2.")
        commands.compare_with_source(window, Source((HUB + text.strip().removeprefix(HUB),)))

    dialogs.ask_text(window, "Compare with a model", "Its name, as ORG/MODEL.", take, "Download")
