"""Words measured along a direction of meaning: ranked on an axis, or tested for association."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_LIST_WORDS
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.results import Listing, Rows
from wvexplorer.model.vector_table import VectorTable
from wvexplorer.model.vectors.chance import split_p_value
from wvexplorer.model.vectors.offsets import NO_LENGTH


@dataclass(frozen=True)
class Association:
    word: str
    group: str
    """x or y."""
    association: float
    """Its mean cosine to the words of A, less its mean cosine to those of B."""


@dataclass(frozen=True)
class Weat(Listing):
    effect_size: float | None
    """None, like the p-value, if all words have the same association."""
    p_value: float | None
    missing: list[str]
    words: Rows[Association] = field(repr=False)

    figures = ("effect_size", "p_value", "missing")
    table = "words"


@dataclass(frozen=True)
class Position:
    word: str
    position: float
    """Of its unit vector along the axis, from the middle between the two ends."""
    cosine: float
    """To the axis."""


@dataclass(frozen=True)
class Projection(Listing):
    missing: list[str]
    words: Rows[Position] = field(repr=False)
    """From the positive end to the negative one."""

    figures = ("missing",)
    table = "words"


def weat(embedding: VectorTable, *lists: Iterable[str] | str) -> Weat:
    """The test of Caliskan, Bryson and Narayanan (2017), on the lists X, Y, A and B."""
    named = dict(zip(("List X", "List Y", "List A", "List B"), lists, strict=True))
    rows, missing = _separate_rows(embedding, named)
    x, y, a, b = (_unit(embedding, each) for each in rows)
    direction = a.mean(axis=0) - b.mean(axis=0)
    first, second = x @ direction, y @ direction
    words = Rows(
        Association(embedding.words[row], group, float(value))
        for group, found, values in (("x", rows[0], first), ("y", rows[1], second))
        for row, value in zip(found, values, strict=True)
    )
    spread = np.concatenate([first, second]).std(ddof=1)
    if spread < NO_LENGTH:
        return Weat(None, None, missing, words)
    effect = float((first.mean() - second.mean()) / spread)
    return Weat(effect, split_p_value(first, second), missing, words)


def project(
    embedding: VectorTable,
    negative: Iterable[str] | str,
    positive: Iterable[str] | str,
    words: Iterable[str] | str | None = None,
) -> Projection:
    """`words`, or all, on the axis between the means of the two ends' unit vectors."""
    ends = {"The negative end": negative, "The positive end": positive}
    found = [rows_of(embedding, name, end) for name, end in ends.items()]
    low, high = (_unit(embedding, rows).mean(axis=0) for rows, _ in found)
    if np.linalg.norm(high - low) < NO_LENGTH:
        raise InputError("Both ends of the axis lie in the same direction: choose other words.")
    direction = unit_length(high - low)
    rows = np.flatnonzero(embedding.usable)
    if words is not None:
        found.append(rows_of(embedding, "The list of words to rank", words))
        rows = np.unique(found[-1][0])
    cosines, middle = embedding.cosines(direction), float(direction @ (low + high) / 2)
    rows = rows[np.argsort(-cosines[rows], kind="stable")]
    ranked = Rows(
        Position(embedding.words[row], cosine - middle, cosine)
        for row, cosine in zip(rows.tolist(), cosines[rows].tolist(), strict=True)
    )
    return Projection(list(dict.fromkeys(word for _, lacking in found for word in lacking)), ranked)


def rows_of(
    embedding: VectorTable, name: str, words: Iterable[str] | str
) -> tuple[list[int], list[str]]:
    """The rows of those words that have a direction, and the other words. A string is one word."""
    many = isinstance(words, Iterable) and not isinstance(words, str)
    given = list(islice(words, MAX_LIST_WORDS + 1)) if many else [words] if words != "" else []
    if not given:
        raise InputError(f"{name} is empty: give it at least one word.")
    if len(given) > MAX_LIST_WORDS:
        raise InputError(f"{name} can have at most {MAX_LIST_WORDS:,} words.")
    rows, missing = [], []
    for word in given:
        if not isinstance(word, str):
            raise InputError(f"{name} must hold words, not {word!r}.")
        if (row := embedding.lexicon.find(word)) is not None and embedding.usable[row]:
            rows.append(row)
        else:
            missing.append(word)
    if not rows:
        more = ", …" if len(missing) > 5 else ""
        raise InputError(f"{name} has no word with a vector ({', '.join(missing[:5])}{more}).")
    return rows, missing


def _separate_rows(
    embedding: VectorTable, lists: Mapping[str, Iterable[str] | str]
) -> tuple[list[list[int]], list[str]]:
    """Each list's rows, once each, and the missing words. No row may be in two lists."""
    owners: dict[int, str] = {}
    missing: list[str] = []
    for name, words in lists.items():
        rows, lacking = rows_of(embedding, name, words)
        missing += lacking
        for row in rows:
            if owners.setdefault(row, name) != name:
                raise InputError(
                    f"{owners[row]} and {name} overlap: take '{embedding.words[row]}' out of one."
                )
    rows_by_list = [[row for row in owners if owners[row] == name] for name in lists]
    return rows_by_list, list(dict.fromkeys(missing))


def _unit(embedding: VectorTable, rows: Sequence[int] | Ints) -> Floats:
    return unit_length(embedding.vectors[np.asarray(rows)].astype(np.float64))
