"""The Compare tab: two embeddings side by side, or all four methods in one table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from wvexplorer.formats.examples.catalogue import EXAMPLES
from wvexplorer.formats.hub.catalogue import DOWNLOADS
from wvexplorer.gui.context import Context
from wvexplorer.gui.features.compare import commands
from wvexplorer.gui.panels.pages import Pages
from wvexplorer.gui.widgets import dialogs
from wvexplorer.model.recipe import METHODS, Recipe
from wvexplorer.spaces.key import EXAMPLE, Key, Source
from wvexplorer.workspace.state.tab_settings import with_method


def install(context: Context, views: Pages) -> None:
    store, section = context.store, partial(context.menus.section, "Analyse/Comparison table", 61)

    def create() -> QWidget:
        from wvexplorer.gui.features.compare.view import CompareView

        return CompareView(context)

    views.add("compare", "Compare", "Two embeddings side by side", create)
    tip = "Split the text into periods or categories, and see which words differ between them"
    context.menus.section("Analyse", 59).add(
        "compare-change", "C&hange over time", tip, lambda: commands.show_change(context)
    )
    _add_recipes(context)
    _add_sources(context)
    menu = section(lambda: commands.is_comparing(context))
    tip = "Add scores on files of analogy questions or similarity ratings"
    menu.add("compare-score-files", "&Score files…", tip, lambda: commands.score_files(context))
    menu = section(lambda: store.state.comparing.questions)
    tip = "Leave your files of questions out of the table"
    menu.add(
        "compare-drop-files", "&Remove scored files", tip, lambda: commands.drop_files(context)
    )


def _add_sources(context: Context) -> None:
    compare = partial(commands.compare_with_source, context)
    menu = context.menus.section(commands.MENU, 70)
    title = "A &file of text or vectors…"
    tip = "Put another text or file of vectors beside this one"
    menu.add("compare-file", title, tip, lambda: commands.compare_with_file(context))
    tip = "Follow words through several files of vectors, such as one for each decade"
    menu.add("compare-files", "Se&veral files…", tip, lambda: commands.compare_with_files(context))
    tip = "Put this example beside the current vectors"
    for name, example in EXAMPLES.items():
        run = partial(compare, Source((EXAMPLE + name,)))
        menu.add(f"compare-example-{name}", f"Example: {example.title}", tip, run)
    menu = context.menus.section(commands.MENU, 80)
    tip = "Download these vectors, unless that was done before, and compare with them"
    for each in DOWNLOADS:
        title = f"Download: {each.title} ({each.size})"
        run = partial(compare, Source((each.location,), member=each.usual_member))
        menu.add(f"download-to-compare-{each.title}", title, tip, run)
    tip = "Download the word vectors of any model on Hugging Face, and compare with it"
    run = partial(dialogs.ask_for_model, context.parent, "Compare with a model", compare)
    menu.add("download-to-compare-other", "Download another model…", tip, run)


def _add_recipes(context: Context) -> None:
    store, menu = context.store, context.menus.section(commands.MENU, 60)

    def add(name: str, title: str, tip: str, vary: Callable[[Recipe], Recipe] | None) -> None:
        """This text by a recipe that `vary` makes of the current one, or else by that very one."""

        def run() -> None:
            source, recipe = store.state.source, store.state.recipe
            commands.compare_with(context, Key(source, vary(recipe) if vary else recipe))

        def differs() -> bool:
            recipe = store.state.recipe
            return commands.has_text(context) and not (vary and vary(recipe) == recipe)

        menu.add(f"compare-{name}", title, tip, run, when=differs)

    tip = "Keep the text and the other settings, and change the method"
    for method, title in METHODS.items():
        add(f"methods-{method}", f"{title} on this text", tip, partial(with_method, method=method))
    tip = "Raw counts and a plain SVD, on this text"
    add("textbook", "The textbook settings", tip, lambda now: Recipe("textbook", window=now.window))
    tip = "See how much is due to chance"
    add("seed", "Another seed", tip, lambda now: replace(now, seed=int(not now.seed)))
    tip = "Keep these vectors on the right, then change the settings"
    add("recipe", "These settings, while I change them", tip, None)
    menu = context.menus.section(commands.MENU, 60, lambda: commands.has_text(context))
    tip = "Build SVD, both kinds of word2vec and GloVe on this text, and compare them in one table"
    menu.add("compare-methods", "&All four methods", tip, lambda: commands.compare_methods(context))
