"""Splitting a corpus by a column of its metadata, and dealing it out again at random."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.cached import cached_property
from wvexplorer.model.columns import Column
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.metadata import plain_names
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.text.units import chapters, columns_at

RANDOM_HALVES = "random halves"
MOST_SLICES = 8
SMALL_SLICE = 10_000
"""In words. Below it, hardly a word occurs often enough to be measured."""
_USUAL_SLICE, _USUAL_PERIODS = 40_000, 5
_FEWEST_DEALS = 200
_PASSAGES, _LONGEST_PASSAGE = 200, 2_000


@dataclass(frozen=True, eq=False)
class Parts:
    """Consecutive stretches of the corpus, and the slice of each; -1 for none."""

    noun: str
    starts: Ints
    sizes: Ints
    owners: Ints

    def at(self, positions: Ints) -> Ints:
        return np.searchsorted(self.starts, positions, "right") - 1

    def totals(self, slices: int) -> Ints:
        return np.bincount(self.owners + 1, self.sizes, slices + 1)[1:].astype(np.int64)

    def dealt(self, shares: Ints | Floats, random: np.random.Generator) -> "Parts":
        """In a random order, each slice takes parts until it has its share of the words."""
        order = random.permutation(np.flatnonzero(self.owners >= 0))
        middles = np.cumsum(self.sizes[order]) - self.sizes[order] / 2
        ends = np.cumsum(shares) / np.sum(shares) * self.sizes[order].sum()
        owners = self.owners.copy()
        owners[order] = np.searchsorted(ends, middles)
        return replace(self, owners=owners)


@dataclass(frozen=True, eq=False)
class Slicing:
    by: str
    names: list[str]
    documents: Parts
    dealt: Parts
    """What the control deals out: the documents, or passages if those are too few."""
    column: Column | None = None
    """With a value for each of `documents`, if the slices are periods or other ranges."""
    cuts: tuple[float, ...] = ()
    remarks: tuple[str, ...] = ()

    @cached_property
    def sizes(self) -> Ints:
        return self.documents.totals(len(self.names))

    @property
    def notes(self) -> list[str]:
        sizes = zip(self.names, self.sizes.tolist(), strict=True)
        small = [name for name, size in sizes if size < SMALL_SLICE]
        notes = [f"Too small to trust, at under {SMALL_SLICE:,} words: {', '.join(small)}."] * bool(
            small
        )
        if self.dealt.noun != self.documents.noun:
            notes.append(
                f"There are too few {self.documents.noun} to deal at random, so passages are "
                "dealt, and a change of topic or author counts as change."
            )
        return [*notes, *self.remarks]


def slice_columns(tokens: Tokens) -> list[str]:
    """The titles of those that can split this corpus, the likeliest first."""
    columns = _columns(tokens, _documents(tokens, bool(chapters(tokens).headings)))
    titles = [title for title, values in columns.items() if len(set(values) - {""}) > 1]
    return sorted(titles, key=lambda title: title.casefold() not in ("year", "date"))


def split(
    tokens: Tokens, by: str, cuts: Sequence[str] = (), only: Sequence[str] = (), seed: int = 0
) -> Slicing:
    """Ranges that begin at `cuts`, or the categories `only`. Without either, both suit the text."""
    if by == RANDOM_HALVES:
        halves = _random_halves(tokens, seed)
        return Slicing(by, ["one half", "the other"], halves, halves)
    documents = _documents(tokens, by.strip().casefold() == "chapter")
    columns = _columns(tokens, documents)
    titles = [title for title in columns if title.casefold() == by.strip().casefold()]
    if not titles:
        raise InputError(f"There is no column '{by}'. {_offer(tokens)}")
    column = Column(by := by if by in titles else titles[0], columns[by])
    if cuts and only:
        raise InputError("Give cuts or categories, not both.")
    if cuts and column.kind == "text":
        example = next(filter(None, column.distinct))
        raise InputError(
            column.remark or f"Cuts need numbers or dates, but '{by}' has values like '{example}'."
        )
    remarks = [column.remark]
    if is_ranged := column.kind != "text" and not only:
        edges = _edges(column, cuts, documents.sizes)
        owners = np.where(np.isnan(column.numbers), -1, np.digitize(column.numbers, edges))
        names = [_range_name(column, owners == n, edges, n) for n in range(len(edges) + 1)]
    else:
        edges, (names, owners) = (), _categories(column, only, documents.sizes, remarks)
    if len(names) < 2:
        raise InputError(f"'{by}' gives a single slice, {names[0]}, and change needs two.")
    if len(names) > MOST_SLICES:
        raise InputError(f"That makes {len(names)} slices, and the limit is {MOST_SLICES}.")
    if missing := documents.sizes[np.isnan(column.sort_keys)].sum():
        remarks.append(f"{missing:,} words are left out, since their text has no {by}.")
    documents = replace(documents, owners=owners)
    dealt = documents if _can_deal(documents) else _passages(tokens, documents)
    ranged = column if is_ranged else None
    return Slicing(by, names, documents, dealt, ranged, edges, tuple(filter(None, remarks)))


def _offer(tokens: Tokens) -> str:
    if titles := slice_columns(tokens):
        return f"This corpus can be split by {', '.join(titles[:20])}."
    return no_columns()


def no_columns() -> str:
    return (
        "This corpus has no metadata to split by: put years in its files' names, its files in "
        "subfolders, or a table beside them. The Village gazette example has some."
    )


def _documents(tokens: Tokens, by_chapter: bool) -> Parts:
    starts = tokens.starts("document")
    by_chapter = by_chapter and len(chapters(tokens).starts) > 0
    starts = np.union1d(starts, chapters(tokens).starts) if by_chapter else starts
    sizes = np.diff(starts, append=len(tokens))
    return Parts("chapters" if by_chapter else "documents", starts, sizes, np.zeros_like(starts))


def _columns(tokens: Tokens, documents: Parts) -> dict[str, list[str]]:
    files = list(dict.fromkeys(tokens.document_files))
    short = dict(zip(files, plain_names(files), strict=True))
    own_files = tokens.document_files.take(tokens.document_at(documents.starts))
    columns = columns_at(tokens, documents.starts)
    columns.setdefault("file", [short[file] for file in own_files])
    return columns


def _edges(column: Column, cuts: Sequence[str], sizes: Ints) -> tuple[float, ...]:
    """Unless they are given, they make periods of about equal amounts of text."""
    if cuts:
        return tuple(sorted({column.number(cut) for cut in cuts}))
    known = ~np.isnan(column.numbers)
    numbers = np.floor(column.numbers[known]) if column.kind == "date" else column.numbers[known]
    values, places = np.unique(numbers, return_inverse=True)
    if len(values) <= _USUAL_PERIODS:
        return tuple(values[1:].tolist())
    amounts = np.bincount(places, sizes[known])
    count = int(np.clip(amounts.sum() // _USUAL_SLICE, 2, _USUAL_PERIODS))
    wanted = amounts.sum() * np.arange(1, count) / count
    firsts = np.searchsorted(np.cumsum(amounts) - amounts / 2, wanted).clip(1, len(values) - 1)
    return tuple(np.unique(values[firsts]).tolist())


def _range_name(column: Column, inside: np.ndarray, edges: Sequence[float], number: int) -> str:
    if not inside.any():
        ends = [f"from {column.show(edges[number - 1])}"] if number else []
        ends += [f"before {column.show(edges[number])}"] if number < len(edges) else []
        low, high = (column.show(float(end(column.numbers))) for end in (np.nanmin, np.nanmax))
        raise InputError(
            f"No text has a {column.name} {' and '.join(ends)}, so that slice is empty"
            + " and a single one is left" * (len(edges) == 1)
            + f". The {column.name} runs from {low} to {high}."
        )
    low, high = (column.show(float(end(column.numbers[inside]))) for end in (np.min, np.max))
    return low if low == high else f"{low}{' to ' if '-' in low + high else '–'}{high}"


def _categories(
    column: Column, only: Sequence[str], sizes: Ints, remarks: list[str]
) -> tuple[list[str], Ints]:
    """Spellings that differ only in letter case are one category."""
    folded = [value.strip().casefold() for value in column.distinct]
    amounts, spelled = dict[str, float](), dict[str, str]()
    for key, value, size in zip(
        folded, column.distinct, np.bincount(column.codes, sizes), strict=True
    ):
        if key:
            amounts[key] = amounts.get(key, 0) + size
            spelled.setdefault(key, value)
    largest = sorted(amounts, key=lambda key: -amounts[key])
    for name in only:
        if name.strip().casefold() not in amounts:
            known = ", ".join(spelled[key] for key in largest[:20])
            raise InputError(f"No text has the {column.name} '{name}'. The commonest are {known}.")
    keys = list(dict.fromkeys(name.strip().casefold() for name in only))
    keys = keys or sorted(largest[:MOST_SLICES])
    if not only and len(largest) > MOST_SLICES:
        remarks.append(f"These are the {MOST_SLICES} with the most text, of {len(largest):,}.")
    owners = np.array([keys.index(key) if key in keys else -1 for key in folded])
    return [spelled[key] for key in keys], owners[column.codes]


def _can_deal(parts: Parts) -> bool:
    """Whether there are enough different ways to deal them."""
    hands = np.bincount(parts.owners[parts.owners >= 0]).tolist()
    ways = math.lgamma(sum(hands) + 1) - sum(math.lgamma(hand + 1) for hand in hands)
    return ways - math.lgamma(len(hands) + 1) >= math.log(_FEWEST_DEALS)


def _passages(tokens: Tokens, documents: Parts) -> Parts:
    """Runs of whole sentences or lines."""
    length = int(
        np.clip(documents.sizes[documents.owners >= 0].sum() // _PASSAGES, 1, _LONGEST_PASSAGE)
    )
    starts = tokens.starts(tokens.natural_boundary)
    if len(starts) * _LONGEST_PASSAGE < len(tokens):  # text without punctuation or line ends
        starts = np.arange(0, len(tokens), length)
    starts = np.union1d(starts[np.diff(starts // length, prepend=-1) > 0], documents.starts)
    sizes = np.diff(starts, append=len(tokens))
    return Parts("passages", starts, sizes, documents.owners[documents.at(starts)])


def _random_halves(tokens: Tokens, seed: int) -> Parts:
    random, whole = np.random.default_rng([seed, 2]), _documents(tokens, False)
    halves = whole.dealt(np.ones(2), random)
    if not _can_deal(halves):
        halves = _passages(tokens, whole).dealt(np.ones(2), random)
    if not halves.totals(2).all():
        raise InputError("The text is too short to split in two.")
    return halves
