"""Counting one shard of a text, and finishing a band of the shards' sum."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from wvexplorer.model.arrays import Floats, Ints, Sparse
from wvexplorer.model.build.bands import Add, Run, add_up, arrays_of, band_of, in_place
from wvexplorer.model.threads import blocks
from wvexplorer.model.work.stored import Array, read

Direction: TypeAlias = Literal["both", "left", "right"]

_NEGLIGIBLE, _WINDOWS_REACHED = 0.1, 10


def negligible(weights: Floats) -> tuple[float, int]:
    """The mean weight below which a subsampled pair is dropped, and the distance beyond which."""
    return _NEGLIGIBLE * float(weights[-1]), _WINDOWS_REACHED * len(weights)


@dataclass(frozen=True, eq=False)
class CountedText:
    ids: Ints
    row_of_type: Ints
    """Or -1. The last stands for all later types too."""
    breaks: Ints
    boundary: int
    """The bit in `breaks` that no pair reaches across."""
    starts: Ints
    owners: Ints
    """In a word-by-document matrix, where each stretch starts, and its column."""

    def rows(self, part: slice) -> Ints:
        return self.row_of_type.take(read(self.ids[part]), mode="clip")

    def begins(self, part: slice) -> Array:
        return (read(self.breaks[part]) & self.boundary).astype(bool)

    def columns(self, part: slice) -> Ints:
        return self.owners[
            np.searchsorted(self.starts, np.arange(part.start, part.stop), "right") - 1
        ]


@dataclass(frozen=True, eq=False)
class ShardCounter:
    """The sum is the same to the last bit, whether a shard is 1, 2, 4 ... blocks long."""

    shape: tuple[int, int]
    block_length: int
    weights: Floats
    """By distance. There are none in a word-by-document matrix."""
    direction: Direction | None
    chances: Floats | None
    """By row, the chance that subsampling keeps a token; None if all are kept."""

    @property
    def _closes_gaps(self) -> bool:
        return self.chances is not None and self.direction is not None

    def count(self, text: CountedText, part: slice) -> Sequence[Array]:
        """The pairs that begin in `part`. For both directions, only the lower triangle."""
        if self._closes_gaps:
            from wvexplorer.model.compiled.expected_pairs import expected_counts

            assert self.chances is not None and self.direction
            least, reach = negligible(self.weights)
            reaching = slice(part.start, part.stop + reach)
            shard = text.rows(reaching), text.begins(reaching), part.stop - part.start
            return expected_counts(
                *shard, self.chances, self.shape[1], self.weights, least, reach, self.direction
            )
        own = blocks(part.stop - part.start, self.block_length) or [slice(0, 0)]
        parts = (slice(part.start + each.start, part.start + each.stop) for each in own)
        return arrays_of(add_up(self._count_block(text, each) for each in parts))

    def finish(self, runs: Sequence[Run], rows: slice) -> Sequence[Array]:
        """What these rows of the shards' sum come to in the whole matrix."""
        add: Add = operator.add
        if self._closes_gaps:
            from wvexplorer.model.compiled.expected_pairs import add
        band = add_up((band_of(run, rows, self.shape[1]) for run in runs), add)
        if self.chances is not None:
            values = band.data * np.repeat(self.chances[rows], np.diff(band.indptr))
            if self.direction:
                values *= self.chances[band.indices]
            band.data = values.astype(self.weights.dtype if self.direction else np.float64)
        whole = in_place(band, rows.start, self.shape[0])
        return arrays_of(_mirrored(whole, add) if self.direction == "both" else whole)

    def _count_block(self, text: CountedText, part: slice) -> Sparse:
        """Each cell is packed into an integer, and sorting brings equal cells together."""
        reaching = slice(part.start, part.stop + len(self.weights))
        rows = text.rows(reaching).astype(np.int64)
        if self.direction:
            return self._pairs(rows, text.begins(reaching), part.stop - part.start)
        bits, columns = self.shape[1].bit_length(), text.columns(part)
        cells = np.sort((rows << bits | columns)[(rows >= 0) & (columns < self.shape[1])])
        return _from_sorted(cells, np.ones(len(cells)), bits, self.shape)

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
