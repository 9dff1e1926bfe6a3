"""Words, vectors and scripts, on their way to a file or the clipboard."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QFormLayout

from wvexplorer.formats.files.spreadsheet import Cell, write_table
from wvexplorer.gui import dialogs
from wvexplorer.gui.features.files.workspace_file import workspace_file_of
from wvexplorer.gui.map.crowd import crowd_in
from wvexplorer.gui.widgets.basic import Choice, boxed, label
from wvexplorer.model.progress import Progress
from wvexplorer.workspace.reports.provenance import python_script

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


def copy_python(window: "Window") -> None:
    scene = window.store.scene
    assert scene
    # A recipe shows more than a file's name does, so long as it gives the same vectors again.
    repeats = scene.dataset.build and scene.state.recipe.method == "svd"
    saved = None if repeats else workspace_file_of(window).file_of_vectors
    QApplication.clipboard().setText(python_script(scene, saved))
    window.banner.note("Copied a Python script that works out these figures.", topic="saved")


def export_words(window: "Window") -> None:
    scene = window.store.scene
    assert scene
    if not (path := dialogs.save_path(window, "Export visible words", "words.csv", "CSV (*.csv)")):
        return
    if not window.map.isVisible():  # a hidden map does not follow the state
        window.store.look(view="map")
    words, places = scene.embedding.words, scene.layout.coordinates
    seen = crowd_in(places, window.map.renderer.viewport).rows

    def rows(progress: Progress) -> Iterator[tuple[Cell, ...]]:
        yield "word", "x", "y"
        for number, row in enumerate(seen.tolist()):
            if number % 5_000 == 0:
                progress("Writing words", number / len(seen))
            yield words[row], *(float(f"{value:.7g}") for value in places[:, row].tolist())

    window.store.run(
        "export words",
        lambda progress: write_table(path, rows(progress)),
        lambda _: window.banner.saved(path),
    )


def export_vectors(window: "Window") -> None:
    from wvexplorer.formats.vectors.writer import WRITERS, write_vectors

    assert window.store.scene
    embedding, names = window.store.scene.embedding, list(WRITERS)
    titles = [(f"{each.title} ({each.suffix})", name) for name, each in WRITERS.items()]
    formats = Choice("The format that the other tool reads", lambda _: None, titles)

    def take() -> None:
        name = names[formats.currentIndex()]
        title, suffix = WRITERS[name].title, WRITERS[name].suffix
        kind = f"{title} (*{suffix})"
        if path := dialogs.save_path(window, "Export vectors", f"vectors{suffix}", kind):
            window.store.run(
                "export vectors",
                lambda progress: write_vectors(embedding, path, name, progress),
                lambda notes: window.banner.saved(path, *notes),
            )

    form = QFormLayout()
    form.addRow(label(f"{len(embedding):,} words in {embedding.dim:,} dimensions", "hint"))
    form.addRow("&Format", formats)
    dialog = dialogs.FormDialog(window, "Export vectors", boxed(form), take, "Export…")
    dialog.setMinimumWidth(400)
    dialog.open()
