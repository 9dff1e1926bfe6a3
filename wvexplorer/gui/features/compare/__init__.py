"""The Compare tab: two embeddings side by side, or all four methods in one table."""

from functools import partial

from PySide6.QtWidgets import QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.compare import chooser, commands
from wvexplorer.gui.panels.pages import Pages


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
    chooser.add_actions(context)
    menu = context.menus.section(chooser.MENU, 60, lambda: commands.has_text(context))
    tip = "Build SVD, both kinds of word2vec and GloVe on this text, and compare them in one table"
    menu.add("compare-methods", "&All four methods", tip, lambda: commands.compare_methods(context))
    menu = section(lambda: commands.is_comparing(context))
    tip = "Add scores on files of analogy questions or similarity ratings"
    menu.add("compare-score-files", "&Score files…", tip, lambda: commands.score_files(context))
    menu = section(lambda: store.state.comparing.questions)
    tip, drop = (
        "Leave your files of questions out of the table",
        partial(commands.drop_files, context),
    )
    menu.add("compare-drop-files", "&Remove scored files", tip, drop)
