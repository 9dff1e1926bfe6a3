"""Figures, words, vectors and scripts, on their way to a file or the clipboard."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QApplication, QWidget

from wvexplorer.formats.files.spreadsheet import Cell, write_table
from wvexplorer.gui.context import Context
from wvexplorer.gui.map.crowd import crowd_in
from wvexplorer.gui.map.view import MapView
from wvexplorer.gui.opener import Opener
from wvexplorer.gui.widgets import dialogs
from wvexplorer.gui.widgets.basic import Choice, boxed, form, label
from wvexplorer.gui.widgets.figure import Figure
from wvexplorer.model.errors import InputError
from wvexplorer.model.progress import Progress
from wvexplorer.workspace.scene.exported import exported

if TYPE_CHECKING:  # lessons are read by modules that would slow the start
    from wvexplorer.gui.features.exports.page import TakeStills
    from wvexplorer.workspace.lessons.lesson import Lesson


def install(
    context: Context,
    opener: Opener,
    main_map: MapView,
    tabs: Sequence[QWidget],
    requested: SignalInstance,
    playing: Callable[[], "Lesson | None"],
    take_stills: "TakeStills",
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
        from wvexplorer.gui.features.exports import page

        lesson = playing()
        page.export_page(context, [lesson] if lesson else [], take_stills)

    def export_course() -> None:
        from wvexplorer.gui.features.exports import page
        from wvexplorer.workspace.lessons.lesson import read_lesson
        from wvexplorer.workspace.lessons.shipped import shipped_lessons

        lessons = [read_lesson(each.path) for each in shipped_lessons()]
        page.export_page(context, lessons, take_stills)

    requested.connect(hand_out)
    menu = context.menus.section("File/Export", 30)
    tip = "Save the map or chart in view as PNG, SVG or PDF"
    menu.add("export-figure", "&Figure…", tip, partial(hand_out, None, "export"), "Ctrl+E")
    tip = "Save the map, with its bookmarks or the lesson, as one file that any browser opens"
    menu.add("export-page", "We&b page…", tip, export_page)
    tip = "Save all the lessons that come with the app as one web page"
    menu.add("export-course", "&The whole course…", tip, export_course)
    tip = "Save the words in view on the map, with their coordinates, as CSV"
    menu.add("export-words", "Visible &words…", tip, lambda: _export_words(main_map))
    tip = "Save the vectors in a format that other tools read"
    menu.add("export-vectors", "&Vectors…", tip, lambda: _export_vectors(context))
    menu = context.menus.section("Edit", 30)
    tip = "Copy the map or chart in view, to paste into a slide"
    menu.add("copy-figure", "Copy fi&gure", tip, partial(hand_out, None, "copy"), "Ctrl+Shift+C")
    tip = "Copy a short script that works out the figures now shown"
    menu.add("copy-python", "Copy as &Python", tip, lambda: _copy_python(main_map, opener))


def _copy_python(main_map: MapView, opener: Opener) -> None:
    from wvexplorer.gui.features.exports.printout import SIDES
    from wvexplorer.workspace.reports.provenance import python_script

    context, scene = main_map.context, main_map.store.scene
    assert scene
    # A recipe shows more than a file's name does, so long as it gives the same vectors again.
    repeats = scene.space.build and scene.state.recipe.method == "svd"
    saved = None if repeats else opener.file_of_vectors()
    shown = exported(scene)
    if shown is not scene and scene.state.source.text and not saved:
        raise InputError(
            "The script would quote the whole text, with what the filters hide: save the text as "
            "a file, and open that."
        )
    if shown is not scene and any(getattr(step, "pairs", ()) for step in scene.state.steps):
        raise InputError(
            "The script would list the pairs of a step, which may name what the filters hide: "
            "click Show all first."
        )
    size = max(main_map.width(), SIDES[0]), max(main_map.height(), SIDES[0])
    QApplication.clipboard().setText(python_script(shown, saved, size))
    context.banner.note(
        "Copied a Python script that works out these figures and draws the map.", topic="saved"
    )


def _export_words(main_map: MapView) -> None:
    context, scene = main_map.context, main_map.store.scene
    assert scene
    path = dialogs.save_path(context.parent, "Export visible words", "words.csv", "CSV (*.csv)")
    if not path:
        return
    if not main_map.isVisible():  # a hidden map does not follow the state
        context.store.look(view="map")
    words, places = scene.drawn.embedding.words, scene.drawn.layout.coordinates
    seen = crowd_in(places, main_map.renderer.viewport).rows

    def rows(progress: Progress) -> Iterator[tuple[Cell, ...]]:
        yield "word", "x", "y"
        for number, row in enumerate(seen.tolist()):
            if number % 5_000 == 0:
                progress("Writing words", number / len(seen))
            yield words[row], *(float(f"{value:.7g}") for value in places[:, row].tolist())

    context.store.write(
        lambda progress: write_table(path, rows(progress)), lambda _: context.banner.saved(path)
    )


def _export_vectors(context: Context) -> None:
    from wvexplorer.formats.vectors.writer import WRITERS, write_vectors

    whole = context.store.scene
    assert whole
    scene = whole if whole.state.other_rows else exported(whole)
    embedding, columns = scene.embedding, scene.space.metadata
    titles = [(f"{each.title} ({each.suffix})", name) for name, each in WRITERS.items()]
    formats = Choice("The format that the other tool reads", lambda _: None, titles)

    def take() -> None:
        name = formats.value
        context.export(
            "Export vectors",
            f"vectors{WRITERS[name].suffix}",
            lambda path, progress: write_vectors(embedding, path, name, progress, columns),
            WRITERS[name].title,
        )

    about = f"{len(embedding):,} {scene.space.noun}s in {embedding.dim:,} dimensions"
    if hidden := len(whole.embedding) - len(embedding):
        about += f", without the {hidden:,} that are hidden"
    content = boxed(form(label(about, "hint"), ("&Format", formats)))
    dialog = dialogs.FormDialog(context.parent, "Export vectors", content, take, "Export…")
    dialog.setMinimumWidth(400)
    dialog.open()
