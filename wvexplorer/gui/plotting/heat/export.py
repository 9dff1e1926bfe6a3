"""Saving the matrix of a heat map as CSV."""

from collections.abc import Callable

from wvexplorer.formats.files.spreadsheet import write_table
from wvexplorer.gui.context import Context
from wvexplorer.gui.widgets import dialogs
from wvexplorer.model.explain.matrix_tiles import Grid
from wvexplorer.model.progress import Progress


def export_grid(context: Context, name: str, make: Callable[[], Grid]) -> None:
    if path := dialogs.save_path(context.parent, "Export matrix", f"{name}.csv", "CSV (*.csv)"):

        def write(progress: Progress) -> bool:
            grid = make()
            write_table(path, grid.table(progress))
            return grid.fits_a_table

        def tell(as_table: bool) -> None:
            notes = [] if as_table else ["It is too large for a table, so each line is one cell."]
            context.banner.saved(path, *notes)

        context.store.write(write, tell)
