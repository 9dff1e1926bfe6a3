"""Which colour each word gets, as numbers that a theme turns into colours."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.workspace.scene.lookup import Lookup

CATEGORIES = 8
"""About as many colours as can be told apart, also by colour-blind readers."""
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


def colour_words(scene: Lookup) -> Colours | None:
    colouring, embedding = scene.state.colouring, scene.embedding
    if colouring.by == "frequency":
        return _by_frequency(scene)
    if colouring.by == "similarity":
        if not (scene.focus and scene.focus.vector.any()):
            return Colours("Select a word to colour by similarity to it")
        cosines = np.where(embedding.usable, scene.focus_cosines, np.nan)
        others = np.delete(cosines, scene.focus.parts) if len(cosines) > 9 else cosines
        low, high = float(np.nanmin(others)), float(np.nanmax(others))
        return _scale(f"Cosine to {scene.focus.name}", cosines, low, high, "{:.2f}")
    if colouring.by == "groups":
        labels = [""] * len(embedding)
        for group in reversed(scene.state.groups):
            for row in map(embedding.lexicon.find, group.words):
                if row is not None:
                    labels[row] = group.name
        colours = _by_label("Groups", labels, [group.name for group in scene.state.groups])
        all_coloured = scene.shown is not None and all(compress(labels, scene.shown))
        return (
            replace(colours, uncoloured="")
            if all_coloured and len(scene.state.groups) <= CATEGORIES
            else colours
        )
    if column := scene.dataset.metadata.get(colouring.column) if colouring.by == "column" else None:
        return _by_column(colouring.column, column)
    return None


def _by_frequency(scene: Lookup) -> Colours:
    if (times := scene.dataset.frequencies) is not None:
        logs = np.log(np.maximum(times, 1))
        scale = _scale("Occurrences", logs, logs.min(), logs.max(), "")
        return Colours(scale.title, scale.codes, ends=(f"{times.min():,}", f"{times.max():,}"))
    size = len(scene.embedding)
    scale = _scale("", -np.log(np.arange(1.0, size + 1)), -np.log(size), 0, "")
    return Colours("Place in the table", scale.codes, ends=(f"{size:,}", "1"))


def _by_column(title: str, values: list[str]) -> Colours:
    common = [value for value, _ in Counter(values).most_common() if value]
    try:
        numbers = np.array([value or "nan" for value in values], np.float64)
    except ValueError:
        return _by_label(title, values, common)
    finite = numbers[np.isfinite(numbers)]
    if len(common) <= CATEGORIES or not len(finite):
        return _by_label(title, values, common)
    return _scale(title, numbers, finite.min(), finite.max(), "{:g}")


def _by_label(title: str, labels: Sequence[str], names: Sequence[str]) -> Colours:
    code_of = {name: code for code, name in enumerate(names[:CATEGORIES], 1)}
    codes = np.fromiter((code_of.get(label, 0) for label in labels), np.uint8, len(labels))
    more = len(names) - len(code_of)
    rest = "" if codes.all() else f"{more:,} more, or none" if more else "other words"
    return Colours(title, codes, tuple(code_of), uncoloured=rest)


def _scale(title: str, values: Floats, low: float, high: float, pattern: str) -> Colours:
    shares = np.clip((values - low) / ((high - low) or 1), 0, 1)
    codes = np.nan_to_num(1 + np.rint(shares * (STEPS - 1)), nan=0).astype(np.uint8)
    return Colours(title, codes, ends=(pattern.format(low), pattern.format(high)))
