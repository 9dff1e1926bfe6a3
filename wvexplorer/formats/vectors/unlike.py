"""What a column's first cells are like, and which columns of numbers are unlike dimensions."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import median_high

import numpy as np

from wvexplorer.formats.files.columns import MISSING, NUMBER, is_vector
from wvexplorer.model.cached import cached_property

_NAMED = re.compile(r"id|index|row|rank|counts?|freq|frequency|cluster|group|class|label|category")
_NAMED_IF_WHOLE = re.compile(r"n|year|total|.+[_ .](?:id|count|freq)")
_FEWEST_ROWS = 5
"""In fewer rows, whole or large numbers may be chance."""
_OTHER_SCALE, _SUSPECT_SCALE, _AMOUNT_SCALE = 10, 5, 3
_NUMBERED = re.compile(r"(\D{0,20}?)[\W_]?(\d{1,6})\]?")


def numbered_family(names: Sequence[str]) -> list[int]:
    """The places of the largest group of names such as `V1`, `V2`, or `0`, `1`."""
    found = (_NUMBERED.fullmatch(name.strip()) for name in names)
    stems = [match[1].casefold() if match else None for match in found]
    counts = Counter(stem for stem in stems if stem is not None).most_common(1)
    return [i for i, stem in enumerate(stems) if counts and stem == counts[0][0]]


@dataclass
class Sample:
    """The first cells of one column."""

    all: Sequence[str]

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in map(str.strip, self.all) if cell not in MISSING]

    @cached_property
    def numbers(self) -> list[str]:
        return list(filter(NUMBER.fullmatch, self.filled))

    @cached_property
    def values(self) -> np.ndarray:
        values = np.array(
            [float(cell.replace(",", ".").replace("−", "-")) for cell in self.numbers]
        )
        return np.compress(np.abs(values) < 1e38, values)

    @cached_property
    def fractions(self) -> int:
        """How many are not whole. A float32 above a million is whole for lack of digits."""
        if self.is_written_whole:
            return 0
        return int(np.count_nonzero((self.values % 1 != 0) | (np.abs(self.values) > 2**24)))

    @cached_property
    def is_written_whole(self) -> bool:
        return all(cell.lstrip("+-−").isdecimal() for cell in self.numbers)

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


def unlike(
    titles: Sequence[str], cells: list[Sample], numeric: list[int], label: int | None, plain: bool
) -> dict[int, str]:
    """Each with the reason. The signs are tried from the surest to the weakest."""
    found = {i: "row numbers" for i in numeric if i < (label or 0) and cells[i].counts_rows}

    def rest() -> list[int]:
        return [i for i in numeric if i not in found]

    def take(columns: Sequence[int], reason: str, leaving: int = 2) -> None:
        if len(rest()) - len(columns) >= leaving:
            found.update({i: "row numbers" if cells[i].counts_rows else reason for i in columns})

    def is_named(i: int) -> bool:
        title = titles[i].lower()
        is_count = _NAMED_IF_WHOLE.fullmatch(title) and not cells[i].fractions
        return bool(_NAMED.fullmatch(title) or is_count or (not title and any(titles) and not i))

    # Among the many columns of a table of counts, `class` and `year` are words like any other.
    places = rest()
    ends = [*takewhile(is_named, places), *takewhile(is_named, reversed(places))]
    take(
        sorted({*(ends if len(places) > 20 else filter(is_named, places))}),
        "named like metadata",
        0,
    )

    places = rest()
    family = {places[i] for i in numbered_family([titles[i] for i in places])}
    xyz = {i for i in places if titles[i].lower() in ("x", "y", "z")}
    others = [i for i in places if i not in family]
    is_clear = len(others) <= 3 and not xyz and _are_fractions([cells[i] for i in family])
    if len(family) > 1 and (len(others) < len(family) or is_clear):
        take(others, "not numbered like the dimensions")
    else:
        family = set()

    if not (places := rest()):
        return found
    count, edges = len(cells[0].all), {places[0], places[-1]}
    whole = [i for i in places if not cells[i].fractions and len(cells[i].values)]
    fractional = [cells[i] for i in places if cells[i].fractions]
    is_dense = _are_fractions(fractional) and len(whole) <= max(3, len(fractional))
    suspects = [i for i in whole if i not in xyz and (i in edges or i not in family)]
    if count >= (3 if is_dense else _FEWEST_ROWS):
        sure = count >= _FEWEST_ROWS
        indexes = [i for i in suspects if i in edges and cells[i].counts_rows]
        take([i for i in indexes if sure or cells[i].is_written_whole], "row numbers")
    if is_dense and count >= _FEWEST_ROWS:
        # A dimension may be dead, and a trainer writes even a whole number as a fraction.
        suspects = [i for i in suspects if cells[i].size or (titles[i] and i not in family)]
        suspects = [i for i in suspects if cells[i].is_written_whole or not plain]
        if any(titles) and not family and len(places) <= 10:  # Features that a teacher typed.
            suspects = [i for i in suspects if cells[i].size > 1]
        take([i for i in suspects if i not in found], "whole numbers")

    # Counts differ widely by nature, and so do the numbered components of an SVD.
    is_signed = 2 * sum(bool((cells[i].values < 0).any()) for i in places) > len(places)
    if (is_dense or is_signed) and not (plain or family) and count > 1:
        ranked = sorted(rest(), key=lambda i: -cells[i].size)
        for top in range(min(5, len(ranked) // 2), 0, -1):
            # Never negative among signed numbers, yet not placed like an SVD's first component.
            is_amount = is_signed and all(
                (cells[i].values > 0).all() and (titles[i] or i != places[0]) for i in ranked[:top]
            )
            gap = _AMOUNT_SCALE if is_amount else _OTHER_SCALE
            gap = gap if count >= _FEWEST_ROWS else _OTHER_SCALE**2
            is_apart = cells[ranked[top - 1]].size > gap * cells[ranked[top]].size > 0
            if is_apart and xyz.isdisjoint(ranked[:top]):
                take(ranked[:top], "another scale")
                break
    return found


def outsized(cells: list[Sample], dimensions: list[int]) -> int | None:
    """A dimension that may be none, though the signs are too weak to leave it out."""
    if len(dimensions) < 3 or len(cells[0].all) < _FEWEST_ROWS:
        return None
    first, second, *_ = sorted(dimensions, key=lambda i: -cells[i].size)
    return first if cells[first].size > _SUSPECT_SCALE * cells[second].size else None


def _are_fractions(columns: list[Sample]) -> bool:
    """As in an embedding, and unlike in a table of counts or a sparse one."""
    return sum(c.fractions for c in columns) > 0.8 * sum(len(c.values) for c in columns)
