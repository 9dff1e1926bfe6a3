"""Sparse matrices on disk. They are made, added up and read in bands of rows."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wvexplorer.model.arrays import Sparse
from wvexplorer.model.threads import row_blocks, runs_of
from wvexplorer.model.work.scratch import Scratch, array_writer
from wvexplorer.model.work.stored import (
    SCANNED,
    Array,
    Held,
    by_place,
    folder_of,
    mapped,
    read,
    release,
    save,
    saved,
)
from wvexplorer.model.work.work import Work

Band = Sequence[Held]
"""Some rows of a matrix: where each starts, their columns, and their values."""

Add = Callable[[Sparse, Sparse], Sparse]

_FEWEST_CELLS, _MOST_CELLS = 2**20, 2**24


def arrays_of(matrix: Sparse) -> tuple[Array, Array, Array]:
    return matrix.indptr, matrix.indices, matrix.data


def matrix_of(band: Band, width: int) -> Sparse:
    starts, columns, values = map(read, band)
    starts = (starts - starts[0]).astype(np.int32)
    return Sparse((values, columns.astype(np.int32, copy=False), starts), (len(starts) - 1, width))


def matrix_bytes(matrix: Sparse) -> int:
    """In memory."""
    return sum(each.nbytes for each in arrays_of(matrix) if not folder_of(each))


def band_of(matrix: Sparse, rows: slice) -> Band:
    starts = matrix.indptr[rows.start : rows.stop + 1]
    cells = slice(starts[0], starts[-1])
    return starts, by_place(matrix.indices[cells]), by_place(matrix.data[cells])


def band_cells(work: Work) -> int:
    """A power of two, so that a second try cuts the bands alike."""
    cells = max(_FEWEST_CELLS, int(work.spare / work.threads() / 64))
    return min(_MOST_CELLS, 1 << cells.bit_length() - 1)


def in_bands(matrix: Sparse) -> Iterator[tuple[slice, Sparse]]:
    """A matrix in memory is one band."""
    if not folder_of(matrix.data):
        yield slice(0, matrix.shape[0]), matrix
        return
    for rows in row_blocks(matrix, SCANNED):
        yield rows, matrix_of(band_of(matrix, rows), matrix.shape[1])
        release(matrix.indices, matrix.data)


def add_up(matrices: Iterable[Sparse], add: Add = operator.add) -> Sparse:
    """Pairs, then pairs of pairs. A cell is copied log(n) times rather than n, and the rounding
    is the same if runs of 2, 4, 8 ... have been added up elsewhere."""
    sums: list[Sparse] = []
    for done, matrix in enumerate(matrices, 1):
        for _ in range((done & -done).bit_length() - 1):
            matrix = add(sums.pop(), matrix)
        sums.append(matrix)
    total = sums.pop()
    while sums:
        total = add(sums.pop(), total)
    return total


def add_up_on_disk(
    stage: str,
    runs: Sequence[Band],
    shape: tuple[int, int],
    work: Work,
    scratch: Scratch,
    report: Callable[[float], None],
) -> Sparse:
    """The sum of whole matrices, mapped from `scratch`, whose files "run-*" are then dropped."""
    before = sum((read(run[0]) for run in runs), np.zeros(shape[0] + 1, np.int64))
    arguments = {}
    for rows in runs_of(before, band_cells(work)):
        cells = int(before[rows.stop] - before[rows.start])
        size = (4 + runs[0][2][:1].nbytes) * cells + 4 * (rows.stop - rows.start) * len(runs)
        arguments[f"band-{rows.start}-{rows.stop}"] = (_RowsOfRuns(runs, rows, shape[1], size),)
    bands = list(work.shards(stage, _add_bands, arguments, scratch, report))
    scratch.drop("run-*")

    index: Any = np.int32 if sum(len(band[1]) for band in bands) < 2**31 else np.int64
    precision = read(bands[0][2][:0]).dtype
    all_columns, all_values = (
        array_writer(scratch, "columns", index),
        array_writer(scratch, "values", precision),
    )
    ends: list[Array] = [np.zeros(1, index)]
    for name, (starts, columns, values) in zip(arguments, bands, strict=True):
        report(1)
        ends.append(read(starts)[1:].astype(index) + all_columns.length)
        all_columns.add(read(columns))
        all_values.add(read(values))
        scratch.drop(name)
    matrix = Sparse((all_values.done(), all_columns.done(), np.concatenate(ends)), shape)
    save(scratch.folder / "starts", [matrix.indptr, matrix.data[:0]])
    return matrix


def finished_sum(scratch: Scratch, shape: tuple[int, int]) -> Sparse | None:
    """What `add_up_on_disk` gave before the build was interrupted."""
    if not (scratch.folder / "starts").exists():
        return None
    starts, like = map(read, saved(scratch.folder / "starts"))
    columns = mapped(scratch.folder / "columns", starts.dtype, scratch)
    return Sparse((mapped(scratch.folder / "values", like.dtype, scratch), columns, starts), shape)


@dataclass(frozen=True)
class _RowsOfRuns:
    runs: Sequence[Band]
    rows: slice
    width: int
    nbytes: int

    def __iter__(self) -> Iterator[Sparse]:
        for all_starts, columns, values in self.runs:
            starts = read(all_starts[self.rows.start : self.rows.stop + 1])
            cells = slice(int(starts[0]), int(starts[-1]))
            yield matrix_of((starts, columns[cells], values[cells]), self.width)


def _add_bands(bands: _RowsOfRuns) -> Sequence[Array]:
    return arrays_of(add_up(bands))


def transposed_on_disk(
    stage: str, matrix: Sparse, work: Work, scratch: Scratch, report: Callable[[float], None]
) -> Sparse:
    height, width = matrix.shape
    arguments = {
        f"run-{rows.start}": (band_of(matrix, rows), rows.start, width)
        for rows in row_blocks(matrix, band_cells(work))
    }
    runs = list(work.shards(stage, _transpose_band, arguments, scratch, report))
    return add_up_on_disk(stage, runs, (width, height), work, scratch, report)


def _transpose_band(band: Band, first_row: int, width: int) -> Sequence[Array]:
    starts, columns, values = arrays_of(matrix_of(band, width).T.tocsr())
    return starts, columns + first_row, values
