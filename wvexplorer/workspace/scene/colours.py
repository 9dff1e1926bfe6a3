"""Which colour each word gets, as numbers that a theme turns into colours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.columns import Column
from wvexplorer.model.projection.regions import Grouping
from wvexplorer.model.vectors.spelling import look_up
from wvexplorer.workspace.scene.lookup import Lookup

CATEGORIES = 20
FEW_CATEGORIES = 8
"""About as many as colour alone tells apart, also for colour-blind readers."""
STEPS = 32


@dataclass(frozen=True, eq=False)
class Colours:
    """`codes` is 0 for no colour, else a category's or a step's number from 1.

    Regions have no title or categories, since their names stand on the map.
    """

    title: str
    codes: Ints | None = None
    categories: tuple[str, ...] = ()
    ends: tuple[str, str] | None = None
    """For a scale of `STEPS` steps, what its two ends stand for."""
    uncoloured: str = ""
    column: str = ""
    """Set if the categories are a column's values, to which the map can be filtered."""
    chosen: tuple[str, ...] = ()
    """Those to which it is."""

    def category_of(self, row: int | None) -> int | None:
        """Its place in the legend, if it has one."""
        if row is None or not self.categories or self.codes is None or not self.codes[row]:
            return None
        return int(self.codes[row]) - 1


def colour_words(scene: Lookup) -> Colours | None:
    colouring, embedding = scene.colouring, scene.embedding
    if colouring.by == "frequency":
        return _by_frequency(scene)
    if colouring.by == "similarity":
        if not (scene.focus and scene.focus.vector.any()):
            return Colours("Select a word to colour by similarity to it")
        cosines = np.where(embedding.usable, scene.focus_cosines, np.nan)
        others = np.delete(cosines, scene.focus.parts) if len(cosines) > 9 else cosines
        low, high = float(np.nanmin(others)), float(np.nanmax(others))
        return _scale(
            f"Cosine to {scene.focus.name}", cosines, low, high, (f"{low:.2f}", f"{high:.2f}")
        )
    if colouring.by == "groups":
        labels = [""] * len(embedding)
        for group in reversed(scene.state.groups):
            for row in look_up(embedding, group.words).rows.values():
                labels[row] = group.name
        colours = _by_label("Groups", labels, [group.name for group in scene.state.groups])
        all_coloured = scene.shown is not None and all(compress(labels, scene.shown))
        if all_coloured and len(scene.state.groups) <= CATEGORIES:
            return replace(colours, uncoloured="")
        return colours
    if colouring.by == "column":
        return colour_column(scene.space.column(colouring.column), chosen_categories(scene))
    return None


def _by_frequency(scene: Lookup) -> Colours:
    if (times := scene.space.frequencies) is not None:
        logs = np.log(np.maximum(times, 1))
        ends = f"{times.min():,}", f"{times.max():,}"
        return _scale("Occurrences", logs, logs.min(), logs.max(), ends)
    size = len(scene.embedding)
    if scene.space.rows_are:
        return _scale("Place in the text", np.arange(1.0, size + 1), 1, size, ("1", f"{size:,}"))
    title = "Place in the table" if scene.space.leading == "first" else "Rank by frequency"
    logs = -np.log(scene.embedding.ranking.places + 1.0)
    return _scale(title, logs, -np.log(size), 0, (f"{size:,}", "1"))


def chosen_categories(scene: Lookup) -> tuple[str, ...]:
    """Those to which the column that gives the colours is filtered."""
    state = scene.state
    return next((f.values for f in state.filters if f.column == state.colouring.column), ())


def colour_column(column: Column, chosen: Sequence[str] = ()) -> Colours:
    """Numbers and dates are a scale, unless they are few. Those `chosen` always get a colour."""
    if column.kind != "text" and np.count_nonzero(column.counts) > FEW_CATEGORIES:
        low, high = float(np.nanmin(column.numbers)), float(np.nanmax(column.numbers))
        scale = _scale(
            column.name, column.numbers, low, high, (column.show(low), column.show(high))
        )
        missing = "no value" if np.isnan(column.numbers).any() else ""
        return replace(scale, uncoloured=missing)
    names = column.commonest(CATEGORIES)
    if column.kind != "text":
        names.sort(key=lambda name: column.numbers[column.values.index(name)])
    spare = [place for place, name in enumerate(names) if name not in chosen]
    for name in (name for name in chosen if name and name not in names):
        if spare:
            names[spare.pop()] = name
    code_of = {name: code for code, name in enumerate(names, 1)}
    codes = np.array([code_of.get(value, 0) for value in column.distinct], np.uint8)[column.codes]
    more = sum(map(bool, column.distinct)) - len(names)
    rest = "" if codes.all() else f"{more:,} more" if more > 0 else "no value"
    return Colours(column.name, codes, tuple(names), None, rest, column.name, tuple(chosen))


def named(colours: Colours | None, scene: Lookup) -> tuple[Grouping, ...]:
    """Colour alone does not tell many categories apart, so their names stand on the map too."""
    if not colours or colours.codes is None or len(colours.categories) <= FEW_CATEGORIES:
        return ()
    groups, rows = colours.codes.astype(np.int16) - 1, scene.shown_rows
    members = (rows[groups[rows] == number] for number in range(len(colours.categories)))
    cores = [each[:: len(each) // 200 + 1] for each in members]
    return (Grouping(groups, list(colours.categories), cores, colours.column),)


def _by_label(title: str, labels: Sequence[str], names: Sequence[str]) -> Colours:
    code_of = {name: code for code, name in enumerate(names[:CATEGORIES], 1)}
    codes = np.fromiter((code_of.get(label, 0) for label in labels), np.uint8, len(labels))
    more = len(names) - len(code_of)
    rest = "" if codes.all() else f"{more:,} more, or none" if more else "other words"
    return Colours(title, codes, tuple(code_of), uncoloured=rest)


def _scale(title: str, values: Floats, low: float, high: float, ends: tuple[str, str]) -> Colours:
    shares = np.clip((values - low) / ((high - low) or 1), 0, 1)
    codes = np.nan_to_num(1 + np.rint(shares * (STEPS - 1)), nan=0).astype(np.uint8)
    return Colours(title, codes, ends=ends)
