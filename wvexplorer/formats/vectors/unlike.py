"""The columns of numbers that are unlike the others, and so are no dimensions."""

import re
from collections.abc import Sequence
from itertools import takewhile

from wvexplorer.formats.vectors.cells import Cells, numbered_family

_NAMED = re.compile(r"id|index|row|rank|counts?|freq|frequency|cluster|group|class|label|category")
_NAMED_IF_WHOLE = re.compile(r"n|year|total|.+[_ .](?:id|count|freq)")
_FEWEST_ROWS = 5
"""In fewer rows, whole or large numbers may be chance."""
_OTHER_SCALE, _SUSPECT_SCALE, _AMOUNT_SCALE = 10, 5, 3


def unlike(
    titles: Sequence[str], cells: list[Cells], numeric: list[int], label: int | None, plain: bool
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


def outsized(cells: list[Cells], dimensions: list[int]) -> int | None:
    """A dimension that may be none, though the signs are too weak to leave it out."""
    if len(dimensions) < 3 or len(cells[0].all) < _FEWEST_ROWS:
        return None
    first, second, *_ = sorted(dimensions, key=lambda i: -cells[i].size)
    return first if cells[first].size > _SUSPECT_SCALE * cells[second].size else None


def _are_fractions(columns: list[Cells]) -> bool:
    """As in an embedding, and unlike in a table of counts or a sparse one."""
    return sum(c.fractions for c in columns) > 0.8 * sum(len(c.values) for c in columns)
