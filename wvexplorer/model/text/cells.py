"""A string for each document. Millions of rows would fill the memory with Python's strings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from wvexplorer.model.arrays import Ints
from wvexplorer.model.cached import cached_property
from wvexplorer.model.work.stored import release, scan

END = "\0"
_STRIDE = 256


def joined_cells(values: Iterable[str]) -> str:
    return "".join([value.replace(END, " ") + END for value in values])


@dataclass(frozen=True, eq=False)
class Cells:
    data: Ints
    """`joined_cells` in UTF-8. In a long text it is mapped from a file."""
    count: int

    @classmethod
    def of(cls, values: list[str]) -> "Cells":
        data = joined_cells(values).encode(errors="replace")
        return cls(np.frombuffer(data, np.uint8), len(values))

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(self._block, range(len(self._edges) - 1)))

    def __getitem__(self, number: int) -> str:
        return self._block(number // _STRIDE)[number % _STRIDE]

    @property
    def is_blank(self) -> bool:
        return len(self.data) == self.count

    def take(self, numbers: Ints) -> list[str]:
        """It is quickest for rising numbers."""
        values, block, held = [], [""], -1
        for number in numbers.tolist():
            if number // _STRIDE != held:
                block = self._block(held := number // _STRIDE)
            values.append(block[number % _STRIDE])
        return values

    @cached_property
    def _edges(self) -> list[int]:
        edges, seen = [0], 0
        for part in scan(self.data):
            ends = part.start + 1 + np.flatnonzero(self.data[part] == 0)
            edges += ends[(-seen - 1) % _STRIDE :: _STRIDE].tolist()
            seen += len(ends)
        return [*edges, len(self.data)]

    def _block(self, number: int) -> list[str]:
        data = self.data[self._edges[number] : self._edges[number + 1]]
        text = str(data.data, "utf-8")
        release(data)
        return text.split(END)[:-1]
