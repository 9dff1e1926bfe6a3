"""Figures, words, vectors and scripts, on their way to a file or the clipboard."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QWidget

from wvexplorer.gui.context import Context
from wvexplorer.gui.features.exports import data
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.widgets.figure import Figure

if TYPE_CHECKING:  # lessons are read by modules that would slow the start
    from wvexplorer.workspace.lessons.lesson import Lesson


def install(
    context: Context,
    opener: Opener,
    main_map: MapView,
    tabs: Sequence[QWidget],
    requested: SignalInstance,
    playing: Callable[[], "Lesson | None"],
) -> None:
    """`requested` carries a figure that was right-clicked, and "export" or "copy"."""

    def hand_out(figure: Figure | None, what: str) -> None:
        from wvexplorer.gui.features.exports import figure_dialog

        with context.banner.reporting():
            figures = (
                [figure] if figure else figure_dialog.figures_in(tabs, context.store.state.view)
            )
            if what == "copy":
                figure_dialog.copy_figure(context, figures[0])
            elif context.store.scene:
                figure_dialog.ExportForm(context, figures).ask()

    def export_page() -> None:
        from wvexplorer.gui.features.exports.page import dialog

        dialog.export_page(context, playing())

    requested.connect(hand_out)
    menu = context.menus.section("File/Export", 30)
    tip = "Save the map or chart in view as PNG, SVG or PDF"
    menu.add("export-figure", "&Figure…", tip, partial(hand_out, None, "export"), "Ctrl+E")
    tip = "Save the map, with its bookmarks or the lesson, as one file that any browser opens"
    menu.add("export-page", "We&b page…", tip, export_page)
    tip = "Save the words in view on the map, with their coordinates, as CSV"
    menu.add("export-words", "Visible &words…", tip, lambda: data.export_words(main_map))
    tip = "Save the vectors in a format that other tools read"
    menu.add("export-vectors", "&Vectors…", tip, lambda: data.export_vectors(context))
    menu = context.menus.section("Edit", 30)
    tip = "Copy the map or chart in view, to paste into a slide"
    menu.add("copy-figure", "Copy fi&gure", tip, partial(hand_out, None, "copy"), "Ctrl+Shift+C")
    tip = "Copy a short script that works out the figures now shown"
    menu.add("copy-python", "Copy as &Python", tip, lambda: data.copy_python(main_map, opener))
