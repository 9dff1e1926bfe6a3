"""Counting one shard of a text. Each cell is packed into an integer, and sorting brings equal
cells together."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.build.bands import Add, add_up, arrays_of
from wvexplorer.model.threads import blocks, threaded_map
from wvexplorer.model.work.stored import Array, Held, read

Direction: TypeAlias = Literal["both", "left", "right"]

_NEGLIGIBLE, _WINDOWS_REACHED = 0.1, 10


def negligible(weights: Floats) -> tuple[float, int]:
    """The mean weight below which a subsampled pair is dropped, and the distance beyond which."""
    return _NEGLIGIBLE * float(weights[-1]), _WINDOWS_REACHED * len(weights)


@dataclass(frozen=True, eq=False)
class ShardCounter:
    """It is given each token's row, or -1, and its mark: in a word-by-document matrix its column,
    and otherwise whether a boundary lies just before it."""

    shape: tuple[int, int]
    shard_length: int
    weights: Floats
    """By distance. There are none in a word-by-document matrix."""
    direction: Direction | None
    chances: Floats | None
    """By row, the chance that subsampling keeps a token; None if all are kept."""

    @property
    def reach(self) -> int:
        """How far apart a pair can stand."""
        if self.chances is None or self.direction is None:
            return len(self.weights)
        return negligible(self.weights)[1]

    def count(
        self,
        rows: Held,
        marks: Held,
        length: int,
        threads: int = 1,
        report: Callable[[float], None] = lambda _: None,
    ) -> Sparse:
        """What the first `length` tokens add; those that follow are only their contexts."""

        def count_shard(part: slice) -> Sparse:
            reaching = slice(part.start, part.stop + self.reach)
            shard, own_marks = read(rows[reaching]), read(marks[reaching])
            length = part.stop - part.start
            if self.direction is None:
                return self._in_documents(shard.astype(np.int64), own_marks)
            if self.chances is None:
                return self._pairs(shard.astype(np.int64), own_marks, length)
            from wvexplorer.model.compiled.expected_pairs import expected_counts

            window = self.weights, *negligible(self.weights), self.direction
            return expected_counts(shard, own_marks, length, self.chances, self.shape[1], *window)

        def reported(done: int, matrix: Sparse) -> Sparse:
            report(done / len(shards))
            return matrix

        shards = blocks(length, self.shard_length) or [slice(0, 0)]
        counted = threaded_map(count_shard, shards, threads)
        add: Add = operator.add
        if self.chances is not None and self.direction:
            from wvexplorer.model.compiled.expected_pairs import add
        total = add_up((reported(*each) for each in enumerate(counted, 1)), add)
        return _mirrored(total, add) if self.direction == "both" else total

    def _in_documents(self, rows: Ints, columns: Ints) -> Sparse:
        bits = self.shape[1].bit_length()
        cells = np.sort((rows << bits | columns)[(rows >= 0) & (columns < self.shape[1])])
        values = np.ones(len(cells)) if self.chances is None else self.chances[cells >> bits]
        return _from_sorted(cells, values, bits, self.shape)

    def _pairs(self, shard: Ints, begins: Array, length: int) -> Sparse:
        (size, width), window = self.shape, len(self.weights)
        distance_bits, context_bits = window.bit_length(), size.bit_length()
        segments, counted = np.cumsum(begins, dtype=np.int32), shard >= 0
        packed = [np.empty(0, np.int64)]
        for distance in range(1, min(window + 1, len(shard))):
            left = slice(min(length, len(shard) - distance))
            right = slice(distance, distance + left.stop)
            together = (segments[left] == segments[right]) & counted[left] & counted[right]
            word, context = shard[left], shard[right]
            if self.direction == "both":  # count one triangle, to be mirrored
                word, context = np.maximum(word, context), np.minimum(word, context)
            elif self.direction == "left":
                word, context = context, word
            keys = (word << context_bits | context) << distance_bits | (distance - 1)
            packed.append(keys[together & (context < width)])
        keys = np.concatenate(packed)
        keys.sort()
        values = self.weights[keys & (2**distance_bits - 1)]
        return _from_sorted(keys >> distance_bits, values, context_bits, self.shape)


def count_run(counter: ShardCounter, rows: Held, marks: Held, length: int) -> Sequence[Array]:
    return arrays_of(counter.count(rows, marks, length))


def _mirrored(lower: Sparse, add: Add) -> Sparse:
    """A lower triangle plus its transpose, so that a word beside itself counts twice."""
    size, width = lower.shape
    upper = (lower if width == size else lower[:width]).T.tocsr()
    row_starts = np.pad(upper.indptr, (0, size - width), "edge")
    return add(lower, Sparse((upper.data, upper.indices, row_starts), shape=lower.shape))


def _from_sorted(cells: Ints, values: Floats, column_bits: int, shape: tuple[int, int]) -> Sparse:
    """The matrix of `values` summed by cell, where a cell is `row << column_bits | column`."""
    if not len(cells):
        return Sparse(shape, dtype=values.dtype)
    firsts = np.flatnonzero(np.append(True, cells[1:] != cells[:-1]))
    cells = cells[firsts]
    row_starts = np.searchsorted(cells, np.arange(shape[0] + 1) << column_bits).astype(np.int32)
    columns = (cells & (2**column_bits - 1)).astype(np.int32)
    return Sparse((np.add.reduceat(values, firsts), columns, row_starts), shape=shape)
