"""A count matrix, or some rows of it, cut into pieces that fit a screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.build.weighting import Weigher
from wvexplorer.model.progress import Progress, silent
from wvexplorer.model.threads import row_blocks

MOST_TABLE_CELLS = 4_000_000
_ROWS_AT_ONCE = 256
_EXPORTED_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Tile:
    """Each value is the largest in a square of cells, whose side is the ranges' step."""

    rows: range
    columns: range
    values: Floats


@dataclass(frozen=True, eq=False)
class Grid:
    rows: Sequence[str]
    columns: Sequence[str]
    matrix: Sparse
    weigher: Weigher | None = None
    """Weighs cells as they are asked for; None if `matrix` is what is shown."""

    def place(self, word: str, context: str) -> tuple[int, int] | None:
        try:
            return self.rows.index(word), self.columns.index(context)
        except ValueError:
            return None

    def tile(self, rows: range, columns: range, progress: Progress = silent) -> Tile:
        values = np.zeros((len(rows), len(columns)))
        for start in range(rows.start, rows.stop, _ROWS_AT_ONCE):
            progress("Drawing the counts", (start - rows.start) / (rows.stop - rows.start))
            down, across, cells = self._cells(start, min(start + _ROWS_AT_ONCE, rows.stop), columns)
            places = (down - rows.start) // rows.step * len(columns)
            places += (across - columns.start) // columns.step
            np.maximum.at(values.reshape(-1), places, cells)
        return Tile(rows, columns, values)

    def _cells(self, start: int, stop: int, columns: range) -> tuple[Ints, Ints, Floats]:
        """The rows, columns and values of the stored cells in a block."""
        block = self.matrix[start:stop, columns.start : columns.stop].tocoo()
        down, across = block.row + start, block.col + columns.start
        cells = self.weigher.cells(block.data, down, across) if self.weigher else block.data
        return down, across, cells.astype(np.float64)

    def overview(self, side: int, progress: Progress = silent) -> Tile:
        height, width = self.matrix.shape
        step = -(-max(height, width) // side)
        return self.tile(range(0, height, step), range(0, width, step), progress)

    @property
    def fits_a_table(self) -> bool:
        return len(self.rows) * len(self.columns) <= MOST_TABLE_CELLS

    def table(self, progress: Progress = silent) -> Iterator[Sequence[str | float]]:
        """The matrix with its headers or, if that is too large, a line for each non-zero cell."""
        yield ["word", *self.columns] if self.fits_a_table else ["word", "context", "value"]
        words, contexts = np.array(self.rows, object), np.array(self.columns, object)
        for part in row_blocks(self.matrix, _EXPORTED_AT_ONCE):
            progress(
                "Exporting the counts", self.matrix.indptr[part.start] / (self.matrix.nnz or 1)
            )
            down, across, values = self._cells(part.start, part.stop, range(len(contexts)))
            distinct, which = np.unique(values, return_inverse=True)
            written = np.array([_written(value) for value in distinct.tolist()], object)[which]
            if self.fits_a_table:
                block = np.zeros((part.stop - part.start, len(contexts)), object)
                block[down - part.start, across] = written
                yield from np.column_stack([words[part], block]).tolist()
            else:
                order = np.lexsort((across, down))
                order = order[values[order] != 0]
                lines = words[down[order]], contexts[across[order]], written[order]
                yield from zip(*lines, strict=True)


def _written(value: float) -> float:
    """Whole counts without a point, and the rest without digits that single precision lacks."""
    value = value if value.is_integer() else float(f"{value:.7g}")
    return int(value) if value.is_integer() else value


def grid_of(weigher: Weigher, rows: Sequence[int] = ()) -> Grid:
    """The whole matrix, or these rows against the contexts they have, strongest first."""
    counts = weigher.counts
    if not rows:
        return Grid(counts.rows, counts.columns, counts.matrix, weigher)
    block = weigher.rows(np.array(rows))
    strengths = np.ones(len(rows)) @ block
    order = np.argsort(-strengths, kind="stable")[: max(1, np.count_nonzero(strengths))]
    names = [counts.columns[column] for column in order.tolist()]
    return Grid([counts.rows[row] for row in rows], names, block[:, order])
