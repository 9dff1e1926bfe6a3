"""Sparse matrices that are added up, transposed and read in bands of rows, in memory or on disk."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from wvexplorer.model.arrays import Ints, Sparse
from wvexplorer.model.progress import Report
from wvexplorer.model.threads import row_blocks, runs_of
from wvexplorer.model.work.scratch import Scratch
from wvexplorer.model.work.stored import (
    SCANNED,
    Array,
    Held,
    allot,
    fill,
    folder_of,
    mapped,
    read,
    spans,
)
from wvexplorer.model.work.work import Work, path_in

Run = Sequence[Held]
"""A matrix that is a term of a sum: where each row starts, their columns, and their values."""

Add = Callable[[Sparse, Sparse], Sparse]

_FEWEST_CELLS, _MOST_CELLS = 2**20, 2**24
_BYTES_PER_CELL = 64


def arrays_of(matrix: Sparse) -> tuple[Array, Array, Array]:
    return matrix.indptr, matrix.indices, matrix.data


def matrix_bytes(matrix: Sparse) -> int:
    """In memory."""
    return sum(each.nbytes for each in arrays_of(matrix) if not folder_of(each))


def band_of(run: Run, rows: slice, width: int) -> Sparse:
    """These rows, in memory."""
    starts = read(run[0][rows.start : rows.stop + 1])
    columns, values = (read(each[int(starts[0]) : int(starts[-1])]) for each in run[1:])
    band = Sparse((len(starts) - 1, width), dtype=values.dtype)
    # The constructor would copy what is a part of a larger array.
    band.indptr, band.data = (starts - starts[0]).astype(np.int32), values
    band.indices = columns.astype(np.int32, copy=False)
    return band


def in_bands(matrix: Sparse, cells: int = 0) -> Iterator[tuple[slice, Sparse]]:
    for rows in row_blocks(matrix, cells or SCANNED):
        yield rows, band_of(arrays_of(matrix), rows, matrix.shape[1])


def band_cells(total: int, work: Work) -> int:
    """As many as the memory allows, while each core has several bands."""
    most = min(_MOST_CELLS, work.task_bytes / _BYTES_PER_CELL, total / work.cores / 4)
    return max(_FEWEST_CELLS, int(most))


def bands_for(row_starts: Ints, work: Work) -> list[slice]:
    return runs_of(row_starts, band_cells(row_starts[-1], work))


def row_starts_of(runs: Sequence[Run]) -> Ints:
    """Those of their sum, if no two have a cell in common."""
    starts = np.zeros(len(runs[0][0]), np.int64)
    for run in runs:
        starts += read(run[0])
    return starts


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


def in_place(band: Sparse, first_row: int, height: int) -> Sparse:
    """With empty rows above and below."""
    starts = np.pad(band.indptr, (first_row, height - first_row - band.shape[0]), "edge")
    return Sparse((band.data, band.indices, starts), (height, band.shape[1]))


def joined(
    runs: Sequence[Run], shape: tuple[int, int], work: Work, scratch: Scratch | None, report: Report
) -> Sparse:
    """The sum of runs in which each row's columns follow on from one run to the next."""
    if len(runs) == 1 and not scratch:
        return Sparse(tuple(map(read, reversed(runs[0]))), shape)
    starts = work.run(partial(row_starts_of, runs), lambda: report(0))
    starts = starts.astype(np.int32 if starts[-1] < 2**31 else np.int64)
    columns = allot(path_in(scratch, "columns"), int(starts[-1]), starts.dtype)
    values = allot(path_in(scratch, "values"), int(starts[-1]), runs[0][2].dtype)
    join = partial(_join_band, runs, (starts, columns, values), shape[1])
    list(work.map(join, bands_for(starts, work), report))
    return Sparse((mapped(values, scratch), mapped(columns, scratch), starts), shape)


def _join_band(runs: Sequence[Run], whole: Run, width: int, rows: slice) -> None:
    starts = read(whole[0][rows.start : rows.stop + 1])
    columns, values = (np.empty(starts[-1] - starts[0], each.dtype) for each in whole[1:])
    free = starts[:-1] - starts[0]
    for run in runs:
        band = band_of(run, rows, width)
        sizes = np.diff(band.indptr)
        places = spans(free, sizes)
        columns[places], values[places] = band.indices, band.data
        free += sizes
    fill(whole[1], int(starts[0]), columns)
    fill(whole[2], int(starts[0]), values)


def transposed(matrix: Sparse, work: Work, scratch: Scratch | None, report: Report) -> Sparse:
    if not scratch:
        return matrix.T.tocsr()
    bands = {f"run-{rows.start}": rows for rows in bands_for(matrix.indptr, work)}
    runs = work.shards(partial(_transpose_band, matrix), bands, scratch, report)
    flipped = joined(runs, matrix.shape[::-1], work, scratch, report)
    scratch.drop("*run-*")
    return flipped


def _transpose_band(matrix: Sparse, rows: slice) -> Sequence[Array]:
    band = band_of(arrays_of(matrix), rows, matrix.shape[1])
    starts, columns, values = arrays_of(band.T.tocsr())
    return starts, columns + rows.start, values
