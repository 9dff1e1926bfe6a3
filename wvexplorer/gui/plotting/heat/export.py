"""Saving the matrix of a heat map as CSV."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from wvexplorer.formats.files.spreadsheet import write_table
from wvexplorer.gui import dialogs
from wvexplorer.model.explain.matrix_tiles import Grid
from wvexplorer.model.progress import Progress

if TYPE_CHECKING:
    from wvexplorer.gui.shell.window import Window


def export_grid(window: "Window", name: str, make: Callable[[], Grid]) -> None:
    if path := dialogs.save_path(window, "Export matrix", f"{name}.csv", "CSV (*.csv)"):

        def write(progress: Progress) -> bool:
            grid = make()
            write_table(path, grid.table(progress))
            return grid.fits_a_table

        def tell(as_table: bool) -> None:
            notes = [] if as_table else ["It is too large for a table, so each line is one cell."]
            window.banner.saved(path, *notes)

        window.store.run(f"export {name}", write, tell)
