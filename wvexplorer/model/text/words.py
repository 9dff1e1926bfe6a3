"""Millions of distinct words, packed into arrays, and the tree in which shards pool theirs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.progress import Report, unheard
from wvexplorer.model.threads import blocks
from wvexplorer.model.work.scratch import Scratch
from wvexplorer.model.work.stored import Array, Held, mapped, read, spans
from wvexplorer.model.work.work import Work

if TYPE_CHECKING:
    from wvexplorer.model.compiled.word_table import CompiledTable

_AT_ONCE = 30_000
_BRANCHES = 16


@dataclass(frozen=True, eq=False)
class Words:
    data: Ints
    """Each one in UTF-8, and a newline."""
    offsets: Ints
    """Word n is `data[offsets[n] : offsets[n + 1]]`."""

    @classmethod
    def of(cls, words: Iterable[str]) -> "Words":
        text = "\n".join([*words, ""])
        return cls.in_data(np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8))

    @classmethod
    def in_data(cls, data: Ints) -> "Words":
        return cls(data, np.append(0, 1 + np.flatnonzero(data == ord("\n"))))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, number: int) -> str:
        data = self.data[self.offsets[number] : self.offsets[number + 1] - 1]
        return str(data.data, "utf-8", "surrogatepass")

    def __iter__(self) -> Iterator[str]:
        for part in blocks(len(self), _AT_ONCE):
            yield from str(self.data_of(part).data, "utf-8", "surrogatepass").split("\n")[:-1]

    def data_of(self, part: slice) -> Ints:
        return self.data[self.offsets[part.start] : self.offsets[part.stop]]

    def take(self, numbers: Ints) -> "Words":
        pieces = [self.data[:0]]
        for part in blocks(len(numbers), _AT_ONCE):
            starts = self.offsets[numbers[part]]
            pieces.append(self.data[spans(starts, self.offsets[numbers[part] + 1] - starts)])
        return Words.in_data(np.concatenate(pieces))


class PlainTable:
    """Numbers words in order of appearance."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)

    def number(self, words: Sequence[str]) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, words), np.int32, len(words))

    def number_text(self, text: str) -> Ints:
        """The runs between white space, in a text without line ends."""
        return self.number(text.split())

    def number_packed(self, data: Ints) -> Ints:
        return self.number(list(Words.in_data(data)))

    def __len__(self) -> int:
        return len(self._numbers)

    def data(self) -> Ints:
        return Words.of(self._numbers).data


def new_table(compiled: bool) -> "PlainTable | CompiledTable":
    if not compiled:
        return PlainTable()
    from wvexplorer.model.compiled.word_table import CompiledTable

    return CompiledTable()


class Tally(NamedTuple):
    """Distinct words in order of appearance."""

    data: Held
    """As in `Words`."""
    counts: Held


Way = tuple[Held, ...]
"""From a shard up the tree: at each level, the numbers there of the words of the level below."""


def pooled(
    tallies: Sequence[Tally],
    compiled: bool,
    work: Work,
    scratch: Scratch | None,
    name: str,
    report: Report,
    check: Callable[[int], None] = unheard,
) -> tuple[Tally, list[Way]]:
    """The tally of all the shards, and each one's way to it. `check` is told how it grows."""
    if len(tallies) == 1:
        return tallies[0], [()]
    groups = {f"{name}-{part.start}": tallies[part] for part in blocks(len(tallies), _BRANCHES)}
    pool = partial(_pool, compiled, work.within_task(check))
    nodes = work.shards(pool, groups, scratch, lambda done: report(done / 2))
    above = [Tally(*node[:2]) for node in nodes]
    whole, ways = pooled(above, compiled, work, scratch, f"{name}+", lambda _: report(0.5), check)
    return whole, [(own, *way) for node, way in zip(nodes, ways, strict=True) for own in node[2:]]


def numbers_by(way: Way, size: int) -> Ints:
    """For each of a shard's `size` words, its number among all."""
    numbers = np.arange(size, dtype=np.int32)
    for level in way:
        numbers = mapped(level)[numbers]
    return numbers


def _pool(compiled: bool, check: Callable[[int], None], tallies: Sequence[Tally]) -> list[Array]:
    table, numbers = new_table(compiled), []
    for tally in tallies:
        words = Words.in_data(read(tally.data))
        found = [table.number_packed(words.data_of(part)) for part in blocks(len(words), _AT_ONCE)]
        numbers.append(np.concatenate([np.empty(0, np.int32), *found]))
        check(len(table))
    counts = np.zeros(len(table), np.int64)
    for tally, own in zip(tallies, numbers, strict=True):
        counts[own] += read(tally.counts)
    return [table.data(), counts, *numbers]
