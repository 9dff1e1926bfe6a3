"""Words measured along a direction of meaning: ranked on an axis, or tested for association."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from wvexplorer.model.arrays import Floats
from wvexplorer.model.errors import InputError
from wvexplorer.model.limits import MAX_LIST_WORDS
from wvexplorer.model.linalg.measures import unit_length
from wvexplorer.model.results import Listing, Rows
from wvexplorer.model.vector_table import VectorTable
from wvexplorer.model.vectors.chance import split_p_value
from wvexplorer.model.vectors.relation import NO_LENGTH
from wvexplorer.model.vectors.spelling import Spelling, look_up

SAME_ENDS = "Both ends of the axis lie in the same direction: choose other words."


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
    replaced: dict[str, str]
    words: Rows[Association] = field(repr=False)

    figures = ("effect_size", "p_value", "missing", "replaced")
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
    replaced: dict[str, str]
    words: Rows[Position] = field(repr=False)
    """From the positive end to the negative one."""

    figures = ("missing", "replaced")
    table = "words"


def weat(embedding: VectorTable, *lists: Iterable[str] | str) -> Weat:
    """The test of Caliskan, Bryson and Narayanan (2017), on the lists X, Y, A and B."""
    owners: dict[int, str] = {}
    spelling = Spelling()
    for letter, given in zip("XYAB", lists, strict=True):
        found = _read_list(embedding, f"List {letter}", given)
        spelling |= found
        for row in found.rows.values():
            if owners.setdefault(row, letter) != letter:
                both = f"List {owners[row]} and List {letter}"
                raise InputError(f"{both} overlap: take '{embedding.words[row]}' out of one.")
    rows = [[row for row in owners if owners[row] == letter] for letter in "XYAB"]
    x, y, a, b = (_unit(embedding, each) for each in rows)
    direction = a.mean(axis=0) - b.mean(axis=0)
    first, second = x @ direction, y @ direction
    words = Rows(
        Association(embedding.words[row], owners[row].lower(), float(value))
        for row, value in zip(rows[0] + rows[1], [*first, *second], strict=True)
    )
    spread = np.concatenate([first, second]).std(ddof=1)
    if spread < NO_LENGTH:
        return Weat(None, None, spelling.missing, spelling.replaced, words)
    effect = float((first.mean() - second.mean()) / spread)
    return Weat(effect, split_p_value(first, second), spelling.missing, spelling.replaced, words)


def project(
    embedding: VectorTable,
    negative: Iterable[str] | str,
    positive: Iterable[str] | str,
    words: Iterable[str] | str | None = None,
) -> Projection:
    """`words`, or all, on the axis between the means of the two ends' unit vectors."""
    ends = (
        _read_list(embedding, "The negative end", negative),
        _read_list(embedding, "The positive end", positive),
    )
    low, high = (_unit(embedding, end.rows.values()).mean(axis=0) for end in ends)
    if np.linalg.norm(high - low) < NO_LENGTH:
        raise InputError(SAME_ENDS)
    direction, spelling = unit_length(high - low), ends[0] | ends[1]
    if words is None:
        rows = embedding.commonest()
    else:
        found = _read_list(embedding, "The list of words to rank", words)
        rows, spelling = np.array(list(dict.fromkeys(found.rows.values()))), spelling | found
    cosines, middle = embedding.cosines(direction), float(direction @ (low + high) / 2)
    rows = rows[np.argsort(-cosines[rows], kind="stable")]
    ranked = Rows(
        Position(embedding.words[row], cosine - middle, cosine)
        for row, cosine in zip(rows.tolist(), cosines[rows].tolist(), strict=True)
    )
    return Projection(spelling.missing, spelling.replaced, ranked)


def _read_list(embedding: VectorTable, name: str, words: Iterable[str] | str) -> Spelling:
    """A string is one word. At least one word must have a direction."""
    many = isinstance(words, Iterable) and not isinstance(words, str)
    given = list(islice(words, MAX_LIST_WORDS + 1)) if many else [words] if words != "" else []
    if not given:
        raise InputError(f"{name} is empty: give it at least one word.")
    if len(given) > MAX_LIST_WORDS:
        raise InputError(f"{name} can have at most {MAX_LIST_WORDS:,} words.")
    for word in given:
        if not isinstance(word, str):
            raise InputError(f"{name} must hold words, not {word!r}.")
    found = look_up(embedding, map(str, given))
    if not found.rows:
        more = ", …" if len(found.missing) > 5 else ""
        named = ", ".join(found.missing[:5])
        raise InputError(f"{name} has no word with a vector ({named}{more}).")
    return found


def _unit(embedding: VectorTable, rows: Iterable[int]) -> Floats:
    return unit_length(embedding.vectors[list(rows)].astype(np.float64))
