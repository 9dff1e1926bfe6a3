"""Splitting a corpus by a column of its metadata, and shuffling it among the slices."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wvexplorer.model.arrays import Floats, Ints
from wvexplorer.model.cached import cached_property
from wvexplorer.model.columns import MISSING, Column
from wvexplorer.model.errors import InputError
from wvexplorer.model.text.metadata import plain_names
from wvexplorer.model.text.tokens import Tokens
from wvexplorer.model.text.units import chapters, columns_at

RANDOM_HALVES, AUTO = "random halves", "auto"
_TIMES = ("year", "date")
MOST_SLICES = 8
SMALL_SLICE = 10_000
"""In words. Below it, hardly a word occurs often enough to be measured."""
_USUAL_SLICE, _USUAL_PERIODS = 40_000, 5
_FEWEST_ARRANGEMENTS = 200
_NESTED_SHARE = 0.8
"""A few speakers may change their party, or speak on both sides of a cut."""
_PASSAGES, _LONGEST_PASSAGE = 200, 2_000


@dataclass(frozen=True, eq=False)
class Parts:
    """Consecutive stretches of the corpus, and the slice of each; -1 for none."""

    noun: str
    starts: Ints
    sizes: Ints
    owners: Ints
    groups: Ints
    """For each, a number from 0. Those with the same are in one slice, and move together."""

    @cached_property
    def group_owners(self) -> Ints:
        owners = np.empty(self.groups.max() + 1, np.intp)
        owners[self.groups] = self.owners
        return owners

    @property
    def can_shuffle(self) -> bool:
        """Whether there are enough different ways to do it."""
        counts = np.bincount(self.group_owners[self.group_owners >= 0]).tolist()
        ways = math.lgamma(sum(counts) + 1) - sum(math.lgamma(count + 1) for count in counts)
        return ways - math.lgamma(len(counts) + 1) >= math.log(_FEWEST_ARRANGEMENTS)

    def at(self, positions: Ints) -> Ints:
        return np.searchsorted(self.starts, positions, "right") - 1

    def totals(self, slices: int) -> Ints:
        return np.bincount(self.owners + 1, self.sizes, slices + 1)[1:].astype(np.int64)

    def shuffled(self, shares: Ints | Floats, random: np.random.Generator) -> "Parts":
        """In a random order, each slice takes groups until it has its share of the words."""
        owners, sizes = self.group_owners.copy(), np.bincount(self.groups, self.sizes)
        order = random.permutation(np.flatnonzero(owners >= 0))
        middles = np.cumsum(sizes[order]) - sizes[order] / 2
        ends = np.cumsum(shares) / np.sum(shares) * sizes[order].sum()
        owners[order] = np.searchsorted(ends, middles)
        return replace(self, owners=owners[self.groups])


@dataclass(frozen=True, eq=False)
class Split:
    by: str
    names: list[str]
    documents: Parts
    units: Parts
    """What is shuffled: documents, alone or in their groups, or passages if those are too few."""
    group: str | None = None
    """The column whose values are those groups."""
    column: Column | None = None
    """With a value for each of `documents`, if the slices are periods or other ranges."""
    cuts: tuple[float, ...] = ()
    remarks: tuple[str, ...] = ()

    @cached_property
    def sizes(self) -> Ints:
        return self.documents.totals(len(self.names))

    def shuffle(self, seed: int, number: int) -> Parts:
        return self.units.shuffled(self.sizes, np.random.default_rng([seed, 1, number]))

    @property
    def notes(self) -> list[str]:
        sizes, notes = zip(self.names, self.sizes.tolist(), strict=True), []
        small = [name for name, size in sizes if size < SMALL_SLICE]
        if small:
            notes.append(f"Too small to trust, at under {SMALL_SLICE:,} words: {', '.join(small)}.")
        if self.group and not self.units.can_shuffle:
            notes.append(
                f"There are too few values of {self.group} to tell {self.by} from {self.group}, "
                "so little can be found. To compare just these texts, shuffle documents."
            )
        if self.units.noun != self.documents.noun:
            notes.append(
                f"There are too few {self.documents.noun} to shuffle, so passages are shuffled, "
                "and a change of topic or author counts as change."
            )
        return [*notes, *self.remarks]


def slice_columns(tokens: Tokens) -> list[str]:
    """The titles of those that can split this corpus, the likeliest first."""
    columns = _columns(tokens, _documents(tokens, bool(chapters(tokens).headings)))
    titles = [title for title, values in columns.items() if len(set(values) - {""}) > 1]
    return sorted(titles, key=lambda title: title.casefold() not in _TIMES)


def split_corpus(
    tokens: Tokens,
    by: str = "",
    cuts: Sequence[str] = (),
    only: Sequence[str] = (),
    group: str | None = AUTO,
    seed: int = 0,
) -> Split:
    """Ranges that begin at `cuts`, or the categories `only`. What is not given suits the text."""
    by = by or next(iter(slice_columns(tokens)), "")
    if not by:
        raise InputError(_offer(tokens))
    documents = _documents(tokens, by.strip().casefold() == "chapter")
    columns = _columns(tokens, documents)
    group = group if group in (None, AUTO) else _title(tokens, columns, str(group))
    if by == RANDOM_HALVES:
        group = None if group == AUTO else group
        units = _grouped(documents, columns[group]) if group else documents
        halves = _random_halves(tokens, units, seed, may_cut=not group)
        return Split(by, ["one half", "the other"], halves, halves, group)
    by = _title(tokens, columns, by)
    column = Column(by, columns[by])
    if cuts and only:
        raise InputError("Give cuts or categories, not both.")
    if cuts and column.kind == "text":
        example = next(filter(None, column.distinct))
        raise InputError(
            column.remark or f"Cuts need numbers or dates, but '{by}' has values like '{example}'."
        )
    remarks = [column.remark]
    is_ranged = column.kind != "text" and not only
    if is_ranged:
        edges = _edges(column, cuts, documents.sizes)
        owners = np.where(np.isnan(column.numbers), -1, np.digitize(column.numbers, edges))
        names = [_range_name(column, owners == n, edges, n) for n in range(len(edges) + 1)]
    else:
        edges, (names, owners) = (), _categories(column, only, documents.sizes, remarks)
    if len(names) < 2:
        raise InputError(f"'{by}' gives a single slice, {names[0]}, and change needs two.")
    if len(names) > MOST_SLICES:
        raise InputError(f"That makes {len(names)} slices, and the limit is {MOST_SLICES}.")
    missing = documents.sizes[np.isnan(column.sort_keys)].sum()
    if missing:
        remarks.append(f"{missing:,} words are left out, since their text has no {by}.")
    documents = replace(documents, owners=owners)
    if group == AUTO:
        others = {title: values for title, values in columns.items() if title != by}
        group = _nested_column(documents, others, is_ranged)
    if group:
        units = _grouped(documents, columns[group])
    else:
        units = documents if documents.can_shuffle else _passages(tokens, documents)
    ranged = column if is_ranged else None
    return Split(by, names, documents, units, group, ranged, edges, tuple(filter(None, remarks)))


def _title(tokens: Tokens, columns: Collection[str], typed: str) -> str:
    titles = [title for title in columns if title.casefold() == typed.strip().casefold()]
    if not titles:
        raise InputError(f"There is no column '{typed}'. {_offer(tokens)}")
    return typed if typed in titles else titles[0]


def _nested_column(documents: Parts, columns: dict[str, list[str]], is_ranged: bool) -> str | None:
    """One whose values each keep to one slice, as authors keep to a party. Of several, it is the
    one with the largest groups that can still be shuffled."""
    inside, slices = documents.owners >= 0, documents.owners.max() + 1
    nested: list[tuple[bool, int, str]] = []
    for title, values in columns.items():
        codes = _codes(values)[inside]
        pairs = np.unique(codes * slices + documents.owners[inside])
        slices_of_value, sizes = np.bincount(pairs // slices), np.bincount(codes)
        in_company = sizes[sizes > 1].sum()
        in_one_slice = sizes[(sizes > 1) & (slices_of_value == 1)].sum()
        # With one value to a slice, a column is just the slices by another name.
        if title.casefold() in _TIMES or len(pairs) == slices or not in_company:
            continue
        if in_one_slice >= _NESTED_SHARE * in_company:
            can_shuffle = _grouped(documents, values).can_shuffle
            # A few values along a time line are periods themselves, such as a file for each year.
            if can_shuffle or not is_ranged:
                nested.append((can_shuffle, -len(pairs) if can_shuffle else len(pairs), title))
    return max(nested)[2] if nested else None


def _codes(values: Sequence[str]) -> Ints:
    """A number for each value, whatever its case. Each missing value has one of its own."""
    numbers: dict[str | int, int] = {}
    folded = (value.strip().casefold() for value in values)
    keys = (place if value in MISSING else value for place, value in enumerate(folded))
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _grouped(documents: Parts, values: Sequence[str]) -> Parts:
    """A value that occurs in several slices makes a group in each."""
    cells = _codes(values) * (MOST_SLICES + 1) + documents.owners
    return replace(documents, groups=np.unique(cells, return_inverse=True)[1])


def _offer(tokens: Tokens) -> str:
    titles = slice_columns(tokens)
    if titles:
        return f"This corpus can be split by {', '.join(titles[:20])}."
    return (
        "This corpus has no metadata to split by: put years in its files' names, its files in "
        "subfolders, or a table beside them. The Village gazette example has some."
    )


def _documents(tokens: Tokens, by_chapter: bool) -> Parts:
    starts = tokens.starts("document")
    by_chapter = by_chapter and len(chapters(tokens).starts) > 0
    starts = np.union1d(starts, chapters(tokens).starts) if by_chapter else starts
    sizes = np.diff(starts, append=len(tokens))
    noun = "chapters" if by_chapter else "documents"
    return Parts(noun, starts, sizes, np.zeros_like(starts), np.arange(len(starts)))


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
        result = "is empty and a single one is left" if len(edges) == 1 else "is empty"
        raise InputError(
            f"No text has a {column.name} {' and '.join(ends)}, so that slice {result}. "
            f"The {column.name} runs from {low} to {high}."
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
    owners = documents.owners[documents.at(starts)]
    return Parts("passages", starts, sizes, owners, np.arange(len(starts)))


def _random_halves(tokens: Tokens, whole: Parts, seed: int, may_cut: bool) -> Parts:
    random = np.random.default_rng([seed, 2])
    halves = whole.shuffled(np.ones(2), random)
    if may_cut and not halves.can_shuffle:
        halves = _passages(tokens, whole).shuffled(np.ones(2), random)
    if not halves.totals(2).all():
        raise InputError("The text is too short to split in two.")
    return halves
