"""What the cells of a column hold: text, numbers, or whole vectors."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

import numpy as np

from wvexplorer.formats.vectors.lines import NUMBER
from wvexplorer.model.cached import cached_property

MISSING = ("", "NA", "N/A", "#N/A")
_NUMBER = re.compile(NUMBER.pattern.decode(), re.I | re.A)
_BRACKETS = str.maketrans("[](){},;", " " * 8)
# What Python, NumPy, PyTorch and R print around the numbers of a list.
_WRAPPING = re.compile(r"\b(?:dtype|device|grad_fn)=[^,)]{0,40}|\b[a-z][\w.]{0,20}\(")
_NUMBERED = re.compile(r"(\D{0,20}?)[\W_]?(\d{1,6})\]?")


def vector_in(cell: str) -> list[str]:
    """The numbers of a cell such as `[0.1, 0.2]` or `array([0.1, 0.2], dtype=float32)`."""
    return (_WRAPPING.sub(" ", cell) if "(" in cell else cell).translate(_BRACKETS).split()


def is_vector(cell: str) -> bool:
    parts = vector_in(cell[:300])[:6]
    if len(parts) < 2 or not all(_NUMBER.fullmatch(p) or p == "..." for p in parts[:2]):
        return False
    is_list = cell.lstrip().startswith("[") or re.search(r"\d\.\d", parts[0] + parts[1])
    is_amount = re.fullmatch(r"\s*-?\d{1,3}(,\d{3})+\.\d+\s*", cell)
    return bool(is_list and not is_amount) and all(
        _NUMBER.fullmatch(part) or part == "..." for part in parts[:-1]
    )


def numbered_family(names: Sequence[str]) -> list[int]:
    """The places of the largest group of names such as `V1`, `V2`, or `0`, `1`."""
    found = (_NUMBERED.fullmatch(name.strip()) for name in names)
    stems = [match[1].casefold() if match else None for match in found]
    counts = Counter(stem for stem in stems if stem is not None).most_common(1)
    return [i for i, stem in enumerate(stems) if counts and stem == counts[0][0]]


@dataclass
class Cells:
    """The first cells of one column."""

    all: Sequence[str]

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in map(str.strip, self.all) if cell not in MISSING]

    @cached_property
    def numbers(self) -> list[str]:
        return list(filter(_NUMBER.fullmatch, self.filled))

    @cached_property
    def values(self) -> np.ndarray:
        values = np.array([float(cell.replace(",", ".")) for cell in self.numbers])
        return np.compress(np.abs(values) < 1e38, values)

    @cached_property
    def fractions(self) -> int:
        """How many are not whole. A float32 above a million is whole for lack of digits."""
        if self.is_written_whole:
            return 0
        return int(np.count_nonzero((self.values % 1 != 0) | (np.abs(self.values) > 2**24)))

    @cached_property
    def is_written_whole(self) -> bool:
        return all(cell.lstrip("+-").isdecimal() for cell in self.numbers)

    @property
    def size(self) -> float:
        return float(np.sqrt(np.mean(self.values**2))) if len(self.values) else 0.0

    @property
    def counts_rows(self) -> bool:
        return (
            len(self.values) == len(self.all) > 1
            and not self.fractions
            and bool(np.all(np.diff(self.values) == 1))
            and (self.values[0] in (0, 1) or len(self.values) > 4)
        )

    @property
    def holds_vectors(self) -> bool:
        return 2 * sum(map(is_vector, self.filled[:20])) > len(self.filled[:20])

    @property
    def is_numbered(self) -> bool:
        """Whether these are names such as `V1`, `V2`."""
        return len(numbered_family(self.all)) == len(self.all)

    @property
    def words(self) -> int:
        """How many a usual cell has."""
        return median_high(len(cell.split()) for cell in self.all)

    @property
    def distinct(self) -> int:
        return len(set(self.all))
